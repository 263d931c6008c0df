import { expect } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, expectText, goTo, shows, undo } from './window-helpers';

desktopTest('first run on a messy home changes nothing until it is confirmed, and one Undo takes it back', async () => {
  const [claude, gemini] = [skillText('review', 'Check the tests.\n'), skillText('review', 'Check the docs.\n')];
  const home = tempHome({
    config: null,
    files: {
      '.claude.json': '{}',
      '.gemini/projects.json': '{}',
      '.claude/skills': {
        'review/SKILL.md': claude,
        'notes/SKILL.md': skillText('notes'),
        'mine/SKILL.md': skillText('mine'),
      },
      '.gemini/skills': { 'review/SKILL.md': gemini, 'notes/SKILL.md': skillText('notes') },
      'dotfiles/skills/deploy/SKILL.md': skillText('deploy'),
    },
  });
  home.link('.claude/skills/gone', 'nowhere');
  const roots = () => ['.claude', '.gemini', 'dotfiles'].map((folder) => home.snapshot(folder));
  const before = roots();
  const page = await (await startApp(home)).window();

  expect(await page.getByLabel('Claude Code').isChecked()).toBe(true);
  await button(page, 'Continue').click();
  await page.getByLabel('A folder I already have').check();
  await page.getByLabel('Folder', { exact: true }).fill('~/dotfiles/skills');
  await button(page, 'Continue').click();

  await button(page, 'Compare').click();
  await page.locator('mark').first().waitFor();
  expect((await page.locator('mark').allTextContents()).sort()).toEqual(['docs', 'tests']);
  await confirm(page, 'Close');
  await page.getByRole('radio', { name: 'Gemini' }).check();
  await page.getByLabel('mine').uncheck();
  await button(page, 'Continue').click();
  await shows(page, 'skills in ~/.claude/skills');
  expect(roots()).toEqual(before);
  expect(home.exists('.skillkeep/config.yaml')).toBe(false);

  await button(page, 'Apply and start').click();
  await shows(page, 'Claude Code has another review');
  expect(home.list('dotfiles/skills')).toEqual(['deploy', 'notes', 'review']);
  expect(home.read('dotfiles/skills/review/SKILL.md')).toBe(gemini);
  expect(home.read('.claude/skills/review/SKILL.md')).toBe(claude);
  expect(home.isLink('.claude/skills/notes')).toBe(true);
  await expect.poll(() => home.list('.config/autostart')).toHaveLength(1);

  await undo(page);
  await shows(page, 'Welcome to Skillkeep');
  expect(home.list('dotfiles/skills')).toEqual(['deploy']);
  expect(home.list('.claude/skills')).toEqual(['gone', 'mine', 'notes', 'review']);
  expect(home.isLink('.claude/skills/notes')).toBe(false);
  expect(home.read('.gemini/skills/review/SKILL.md')).toBe(gemini);
});

desktopTest('a harness switch shows its changes first, and hand edits to the config appear', async () => {
  const home = tempHome({ library: ['notes'], files: { '.continue/permissions.yaml': '' } });
  const page = await (await startApp(home)).openWindow();
  const toggle = (name, checked) => page.getByRole('switch', { name, checked, exact: true });
  await goTo(page, 'Settings');

  await toggle('Continue', false).click();
  await shows(page.getByRole('dialog'), '~/.continue/skills/notes');
  expect(home.exists('.continue/skills')).toBe(false);
  await confirm(page, 'Switch on');
  await shows(page.getByRole('group', { name: 'Continue' }), '1 skill mirrored');
  await expectText(home, ['.continue/skills/notes/SKILL.md'], home.read(`${LIBRARY}/notes/SKILL.md`));

  await undo(page);
  await toggle('Continue', false).waitFor();
  expect(home.list('.continue/skills')).toEqual([]);

  home.configure({ harnesses: { 'claude-code': false, continue: true } });
  await toggle('Continue', true).waitFor();
  await toggle('Claude Code', false).waitFor();

  await button(page, 'Custom target…').click();
  await page.getByLabel('Name').fill('my-agent');
  await page.getByLabel('Skills folder').fill('~/my-agent/skills');
  await page.keyboard.press('Enter');
  await confirm(page, 'Add');
  expect(home.list('my-agent/skills')).toEqual(['notes']);
});
