import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../cli/run';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { choose, loaded, ofKind, on, REPOSITORY, skill, withHeader } from './support';

const many = (amount) => Array.from({ length: amount }, (_, index) => `skill-${index}`);
const inShop = (harnesses, files, library = ['commit']) =>
  tempHome({ config: { harnesses, projects: ['~/shop'] }, library, files: { shop: { ...REPOSITORY, ...files } } });
const OURS = { '.claude/skills/commit': skill('commit', 'Ours.\n') };

test('a same-named skill added to a project raises one notification that names each winner', async () => {
  const home = inShop(on('claude-code', 'copilot', 'opencode', 'continue'), {});
  const daemon = await home.daemon();
  home.write('shop', OURS);
  await expect.poll(() => daemon.named('announce')).toHaveLength(1);
  const [{ body, findings }] = daemon.named('announce');
  expect(findings).toMatchObject([{ kind: 'shadowed' }]);
  for (const said of [
    "Claude Code loads the library's copy",
    "Copilot CLI loads the project's copy",
    'OpenCode loads any one',
    'Continue lists every copy',
  ]) {
    expect(body).toContain(said);
  }

  home.write('shop/.claude/skills/commit/SKILL.md', skillText('commit'));
  await expect.poll(() => ofKind({ findings: daemon.findings() }, 'shadowed')).toEqual([]);
  expect(daemon.named('announce')).toHaveLength(1);
});

test.each([
  ['gemini', '.agents', 'shadowed', 'warning'],
  ['codex', '.agents', 'duplicate', 'warning'],
  ['opencode', '.agents', 'collision', 'error'],
])('for %s, a different copy in the project is %3$s', async (id, root, kind, severity) => {
  const home = inShop(on(id), { [`${root}/skills/commit`]: skill('commit', 'Ours.\n') });
  expect((await home.sync()).findings).toMatchObject([{ kind, severity, harnesses: [id] }]);
});

test('copies that differ only in line endings are no rivals, and ones that differ in any file are', async () => {
  const home = inShop(on('claude-code'), {
    '.claude/skills/commit/SKILL.md': skillText('commit').replaceAll('\n', '\r\n'),
  });
  expect((await home.sync()).findings).toEqual([]);
  home.write('shop/.claude/skills/commit/extra.md', 'More.');
  const [finding] = (await home.sync()).findings;
  expect((await home.run('library.diff', { id: finding.id })).files).toMatchObject([{ path: 'extra.md' }]);
});

test.each([
  ['switch-off', ['shop/.claude/skills/commit-project'], ['.claude/skills/commit']],
  ['keep-both', ['.claude/skills/commit-2', 'shop/.claude/skills/commit'], ['.claude/skills/commit-2']],
])('%s uncovers a shadowed project skill, and can be undone', async (choice, expected, elsewhere) => {
  const home = inShop(on('claude-code'), OURS);
  const [finding] = (await home.sync()).findings;
  const project = home.contents('shop');
  expect((await choose(home, finding, choice)).findings).toEqual([]);
  expect((await loaded(home, '~/shop'))['claude-code']).toEqual(expected);
  expect((await loaded(home))['claude-code']).toEqual(elsewhere);
  expect(home.contents('shop')).toMatchObject(project);
  expect((await home.run('library.undo')).findings).toEqual([finding]);
  expect(home.contents('shop')).toEqual(project);
});

test('a tracked copy is never renamed, removed or repaired', async () => {
  const files = {
    '.agents/skills/a': skill('a', 'One.\n'),
    '.github/skills/a': skill('a'),
    '.agents/skills/b': withHeader('name: b\ndescription: x: y'),
  };
  const home = inShop(on('copilot'), files, []);
  for (const words of [
    ['init', '-q'],
    ['add', '.'],
  ])
    execFileSync('git', words, { cwd: home.path('shop') });
  const outcome = await home.sync();
  for (const [kind, choice] of [
    ['shadowed', 'keep-both'],
    ['shadowed', 'remove'],
    ['not-loaded', 'fix'],
  ]) {
    await expect(choose(home, ofKind(outcome, kind)[0], choice)).rejects.toThrow('Git tracks');
  }
});

test('removing a rival that is a link leaves its target', async () => {
  const home = tempHome({ library: ['notes'], files: { 'dots/other': skill('notes', 'Other.\n') } });
  home.link('.claude/skills/other', 'dots/other');
  await choose(home, ofKind(await home.sync(), 'duplicate')[0], 'remove');
  expect([home.list('.claude/skills'), home.list('dots/other')]).toEqual([['notes'], ['SKILL.md']]);
});

test('two library skills that declare one name are told apart by renaming the misnamed one', async () => {
  const home = tempHome({
    config: { harnesses: on('gemini') },
    library: { notes: skill('notes'), jottings: skill('notes', 'Other.\n') },
  });
  const [finding] = ofKind(await home.sync(), 'duplicate');
  expect(ofKind(await choose(home, finding, 'keep-both'), 'duplicate')).toEqual([]);
  expect(home.read(`${LIBRARY}/jottings/SKILL.md`)).toContain('name: jottings');
});

test('a skill that cannot be hidden from a harness is still-visible, with the reason and both ways out', async () => {
  const home = tempHome({
    config: { harnesses: { zed: true, codex: { skip: ['notes'], settings: false } } },
    library: ['notes', 'plan'],
  });
  const { findings } = await home.sync();
  expect(findings).toMatchObject([
    {
      kind: 'still-visible',
      skill: 'notes',
      harnesses: ['codex'],
      message: expect.stringContaining('also serves Zed'),
    },
  ]);
  const grid = await home.run('catalog.grid');
  expect(grid.cells[grid.rows[0].cells[1]]).toMatchObject({ state: 'loaded', wanted: false });
  expect((await runCli(home, 'diagnose', '--user', '--all')).stdout).toMatch(
    /^notes +library +loaded\?? +still loaded$/m,
  );

  expect((await choose(home, findings[0], 'off-everywhere')).findings).toEqual([]);
  expect(home.list('.agents/skills')).toEqual(['plan']);
  await home.run('library.undo');
  expect((await choose(home, findings[0], 'switch-on')).findings).toEqual([]);
  expect(home.list('.agents/skills')).toEqual(['notes', 'plan']);
});

test("a slot that is about to go is not still-visible, nor one that the harness's own settings hide", async () => {
  const home = tempHome({ library: ['notes'] });
  await home.sync();
  home.configure({ harnesses: { 'claude-code': false } });
  expect((await home.run('sync.status')).findings).toEqual([]);

  home.configure({ harnesses: { zed: true, codex: false } });
  home.write('.codex/config.toml', '[[skills.config]]\nname = "notes"\nenabled = false\n');
  expect((await home.sync()).findings).toEqual([]);
});

test('a trouble that many skills share is told once, under one subject', async () => {
  const home = tempHome({ config: { harnesses: { zed: true, cline: false } }, library: many(8) });
  const { findings } = await home.sync();
  expect(findings).toMatchObject([{ kind: 'still-visible', title: 'Cline can still see 8 skills' }]);
  home.write(`${LIBRARY}/more`, skill('more'));
  expect((await home.sync()).findings.map(({ subject }) => subject)).toEqual([findings[0].subject]);
});

test('a catalog past its budget is a warning, for the user scope or for the project that tips it over', async () => {
  const long = (names) =>
    Object.fromEntries(names.map((name) => [name, withHeader(`name: ${name}\ndescription: ${'x'.repeat(900)}`)]));
  const names = many(20);
  const home = inShop(
    on('copilot', 'claude-code'),
    { '.github/skills': long(names.slice(10)) },
    long(names.slice(0, 10)),
  );
  expect(ofKind(await home.sync(), 'over-budget')).toMatchObject([
    { title: 'Copilot CLI will leave 5 descriptions out in shop' },
  ]);
  home.write(LIBRARY, long(names));
  expect(ofKind(await home.sync(), 'over-budget')).toMatchObject([
    { title: 'Copilot CLI will leave 5 descriptions out' },
  ]);
});

test('after a change, it says who needs a new conversation, where that is known', async () => {
  const home = tempHome({ config: { harnesses: on('claude-code', 'gemini', 'cline') }, library: ['notes'] });
  expect((await home.sync()).notes).toEqual(['Gemini CLI needs a new conversation or a reload to see a new skill.']);
  expect((await home.sync()).notes).toEqual([]);
});

test('the daemon keeps the findings that a fresh look would give', async () => {
  const home = inShop(
    { ...on('claude-code', 'copilot', 'opencode', 'zed'), codex: { skip: ['plan'], settings: false } },
    OURS,
    ['commit', 'notes', 'plan'],
  );
  const daemon = await home.daemon();
  const told = (findings) => findings.map(({ id, message }) => `${id} ${message}`).sort();
  const changes = [
    () => home.write(`${LIBRARY}/notes/SKILL.md`, `\ufeff${skillText('notes')}`),
    () => home.write(`${LIBRARY}/notes/SKILL.md`, skillText('plan', 'Renamed.\n')),
    () => home.write('.agents/skills/stray', skill('commit', 'Stray.\n')),
    () => home.write(`${LIBRARY}/notes`, { ...skill('notes'), inner: skill('inner') }),
    () => home.remove('.agents/skills/stray'),
    () => home.write(`${LIBRARY}/commit/SKILL.md`, skillText('commit', 'Ours.\n')),
    () => home.write('.codex/config.toml', '[[skills.config]]\nname = "plan"\nenabled = false\n'),
  ];
  for (const change of changes) {
    const before = told(daemon.findings());
    change();
    await expect.poll(() => told(daemon.findings())).not.toEqual(before);
    await expect.poll(() => told(daemon.findings())).toEqual(told((await home.run('sync.status')).findings));
  }
});

test('skills that are in step are not read again to inspect them', async () => {
  const home = tempHome({ config: { harnesses: on('claude-code', 'codex', 'continue') }, library: many(20) });
  await home.sync();
  const daemon = await home.daemon();
  const reads = vi.spyOn(fs, 'readFileSync');
  onTestFinished(() => reads.mockRestore());
  home.write(`${LIBRARY}/skill-3/SKILL.md`, `\ufeff${skillText('skill-3')}`);
  await expect.poll(() => daemon.findings()).toMatchObject([{ kind: 'not-loaded' }]);
  await daemon.run('catalog.grid', {});
  expect(reads.mock.calls.map(([file]) => String(file)).filter((file) => /skill-(?!3\b)\d+.SKILL/.test(file))).toEqual(
    [],
  );
});

test('a skill that a harness refuses to parse is not also blamed on a link', async () => {
  const library = { notes: { 'SKILL.md': `\ufeff${skillText('notes')}` } };
  const home = tempHome({ config: { harnesses: on('claude-code', 'continue') }, library });
  await home.sync();
  const { findings } = await home.run('catalog.diagnose', { dir: home.dir });
  expect(ofKind({ findings }, 'not-loaded').length).toBeGreaterThan(0);
  expect(findings.filter(({ choices }) => choices.includes('mirror'))).toEqual([]);
});

test('a switch says what became of the skill, even where others crowd it out', async () => {
  const home = tempHome({ config: { harnesses: on('openclaw') }, library: [...many(200), 'zebra'] });
  await home.sync();
  const switchTo = (isOn) => home.run('sync.switch', { harnesses: ['openclaw'], skills: ['zebra'], on: isOn });
  expect(await switchTo(false)).toMatchObject({ cells: { openclaw: { state: 'off' } }, unmet: [] });
  const { cells, unmet } = await switchTo(true);
  expect(cells.openclaw.state).not.toBe('loads');
  expect(unmet.join()).toContain('zebra');
});
