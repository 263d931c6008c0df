// The grid, the bar and a skill's page, where a small slip acts on the wrong thing or hides the truth.
import { expect } from 'vitest';
import { withHeader } from '../catalog/support';
import { BOTH, LINK, MIRROR } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, goTo, keyboardOf, listedSkills, realKeys, shows } from './window-helpers';

const described = (name, description) => withHeader(`name: ${name}\ndescription: ${description}`);

async function atGrid(home) {
  const app = await startApp(home);
  const page = await app.openWindow();
  await goTo(page, 'Skills');
  await page.getByRole('grid').waitFor();
  return {
    app,
    page,
    bar: page.locator('.status-bar'),
    search: page.getByRole('searchbox'),
    /** Column 0 is Problems. */
    cell: (skill, column) => page.getByRole('row', { name: skill }).locator('[role=gridcell]:not(.figure)').nth(column),
    expectRows: (names) => expect.poll(() => listedSkills(page)).toEqual(names),
  };
}

desktopTest('search reads all of a skill and shows the line, and every column sorts', async () => {
  const library = {
    body: { 'SKILL.md': skillText('body', `${'Some words. '.repeat(30)}Feed the Zebra (daily).\n`) },
    long: described('long', `${'Does a great deal. '.repeat(20)}Use for a zebra.`),
    plain: described('plain', 'Short.'),
    reference: { 'SKILL.md': skillText('reference'), 'more/notes.md': 'A zebra has stripes.\n' },
    zebra: { 'SKILL.md': skillText('zebra') },
  };
  const skillUsage = { plain: { usageCount: 3, lastUsedAt: 1.7e12 }, zebra: { usageCount: 1, lastUsedAt: 1.75e12 } };
  const files = { '.claude.json': JSON.stringify({ skillUsage }) };
  const { page, search, expectRows } = await atGrid(tempHome({ library, files }));

  await search.fill('ZEBRA');
  await expectRows(['zebra', 'body', 'long', 'reference']);
  for (const line of ['Feed the Zebra', 'Use for a zebra.', 'A zebra has stripes.'])
    await shows(page.getByRole('grid'), line);
  await search.fill('(daily');
  await expectRows(['body']);
  expect(await page.locator('.match mark').allTextContents()).toEqual(['(daily']);

  await search.fill('');
  const head = page.getByRole('columnheader');
  await head.getByText('Skill').click();
  await expectRows(['zebra', 'reference', 'plain', 'long', 'body']);
  await head.getByText('Tokens').click();
  await expect.poll(async () => (await listedSkills(page))[0]).toBe('long');
  await head.getByText('Tokens').click();
  await expect.poll(async () => (await listedSkills(page))[0]).toBe('plain');
  await head.getByText('Uses').click();
  await expectRows(['plain', 'zebra', 'body', 'long', 'reference']);
  await head.getByText('Last').click();
  await expectRows(['zebra', 'plain', 'body', 'long', 'reference']);
});

desktopTest('only problems have words in the grid, a note is no problem, and no file name is capitalised', async () => {
  const library = {
    fine: { 'SKILL.md': skillText('fine') },
    long: { 'SKILL.md': skillText('long', 'Go.\n'.repeat(600)) },
    wrong: { 'SKILL.md': skillText('wrong', 'Read [it](docs/Guide.md).\n'), 'docs/guide.md': 'Text.\n' },
  };
  const home = tempHome({ config: BOTH, library });
  await home.sync();
  home.write(`${MIRROR}/wrong/SKILL.md`, skillText('wrong', 'Edited.\n'));
  const { findings } = await home.run('checks.skill', { skill: 'long' });
  expect(new Set(findings.map(({ severity }) => severity))).toEqual(new Set(['info']));
  const { page, cell, expectRows } = await atGrid(home);
  const widthOf = async (text) => (await text.boundingBox()).width;

  await shows(cell('wrong', 0), /^1 (warning|error)$/);
  expect(await cell('long', 0).textContent()).toBe('None found');
  expect(await cell('fine', 1).ariaSnapshot()).toContain('Loaded');
  expect(await widthOf(cell('fine', 1).getByText('Loaded'))).toBe(1);
  expect(await widthOf(cell('wrong', 2).getByText('Edited'))).toBeGreaterThan(30);

  await page.getByLabel('Order').selectOption('By problems');
  await expectRows(['wrong', 'fine', 'long']);
  await cell('wrong', 0).dblclick();
  await shows(page, /^docs\/Guide\.md is named/);
});

desktopTest('a switch neither drops nor moves its row, so a second Space is for the same skill', async () => {
  const library = Object.fromEntries(['aa', 'bb', 'cc'].map((name) => [name, described(name, 'Same cost.')]));
  const home = tempHome({ config: { harnesses: { 'claude-code': { skip: ['aa', 'bb'] } } }, library });
  const { page, cell, expectRows } = await atGrid(home);
  async function expectSpace(skill, state, placed, rows) {
    await page.keyboard.press('Space');
    await shows(cell(skill, 1), state);
    expect([home.list(LINK), await listedSkills(page)]).toEqual([placed, rows]);
  }

  await page.getByLabel('Show').selectOption('Off somewhere');
  await expectRows(['aa', 'bb']);
  await cell('aa', 1).click();
  await expectSpace('aa', 'Loaded', ['aa', 'cc'], ['aa', 'bb']);
  await expectSpace('aa', 'Off', ['cc'], ['aa', 'bb']);

  await page.getByLabel('Show').selectOption('All skills');
  await page.getByLabel('Order').selectOption('By cost');
  await expectRows(['cc', 'aa', 'bb']);
  await page.getByRole('grid').focus();
  await expectSpace('cc', 'Off', [], ['cc', 'aa', 'bb']);
  await expectSpace('cc', 'Loaded', ['cc'], ['cc', 'aa', 'bb']);
});

desktopTest('ticks outlast a page and a search, hidden ones count, and cells can still be read', async () => {
  const home = tempHome({ library: ['alpha', 'beta', 'gamma'] });
  const { page, search, cell } = await atGrid(home);
  const bulk = page.getByRole('group', { name: 'Selected skills' });
  for (const name of ['alpha', 'beta']) await page.getByRole('rowheader', { name }).locator('.tick').click();

  await cell('gamma', 1).click();
  await shows(page, 'gamma in Claude Code');
  await button(page, 'Open').click();
  await button(page, 'Back to all skills').click();
  await shows(bulk, /^2 selected$/);

  await search.fill('nowhere');
  await shows(bulk, '2 selected, 2 hidden');
  await search.fill('beta');
  await shows(bulk, '2 selected, 1 hidden');
  await button(bulk, 'Switch off').click();
  await expect.poll(() => home.list(LINK)).toEqual(['gamma']);
});

desktopTest('Done gives way to a failure and to a newer error', async () => {
  const home = tempHome({ config: BOTH, library: ['alpha', 'beta'] });
  const { page, bar, cell } = await atGrid(home);
  const dialog = page.getByRole('dialog');
  async function switchAlpha() {
    await cell('alpha', 1).click();
    await page.keyboard.press('Space');
    await shows(bar, 'Done: ');
  }
  const expectNoDone = () => expect.poll(() => bar.textContent()).not.toContain('Done');

  await switchAlpha();
  expect(await bar.locator('.icon.ok').count()).toBe(1);
  await button(page, 'New skill…').click();
  await dialog.getByLabel('Name').fill('beta');
  await button(dialog, 'Create').click();
  await dialog.getByRole('alert').waitFor();
  await expectNoDone();
  await confirm(page, 'Cancel');

  await switchAlpha();
  home.write(`${MIRROR}/beta/SKILL.md`, skillText('beta', 'Edited.\n'));
  await expectNoDone();

  // What is done while an error is open is said, but not in green.
  await switchAlpha();
  expect(await bar.locator('.icon.ok').count()).toBe(0);
});

desktopTest('real Ctrl+Z undoes typing in a box and an action in the grid, and never both', async () => {
  const home = tempHome({ library: ['alpha', 'beta'] });
  const { app, page, bar, search, expectRows } = await atGrid(home);
  const keys = (...names) => realKeys(app, 'key', ...names);
  const expectTyped = (text) => expect.poll(() => search.inputValue()).toBe(text);

  // With no action to take back, too.
  await keys('ctrl+f', 'b', 'e', 't', 'a');
  await expectRows(['beta']);
  await keys('Down', 'ctrl+z', 'Right', 'Right');
  await shows(page, 'beta in Claude Code');
  await expectTyped('beta');

  await keys('space');
  await shows(bar, 'Done: ');
  await keys('ctrl+z');
  await shows(bar, 'Undone: ');
  expect([home.list(LINK), await search.inputValue()]).toEqual([['alpha', 'beta'], 'beta']);
  await keys('ctrl+shift+z');
  await shows(bar, 'Redone: ');

  await keys('ctrl+f', 'x');
  await expectTyped('x');
  await keys('ctrl+z');
  await expectTyped('beta');
  await expectRows(['beta']);
  await shows(bar, 'Redone: ');
  expect(home.list(LINK)).toEqual(['alpha']);
});

desktopTest("Enter in a set's filter box leads to the list and creates nothing", async () => {
  const home = tempHome({ library: ['alpha', 'beta'] });
  const { page } = await atGrid(home);
  const dialog = page.getByRole('dialog');
  await goTo(page, 'Sets');
  await button(page, 'New set…').click();
  await dialog.getByLabel('Name').fill('daily');
  await dialog.getByLabel('alpha').check();
  await dialog.getByLabel('Filter skills').fill('bet');
  await page.keyboard.press('Enter');
  await keyboardOf(page).expectFocusOn(dialog.getByLabel('beta'));
  await page.keyboard.press('Space');
  await confirm(page, 'Create');
  expect((await home.run('sources.sets')).sets).toMatchObject([{ name: 'daily', skills: ['alpha', 'beta'] }]);
  expect((await home.run('library.actions')).actions).toHaveLength(1);
});

desktopTest('History shows seconds, compares two old versions, and keeps its files in the window', async () => {
  const home = tempHome({ library: ['notes'] });
  const files = Array.from({ length: 7 }, (_, at) => `references/a-long-name-${at}.md`);
  for (const draft of ['First', 'Second', 'Third']) {
    home.write(`${LIBRARY}/notes/SKILL.md`, skillText('notes', `${draft} draft.\n`));
    for (const file of files) home.write(`${LIBRARY}/notes/${file}`, `${draft}\n`);
    await home.sync();
  }
  const { page } = await atGrid(home);
  await page.setViewportSize({ width: 760, height: 520 });
  await page.getByRole('rowheader').getByText('notes').click();
  await goTo(page, 'History');
  const changes = page.getByRole('group', { name: 'Changes in SKILL.md' });

  await shows(page.getByRole('group', { name: 'Versions' }), /\d:\d\d:\d\d/);
  await expect.poll(() => changes.textContent()).toMatch(/Third draft.*Second draft/);
  await page.getByLabel('Compare with').selectOption({ index: 1 });
  await expect.poll(() => changes.textContent()).toMatch(/First draft.*Second draft/);

  const strip = page.getByRole('group', { name: 'Changed files' }).getByRole('button');
  const edges = await strip.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  expect(edges).toHaveLength(8);
  expect(Math.max(...edges)).toBeLessThanOrEqual(760);
});
