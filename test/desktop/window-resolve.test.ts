import { expect } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, expectText, goTo, shows, undo } from './window-helpers';

const text = (first, last) => skillText('notes', `${first}\n${'Unchanged.\n'.repeat(8)}${last}\n`);
const [IN_LIBRARY, LINKED, MIRRORED] = [LIBRARY, '.claude/skills', '.continue/skills'].map(
  (root) => `${root}/notes/SKILL.md`,
);
const EVERYWHERE = [IN_LIBRARY, LINKED, MIRRORED, 'other/skills/notes/SKILL.md'];

desktopTest(
  'a conflict is two clicks from its notification; then undo, a stale choice, picks and a restore',
  async () => {
    const home = tempHome({
      config: { harnesses: { 'claude-code': true, continue: true, other: { root: '~/other/skills', mode: 'mirror' } } },
      library: { 'notes/SKILL.md': text('Start.', 'End.') },
    });
    const app = await startApp(home);
    await expectText(home, EVERYWHERE, text('Start.', 'End.'));

    home.write(MIRRORED, text('Start.', 'End with a summary.'));
    home.write(IN_LIBRARY, text('Start with a date.', 'End.'));
    await expect.poll(() => app.notifications.list()).toHaveLength(1);
    expect(await app.hasWindow()).toBe(false);
    await app.notifications.click();
    const page = await app.window();
    await shows(page, 'with a summary');
    expect(await page.locator('.diff-sides strong').allTextContents()).toEqual([
      expect.stringMatching(/library/i),
      expect.stringContaining('Continue'),
    ]);
    await button(page, 'Merge').click();
    await expectText(home, EVERYWHERE, text('Start with a date.', 'End with a summary.'));
    await shows(page, 'Nothing needs attention');

    await undo(page);
    await expectText(home, [IN_LIBRARY, LINKED], text('Start with a date.', 'End.'));
    await expectText(home, [MIRRORED], text('Start.', 'End with a summary.'));

    // The copy changes again while its diff is on screen.
    await button(page, 'Review').click();
    await shows(page, 'with a summary');
    home.write(MIRRORED, text('Start with a title.', 'End with a question.'));
    await shows(page, 'This changed again');
    expect(await page.getByText('with a question').count()).toBe(0);
    await button(page, "Keep the library's").click();
    await page.getByRole('contentinfo').getByLabel('Failed').waitFor();
    expect(home.read(MIRRORED)).toBe(text('Start with a title.', 'End with a question.'));

    // Both sides changed the first line, so merging waits for a pick. The other hunk is turned down.
    await button(page, 'Show the new version').click();
    await shows(page, 'choose what to keep in 1 place');
    expect(await button(page, 'Merge').isDisabled()).toBe(true);
    await page.getByRole('radiogroup').first().getByLabel('Continue').check();
    await page.getByRole('radiogroup').last().getByLabel('Library').check();
    await button(page, 'Merge').click();
    await expectText(home, EVERYWHERE, text('Start with a title.', 'End.'));

    await goTo(page, 'Skills');
    await page.getByRole('rowheader').getByText('notes').click();
    await goTo(page, 'History');
    await page.getByRole('group', { name: 'Versions' }).getByRole('button').last().click();
    await shows(page, 'with a title');
    await button(page, 'Restore this version').click();
    await expectText(home, EVERYWHERE, text('Start.', 'End.'));
  },
);

desktopTest('Next clash goes from pick to pick across files, and leaving asks before it drops them', async () => {
  const long = (word) => skillText('notes', `${word} first.\n${'Unchanged.\n'.repeat(8)}${word} last.\n`);
  const version = (word) => ({ 'SKILL.md': long(word), 'more.md': `${word} more.\n` });
  const home = tempHome({ config: { mode: 'mirror' }, library: { notes: version('Old') } });
  await home.sync();
  home.write(`${LIBRARY}/notes`, version('Mine'));
  home.write('.claude/skills/notes', version('Theirs'));
  const page = await (await startApp(home)).openWindow();
  await page.setViewportSize({ width: 760, height: 520 });
  const { keyboard } = page;
  const focused = () => page.evaluate(() => document.activeElement.closest('.hunk')?.textContent ?? '');
  await button(page, 'Review').click();

  await button(page, 'Next clash').click();
  await expect.poll(focused).toContain('Mine first');
  await keyboard.press('n');
  await expect.poll(focused).toContain('Mine last');
  await keyboard.press('Space');
  await keyboard.press('n');
  await expect.poll(focused).toContain('Mine more');
  await keyboard.press('ArrowRight');
  await shows(page, 'in 1 place');

  await button(page, 'Back to the list').click();
  await shows(page.getByRole('dialog'), 'Drop 2 picks?');
  await confirm(page, 'Cancel');
  await goTo(page, 'Skills');
  await goTo(page, 'Needs attention');
  await button(page, 'Review').click();
  await shows(page, 'in 1 place');
  await button(page, 'Back to the list').click();
  await confirm(page, 'Drop');
  await button(page, 'Review').click();
  await shows(page, 'in 3 places');

  for (const [text, key] of [
    ['first', 'ArrowRight'],
    ['last', 'Space'],
    ['more', 'ArrowRight'],
  ]) {
    await keyboard.press('n');
    await expect.poll(focused).toContain(`Mine ${text}`);
    await keyboard.press(key);
  }
  await button(page, 'Merge').click();
  await expectText(home, [IN_LIBRARY], long('Mine').replace('Mine first', 'Theirs first'));
  expect(home.read(`${LIBRARY}/notes/more.md`)).toBe('Theirs more.\n');
});

desktopTest('Both is offered for lines of text, and not for a frontmatter key', async () => {
  const version = (word) =>
    `---\nname: notes\ndescription: ${word} words.\n---\n${'Unchanged.\n'.repeat(8)}${word} end.\n`;
  const home = tempHome({ config: { mode: 'mirror' }, library: { 'notes/SKILL.md': version('Old') } });
  await home.sync();
  home.write(IN_LIBRARY, version('Mine'));
  home.write('.claude/skills/notes/SKILL.md', version('Theirs'));
  const page = await (await startApp(home)).openWindow();
  await button(page, 'Review').click();
  await shows(page, 'in 2 places');
  const offersBoth = (await page.getByRole('radiogroup').allInnerTexts()).map((options) => options.includes('Both'));
  expect(offersBoth).toEqual([false, true]);
});
