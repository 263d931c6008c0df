import { expect } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, expectText, keyboardOf, shows } from './window-helpers';

const text = (first) => skillText('notes', `${first}\n\nUnchanged.\n`);
const [IN_LIBRARY, MIRRORED] = [LIBRARY, '.continue/skills'].map((root) => `${root}/notes/SKILL.md`);

desktopTest('every main task can be done from the keyboard, which never loses its place', async () => {
  const home = tempHome({
    config: null,
    files: {
      '.claude.json': '{}',
      '.continue/permissions.yaml': '',
      '.claude/skills/notes/SKILL.md': text('Start.'),
      'team/draft/SKILL.md': skillText('draft'),
    },
  });
  const page = await (await startApp(home)).window();
  const { press, use, expectFocus, expectFocusOn } = keyboardOf(page);
  const dialog = page.getByRole('dialog');
  const closed = () => dialog.waitFor({ state: 'detached' });
  const done = (label) => shows(page.getByRole('contentinfo'), label);

  // First run.
  await shows(page, 'Found on this computer');
  await press('Enter');
  await use(page.getByLabel('A new library'));
  await shows(page, '1 skill');
  await use(button(page, 'Continue'));
  await use(page.getByLabel('Start Skillkeep when I log in'), 'Space');
  await use(button(page, 'Apply and start'));
  await expectText(home, [MIRRORED], text('Start.'));
  await shows(page, 'Nothing needs attention');

  // A conflict with a pick, and undo.
  home.write(MIRRORED, text('Start with a title.'));
  home.write(IN_LIBRARY, text('Start with a date.'));
  const row = page.getByRole('article', { name: 'notes changed in both' });
  await use(button(row, 'Review'));
  await shows(page, 'choose what to keep in 1 place');
  await press('Escape');
  await expectFocusOn(row);
  await use(button(row, 'Review'));
  await use(page.getByRole('radio', { name: 'Library' }), 'ArrowRight');
  await press('Escape');
  await use(button(page, 'Merge'));
  await expectText(home, [IN_LIBRARY], text('Start with a title.'));
  await done('Done: Merge');
  await press('Control+z');
  await expectText(home, [IN_LIBRARY], text('Start with a date.'));
  await use(button(row, 'Dismiss'));
  await row.waitFor({ state: 'detached' });
  await expectFocus();

  // A switch and its dialog.
  await press('Control+,');
  const claude = page.getByRole('switch', { name: 'Claude Code' });
  await use(claude, 'Space');
  await shows(dialog, '~/.claude/skills/notes');
  await press('Escape');
  await closed();
  await expectFocusOn(claude);
  await press('Space');
  await shows(dialog, '~/.claude/skills/notes');
  await expectFocus();
  await press('Enter');
  await closed();
  expect(home.list('.claude/skills')).toEqual([]);
  await expectFocusOn(claude);

  // History.
  await press('Control+2');
  await expectFocusOn(page.getByRole('grid'));
  await press('Enter');
  await use(button(page, 'History'));
  await use(page.getByRole('group', { name: 'Versions' }).getByRole('button').last());
  await use(button(page, 'Restore this version'));
  await expectText(home, [IN_LIBRARY], text('Start.'));
  await press('Escape');
  await expectFocusOn(page.getByRole('grid'));

  // A set.
  await press('Control+3');
  await use(button(page, 'New set…'));
  await expectFocusOn(dialog.getByLabel('Name'));
  await page.keyboard.type('daily');
  await use(dialog.getByLabel('notes'), 'Space');
  await press('Enter');
  await closed();
  await use(page.getByRole('switch', { name: 'Use daily' }), 'Space');
  await page.getByRole('switch', { checked: false }).waitFor();
  await use(button(page, 'Delete daily'));
  await shows(page, 'No sets yet');
  await expectFocus();

  // A source.
  await press('Control+4');
  await use(button(page, 'Add skills…'));
  await expectFocusOn(dialog.getByLabel('Source'));
  await page.keyboard.type('~/team\n');
  await use(dialog.getByLabel('draft', { exact: true }));
  await use(button(dialog, 'Add 1 skill'));
  await closed();
  expect(home.list(LIBRARY)).toEqual(['draft', 'notes']);
  await expectFocusOn(button(page, 'Add skills…'));
});
