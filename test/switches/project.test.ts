// A skill is switched in one project through files that git does not track.
import { expect, test } from 'vitest';
import { on, skill } from '../catalog/support';
import { runCli } from '../cli/run';
import { commit, gitStatus, SHOP, shopHome } from '../projects/support';
import { expectSettled, findingOf, kinds, resolve } from '../support/engine';
import { cellOf, flip, sentOf } from './support';

const FIVE = on('claude-code', 'codex', 'gemini', 'opencode', 'qwen');
const HERE = `~/${SHOP}`;

async function shop(options = {}) {
  const home = shopHome({
    harnesses: FIVE,
    library: ['notes'],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    ...options,
  });
  await home.sync();
  return home;
}

test('off in a project holds there alone, names the harness that cannot, and leaves no trace', async () => {
  const home = await shop();
  const before = home.contents(SHOP);
  const { stdout } = await runCli(home, 'disable', '--skill', 'notes', '--project', home.path(SHOP));
  expect(stdout).toMatch(/^Falls short: Switch notes off in shop\s+notes in Codex: /);
  expect(await sentOf(home, 'notes', HERE)).toEqual({
    'claude-code': 'gone',
    codex: 'name',
    gemini: 'gone',
    opencode: 'gone',
    qwen: 'gone',
  });
  expect(Object.values(await sentOf(home, 'notes'))).not.toContain('gone');
  expect([gitStatus(home), (await cellOf(home, 'notes', 'qwen', HERE)).rule]).toEqual(['', { by: 'project-skip' }]);
  await expectSettled(home);
  await flip(home, [], 'notes', true, { project: HERE });
  expect(home.contents(SHOP)).toEqual(before);
});

test('a tracked settings file is never written, and one that is committed later is left to the project', async () => {
  const home = await shop({ files: { '.gemini/settings.json': '{}\n' } });
  const { unmet } = await flip(home, ['gemini', 'qwen'], 'notes', false, { project: HERE });
  expect([unmet, gitStatus(home)]).toEqual([[expect.stringMatching(/Gemini CLI: .*git tracks/)], '']);
  home.write(`${SHOP}/.qwen/settings.json`, home.read(`${SHOP}/.qwen/settings.json`).replace('{', '{ "mine": 1,'));
  await home.sync();
  commit(home);
  await flip(home, 'qwen', 'notes', true, { project: HERE });
  expect([gitStatus(home), home.read(`${SHOP}/.qwen/settings.json`)]).toEqual(['', expect.stringContaining('notes')]);
});

test('nothing is written through a settings file that links out of the project', async () => {
  const home = await shop();
  home.write('elsewhere.json', '{}');
  home.link(`${SHOP}/.qwen/settings.json`, 'elsewhere.json');
  expect((await flip(home, 'qwen', 'notes', false, { project: HERE })).unmet).toHaveLength(1);
  expect(home.read('elsewhere.json')).toBe('{}');
});

test('a skill that is off everywhere can be on in one project', async () => {
  const home = await shop();
  await flip(home, [], 'notes', false);
  expect((await flip(home, [], 'notes', true, { project: HERE })).unmet).toEqual([]);
  expect(Object.values(await sentOf(home, 'notes', HERE))).not.toContain('gone');
  expect([new Set(Object.values(await sentOf(home, 'notes'))), gitStatus(home)]).toEqual([new Set(['gone']), '']);
});

test("the project's skill is used there, stays current, and the library's is still used elsewhere", async () => {
  const home = await shop({
    harnesses: on('claude-code', 'copilot'),
    files: { '.claude/skills/notes': skill('notes', 'Ours.\n') },
  });
  expect((await findingOf(home, 'shadowed')).labels['switch-off']).toBe("Use the project's skill here");
  const { unmet, findings } = await resolve(home, 'shadowed', 'switch-off');
  expect([unmet, findings.filter(({ severity }) => severity !== 'info'), gitStatus(home)]).toEqual([[], [], '']);
  home.write(`${SHOP}/.claude/skills/notes`, skill('notes', 'Newer.\n'));
  await home.sync();
  const texts = async (dir) =>
    (await home.run('catalog.diagnose', { dir })).harnesses.map(({ loads }) =>
      loads.map(({ path }) => home.read(path).split('\n').at(-2)),
    );
  expect([await texts(HERE), await texts()]).toEqual([
    [['Newer.'], ['Newer.']],
    [['Steps for notes.'], ['Steps for notes.']],
  ]);
  await expectSettled(home);
});

test("where a harness cannot be kept from the library's copy, the choice says so and is not offered again", async () => {
  const home = await shop({ harnesses: on('codex'), files: { '.agents/skills/notes': skill('notes', 'Ours.\n') } });
  const outcome = await resolve(home, 'duplicate', 'switch-off');
  expect([outcome.unmet, kinds(outcome)]).toEqual([[expect.stringContaining('notes in Codex')], ['duplicate']]);
  expect(outcome.findings[0].choices).not.toContain('switch-off');
});
