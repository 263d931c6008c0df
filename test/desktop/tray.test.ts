import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'vitest';
import { withLock } from '../../main/disk/lock';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, fileDesktop, startApp } from './support/app';
import { mirroredHome } from './support/mirrored';
import { TrayDriver } from './support/tray';

desktopTest('unticking Codex takes its skills away and leaves Gemini whole, and Undo brings them back', async () => {
  const home = tempHome({ config: { harnesses: { codex: true, gemini: true } }, library: ['notes'] });
  const app = await startApp(home);
  const ticked = async () => (await app.tray.items()).find(({ label }) => label === 'Codex').checked;
  await expect.poll(() => home.list('.agents/skills')).toEqual(['notes']);
  expect(await app.hasWindow()).toBe(false);

  await app.tray.click('Codex');
  await expect.poll(() => home.list('.agents/skills')).toEqual([]);
  expect(home.read('.gemini/skills/notes/SKILL.md')).toBe(skillText('notes'));
  await expect.poll(ticked).toBe(false);

  await app.tray.click(/^Undo/);
  await expect.poll(() => home.list('.agents/skills')).toEqual(['notes']);
  await expect.poll(ticked).toBe(true);
  expect(app.notifications.list()).toEqual([]);
});

desktopTest('Pause holds the daemon back, Sync now still works, and Quit ends the app', async () => {
  const home = mirroredHome();
  const app = await startApp(home);
  await app.tray.click('Pause');
  await expect.poll(() => app.tray.labels()).toContain('Resume');
  home.write(`${LIBRARY}/later/SKILL.md`, skillText('later'));

  // Opening the menu takes longer than a pass would.
  await app.tray.open();
  await app.desktop.exec('xdotool', 'key', 'Escape');
  expect(home.list('.claude/skills')).toEqual(['notes']);
  await app.tray.click('Sync now');
  await expect.poll(() => home.list('.claude/skills')).toEqual(['later', 'notes']);

  const ended = once(app.process, 'exit');
  await app.tray.click('Quit');
  expect(await ended).toEqual([0, null]);
});

desktopTest('the menu opens, and its items work, during a full pass', async () => {
  const home = tempHome({ library: ['notes'] });
  const app = await startApp(home);
  const icon = async () => String((await app.tray.property('IconPixmap')).value);
  const idle = await icon();

  // The pass that the new config starts cannot end while the lock is held here.
  await withLock(home.path('.local/state/skillkeep/lock'), async () => {
    home.configure({ harnesses: { 'claude-code': true, continue: true } });
    await expect.poll(icon).not.toBe(idle);
    await app.tray.click('Open Skillkeep');
    await expect.poll(app.hasWindow).toBe(true);
    expect(home.list('.continue/skills')).toEqual([]);
  });
  await expect.poll(() => home.list('.continue/skills')).toEqual(['notes']);
});

desktopTest('a quick fix settles a finding whose name has & and _ in it', async () => {
  const name = 'r&d_notes';
  const home = mirroredHome([name]);
  const app = await startApp(home);
  await expect.poll(() => home.exists(home.slot(name))).toBe(true);
  home.edit(name);

  await app.tray.click(/r&d_notes.*edited/, "Use Claude Code's everywhere");
  await expect.poll(() => home.read(`${LIBRARY}/${name}/SKILL.md`)).toContain('Edited.');
});

desktopTest('with no config it opens the window and writes nothing; a second launch opens it again', async () => {
  const home = tempHome({ config: null, files: { '.claude/skills/mine/SKILL.md': skillText('mine') } });
  const before = home.snapshot('.claude');
  const app = await startApp(home);
  expect(await (await app.window()).title()).toContain('Skillkeep');

  await app.closeWindow();
  expect(await (await app.openWindow()).title()).toContain('Skillkeep');
  expect(await app.tray.icons()).toHaveLength(1);
  expect(home.snapshot('.claude')).toEqual(before);
  expect(['.skillkeep', '.local/state/skillkeep'].filter((folder) => fs.existsSync(home.path(folder)))).toEqual([]);
});

desktopTest('with a wrong config there is no Undo, and a refused switch says why and keeps its tick', async () => {
  const home = mirroredHome();
  await home.run('sync.configure', { onDrift: 'merge' });
  const app = await startApp(home);
  expect((await app.tray.labels()).join()).toContain('Undo');
  home.write('.skillkeep/config.yaml', 'harnesses: [');
  await expect.poll(() => app.notifications.list()).toHaveLength(1);
  await expect.poll(async () => (await app.tray.labels()).join()).not.toContain('Undo');

  await app.tray.click('Claude Code');
  await expect.poll(() => app.notifications.list()[1]?.body).toContain('config.yaml');
  await expect
    .poll(() => app.tray.items())
    .toContainEqual(expect.objectContaining({ label: 'Claude Code', checked: true }));
});

desktopTest('an engine that cannot start says why in the menu, and starts once it can', async () => {
  const home = tempHome({ library: ['notes'], files: { '.local/state/skillkeep': 'in the way' } });
  const tray = new TrayDriver(await fileDesktop());
  const starting = startApp(home);
  await expect.poll(async () => (await tray.labels())[0], { timeout: 30_000 }).toMatch(/^Restarting the engine: E/);

  home.remove('.local/state/skillkeep');
  await starting;
  expect(home.list('.claude/skills')).toEqual(['notes']);
});

desktopTest('a set is switched off and on from the tray', async () => {
  const home = tempHome({ library: ['notes', 'writing/blog'] });
  const app = await startApp(home);
  const ticked = async () => (await app.tray.items()).find(({ label }) => label === 'Sets')?.items[0].checked;
  await app.tray.click('Sets', 'writing');
  await expect.poll(() => home.list('.claude/skills')).toEqual(['notes']);
  await expect.poll(ticked).toBe(false);
  await app.tray.click('Sets', 'writing');
  await expect.poll(() => home.list('.claude/skills')).toEqual(['blog', 'notes']);
  await expect.poll(ticked).toBe(true);
  expect(app.notifications.list()).toEqual([]);
});

desktopTest('New skill… opens its dialog from a closed window, and Activity lists what it did', async () => {
  const home = tempHome({ library: ['notes'] });
  const app = await startApp(home);
  await app.tray.click('New skill…');
  const page = await app.window();
  await page.getByRole('dialog').getByLabel('Name').fill('triage');
  await page.getByRole('dialog').getByLabel('Description').fill('Use when sorting new bug reports.');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Create$/ })
    .click();
  await expect.poll(() => home.list('.claude/skills')).toEqual(['notes', 'triage']);

  await app.tray.click('Activity');
  await page.getByRole('heading', { name: 'Activity' }).first().waitFor({ state: 'attached' });
  await page.getByRole('main').getByText('triage').first().waitFor();
});

desktopTest('safe repairs in the tray calm the icon, which a note does not colour', async () => {
  const home = tempHome({ library: ['notes'] });
  const app = await startApp(home);
  const icon = async () => String((await app.tray.property('IconPixmap')).value);
  const calm = await icon();
  home.write('.claude/skills/mine/SKILL.md', skillText('mine'));
  home.link('.claude/skills/gone', 'nowhere');
  await expect.poll(() => app.tray.labels()).toEqual(expect.arrayContaining(['1 finding needs attention', '1 note…']));
  expect(await icon()).not.toBe(calm);

  await app.tray.click('Make 1 safe repair');
  await expect.poll(() => home.list('.claude/skills')).toEqual(['mine', 'notes']);
  await expect.poll(icon).toBe(calm);
  await app.tray.click('1 note…');
  await (await app.window()).getByRole('article', { name: 'mine' }).waitFor();
});
