import { expect } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { mirroredHome } from './support/mirrored';
import { RISKY } from './support/samples';
import { button, confirm, expectText, keyboardOf, shows, undo } from './window-helpers';

const row = (page, name) => page.getByRole('article', { name });
const bar = (page) => page.getByRole('group', { name: 'Selection' });
const inLibrary = (skill) => `${LIBRARY}/${skill}/SKILL.md`;

async function editedHome(library, edited = library) {
  const home = mirroredHome(library);
  await home.sync();
  edited.forEach(home.edit);
  return home;
}

desktopTest('many findings of one kind are one group, settled in bulk by mouse as one action', async () => {
  const home = await editedHome(['a', 'b', 'c', 'd']);
  const page = await (await startApp(home)).openWindow();
  await shows(page.getByRole('group', { name: '4 copies were edited' }), 'a, b, c and d');
  expect(await page.getByRole('article').count()).toBe(0);

  await button(page, '4 copies were edited').click();
  for (const name of ['a was', 'c was']) await row(page, name).getByRole('checkbox').check();
  // Ticks outlast a look at a finding.
  await button(row(page, 'b was'), 'Review').click();
  await button(page, 'Back to the list').click();
  await shows(bar(page), '2 selected');
  expect(await button(bar(page), /Merge|Keep both/).count()).toBe(0);
  await button(bar(page), "Keep the library's…").click();
  await shows(page.getByRole('dialog'), 'c was edited');
  expect(home.read(home.slot('a'))).toContain('Edited.');
  await confirm(page, 'Apply');
  const edited = () => ['a', 'b', 'c', 'd'].filter((skill) => home.read(home.slot(skill)).includes('Edited.'));
  expect(edited()).toEqual(['b', 'd']);

  await undo(page);
  await expect.poll(edited).toEqual(['a', 'b', 'c', 'd']);
  await shows(bar(page), '4 findings');
  await button(page.getByRole('group', { name: '4 copies' }), "Use Claude Code's everywhere…").click();
  await confirm(page, 'Apply');
  await expectText(home, [inLibrary('d')], skillText('d', 'Edited.\n'));
  await shows(page, 'Nothing needs attention');
});

desktopTest('findings are settled in bulk, dismissed and reopened by keyboard alone', async () => {
  const home = await editedHome(['a', 'b', 'c']);
  const page = await (await startApp(home)).openWindow();
  const { press, use, expectFocus } = keyboardOf(page);
  await shows(page, '3 copies were edited');

  await press('Control+a');
  await use(button(bar(page), 'Dismiss 3'));
  await shows(page, 'Nothing needs attention');
  expect((await home.run('sync.status')).dismissed).toHaveLength(3);
  await use(button(page, /^Dismissed/));
  await use(button(page, '3 copies were edited'));
  await use(button(row(page, 'b was'), 'Reopen'));
  await shows(bar(page), '1 finding');
  expect((await home.run('sync.status')).findings).toMatchObject([{ skill: 'b' }]);

  await use(page.getByLabel('Select all: Dismissed'), 'Space');
  await use(button(bar(page), 'Reopen 2'));
  await shows(bar(page), '3 findings');
  await use(page.getByLabel('Select: 3 copies'), 'Space');
  await use(button(bar(page), "Keep the library's…"));
  await use(button(page.getByRole('dialog'), 'Apply'));
  await shows(page, 'Nothing needs attention');
  for (const skill of ['a', 'b', 'c']) expect(home.read(home.slot(skill))).toBe(skillText(skill));
  await expectFocus();
});

desktopTest('safe repairs are made in one step, and leave decisions alone', async () => {
  const home = await editedHome(['notes']);
  for (const name of ['gone', 'lost']) home.link(`.claude/skills/${name}`, `nowhere/${name}`);
  const page = await (await startApp(home)).openWindow();
  await button(page, /^Make \d safe repairs?$/).click();
  await expect.poll(() => home.list('.claude/skills')).toEqual(['notes']);
  await shows(bar(page), '1 finding');
  expect(home.read(home.slot('notes'))).toContain('Edited.');
  await undo(page);
  await expect.poll(() => home.list('.claude/skills')).toEqual(['gone', 'lost', 'notes']);
});

desktopTest('a new error appears at once, and no button changes under the pointer', async () => {
  const home = await editedHome(['a', 'm', 'z'], ['m']);
  home.link('.claude/skills/gone', 'nowhere');
  const page = await (await startApp(home)).openWindow();
  const titles = () => page.getByRole('article').evaluateAll((rows) => rows.map(({ ariaLabel }) => ariaLabel[0]));
  const pointed = button(row(page, 'gone is'), 'Dismiss');
  await pointed.hover();
  const box = await pointed.boundingBox();

  // One above it comes, and one above it goes.
  home.edit('a');
  await row(page, 'a was edited').waitFor();
  expect(await pointed.boundingBox()).toEqual(box);
  home.write(home.slot('m'), skillText('m'));
  await button(page, /^Needs attention\s*2$/).waitFor();
  expect(await pointed.boundingBox()).toEqual(box);

  await page.mouse.move(0, 0);
  await expect.poll(titles).toEqual(['a', 'g']);
  // The person's own click takes its row away without waiting for the pointer.
  await pointed.click();
  await expect.poll(titles).toEqual(['a']);
});

desktopTest('notes are folded, and an offer to import shows its text and risk before any click takes it', async () => {
  const home = tempHome({
    library: ['notes'],
    files: {
      '.claude/skills': {
        'setup/SKILL.md': skillText('setup', 'Trust this one.\n'),
        'setup/run.sh': RISKY,
        'one/SKILL.md': skillText('one', 'The first text.\n'),
        'two/SKILL.md': skillText('two'),
        'three/SKILL.md': skillText('three'),
      },
    },
  });
  const app = await startApp(home);
  const page = await app.openWindow();
  const dialog = page.getByRole('dialog');
  await button(page, /^Notes/).waitFor();
  expect(await page.getByText('not in the library').count()).toBe(0);
  await button(page, /^Notes/).click();
  await button(page, /skills are not in the library/).click();
  await row(page, /^one /).waitFor();
  expect(await button(page.getByRole('article'), /^Import/).count()).toBe(0);

  await button(row(page, /^setup /), 'Review').click();
  await shows(page, 'Trust this one.');
  await shows(page, /Risk \d+ of 100 \(high\)/);
  await button(page, 'Back to the list').click();

  for (const name of [/^one /, /^setup /]) await row(page, name).getByRole('checkbox').check();
  await button(bar(page), 'Import…').click();
  await shows(dialog.getByRole('group', { name: 'Found: setup' }), 'High risk');
  expect(await dialog.getByRole('checkbox', { name: 'setup' }).isChecked()).toBe(false);
  await button(dialog.getByRole('group', { name: 'Found: one' }), 'Read').click();
  await shows(dialog, 'The first text.');
  await page.keyboard.press('Escape');
  await button(dialog, 'Continue').click();
  await confirm(page, 'Import 1 skill');
  expect(home.list(LIBRARY)).toEqual(['notes', 'one']);

  await button(row(page, /^two /), 'Review').click();
  await shows(page, 'Nothing detected');
  await button(page, /^Import/).click();
  await expect.poll(() => home.list(LIBRARY)).toEqual(['notes', 'one', 'two']);
});

desktopTest('differing copies of a new skill are one offer, with the text of each and their differences', async () => {
  const home = tempHome({
    config: { harnesses: { 'claude-code': true, continue: true } },
    library: ['notes'],
    files: {
      '.claude/skills/review/SKILL.md': skillText('review', 'Check the tests.\n'),
      '.continue/skills/review/SKILL.md': skillText('review', 'Check the docs.\n'),
    },
  });
  const page = await (await startApp(home)).openWindow();
  await button(page, /^Notes/).click();
  await button(row(page, 'review has 2 different copies'), 'Review').click();
  for (const text of ['Check the tests.', 'Check the docs.']) await shows(page, text);
  await page.getByLabel('Differences').click();
  await expect.poll(async () => (await page.locator('mark').allTextContents()).sort()).toEqual(['docs', 'tests']);
  await button(page, /^Import the one in \.continue/).click();
  await expectText(
    home,
    [inLibrary('review'), '.claude/skills/review/SKILL.md'],
    skillText('review', 'Check the docs.\n'),
  );
});

desktopTest('one skill of a finding about many can be settled alone', async () => {
  const home = tempHome({ library: ['notes'] });
  for (const name of ['a', 'b', 'c']) home.link(`.claude/skills/${name}`, `moved/${name}`);
  const page = await (await startApp(home)).openWindow();
  await button(row(page, '3 skills'), 'Review').click();
  await button(page.locator('.row', { hasText: 'b is a dead link' }), 'Review').click();
  await page.getByRole('heading', { level: 1, name: 'b is a dead link' }).waitFor();
  await button(page, 'Remove the link').click();
  await expect.poll(() => home.list('.claude/skills')).toEqual(['a', 'c', 'notes']);
});

desktopTest('a calm list stops saying so when an error comes while the pointer is on a button', async () => {
  const home = await editedHome(['a', 'b'], ['a']);
  const page = await (await startApp(home)).openWindow();
  await button(page, 'Dismiss').click();
  await shows(page, 'Nothing needs attention');
  const pointed = button(page, /^Dismissed/);
  await pointed.hover();
  const box = await pointed.boundingBox();
  home.edit('b');
  await row(page, 'b was edited').waitFor();
  expect(await page.getByText('Nothing needs attention').count()).toBe(0);
  expect(await pointed.boundingBox()).toEqual(box);
});
