// Every cell names the rule behind its state, and every rule can be seen and taken away.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { on, skill } from '../catalog/support';
import { runCli } from '../cli/run';
import { findingOf, kinds, LINK, MIRROR, resolve, syncedHome } from '../support/engine';
import { LIBRARY } from '../support/home';
import { cellOf, flip } from './support';

const homeWith = (config) =>
  syncedHome({
    library: ['writing/essay', 'writing/post', 'sql', 'git'],
    config: { harnesses: on('claude-code'), ...config },
  });
const setNamed = async (home, name) => (await home.run('sources.sets')).sets.find((set) => set.name === name);

test.each([
  [{ harnesses: { 'claude-code': { skip: ['essay'] } } }, 'Switched off for this harness.'],
  [{ harnesses: { 'claude-code': false } }, 'The harness is switched off.'],
  [{ sets: { writing: false } }, 'The set writing is off.'],
  [{ harnesses: { 'claude-code': { skipSets: ['writing'] } } }, 'The set writing is off for this harness.'],
  [
    { sets: { back: ['sql'] }, harnesses: { 'claude-code': { sets: ['back'] } } },
    'This harness gets only the set back.',
  ],
  [{ sets: { writing: false }, harnesses: { 'claude-code': { also: ['essay'] } } }, 'as an exception'],
  [{ sets: { writing: false, long: ['essay'] } }, 'It comes with the set long.'],
])('under %j, the cell and `show` say: %s', async (config, reason) => {
  const home = await homeWith(config);
  expect((await cellOf(home, 'essay', 'claude-code')).reason).toContain(reason);
  expect((await runCli(home, 'show', 'Essay')).stdout.replace(/\s+/g, ' ')).toContain(reason);
});

test('a set can be off for one harness', async () => {
  const home = await homeWith({ harnesses: on('claude-code', 'continue') });
  await runCli(home, 'set', 'off', 'writing', '--harness', 'continue');
  expect([home.list(MIRROR), home.list(LINK).length, (await setNamed(home, 'writing')).offFor]).toEqual([
    ['git', 'sql'],
    4,
    ['continue'],
  ]);
  await runCli(home, 'set', 'on', 'writing', '--harness', 'continue');
  expect([home.list(MIRROR).length, home.read('.skillkeep/config.yaml').includes('skipSets')]).toEqual([4, false]);
});

test.each([[[]], [['git']]])("deleting a harness's only set gives it every skill, with exceptions %j", async (also) => {
  const home = await homeWith({ sets: { back: ['sql'] }, harnesses: { 'claude-code': { sets: ['back'], also } } });
  const { notes } = await home.run('sources.defineSet', { name: 'back', remove: true });
  expect([home.list(LINK).length, notes[0]]).toEqual([4, 'Claude Code gets every set that is on.']);
  expect(home.read('.skillkeep/config.yaml')).not.toContain('also');
});

test('an exception to a set that is off is shown, and does not outlive the need for it', async () => {
  const home = await homeWith({ sets: { writing: false } });
  await flip(home, 'claude-code', 'essay', true);
  expect((await setNamed(home, 'writing')).kept).toEqual([{ harness: 'claude-code', skills: ['essay'] }]);
  expect((await home.run('sources.switchSet', { name: 'writing', on: false })).notes).toEqual([
    expect.stringContaining('keeps essay'),
  ]);
  for (const isOn of [true, false]) await home.run('sources.switchSet', { name: 'writing', on: isOn });
  expect(home.list(LINK)).toEqual(['git', 'sql']);
});

test("a renamed folder's assignment is a finding, which unassigns it", async () => {
  const home = await homeWith({ harnesses: { 'claude-code': { sets: ['writing'] } } });
  fs.renameSync(home.path(LIBRARY, 'writing'), home.path(LIBRARY, 'prose'));
  expect(kinds(await home.sync())).toEqual(['unknown-set']);
  expect(await setNamed(home, 'writing')).toMatchObject({ kind: 'gone', harnesses: ['claude-code'] });
  expect([kinds(await resolve(home, 'unknown-set', 'unassign')), home.list(LINK).length]).toEqual([[], 4]);
});

test("a skill that the library had first stays when its source's set goes off, also after an update", async () => {
  const home = await homeWith({});
  home.write('kit', { sql: skill('sql'), more: skill('more') });
  await home.run('sources.add', { source: home.path('kit') });
  home.write('kit/sql', skill('sql', 'Newer.\n'));
  await home.run('sources.update');
  await home.run('sources.switchSet', { name: 'kit', on: false });
  expect([home.list(LINK), home.read(`${LINK}/sql/SKILL.md`).includes('Newer')]).toEqual([
    ['essay', 'git', 'post', 'sql'],
    true,
  ]);
});

test('a dismissed drift is still an edit, in the cell and in the verdict', async () => {
  const home = await syncedHome();
  home.write(`${MIRROR}/notes`, skill('notes', 'Mine.\n'));
  await findingOf(home, 'drift');
  expect((await resolve(home, 'drift', 'dismiss')).verdict).toBe('1 skill of 1 differs in a harness');
  expect((await cellOf(home, 'notes', 'continue')).state).toBe('edited');
});

test('a set with a renamed member can be saved, and a folder’s skill cannot be unticked in silence', async () => {
  const home = await homeWith({ sets: { back: ['sql', 'old'], writing: ['git'] } });
  await home.run('sources.defineSet', { name: 'back', skills: ['sql', 'old', 'git'] });
  expect(await setNamed(home, 'back')).toMatchObject({ skills: ['git', 'sql'], missing: ['old'] });
  await expect(home.run('sources.defineSet', { name: 'writing', skills: ['git', 'post'] })).rejects.toThrow(
    'essay cannot leave',
  );
});

test('of two skills that declare one name, each is shown as itself', async () => {
  const home = await syncedHome({
    library: { pdf: skill('pdf'), 'my-pdf': skill('pdf', 'Mine.\n') },
    config: { harnesses: on('claude-code') },
  });
  await flip(home, 'claude-code', 'pdf', false);
  const states = async (name) =>
    (await runCli(home, 'show', name, '--json')).json().harnesses.map(({ state }) => state);
  expect([home.list(LINK), await states('pdf'), await states('my-pdf')]).toEqual([['my-pdf'], ['off'], ['loaded']]);
});
