/* oxlint-disable vitest/no-standalone-expect -- the test calls these methods */
// Plays one story, and checks every command of it.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { newEngine, runnerOf } from '../../../main/engine/engine';
import { commit, SHOP } from '../../projects/support';
import { expectSettled, filesIn, MIRROR, textsInHistory } from '../../support/engine';
import { skillText } from '../../support/files';
import { LIBRARY, tempHome } from '../../support/home';
import { IN_PROJECT, KIT, OWN, READS, ROOTS } from './stories';

const TO_SETTLE = new Set(['slot', 'second-copy', 'upstream', 'loss', 'hold', 'unmanaged', 'candidates', 'dead-link']);
const isToSettle = ({ cause }) => TO_SETTLE.has(cause);
const marksIn = (texts) => new Set([...texts].flatMap((text) => text.match(/mark-\d+/g) ?? []));
const refusedAsNothing = (error) => (error.name === 'UserError' ? undefined : Promise.reject(error));
const idsOf = ({ findings }) => findings.map(({ kind, id }) => `${kind} ${id}`);
const textOf = (folder) => Object.entries(filesIn(folder)).filter(([file]) => file !== '.env');

export class Player {
  marks = 0;
  /** The choices that were carried out. */
  made = [];
  /** The names edited since the last look at everything. Undefined once a project was. */
  hints = new Set();

  constructor(story) {
    this.story = story;
    this.home = tempHome({
      config: {
        harnesses: Object.fromEntries(Object.keys(READS).map((id) => [id, true])),
        projects: [{ path: `~/${SHOP}`, share: true, skills: ['a'] }],
      },
      // Each status lists the PATH, and only a repository needs anything on it.
      env: story.inGit ? {} : { PATH: '' },
      library: ['a'],
      files: { [`${KIT}/b/SKILL.md`]: skillText('b'), [`${OWN}/own/SKILL.md`]: skillText('own') },
    });
    if (story.inGit) commit(this.home);
    this.engine = story.staysRunning ? newEngine({ host: this.home.host }) : undefined;
    this.run = this.engine ? runnerOf(this.engine) : this.home.run;
  }

  async play() {
    await this.run('sources.add', { source: this.home.path(KIT) });
    for (const step of this.story.steps) await this[step.kind](step);
    await this.expectConvergence();
    fs.rmSync(this.home.dir, { recursive: true });
    return this.made;
  }

  /** Makes an edit from outside. An index that is told only its name must then say what a look at everything does. */
  async edit(places, change) {
    const { home, engine } = this;
    change();
    if (engine) this.hints = new Set();
    for (const at of places) this.hints = at.startsWith(SHOP) ? undefined : this.hints?.add(path.basename(at));
    const told = engine ?? newEngine({ host: home.host });
    const request = { mode: engine ? 'capture' : 'plan', scope: this.hints, relist: true };
    await told.locked(() => told.pass(request));
    expect(await told.status()).toEqual(await home.run('sync.status'));
  }

  put(at, file) {
    const { home } = this;
    const mark = `mark-${++this.marks}\n`;
    if (home.exists(at) && !fs.existsSync(home.path(at))) return;
    const written = home.exists(at) ? file : 'SKILL.md';
    // History keeps local files only at a slow rate, so they carry no mark.
    home.write(
      `${at}/${written}`,
      { 'SKILL.md': skillText(path.basename(at), mark), '.env': `KEY=${this.marks}\n` }[written] ?? mark,
    );
  }

  write = ({ at, file }) => this.edit([at], () => this.put(at, file));
  removeFile = ({ at, file }) => this.edit([at], () => fs.rmSync(this.home.path(at, file), { force: true }));
  removeSkill = ({ at }) => this.edit([at], () => this.home.exists(at) && this.home.remove(at));

  async replace({ at }) {
    await this.removeSkill({ at });
    await this.write({ at });
  }

  rename({ name, to }) {
    const [from, into] = [name, to].map((skill) => `${LIBRARY}/${skill}`);
    const { home } = this;
    return this.edit(
      [from, into],
      () => home.exists(from) && !home.exists(into) && fs.renameSync(home.path(from), home.path(into)),
    );
  }

  switch = ({ harness, on, skill, undoes }) =>
    this.action('sync.switch', { harnesses: [harness], on, skills: skill ? [skill] : undefined }, undoes);
  configure = ({ mode, onDrift, undoes }) => this.action('sync.configure', { mode, onDrift }, undoes);
  share = ({ share, undoes }) => this.action('projects.configure', { path: this.home.path(SHOP), share }, undoes);
  import = ({ undoes }) => this.action('library.import', { all: true }, undoes);
  create = ({ name, undoes }) => this.action('library.new', { name }, undoes);
  renameByCommand = ({ name, to, undoes }) => this.action('library.rename', { skill: name, name: to }, undoes);
  update = ({ undoes }) => this.action('sources.update', {}, undoes);
  remove = ({ name, undoes }) => this.action('sources.remove', { skills: [name] }, undoes);

  async undo({ action }) {
    const { actions } = await this.run('library.actions', {});
    // The first action, which brings `b`, stays.
    const id = action === null ? undefined : actions[action % Math.max(1, actions.length - 1)]?.id;
    await this.command('library.undo', { id });
  }

  async resolve({ finding, choice, pick, undoes }, isMeant = isToSettle) {
    const { findings } = undoes ? await this.sync() : await this.home.run('sync.status');
    const open = findings.filter(isMeant);
    const { id, choices = [], cause } = open[finding % open.length] ?? {};
    const chosen = choices[choice % choices.length];
    if (!chosen) return;
    // Undoing an accepted loss brings the skill back from history, which is more than there was.
    const outcome = await this.action(
      'library.resolve',
      { id, choice: chosen, picks: { '*': pick } },
      undoes && chosen !== 'accept',
      cause,
    );
    if (outcome) this.made.push(chosen === 'dismiss' ? chosen : `${cause} ${chosen}`);
  }

  async resolveAll({ choice, undoes }) {
    const { findings } = undoes ? await this.sync() : await this.home.run('sync.status');
    const choices = findings
      .filter(({ cause }) => cause === 'slot' || cause === 'unmanaged')
      .map(({ id, choices }) => ({ id, choice: choices[choice % choices.length] }));
    const outcome = await this.action('library.resolveAll', { choices }, undoes, 'slot');
    if (outcome && choices.some((one) => one.choice === 'dismiss')) this.made.push('dismiss');
  }

  async clash({ pair, ...choosing }) {
    for (const at of pair) await this.write({ at, file: 'SKILL.md' });
    await this.resolve(choosing, ({ cause }) => cause === 'slot');
  }

  async clashUpstream(choosing) {
    for (const at of [`${LIBRARY}/b`, `${KIT}/b`]) await this.write({ at, file: 'SKILL.md' });
    await this.command('sources.update', {});
    await this.resolve(choosing, ({ cause }) => cause === 'upstream');
  }

  async stranger(choosing) {
    await this.write({ at: `${MIRROR}/c` });
    await this.resolve(choosing, ({ cause }) => cause === 'unmanaged');
  }

  async damage({ name, ...choosing }) {
    await this.removeFile({ at: `${LIBRARY}/${name}`, file: 'SKILL.md' });
    await this.resolve(choosing, ({ cause }) => cause === 'loss');
  }

  /** A pass never touches an edit that waits for a choice. */
  async sync() {
    const { findings, settings } = await this.home.run('sync.status');
    // Where both sides changed, the mirror may only have files of its own, and the rest of it is then updated.
    const isOneSided = ({ kind, choices }) =>
      kind !== 'conflict' && !(kind === 'project-drift' && choices.includes('merge'));
    const waiting = findings.filter(
      (one) => settings.onDrift !== 'merge' && one.cause === 'slot' && isOneSided(one) && !this.home.isLink(one.copy),
    );
    const edits = () => waiting.map(({ copy }) => textOf(copy));
    const before = edits();
    const outcome = await this.command('sync.run', {});
    expect(edits()).toEqual(before);
    this.hints = new Set();
    return outcome;
  }

  /** The command does what its preview showed, and whatever was on disk or in history is still in one of them. */
  async command(name, input) {
    const { home } = this;
    const marks = () =>
      marksIn([
        ...[LIBRARY, ...ROOTS, OWN, IN_PROJECT].flatMap((root) => Object.values(filesIn(home.path(root)))),
        ...textsInHistory(home),
      ]);
    const [before, files] = [marks(), home.snapshot()];
    const preview = await this.run(name, { ...input, dryRun: true }).catch(refusedAsNothing);
    expect(home.snapshot()).toEqual(files);
    const outcome = await this.run(name, input).catch(refusedAsNothing);
    const shown = (result) => result && [result.steps, idsOf(result), result.notes, result.plan];
    expect(shown(outcome), `${name} and its preview`).toEqual(shown(preview));
    const after = marks();
    expect([...before].filter((mark) => !after.has(mark))).toEqual([]);
    return outcome;
  }

  /** With `undoes`, it is taken back and made again, and each time everything must be as it was. */
  async action(name, input, undoes, settles) {
    if (!undoes) return this.command(name, input);
    if (!settles) await this.sync();
    // A restore lets frozen mirrors catch up with the library's local files, and its undo leaves those copies.
    const counts = ([file]) => settles !== 'loss' || !file.endsWith('/.env') || file.startsWith(LIBRARY);
    const contents = () => Object.fromEntries(Object.entries(this.home.contents()).filter(counts));
    const state = async () => [contents(), idsOf(await this.home.run('sync.status'))];
    const before = await state();
    const outcome = await this.command(name, input);
    if (!outcome?.action) return outcome;
    const after = await state();
    const undo = await this.run('library.undo', { id: outcome.action.id });
    expect(await state(), `the undo of ${name}`).toEqual(before);
    await this.run('library.undo', { id: undo.action.id });
    expect(await state(), `the redo of ${name}`).toEqual(after);
    this.made.push('undo', 'redo');
    return outcome;
  }

  /** Taking any way out of each finding ends with every harness holding the library. */
  async expectConvergence() {
    const { home, run } = this;
    let status = await this.sync();
    for (let left = 40, finding; (finding = status.findings.find(isToSettle)); left--) {
      expect(left, `${finding.message} keeps coming back`).toBeGreaterThan(0);
      const choice = ['keep-library', 'keep-source', 'restore', 'adopt', 'remove', 'accept'].find((one) =>
        finding.choices.includes(one),
      );
      const outcome = await run('library.resolve', { id: finding.id, choice }).catch(refusedAsNothing);
      // A folder with no SKILL.md may be in an import's way, which only its owner can settle.
      if (!outcome) home.remove(`${LIBRARY}/${finding.skill}`);
      status = outcome ?? (await run('sync.run', {}));
    }
    const { harnesses } = parse(home.read('.skillkeep/config.yaml'));
    const isDismissed = this.made.includes('dismiss');
    for (const [id, roots] of isDismissed ? [] : Object.entries(READS)) {
      const { enabled = true, skip = [] } =
        typeof harnesses[id] === 'boolean' ? { enabled: harnesses[id] } : harnesses[id];
      const wanted = home
        .list(LIBRARY)
        .filter((one) => enabled && !skip.includes(one) && home.exists(`${LIBRARY}/${one}/SKILL.md`));
      for (const skill of wanted) {
        const copies = roots.filter((root) => home.exists(`${root}/${skill}/SKILL.md`));
        expect(copies.length, `${id} has ${skill}`).toBeGreaterThan(0);
        for (const root of copies) expect(textOf(home.path(root, skill))).toEqual(textOf(home.path(LIBRARY, skill)));
      }
    }
    await expectSettled(home);
  }
}
