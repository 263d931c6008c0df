import fs from 'node:fs';
import { expect, test } from 'vitest';
import { expectSettled } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const THREE = { harnesses: { 'claude-code': true, codex: true, gemini: true, continue: true } };

test('a first sync links where links are followed and mirrors elsewhere, and a second writes nothing', async () => {
  const home = tempHome({ config: THREE, library: ['notes', 'writing/letters'] });
  expect((await home.sync()).findings).toEqual([]);

  expect(home.list('.claude/skills')).toEqual(['letters', 'notes']);
  expect(home.isLink('.agents/skills/letters')).toBe(true);
  expect(home.isLink('.continue/skills/letters')).toBe(false);
  expect(home.read('.continue/skills/letters/SKILL.md')).toBe(skillText('letters'));
  expect([home.exists('.codex'), home.exists('.gemini')]).toEqual([false, false]);

  const before = home.snapshot();
  expect((await home.sync()).steps).toEqual([]);
  expect(home.snapshot()).toEqual(before);
});

test('an edit, a new skill, a rename and a deletion all arrive', async () => {
  const home = tempHome({ config: THREE, library: ['a', 'b', 'c', 'd'] });
  await home.sync();
  home.write(`${LIBRARY}/a/scripts/run.sh`, 'echo\n');
  home.write(`${LIBRARY}/e/SKILL.md`, skillText('e'));
  fs.renameSync(home.path(LIBRARY, 'b'), home.path(LIBRARY, 'f'));
  home.remove(`${LIBRARY}/c`);
  await home.sync();
  for (const root of ['.claude', '.agents', '.continue']) {
    expect(home.list(`${root}/skills`)).toEqual(['a', 'd', 'e', 'f']);
    expect(home.read(`${root}/skills/a/scripts/run.sh`)).toBe('echo\n');
  }
});

test('switching Codex off moves Gemini to its own root, and undo moves it back', async () => {
  const home = tempHome({ config: THREE, library: ['notes'] });
  await home.sync();
  await home.run('sync.switch', { harnesses: ['codex'], on: false });
  expect([home.list('.agents/skills'), home.list('.gemini/skills')]).toEqual([[], ['notes']]);
  await home.run('library.undo');
  expect([home.list('.agents/skills'), home.list('.gemini/skills')]).toEqual([['notes'], []]);
});

test('the daemon carries a save, and reports an edit in a mirror once', async () => {
  const home = tempHome({ config: THREE, library: ['notes'] });
  const daemon = await home.daemon();
  home.write(`${LIBRARY}/notes/SKILL.md`, skillText('notes', 'new\n'));
  await expect.poll(() => home.read('.continue/skills/notes/SKILL.md')).toContain('new');
  home.write('.continue/skills/notes/SKILL.md', skillText('notes', 'mine\n'));
  await expect.poll(() => daemon.named('announce')).toHaveLength(1);
  await daemon.run('library.resolve', { id: daemon.findings()[0].id, choice: 'adopt' });
  expect(home.read('.claude/skills/notes/SKILL.md')).toContain('mine');
  await daemon.run('library.undo', {});
  expect(daemon.findings()).toMatchObject([{ kind: 'drift' }]);
});

test('a first run imports, and one undo takes all of it back', async () => {
  const files = {
    '.claude/skills/a/SKILL.md': skillText('a'),
    '.continue/skills/a/SKILL.md': skillText('a'),
    '.claude/skills/b/SKILL.md': skillText('b'),
  };
  const home = tempHome({ config: null, files });
  const input = { harnesses: ['claude-code', 'continue'], adopt: { paths: [home.path('.claude/skills')] } };
  const preview = await home.run('sync.init', { ...input, dryRun: true });
  const done = await home.run('sync.init', input);
  expect(done.steps).toEqual(preview.steps);
  expect([home.isLink('.claude/skills/a'), home.list('.continue/skills')]).toEqual([true, ['a', 'b']]);
  expect(await home.run('library.undo')).toMatchObject({ configured: false });
  expect([home.isLink('.claude/skills/a'), home.list('.continue/skills'), home.list(LIBRARY)]).toEqual([
    false,
    ['a'],
    [],
  ]);
});

test("an equal copy that was found is its owner's again when the library's skill is deleted", async () => {
  const home = tempHome({ library: ['a', 'b'], files: { '.claude/skills/a/SKILL.md': skillText('a') } });
  await home.sync();
  home.remove(`${LIBRARY}/a`);
  expect(await home.sync()).toMatchObject({ steps: [], findings: [{ kind: 'unmanaged' }] });
  await expectSettled(home);
});

test('a grouping folder that becomes a skill takes the place of the skills in it', async () => {
  const home = tempHome({ library: ['docs/a', 'docs/b'] });
  await home.sync();
  home.write(`${LIBRARY}/docs/SKILL.md`, skillText('docs'));
  expect((await home.sync()).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(home.list('.claude/skills')).toEqual(['docs']);
});

test.each([
  [{}, ['a']],
  [{ '.git/HEAD': '' }, []],
])(
  "a project's skills skip a harness that reads only the git root, where the project is a subfolder",
  async (above, placed) => {
    const config = { harnesses: { cline: true }, projects: [{ path: '~/repo/app', skills: ['a'] }] };
    const home = tempHome({ config, library: ['a'], files: { repo: { app: {}, ...above } } });
    await home.sync();
    expect(home.list('repo/app/.agents/skills')).toEqual(placed);
  },
);

test('a project that leaves the config is left as it was found', async () => {
  const config = { ...THREE, projects: [{ path: '~/shop', skills: ['a', 'b'] }] };
  const home = tempHome({ config, library: ['a', 'b'], files: { 'shop/.claude/settings.json': '{}' } });
  await home.sync();
  expect(home.list('shop/.claude/skills')).toEqual(['a', 'b']);
  home.configure(THREE);
  await home.sync();
  expect([home.list('shop'), home.list('shop/.claude')]).toEqual([['.claude'], ['settings.json']]);
});
