import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../main/core/limits';
import { LINK, MIRROR, filesIn, kinds, resolve, stateOf, syncedHome, textsInHistory } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

const versions = async (home, skill) => (await home.run('library.history', { skill })).versions;

test('each version says when, from where and what changed, and any can be restored', async () => {
  const home = await syncedHome();
  home.write(`${LIBRARY}/notes/more.md`, 'more');
  await home.sync();
  home.write(`${MIRROR}/notes/more.md`, 'mine');
  await resolve(home, 'drift', 'keep-library');
  const all = await versions(home, 'NOTES');
  expect(all).toMatchObject([
    { origin: home.path(MIRROR, 'notes'), changes: { changed: ['more.md'] }, current: false },
    { origin: 'library', changes: { added: ['more.md'] }, current: true, at: expect.stringMatching(/^20/) },
    { origin: 'library', changes: { added: ['SKILL.md'] } },
  ]);
  await home.run('library.restore', { skill: 'notes' });
  expect(home.list(`${MIRROR}/notes`)).toEqual(['SKILL.md']);
  await home.run('library.restore', { skill: 'notes', version: all[0].version.slice(0, 6) });
  expect(home.read(`${LINK}/notes/more.md`)).toBe('mine');
  await home.run('library.undo');
  await home.run('library.undo');
  expect(home.read(`${MIRROR}/notes/more.md`)).toBe('more');
});

test('a deleted skill is restored with no state, and forget erases it from the disk', async () => {
  const home = await syncedHome({
    library: { other: { 'SKILL.md': skillText('other') }, notes: { 'SKILL.md': skillText('notes'), key: 'hunter2' } },
  });
  home.remove(`${LIBRARY}/notes`);
  await home.sync();
  home.remove(stateOf(home, 'state.json'));
  await home.run('library.restore', { skill: 'notes' });
  expect(home.read(`${MIRROR}/notes/key`)).toBe('hunter2');
  await home.run('library.undo');
  await home.run('library.forget', { skill: 'notes' });
  expect(Object.values(filesIn(home.dir)).filter((text) => text.includes('hunter2'))).toEqual([]);
  await expect(home.run('library.restore', { skill: 'notes' })).rejects.toThrow('History has no version');
});

test("thinning keeps to the budget, but never drops a base, a finding's version or a deleted skill's last", async () => {
  const budget = LIMITS.historyBytes;
  onTestFinished(() => void (LIMITS.historyBytes = budget));
  LIMITS.historyBytes = 150_000;
  const big = (mark) => mark + randomBytes(5000).toString('hex');
  const kept = { base: big('base'), edit: big('edit'), deleted: big('deleted') };
  const home = await syncedHome({
    library: {
      notes: { 'SKILL.md': skillText('notes'), data: kept.base },
      gone: { 'SKILL.md': skillText('gone'), data: kept.deleted },
    },
  });
  home.remove(`${LIBRARY}/gone`);
  home.write(`${MIRROR}/notes/data`, kept.edit);
  for (let round = 0; round < 25; round++) {
    home.write(`${LIBRARY}/notes/data`, (kept.latest = big(round)));
    await home.sync();
  }
  const folder = stateOf(home, 'history/skills');
  expect(home.list(folder).reduce((sum, name) => sum + fs.statSync(`${folder}/${name}`).size, 0)).toBeLessThanOrEqual(
    150_000,
  );
  const stored = textsInHistory(home);
  expect(Object.keys(kept).filter((name) => !stored.has(kept[name]))).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'the store is private, and a private file stays private in a mirror',
  async () => {
    const home = await syncedHome({ library: { notes: { 'SKILL.md': skillText('notes'), '.env': 'KEY=1' } } });
    fs.chmodSync(home.path(LIBRARY, 'notes/.env'), 0o600);
    await home.run('sync.switch', { harnesses: ['kiro'], on: true });
    const entries = [
      stateOf(home),
      ...Object.keys(home.snapshot(stateOf(home))),
      ...[MIRROR, '.kiro/skills'].map((root) => home.path(root, 'notes/.env')),
    ];
    expect(entries.filter((entry) => (fs.statSync(entry).mode & 0o077) !== 0)).toEqual([]);
  },
);

test.each(['state.json', 'history/skills'])('a newer %s is refused, and left as it is', async (part) => {
  const home = await syncedHome();
  const files = part === 'state.json' ? [stateOf(home, part)] : Object.keys(home.snapshot(stateOf(home, part)));
  for (const file of files)
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\{"version":\d,/, '{"version":9,'));
  home.write(`${LIBRARY}/notes/more.md`, 'more');
  const before = files.map((file) => fs.readFileSync(file, 'utf8'));
  expect(await home.sync().then(({ findings }) => findings[0].message, String)).toContain('Update Skillkeep');
  expect([files.map((file) => fs.readFileSync(file, 'utf8')), home.list(`${MIRROR}/notes`)]).toEqual([
    before,
    ['SKILL.md'],
  ]);
});

test('an archive that was cut short keeps its whole versions and takes new ones', async () => {
  const home = await syncedHome();
  home.write(`${LIBRARY}/notes/more.md`, 'second');
  await home.sync();
  for (const file of Object.keys(home.snapshot(stateOf(home, 'history/skills'))))
    fs.truncateSync(file, fs.statSync(file).size - 3);
  home.write(`${LIBRARY}/notes/more.md`, 'third');
  expect(kinds(await home.sync())).toEqual([]);
  expect([...textsInHistory(home)]).toEqual(expect.arrayContaining([skillText('notes'), 'second', 'third']));
});

test('forget also erases what a daemon last told', async () => {
  const home = await syncedHome({ library: ['notes', 'other'] });
  const daemon = await home.daemon();
  await expect.poll(() => home.exists(stateOf(home, 'status.json'))).toBe(true);
  await daemon.stop();
  await home.run('library.forget', { skill: 'notes' });
  expect(home.exists(stateOf(home, 'status.json'))).toBe(false);
});
