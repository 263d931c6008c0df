// New, Rename, Activity and the palette, each by mouse and by keyboard alone.
import { expect } from 'vitest';
import { BOTH, LINK, MIRROR } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, expectText, goTo, keyboardOf, listedSkills, shows, undo } from './window-helpers';

async function opened(home, options) {
  const page = await (await startApp(home, options)).openWindow();
  await page.getByRole('navigation').waitFor();
  const dialog = page.getByRole('dialog');
  return {
    page,
    dialog,
    bar: page.getByRole('contentinfo'),
    closed: () => dialog.waitFor({ state: 'detached' }),
    onPageOf: (name) => page.getByRole('heading', { name, level: 1, exact: true }).waitFor(),
  };
}

/** The dialog says why, in words for the window, and still holds what was typed. */
async function expectRefused(dialog, typed) {
  await expect.poll(() => dialog.getByRole('alert').allTextContents()).toEqual([expect.stringContaining(typed)]);
  expect(await dialog.getByRole('alert').textContent()).not.toMatch(/\s--\w|skillkeep \w/);
  expect(await dialog.getByLabel('Name').inputValue()).toBe(typed);
}

desktopTest('by mouse, a skill is made, read and renamed, and a refused name is kept', async () => {
  const home = tempHome({ config: BOTH, library: ['notes', 'writing/blog'] });
  const { page, dialog, bar, onPageOf } = await opened(home);

  await goTo(page, 'Skills');
  await button(page, 'New skill…').click();
  await dialog.getByLabel('Name').fill('notes');
  await dialog.getByLabel('Description').fill('Sums up: briefly. Use at the end of a day.');
  await dialog.getByLabel('Folder').selectOption('writing');
  await button(dialog, 'Create').click();
  await expectRefused(dialog, 'notes');
  await dialog.getByLabel('Name').fill('digest');
  await confirm(page, 'Create');
  await onPageOf('digest');
  await shows(page, 'Sums up: briefly.');
  expect(home.list(`${LIBRARY}/writing`)).toEqual(['blog', 'digest']);
  expect(home.read(`${MIRROR}/digest/SKILL.md`)).toContain('Sums up: briefly.');

  await button(page, 'Rename…').click();
  await dialog.getByLabel('Name').fill('blog');
  await button(dialog, 'Rename').click();
  await expectRefused(dialog, 'blog');
  await dialog.getByLabel('Name').fill('daily');
  await confirm(page, 'Rename');
  await onPageOf('daily');
  await shows(page, 'name: daily');
  expect(home.list(LINK)).toEqual(['blog', 'daily', 'notes']);

  await undo(page);
  await onPageOf('digest');
  await shows(bar, 'Undone: Rename');
  expect(home.list(LINK)).toEqual(['blog', 'digest', 'notes']);

  // From the grid, where the tick and the cursor follow.
  await button(page, 'Back to all skills').click();
  await page.getByRole('rowheader', { name: 'notes' }).locator('.tick').click();
  await button(page, 'Rename…').click();
  await dialog.getByLabel('Name').fill('cards');
  await confirm(page, 'Rename');
  await page.getByRole('row', { name: 'cards', selected: true }).waitFor();
  await shows(page.locator('#explanation'), /^cards$/);
});

desktopTest('by keyboard alone, a skill is made, renamed, removed and restored', async () => {
  const home = tempHome({ config: BOTH, library: ['notes'] });
  const { page, dialog, bar, closed, onPageOf } = await opened(home);
  const { press, use, expectFocus, expectFocusOn } = keyboardOf(page);

  await press('Control+n');
  await expectFocusOn(dialog.getByLabel('Name'));
  await page.keyboard.type('notes\n');
  await expectRefused(dialog, 'notes');
  await page.keyboard.type('-two\n');
  await onPageOf('notes-two');
  await closed();
  await expectFocus();

  await press('F2');
  await expectFocusOn(dialog.getByLabel('Name'));
  await page.keyboard.type('cards\n');
  await onPageOf('cards');
  await closed();
  expect(home.list(MIRROR)).toEqual(['cards', 'notes']);

  await press('Escape');
  await expectFocusOn(page.getByRole('grid'));
  await press('End');
  await press('F2');
  await expectFocusOn(dialog.getByLabel('Name'));
  await page.keyboard.type('todo\n');
  await closed();
  await expect.poll(() => listedSkills(page)).toEqual(['cards', 'todo']);
  await expectFocusOn(page.getByRole('grid'));

  await press('Enter');
  await use(button(page, 'Remove…'));
  await use(button(dialog, 'Remove'));
  await closed();
  await press('Control+5');
  await use(button(page, 'Restore todo'));
  await shows(bar, 'Done: Restore');
  expect(home.list(MIRROR)).toEqual(['cards', 'todo']);
  await button(page, 'Restore todo').waitFor({ state: 'detached' });

  const actions = page.getByRole('group', { name: 'Actions' });
  for (const [verb, skills] of [
    ['Undo', ['cards']],
    ['Redo', ['cards', 'todo']],
  ]) {
    await use(button(actions, new RegExp(`^${verb}: Restore`)));
    await use(button(dialog, verb));
    await closed();
    expect(home.list(MIRROR)).toEqual(skills);
  }
  await expectFocus();
});

desktopTest('by mouse, Activity leads to a removed skill and its history while a finding is open', async () => {
  const home = tempHome({ config: BOTH, library: ['notes', 'old', 'older'] });
  await home.sync();
  home.write(`${LIBRARY}/old/SKILL.md`, skillText('old', 'Second draft.\n'));
  await home.sync();
  await home.run('sources.remove', { skills: ['old', 'older'] });
  home.write(`${MIRROR}/notes/SKILL.md`, skillText('notes', 'Edited.\n'));
  const { page, onPageOf } = await opened(home);
  await shows(page, 'notes was edited');

  await goTo(page, 'Activity');
  await button(page, 'Restore older').click();
  await expectText(home, [`${MIRROR}/older/SKILL.md`], skillText('older'));
  await button(page, 'Restore older').waitFor({ state: 'detached' });

  await button(page, 'History of old').click();
  await onPageOf('old');
  await shows(page, 'Second draft.');
  await page.getByRole('group', { name: 'Versions' }).getByRole('button').last().click();
  await button(page, 'Restore this version').click();
  await expectText(home, [`${MIRROR}/old/SKILL.md`], skillText('old'));
  await button(page, 'Rename…').waitFor();
});

desktopTest('by keyboard alone, the palette finds skills by their text and runs actions', async () => {
  const library = {
    'notes/SKILL.md': skillText('notes', 'Feed the <b>axolotl</b>.\n'),
    'pdf/SKILL.md': skillText('pdf'),
  };
  const home = tempHome({ config: BOTH, library });
  const { page, dialog, closed, onPageOf } = await opened(home);
  const { press, use, expectFocusOn } = keyboardOf(page);
  const box = page.getByRole('combobox', { name: 'Find a skill' });
  async function type(text) {
    await press('Control+k');
    await expectFocusOn(box);
    await page.keyboard.type(text);
  }

  await type('AXOLOTL');
  await shows(page.getByRole('option', { name: 'notes' }), 'Feed the <b>axolotl</b>.');
  await press('Enter');
  await onPageOf('notes');

  // Escape closes the palette, and not the page behind it too.
  await type('');
  await press('Escape');
  await closed();
  await type('rename');
  await page.getByRole('option', { name: 'Rename pdf' }).waitFor();
  await shows(page.getByRole('option', { selected: true }), 'Rename notes');
  await press('ArrowDown');
  await press('Enter');
  await expectFocusOn(dialog.getByLabel('Name'));
  await page.keyboard.type('print\n');
  await closed();
  expect(home.list(LIBRARY)).toEqual(['notes', 'print']);

  await type('undo\n');
  await use(button(dialog, 'Undo'));
  await closed();
  expect(home.list(LIBRARY)).toEqual(['notes', 'pdf']);

  await type('pause\n');
  await button(page, 'Resume').waitFor();
  await type('pdf\n');
  await onPageOf('pdf');
  await type('pd');
  await expect.poll(() => page.getByRole('option').locator('span:first-of-type').allTextContents()).toEqual(['pdf']);
  await press('Escape');

  await type('Meeting Minutes');
  await page.getByRole('option', { name: 'New skill “meeting-minutes”' }).waitFor();
  await press('Enter');
  expect(await dialog.getByLabel('Name').inputValue()).toBe('meeting-minutes');
});

desktopTest('by mouse, an empty library and the palette offer the guide, safe repairs and Eject', async () => {
  const home = tempHome({ config: BOTH });
  const { page } = await opened(home);
  async function pick(name) {
    await button(page, 'Find a skill or an action').click();
    await page.getByRole('option', { name }).click();
  }

  await pick('Go to Skills');
  await button(page, 'Add the guide skill…').click();
  await confirm(page, 'Add');
  await expect.poll(() => listedSkills(page)).toEqual(['skillkeep']);
  await undo(page);
  await shows(page, 'No skills yet');
  await pick('Add the guide skill');
  await confirm(page, 'Add');
  expect(home.list(MIRROR)).toEqual(['skillkeep']);

  home.link(`${LINK}/dead`, 'nowhere');
  await pick('safe repair');
  await confirm(page, 'Repair');
  expect(home.list(LINK)).toEqual(['skillkeep']);

  await pick('Eject');
  await button(page, /^Eject/).waitFor();
});

desktopTest('the grid, a page and the palette each open the editor, and a save shows at once', async () => {
  const home = tempHome({
    library: ['alpha', 'beta', 'gamma'],
    files: { 'bin/xdg-open': '#!/bin/sh\nprintf "%s\\n" "$@" >>"$HOME/opened"\n' },
  });
  home.chmod('bin/xdg-open', 0o755);
  const { page } = await opened(home, { env: { PATH: `${home.path('bin')}:${process.env.PATH}` } });
  const { press, expectFocusOn } = keyboardOf(page);
  const expectOpened = (...names) =>
    expectText(home, ['opened'], names.map((name) => `${home.path(LIBRARY, name, 'SKILL.md')}\n`).join(''));

  await press('Control+2');
  await expectFocusOn(page.getByRole('grid'));
  await press('ArrowDown');
  await press('Control+e');
  await expectOpened('beta');
  await press('Control+k');
  await expectFocusOn(page.getByRole('combobox', { name: 'Find a skill' }));
  await page.keyboard.type('edit gam\n');
  await expectOpened('beta', 'gamma');
  await page.getByRole('rowheader').getByText('alpha').click();
  await button(page, 'Open in editor').click();
  await expectOpened('beta', 'gamma', 'alpha');

  home.write(`${LIBRARY}/alpha/SKILL.md`, skillText('alpha', 'Just saved.\n'));
  await shows(page, 'Just saved.');
});
