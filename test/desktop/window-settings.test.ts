import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { SampleHome } from '../../build/sample-home';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, expectText, goTo, shows, undo } from './window-helpers';

async function settings(home, tab, options) {
  const page = await (await startApp(home, options)).openWindow();
  await goTo(page, 'Settings');
  await goTo(page, tab);
  return { page, dialog: page.getByRole('dialog') };
}

desktopTest('the login item follows its switch, and Eject previews its copies and takes the item away', async () => {
  const home = tempHome({ library: ['notes'] });
  const { page, dialog } = await settings(home, 'General');
  const login = (checked) => page.getByRole('switch', { name: 'Start at login', checked });
  await login(false).click();
  await login(true).waitFor();
  const [item] = home.list('.config/autostart');
  expect(home.read(`.config/autostart/${item}`)).toMatch(/^Exec=.*electron/m);
  await login(true).click();
  await login(false).waitFor();
  expect(home.list('.config/autostart')).toEqual([]);
  await login(false).click();
  await login(true).waitFor();

  await button(page, 'Eject…').click();
  await shows(dialog, '~/.claude/skills/notes');
  expect(home.isLink('.claude/skills/notes')).toBe(true);
  await confirm(page, 'Eject');
  expect(home.isLink('.claude/skills/notes')).toBe(false);
  expect(home.read('.claude/skills/notes/SKILL.md')).toBe(skillText('notes'));
  await login(false).waitFor();
  await undo(page);
  await login(true).waitFor();
  expect(home.isLink('.claude/skills/notes')).toBe(true);
});

desktopTest('Open in editor hands the system a skill’s SKILL.md, or the config', async () => {
  const home = tempHome({
    library: ['writing/my notes'],
    files: { 'bin/xdg-open': '#!/bin/sh\nprintf "%s\\n" "$@" >>"$HOME/opened"\n' },
  });
  home.chmod('bin/xdg-open', 0o755);
  const env = { ...home.host.env, PATH: [home.path('bin'), process.env.PATH].join(path.delimiter) };
  const { page } = await settings(home, 'General', { env });
  const config = `${home.path('.skillkeep/config.yaml')}\n`;
  await button(page, 'Open in editor').click();
  await expectText(home, ['opened'], config);

  await goTo(page, 'Skills');
  await page.getByRole('rowheader').getByText('my notes').click();
  await button(page, 'Open in editor').click();
  await expectText(home, ['opened'], `${config}${home.path(LIBRARY, 'writing/my notes/SKILL.md')}\n`);
});

desktopTest('a refused folder or name has a Back that keeps what was typed', async () => {
  const home = tempHome({ library: ['notes'], files: { 'dotfiles/skills/deploy/SKILL.md': skillText('deploy') } });
  const { page, dialog } = await settings(home, 'Library');
  await button(page, 'Change…').click();
  await page.keyboard.type('~/dotfiles/skill\n');
  await shows(dialog.getByRole('alert'), '~/dotfiles/skill');
  expect(home.exists('dotfiles/skill')).toBe(false);
  await button(dialog, 'Back').click();
  expect(await dialog.getByLabel('Folder').inputValue()).toBe('~/dotfiles/skill');
  await page.keyboard.press('End');
  await page.keyboard.type('s\n');
  await confirm(page, 'Use this library');
  expect(fs.realpathSync(home.path('.claude/skills/deploy'))).toBe(home.path('dotfiles/skills/deploy'));

  await goTo(page, 'Harnesses');
  await button(page, 'Custom target…').click();
  await dialog.getByLabel('Name').fill('not a name!');
  await dialog.getByLabel('Skills folder').fill('~/agent/skills');
  await button(dialog, 'Continue').click();
  await dialog.getByRole('alert').waitFor();
  await button(dialog, 'Back').click();
  expect(await dialog.getByLabel('Skills folder').inputValue()).toBe('~/agent/skills');
  await dialog.getByLabel('Name').fill('agent');
  await button(dialog, 'Continue').click();
  await shows(dialog, '~/agent/skills/deploy');
  // Cancel ends the whole task, and gives the keyboard its place back.
  await confirm(page, 'Cancel');
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Custom target…');
});

desktopTest('with the setting on, a skill that an agent writes into a root joins the library', async () => {
  const home = tempHome({ library: ['notes'] });
  const { page } = await settings(home, 'Library');
  await page.getByRole('radiogroup', { name: 'When a new skill appears' }).getByLabel('Import').click();
  await expect.poll(() => home.read('.skillkeep/config.yaml')).toContain('onNew: adopt');
  home.write('.claude/skills/fresh/SKILL.md', skillText('fresh'));
  await expectText(home, [`${LIBRARY}/fresh/SKILL.md`], skillText('fresh'));
});

desktopTest('a followed folder picks up a new repository, which can be left out and taken back', async () => {
  const home = tempHome({ library: ['notes'], files: { 'src/shop/README.md': 'Shop\n' } });
  const sample = new SampleHome(home.dir);
  sample.commit('src/shop');
  const { page, dialog } = await settings(home, 'Projects');
  const project = (name) => page.getByRole('group', { name, exact: true });
  await button(page, 'Add projects…').click();
  await page.keyboard.type('~/src\n');
  await button(dialog, 'Back').click();
  expect(await dialog.getByLabel('Folder').inputValue()).toBe('~/src');
  await button(dialog, 'Continue').click();
  await dialog.getByLabel('new ones as they appear').check();
  await confirm(page, 'Follow this folder');
  await project('shop').waitFor();

  home.write('src/blog/README.md', 'Blog\n');
  sample.commit('src/blog');
  await button(project('blog'), 'Leave out…').click();
  await confirm(page, 'Leave out');
  await project('blog').waitFor({ state: 'detached' });
  await button(page, 'Take back').click();
  await project('blog').waitFor();

  await button(project('~/src'), 'Remove…').click();
  await confirm(page, 'Stop following');
  await shows(page, 'No projects yet');
});
