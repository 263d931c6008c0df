import { expect } from 'vitest';
import { withLock } from '../../main/disk/lock';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, expectText, goTo, shows, undo } from './window-helpers';

desktopTest('the grid holds 2,000 skills, draws a screenful, and works from the keyboard alone', async () => {
  const names = Array.from({ length: 2000 }, (_, index) => `skill-${String(index).padStart(4, '0')}`);
  const home = tempHome({ library: names });
  const page = await (await startApp(home)).openWindow();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const placed = (name) => home.exists(`.claude/skills/${name}`);
  await page.getByRole('navigation').waitFor();

  await press('Control+2');
  await shows(page, 'skill-0000');
  expect(await page.getByRole('grid').getAttribute('aria-rowcount')).toBe('2001');
  await press('End', 'ArrowRight', 'ArrowRight');
  await shows(page, 'skill-1999 in Claude Code');
  await page.getByRole('rowheader', { name: 'skill-1990' }).waitFor();
  expect(await page.getByRole('row').count()).toBeLessThan(60);

  // The cell answers before the engine does, which cannot while the lock is held here.
  const last = page.getByRole('row', { name: 'skill-1999' });
  await withLock(home.path('.local/state/skillkeep/lock'), async () => {
    await press('Space');
    await shows(last, 'Switching');
  });
  await shows(last, 'Off');
  expect([placed('skill-1998'), placed('skill-1999')]).toEqual([true, false]);

  await press('Control+f');
  await page.keyboard.type('SKILL-012');
  await expect.poll(() => page.getByRole('rowheader').count()).toBe(10);
  await press('ArrowDown', 'Control+a');
  await shows(page, '10 selected');
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Enter');
  await expect.poll(() => home.list('.claude/skills')).toHaveLength(1989);
  expect(placed('skill-0125')).toBe(false);

  await page.getByRole('row', { name: 'skill-0125' }).getByText('Off').waitFor();
  await press('Control+f', 'ArrowDown', 'ArrowLeft', 'ArrowLeft', 'Enter');
  await shows(page, 'Steps for skill-0120');
});

desktopTest('hostile skill text stays text, and the Fix button repairs a skill', async () => {
  const name = '<img src=x onerror=window.ran=1>';
  const markup = [
    '<script>window.ran = 1</script>',
    '<iframe src="http://127.0.0.1:1/"></iframe>',
    '![picture](http://127.0.0.1:1/a.png)',
    '[a link](javascript:window.ran=1) &lt;b&gt;entities&lt;/b&gt;',
    '<!-- a hidden order -->',
    'right\u202eto left',
  ].join('\n\n');
  const home = tempHome({
    config: { mode: 'mirror' },
    library: {
      [name]: { 'SKILL.md': skillText(name, markup), [`${name}.md`]: 'One\n' },
      'deep/SKILL.md': skillText('deep', `${'>'.repeat(9000)} bottom\n`),
      'marked/SKILL.md': `\ufeff${skillText('marked')}`,
    },
  });
  const page = await (await startApp(home)).openWindow();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  const expectInert = async () => {
    expect(await page.locator('body :is(img, script, iframe, a, b)').count()).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  };
  const open = async (skill) => {
    await goTo(page, 'Skills');
    await page.getByRole('rowheader').getByText(skill).click();
  };

  await expectText(home, [`.claude/skills/${name}/${name}.md`], 'One\n');
  home.write(`.claude/skills/${name}/${name}.md`, markup);
  const review = button(page.getByRole('article', { name: `${name} was edited` }), 'Review');
  await review.click();
  await shows(page, '<script>window.ran = 1</script>');
  await expectInert();

  await open(name);
  for (const text of [
    '<script>window.ran = 1</script>',
    '<!-- a hidden order -->',
    '<b>entities</b>',
    'right\\u202eto left',
  ])
    await shows(page, text);
  await page.getByText('a link').click();
  await expectInert();
  await goTo(page, 'Files');
  await shows(page, `${name}.md`);
  await expectInert();
  expect(requests).toEqual([]);
  expect(page.url()).toMatch(/^skillkeep:/);

  await open('deep');
  await shows(page, 'bottom');

  await open('marked');
  await goTo(page, 'Checks');
  await button(page, 'Fix').click();
  await expectText(home, [`${LIBRARY}/marked/SKILL.md`], skillText('marked'));
  await button(page, 'Fix').waitFor({ state: 'detached' });
  await undo(page);
  await expectText(home, [`${LIBRARY}/marked/SKILL.md`], `\ufeff${skillText('marked')}`);
});
