import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../main/core/limits';
import { History } from '../../main/disk/history';
import { stateOf } from '../support/engine';
import { runCli } from '../cli/run';
import { LIBRARY, tempHome } from '../support/home';
import { RISKY, steps, tempRepository } from './repositories';

const PDF = `${LIBRARY}/pdf/SKILL.md`;

async function added({ mine, theirs, config } = {}) {
  const kit = tempRepository({ 'skills/pdf/SKILL.md': steps('pdf') });
  const home = tempHome({ config });
  await home.run('sources.add', { source: kit.url });
  const upstream = (changes) => kit.commit({ 'skills/pdf/SKILL.md': steps('pdf', changes) });
  if (mine) home.write(PDF, steps('pdf', mine));
  if (theirs) upstream(theirs);
  return { kit, home, upstream, update: (input) => home.run('sources.update', input) };
}

test('an update shows the upstream diff and keeps a local edit', async () => {
  const { home, update, upstream } = await added({
    mine: { 1: 'Mine.' },
    theirs: { 5: 'Theirs.' },
    config: { mode: 'mirror' },
  });
  const before = home.snapshot();
  const preview = await runCli(home, 'update', '--dry-run');
  expect(preview.stdout).toMatch(/^(?![^]*Mine)[^]*-Step 5\.\n\+Theirs\./);
  expect(home.snapshot()).toEqual(before);

  expect((await update()).updates).toMatchObject([{ skill: 'pdf', state: 'merged' }]);
  expect(home.read('.claude/skills/pdf/SKILL.md')).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs.' }));
  expect((await update()).updates).toMatchObject([{ state: 'current' }]);

  upstream({ 5: 'Theirs again.' });
  await update();
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs again.' }));
  await home.run('library.undo');
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs.' }));
});

test('with the state lost, the base is fetched again by its commit', async () => {
  const { home, update } = await added({ mine: { 1: 'Mine.' }, theirs: { 5: 'Theirs.' } });
  home.remove((await home.run('sync.status')).state.path);
  await update();
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs.' }));
});

test('a skill from a plain folder merges after its own versions have left history, and follows a move', async () => {
  const home = tempHome({ files: { 'kit/pdf/SKILL.md': steps('pdf') } });
  await home.run('sources.add', { source: home.path('kit') });
  home.write(PDF, steps('pdf', { 1: 'Mine.' }).replaceAll('\n', '\r\n'));
  new History(stateOf(home)).erase('pdf');
  home.remove('kit/pdf');
  home.write('kit/office/pdf/SKILL.md', steps('pdf', { 5: 'Theirs.' }));
  await home.run('sources.update');
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs.' }).replaceAll('\n', '\r\n'));
});

test.each([
  ['merge', { '*': 'both' }, { 1: 'Mine.\nTheirs.', 5: 'New.' }, ['pdf']],
  ['keep-library', undefined, { 1: 'Mine.' }, ['pdf']],
  ['adopt', undefined, { 1: 'Theirs.', 5: 'New.' }, ['pdf']],
  ['keep-both', undefined, { 1: 'Mine.' }, ['pdf', 'pdf-upstream']],
])('a conflict waits as a finding, and %s settles it for good', async (choice, picks, result, skills) => {
  const { home, update } = await added({ mine: { 1: 'Mine.' }, theirs: { 1: 'Theirs.', 5: 'New.' } });
  const { findings } = await update();
  expect(findings).toMatchObject([{ kind: 'conflict', skill: 'pdf', comparable: true }]);
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Mine.' }));
  const [{ id }] = findings;
  expect((await home.run('library.diff', { id })).files[0].clashes.filter(({ auto }) => !auto)).toMatchObject([
    { lines: { library: ['Mine.'], other: ['Theirs.'] } },
  ]);
  await expect(home.run('library.resolve', { id, choice: 'merge' })).rejects.toThrow(/needs a pick/);

  await home.run('library.resolve', { id, choice, picks });
  expect([home.read(PDF), home.list(LIBRARY)]).toEqual([steps('pdf', result), skills]);
  expect(await update()).toMatchObject({ updates: [{ state: 'current' }], findings: [] });
  expect((await home.run('library.undo')).findings).toMatchObject([{ id }]);
});

test('a choice is refused once the skill has moved on', async () => {
  const { home, update } = await added({ mine: { 1: 'Mine.' }, theirs: { 1: 'Theirs.' } });
  const [{ id }] = (await update()).findings;
  home.write(PDF, steps('pdf', { 1: 'Mine, later.' }));
  await expect(home.run('library.resolve', { id, choice: 'adopt' })).rejects.toMatchObject({ name: 'UserError' });
  expect(home.read(PDF)).toContain('Mine, later.');
});

test('a rise to high risk waits for a decision, which is asked for once', async () => {
  const { home, update, upstream } = await added({ theirs: { 2: RISKY } });
  const held = await runCli(home, 'update', '--json');
  expect(held.code).toBe(1);
  expect(held.json().updates).toMatchObject([
    { state: 'risky', risk: { before: { score: 0 }, after: { high: true } } },
  ]);
  expect(home.read(PDF)).toBe(steps('pdf'));

  await update({ allowRisky: true });
  upstream({ 2: RISKY, 5: 'Reworded.' });
  expect((await update()).updates).toMatchObject([{ state: 'updated' }]);
});

test('a pinned skill stays, and a skill can move to a tag', async () => {
  const { home, kit, update } = await added({ theirs: { 1: 'Two.' } });
  kit.git('tag', 'v1', kit.first);
  await runCli(home, 'pin', 'pdf');
  expect([(await update()).updates[0].state, home.read(PDF)]).toEqual(['pinned', steps('pdf')]);
  await runCli(home, 'unpin', 'pdf');
  await update();
  expect(home.read(PDF)).toContain('Two.');

  await update({ skills: ['pdf'], ref: 'v1' });
  await update();
  expect(home.read(PDF)).toBe(steps('pdf'));
  expect((await home.run('sources.list')).sources).toMatchObject([
    { set: 'kit', skills: [{ ref: 'v1', commit: kit.first }] },
  ]);
});

test('a skill added under another name keeps it through an update', async () => {
  const { home, kit, update } = await added();
  await home.run('sources.add', { source: kit.url, as: 'paper' });
  kit.commit({ 'skills/pdf/SKILL.md': steps('pdf').replace('Works with', 'Reads') });
  await update();
  expect(home.read(`${LIBRARY}/paper/SKILL.md`)).toMatch(/name: paper\ndescription: Reads/);
});

test('a skill that left its source stays, and a source that fails does not stop the others', async () => {
  const { home, kit, update } = await added();
  const [other, lost] = ['notes', 'lost'].map((name) => tempRepository({ [`${name}/SKILL.md`]: steps(name) }));
  for (const { url } of [other, lost]) await home.run('sources.add', { source: url });
  kit.git('rm', '-rq', 'skills');
  kit.commit({ 'README.md': 'Moved' });
  other.commit({ 'notes/more.md': 'More' });
  fs.rmSync(lost.dir, { recursive: true });

  expect((await update()).updates.map(({ state }) => state)).toEqual(['failed', 'updated', 'gone']);
  expect(home.list(LIBRARY)).toEqual(['lost', 'notes', 'pdf']);
  await expect(update({ skills: ['lost'] })).rejects.toThrow(/Cannot read/);
});

test('the daemon looks for updates only when told to, and never applies one', async () => {
  const { home } = await added({ theirs: { 1: 'Newer.' } });
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const daemon = await home.daemon();
  const [tick] = timers.mock.calls.find(([work]) => work.name === 'tick');
  await tick();
  expect((await home.run('sources.list')).sources[0].skills[0].outdated).toBe(false);

  await daemon.run('sources.configure', { checkUpdates: true });
  await tick();
  await expect.poll(daemon.findings).toMatchObject([{ kind: 'update-available' }]);
  expect(home.read(PDF)).toBe(steps('pdf'));
  expect((await daemon.run('sources.update', {})).findings).toEqual([]);
});

test("thinning keeps the version that a skill's next update merges from", async () => {
  const budget = LIMITS.historyBytes;
  onTestFinished(() => void (LIMITS.historyBytes = budget));
  const home = tempHome({ files: { 'kit/pdf/SKILL.md': steps('pdf') } });
  await home.run('sources.add', { source: home.path('kit') });
  home.write(PDF, steps('pdf', { 1: 'Mine.' }));
  // Each of these clashes, and is kept as a later version than the base.
  for (const text of ['First.', 'Second.', 'Third.']) {
    home.write('kit/pdf/SKILL.md', steps('pdf', { 1: text }));
    await home.run('sources.update');
  }
  LIMITS.historyBytes = 1;
  home.write(PDF, steps('pdf', { 1: 'Still mine.' }));
  await home.sync();
  expect(new History(stateOf(home)).of('source/pdf').entries).toHaveLength(2);
  home.write('kit/pdf/SKILL.md', steps('pdf', { 5: 'Theirs.' }));
  await home.run('sources.update');
  expect(home.read(PDF)).toBe(steps('pdf', { 1: 'Still mine.', 5: 'Theirs.' }));
});
