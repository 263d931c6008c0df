import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { MIRROR, resolve, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

const until = (check) => vi.waitFor(check, 20_000);
const titles = (daemon) => daemon.named('announce').map(({ title }) => title);
const config = { harnesses: { gemini: true, continue: true } };

/** An edit that is announced later than anything that is waiting now, which proves that those were not. */
async function fence(home, daemon) {
  home.write(`${MIRROR}/fence/SKILL.md`, skillText('fence', 'Edited.'));
  await until(() => expect(titles(daemon).at(-1)).toContain('fence was edited'));
  return titles(daemon).slice(0, -1);
}

async function watched() {
  const home = await syncedHome({ config, library: ['notes', 'fence'] });
  return { home, daemon: await home.daemon() };
}

test('a skill that is being typed notifies once, after a pause', async () => {
  const { home, daemon } = await watched();
  const save = async (text) => {
    const seen = daemon.named('status').length;
    home.write(`${LIBRARY}/draft/SKILL.md`, text);
    await until(() => expect(daemon.named('status').length).toBeGreaterThan(seen));
  };
  for (const text of ['', '---\nname: draft\n', '---\nname: draft\n---\n']) await save(text);
  expect(titles(daemon)).toEqual([]);
  await until(() => expect(titles(daemon)).toHaveLength(1));

  for (const text of [skillText('draft'), '---\nname: draft\n\ndescription: a: b: [\n---\n']) await save(text);
  await sleep(5500);
  expect(await fence(home, daemon)).toHaveLength(1);
});

test('a trouble that comes and goes notifies once, and again once the user has settled it', async () => {
  const { home, daemon } = await watched();
  const edit = async (text, open) => {
    home.write(`${MIRROR}/notes/SKILL.md`, text);
    await until(() => expect(daemon.findings()).toHaveLength(open));
  };
  await edit(skillText('notes', 'One.'), 1);
  await until(() => expect(titles(daemon)).toHaveLength(1));
  await edit(skillText('notes'), 0);
  await edit(skillText('notes', 'Two.'), 1);
  expect(await fence(home, daemon)).toHaveLength(1);

  const { id } = daemon.findings().find(({ skill }) => skill === 'notes');
  await home.run('library.resolve', { id, choice: 'adopt' });
  await until(() => expect(daemon.findings()).toHaveLength(1));
  await edit(skillText('notes', 'Three.'), 2);
  await until(() => expect(titles(daemon)).toHaveLength(3));
});

test('a file that is gone again within the pause never notifies', async () => {
  const { home, daemon } = await watched();
  home.write(`${MIRROR}/notes/.lock`, '1');
  await until(() => expect(daemon.findings()).toHaveLength(1));
  home.remove(`${MIRROR}/notes/.lock`);
  await until(() => expect(daemon.findings()).toEqual([]));
  expect(await fence(home, daemon)).toEqual([]);
});

test('a warning that a command has just shown is no news', async () => {
  const harnesses = { 'claude-code': true, opencode: { settings: false }, continue: true };
  const home = await syncedHome({ config: { harnesses }, library: ['notes', 'fence'] });
  const daemon = await home.daemon();
  const { findings } = await home.run('sync.switch', { harnesses: ['opencode'], skills: ['notes'], on: false });
  expect(findings).toMatchObject([{ kind: 'still-visible', severity: 'warning' }]);
  await until(() => expect(daemon.findings()).toHaveLength(1));
  expect(await fence(home, daemon)).toEqual([]);
  expect((await resolve(home, 'still-visible', 'switch-on')).unmet).toEqual([]);
});
