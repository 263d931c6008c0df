// Random stories on a real disk. TEST_SEQUENCES and TEST_SEED give a longer or another run.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { LINK, MIRROR, expectSettled, filesIn, textsInHistory } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const READS = {
  'claude-code': [LINK],
  continue: [MIRROR],
  codex: ['.agents/skills', '.codex/skills'],
  gemini: ['.agents/skills', '.gemini/skills'],
};
const ROOTS = [...new Set(Object.values(READS).flat())];

const name = fc.constantFrom('a', 'b', 'c');
const file = fc.constantFrom('SKILL.md', 'x.md', 'deep/y.md');
const folder = fc.constantFrom(LIBRARY, LIBRARY, MIRROR, ...ROOTS);
const step = (kind, weight, fields = {}) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
const steps = fc.array(
  fc.oneof(
    step('write', 8, { folder, name, file }),
    step('removeFile', 1, { folder, name, file }),
    step('removeSkill', 2, { folder, name }),
    step('replace', 1, { folder, name }),
    step('rename', 1, { name, to: name }),
    step('sync', 4),
    step('switch', 2, { harness: fc.constantFrom(...Object.keys(READS)), on: fc.boolean(), skill: fc.option(name) }),
    step('configure', 1, { mode: fc.constantFrom('auto', 'mirror'), onDrift: fc.constantFrom('ask', 'merge') }),
    step('resolve', 4, { finding: fc.nat(), choice: fc.nat(), pick: fc.constantFrom('library', 'other') }),
    step('import', 1),
    step('undo', 2),
  ),
  { minLength: 6, maxLength: 14 },
);

const OF_THE_PASS = new Set(['drift', 'conflict', 'damaged', 'held', 'unmanaged', 'broken-link']);
const isOfThePass = (finding) =>
  OF_THE_PASS.has(finding.kind) || (finding.kind === 'collision' && finding.choices.includes('keep-library'));

async function play(story) {
  const home = tempHome({
    config: { harnesses: Object.fromEntries(Object.keys(READS).map((id) => [id, true])) },
    library: ['a', 'b'],
  });
  const textsOnDisk = () => [LIBRARY, ...ROOTS].flatMap((root) => Object.values(filesIn(home.path(root))));
  const marksIn = (texts) => new Set([...texts].flatMap((text) => text.match(/mark-\d+/g) ?? []));
  let marks = 0;
  const write = (at, file) =>
    home.write(
      `${at}/${file}`,
      file === 'SKILL.md' ? skillText(at.split('/').pop(), `mark-${++marks}\n`) : `mark-${++marks}\n`,
    );
  const isDead = (at) => home.exists(at) && !fs.existsSync(home.path(at));
  let merges = false;

  /** Runs a command, and checks that whatever was on disk or in history before it is in one of them afterwards. */
  const command = async (name, input) => {
    const before = marksIn([...textsOnDisk(), ...textsInHistory(home)]);
    const open =
      name === 'sync.run' && !merges
        ? (await home.run('sync.status')).findings.filter((finding) => finding.comparable && isOfThePass(finding))
        : [];
    const edits = () => open.filter(({ paths }) => !home.isLink(paths[0])).map(({ paths }) => filesIn(paths[0]));
    const waiting = edits();
    const outcome = await home
      .run(name, input)
      .catch((error) => (error.name === 'UserError' ? undefined : Promise.reject(error)));
    const after = marksIn([...textsOnDisk(), ...textsInHistory(home)]);
    expect([...before].filter((mark) => !after.has(mark))).toEqual([]);
    expect(edits()).toEqual(waiting);
    merges = (outcome ?? (await home.run('sync.status'))).settings.onDrift === 'merge';
    return outcome;
  };

  await home.sync();
  for (const { kind, ...step } of story) {
    const at = `${step.folder}/${step.name}`;
    if (kind === 'write' && !isDead(at)) write(at, home.exists(at) ? step.file : 'SKILL.md');
    if (kind === 'removeFile') fs.rmSync(home.path(at, step.file), { force: true });
    if ((kind === 'removeSkill' || kind === 'replace') && home.exists(at)) home.remove(at);
    if (kind === 'replace') write(at, 'SKILL.md');
    if (kind === 'rename' && home.exists(`${LIBRARY}/${step.name}`) && !home.exists(`${LIBRARY}/${step.to}`)) {
      fs.renameSync(home.path(LIBRARY, step.name), home.path(LIBRARY, step.to));
    }
    if (kind === 'sync') await command('sync.run');
    if (kind === 'switch')
      await command('sync.switch', {
        harnesses: [step.harness],
        on: step.on,
        skills: step.skill ? [step.skill] : undefined,
      });
    if (kind === 'configure') await command('sync.configure', step);
    if (kind === 'import') await command('library.import', { all: true });
    if (kind === 'undo') await command('library.undo');
    if (kind === 'resolve') {
      const findings = (await home.run('sync.status')).findings.filter(isOfThePass);
      const { id, choices } = findings[step.finding % findings.length] ?? {};
      const offered = choices?.filter((choice) => choice !== 'dismiss');
      if (id)
        await command('library.resolve', {
          id,
          choice: offered[step.choice % offered.length],
          picks: { '*': step.pick },
        });
    }
  }

  // Convergence: taking any way out of each finding ends with every harness holding the library.
  let status = await command('sync.run');
  for (let left = 30, finding; (finding = status.findings.find(isOfThePass)); left--) {
    expect(left, `${finding.message} keeps coming back`).toBeGreaterThan(0);
    const choice = ['keep-library', 'restore', 'adopt', 'remove'].find((one) => finding.choices.includes(one));
    const outcome = await command('library.resolve', { id: finding.id, choice });
    // A folder with no SKILL.md may be in an import's way, which only its owner can settle.
    if (!outcome) home.remove(`${LIBRARY}/${finding.skill}`);
    status = outcome ?? (await command('sync.run'));
  }
  await command('sync.run');
  const { harnesses } = parse(home.read('.skillkeep/config.yaml'));
  for (const [id, roots] of Object.entries(READS)) {
    const { enabled = true, skip = [] } =
      typeof harnesses[id] === 'boolean' ? { enabled: harnesses[id] } : harnesses[id];
    for (const skill of home
      .list(LIBRARY)
      .filter((one) => enabled && !skip.includes(one) && home.exists(`${LIBRARY}/${one}/SKILL.md`))) {
      const copies = roots.map((root) => filesIn(home.path(root, skill))).filter((files) => files['SKILL.md']);
      expect(copies.length, `${id} has ${skill}`).toBeGreaterThan(0);
      for (const copy of copies) expect(copy).toEqual(filesIn(home.path(LIBRARY, skill)));
    }
  }
  await expectSettled(home);
  fs.rmSync(home.dir, { recursive: true });
}

const numRuns = Number(process.env.TEST_SEQUENCES ?? 40);

test(
  'any mix of edits, switches, choices and passes converges and loses nothing',
  { timeout: numRuns * 5000 },
  async () => {
    await fc.assert(fc.asyncProperty(steps, play), { numRuns, seed: Number(process.env.TEST_SEED ?? 1) });
  },
);
