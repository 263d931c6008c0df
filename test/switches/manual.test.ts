// A skill that only its user may start is never offered to a model.
import { parse as parseToml } from '@decimalturn/toml-patch';
import { describe, expect, test } from 'vitest';
import { readHeader } from '../../main/core/header';
import { isExplicitOnly, marking, SIDECAR, withoutMarks } from '../../main/core/manual';
import { treeFile } from '../../main/core/tree';
import { on } from '../catalog/support';
import { expectSettled, filesIn, findingOf, kinds, resolve, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { cellOf, EIGHT, flip, manual, sentOf, withFields } from './support';

const TEN = on(...EIGHT, 'cline', 'continue');
const MARKED = '.codex/skills/deploy';
const COMMAND = '.gemini/commands/deploy.toml';
const homeWith = (deploy, harnesses = TEN) => syncedHome({ config: { harnesses }, library: { deploy } });
const offered = async (home) =>
  Object.entries(await sentOf(home, 'deploy')).flatMap(([id, sent]) => (/full|name/.test(sent) ? id : []));

test.each([
  ['the flag', manual('deploy')],
  ["Codex's sidecar", { 'SKILL.md': skillText('deploy'), [SIDECAR]: 'policy:\n  allow_implicit_invocation: false\n' }],
])('a skill that is manual by %s is offered to no model, and the library keeps its text', async (_, deploy) => {
  const home = await homeWith(deploy);
  expect([await offered(home), kinds(await home.sync()), filesIn(home.path(LIBRARY, 'deploy'))]).toEqual([
    [],
    [],
    deploy,
  ]);
  for (const id of EIGHT) expect([id, (await cellOf(home, 'deploy', id)).state]).toEqual([id, 'manual']);
  expect(await cellOf(home, 'deploy', 'cline')).toMatchObject({
    state: 'withheld',
    reason: expect.stringContaining('Only you'),
  });
  await expectSettled(home);
});

test('an import from the shared root takes a manual skill from the models that were offered it, and undo gives it back', async () => {
  const home = tempHome({
    config: { harnesses: on('claude-code', 'codex', 'gemini', 'opencode') },
    files: { '.agents/skills/deploy': manual('deploy') },
  });
  await home.sync();
  const before = home.contents();
  await home.run('library.import', { all: true });
  expect([await offered(home), (await sentOf(home, 'deploy')).codex]).toEqual([[], 'none']);
  await home.run('library.undo');
  expect(home.contents()).toEqual(before);
});

test.each(['link', 'copy'])("the user's own %s in Codex's root is marked too", async (kind) => {
  const home = tempHome({ config: { harnesses: on('codex') }, library: { deploy: manual('deploy') } });
  if (kind === 'link') home.link(MARKED, `${LIBRARY}/deploy`);
  else home.write(MARKED, manual('deploy'));
  expect([kinds(await home.sync()), await sentOf(home, 'deploy')]).toEqual([[], { codex: 'none' }]);
  expect(filesIn(home.path(LIBRARY, 'deploy'))).toEqual(manual('deploy'));
});

test('the user can overrule it for one harness, and take that back', async () => {
  const home = await homeWith(manual('deploy'));
  expect((await flip(home, 'cline', 'deploy', true)).unmet).toHaveLength(1);
  const before = home.contents();
  await flip(home, 'cline', 'deploy', true, { as: 'allowed' });
  expect([await offered(home), (await cellOf(home, 'deploy', 'cline')).rule]).toEqual([['cline'], { by: 'allow' }]);
  await flip(home, 'cline', 'deploy', true, { as: 'manual' });
  expect([await offered(home), home.read('.skillkeep/config.yaml')]).toEqual([
    [],
    before['.skillkeep/config.yaml'].slice(4),
  ]);
});

test('allowing falls short in a harness that obeys the flag itself', async () => {
  const home = await homeWith(manual('deploy'));
  const { unmet } = await flip(home, 'claude-code', 'deploy', true, { as: 'allowed' });
  expect(unmet).toEqual([expect.stringContaining('Only you can start it')]);
});

test.each(EIGHT)('a skill can be made manual for %s alone, and stays so through off and on', async (id) => {
  const home = await homeWith({ 'SKILL.md': skillText('deploy') });
  const others = Object.keys(TEN).filter((other) => other !== id);
  expect((await flip(home, id, 'deploy', true, { as: 'manual' })).unmet).toEqual([]);
  for (const isOn of [false, true]) await flip(home, id, 'deploy', isOn);
  expect([await offered(home), (await cellOf(home, 'deploy', id)).state]).toEqual([others, 'manual']);
  await flip(home, id, 'deploy', true);
  expect(await offered(home)).toEqual(Object.keys(TEN));
});

test('a skill with a guard hook goes only to the harnesses that run it', async () => {
  const hook = (command) =>
    withFields('deploy', `hooks:\n  PreToolUse:\n    - hooks:\n        - { type: command, command: "${command}" }`);
  const home = await homeWith(hook('./check.sh'));
  expect(await offered(home)).toEqual(['claude-code', 'qwen']);
  expect(await cellOf(home, 'deploy', 'codex')).toMatchObject({
    state: 'withheld',
    reason: expect.stringContaining('guard hook'),
  });
  home.write(`${LIBRARY}/deploy`, hook('cat plan.md | head -30 || true'));
  await home.sync();
  expect(await offered(home)).toEqual(Object.keys(TEN));
});

test('where a harness can be kept from it in no way, a finding says so and offers to allow it', async () => {
  const home = await homeWith(manual('deploy'), on('zed', 'cline'));
  expect((await findingOf(home, 'still-visible')).title).toBe('Cline will offer deploy to the model');
  expect((await cellOf(home, 'deploy', 'cline')).state).toBe('offered');
  expect((await resolve(home, 'still-visible', 'allow')).findings).toEqual([]);
});

describe('a marked mirror', () => {
  test.each(['adopt', 'merge', 'keep-both'])(
    'gives the library its edit and never its marks, by %s',
    async (choice) => {
      const home = await homeWith(manual('deploy'), on('codex'));
      home.write(`${MARKED}/SKILL.md`, `${home.read(`${MARKED}/SKILL.md`)}Edited.\n`);
      if (choice === 'merge') home.write(`${LIBRARY}/deploy/new.md`, 'New.');
      const [{ id }] = (await home.sync()).findings;
      expect((await home.run('library.diff', { id })).files.map(({ path }) => path)).not.toContain(SIDECAR);
      expect((await home.run('library.resolve', { id, choice })).findings).toEqual([]);
      const library = Object.entries(filesIn(home.path(LIBRARY)));
      expect([library.join().includes('Edited.'), library.join().includes('openai.yaml')]).toEqual([true, false]);
      expect(await offered(home)).toEqual([]);
    },
  );

  test('follows the library, and becomes a link again when the skill stops being manual', async () => {
    const home = await homeWith(manual('deploy'), on('codex'));
    home.write(`${LIBRARY}/deploy/new.md`, 'New.');
    await home.sync();
    expect(Object.keys(filesIn(home.path(MARKED)))).toEqual(['SKILL.md', SIDECAR, 'new.md']);
    home.write(`${LIBRARY}/deploy/SKILL.md`, skillText('deploy'));
    expect([kinds(await home.sync()), home.isLink(MARKED)]).toEqual([[], true]);
    expect((await home.run('library.history', { skill: 'deploy' })).versions).toHaveLength(3);
  });

  test.each([
    undefined,
    'interface:\n  display_name: "Zoë"',
    '---\r\npolicy:\r\n  products: [codex]\r\n\r\n  allow_implicit_invocation: true\r\ninterface: {}\r\n',
    '\uFEFF{ "policy": {} }',
    'not: [yaml',
  ])('is marked, and cleaned to the byte, whatever its sidecar holds: %j', (sidecar) => {
    const text = withFields('deploy', 'disable-model-invocation: false')['SKILL.md'];
    const files = Object.entries({
      'SKILL.md': sidecar ? `\uFEFF${text}` : text.replaceAll('\n', '\r\n'),
      ...(sidecar && { [SIDECAR]: sidecar }),
    });
    const tree = new Map(files.map(([file, content]) => [file, treeFile(Buffer.from(content))]));
    const marked = marking(['flag', 'sidecar']).render(tree);
    expect(readHeader(marked.get('SKILL.md').bytes).traits.filter((trait) => trait !== 'bom')).toEqual(['manual-only']);
    expect([isExplicitOnly(marked.get(SIDECAR).bytes), withoutMarks(marked)]).toEqual([true, tree]);
  });
});

test("Gemini's command follows the skill, runs nothing of its text, and goes with it", async () => {
  const home = await homeWith(manual('deploy'), on('gemini'));
  home.write(`${LIBRARY}/deploy/SKILL.md`, `${manual('deploy')['SKILL.md']}Ship "$ARGUMENTS" !{rm x} @{.env} \\ """\n`);
  await home.sync();
  const { prompt } = parseToml(home.read(COMMAND));
  expect(prompt).toContain('Ship "{{args}}" !\\{rm x} @\\{.env} \\ """');
  await flip(home, 'gemini', 'deploy', false);
  expect(home.exists(COMMAND)).toBe(false);
});

test("a project's own manual skill is shared only with the harnesses that keep it manual", async () => {
  const config = {
    harnesses: on('claude-code', 'codex', 'gemini', 'qwen'),
    projects: [{ path: '~/shop', share: true }],
  };
  const home = await syncedHome({ config, files: { 'shop/.claude/skills/deploy': manual('deploy') } });
  expect(await sentOf(home, 'deploy', '~/shop')).toEqual({
    'claude-code': 'none',
    codex: 'gone',
    gemini: 'gone',
    qwen: 'none',
  });
});
