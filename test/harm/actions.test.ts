// An action does what it says.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { runCli } from '../cli/run';
import { git, steps, tempRepository } from '../sources/repositories';
import { BOTH, expectSettled, filesIn, LINK, MIRROR, resolve, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const CONFIG = '.skillkeep/config.yaml';

describe('a library skill that links to a folder elsewhere', () => {
  async function linked() {
    const home = await syncedHome({ files: { 'work/pdf': { 'SKILL.md': skillText('pdf'), 'mine.md': 'mine' } } });
    home.link(`${LIBRARY}/pdf`, 'work/pdf');
    await home.sync();
    return home;
  }

  test('loses only the link when it is replaced', async () => {
    const home = await linked();
    const before = home.contents('work');
    await home.run('sources.add', { source: tempRepository({ 'pdf/SKILL.md': steps('pdf') }).url, replace: true });
    expect([home.contents('work'), filesIn(home.path(LINK, 'pdf'))]).toEqual([before, { 'SKILL.md': steps('pdf') }]);
  });

  test('has that folder named in a plan that writes to it', async () => {
    const home = await linked();
    home.write(`${MIRROR}/pdf/mine.md`, 'edited');
    expect((await resolve(home, 'drift', 'adopt', { dryRun: true })).steps).toContainEqual(
      expect.objectContaining({ path: home.path('work/pdf') }),
    );
  });
});

test.each([true, false])('remove says where a skill stays, and only then (dry run: %s)', async (dryRun) => {
  const home = await syncedHome({
    files: { [`${LINK}/tool`]: { 'SKILL.md': skillText('tool'), '.venv/pyvenv.cfg': '' } },
  });
  await home.run('library.import', { all: true });
  const { summary, notes } = await home.run('sources.remove', { skills: ['tool'], dryRun });
  expect([summary, notes[0]]).toEqual([
    'Remove tool from the library. It stays in Claude Code',
    expect.stringContaining(home.path(LINK, 'tool')),
  ]);
  expect((await home.run('sources.remove', { skills: ['notes'], dryRun })).summary).toBe('Remove notes');
});

describe('a config edit changes only what was asked', () => {
  const flip = (home, id, on, skills) => home.run('sync.switch', { harnesses: [id], on, skills });

  test.each([
    ['a map', 'claude-code: &safe { skip: [deploy] }\n  continue: *safe\n  codex: *safe'],
    ['a list', 'claude-code: { skip: &few [deploy] }\n  continue: { skip: *few }\n  codex: { skip: *few }'],
    ['a switch', 'claude-code: &on true\n  continue: *on\n  codex: *on'],
  ])('with an anchor on %s', async (_, harnesses) => {
    const text = `harnesses:\n  ${harnesses}\n`;
    for (const id of ['claude-code', 'continue']) {
      const home = tempHome({ library: ['deploy', 'notes'], files: { [CONFIG]: text } });
      const now = () => parse(home.read(CONFIG)).harnesses;
      const before = now();
      await flip(home, id, false, ['notes']);
      await flip(home, id, false);
      expect(now()).toEqual({ ...before, [id]: { enabled: false, skip: [...(before[id].skip ?? []), 'notes'] } });
      expect(home.read(CONFIG).includes('*')).toBe(id === 'continue');
    }
  });

  test('and leaves every other line as it was typed', async () => {
    const typed = (codex) =>
      [
        'Mode: Auto          # auto | link',
        '',
        '',
        'harnesses:',
        '    Claude-Code: yes   # daily',
        `    ${codex}`,
        '    continue: {mode: mirror}',
        '',
      ].join('\r\n');
    const home = tempHome({ files: { [CONFIG]: typed('codex: on') } });
    await flip(home, 'codex', false);
    expect(home.read(CONFIG)).toBe(typed('codex: false'));
  });
});

test.each([LINK, MIRROR])(
  'what is hidden from git in %s of one worktree hides no own skill in another',
  async (root) => {
    const home = tempHome({
      config: { ...BOTH, projects: [{ path: '~/shop', skills: ['notes'] }] },
      library: ['notes'],
      files: { shop: {} },
    });
    git(home.path('shop'), 'init', '-q');
    git(home.path('shop'), 'commit', '-q', '--allow-empty', '-m', 'First');
    await home.sync();
    git(home.path('shop'), 'worktree', 'add', '-q', '../tree');
    home.write(`tree/${root}/notes/SKILL.md`, skillText('notes', 'Hours of work.\n'));
    const statuses = () => ['shop', 'tree'].map((folder) => git(home.path(folder), 'status', '--short', '-uall'));
    expect(statuses()).toEqual(['', `?? ${root}/notes/SKILL.md`]);
    // The worktree is picked up, and gets slots of its own.
    await home.sync();
    expect(statuses()).toEqual(['', `?? ${root}/notes/SKILL.md`]);
    expect(home.read(`tree/${root}/notes/SKILL.md`)).toContain('Hours of work.');
    await expectSettled(home);
    await home.run('projects.remove', { paths: [home.path('shop')] });
    expect(home.list('shop')).toEqual(['.git']);
  },
);

describe('the lockfile', () => {
  test('install leaves a skill at another version alone, pin and all, unless told to replace it', async () => {
    const kit = tempRepository({ 'pdf/SKILL.md': steps('pdf') });
    const home = await syncedHome({ library: [] });
    await home.run('sources.add', { source: kit.url });
    await home.run('sources.lock');
    kit.commit({ 'pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }) });
    await home.run('sources.update');
    await home.run('sources.pin', { skills: ['pdf'], pinned: true });
    const before = home.contents();
    expect(await home.run('sources.install')).toMatchObject({ installed: [], problems: [{ skill: 'pdf' }] });
    expect(home.contents()).toEqual(before);
    expect((await home.run('sources.install', { replace: true })).notes).toContain(
      'pdf is replaced by the locked version, and is no longer pinned.',
    );
  });

  test('a write names the entries that go', async () => {
    const home = await syncedHome({ library: ['a', 'b', 'c', 'd'] });
    await home.run('sources.lock');
    await home.run('sources.remove', { skills: ['a', 'b'] });
    expect((await runCli(home, 'lock', '--dry-run')).stdout).toContain(
      '2 entries would go, for skills that are not here: a and b.',
    );
  });
});

test('a new target cannot take a harness over by its name in another case', async () => {
  const home = await syncedHome({ config: { harnesses: { codex: true } } });
  await expect(home.run('sync.target', { id: 'Codex', root: '~/mine' })).rejects.toThrow('"Codex" is taken by Codex');
  expect(home.list('.agents/skills')).toEqual(['notes']);
});

test('a skill for one project and some harnesses goes nowhere else', async () => {
  const home = await syncedHome({ library: [], files: { shop: {} } });
  const source = tempRepository({ 'pdf/SKILL.md': steps('pdf') }).url;
  await home.run('sources.add', { source, project: home.path('shop'), harnesses: ['claude-code'] });
  expect([LINK, MIRROR, `shop/${LINK}`, `shop/${MIRROR}`].map(home.list)).toEqual([[], [], ['pdf'], []]);
});

test('a fix keeps a comment a comment, and a renamed file its mode', async () => {
  const text = (hint) =>
    `---\nname: notes\ndescription: Use for: issue #12\nargument-hint: ${hint}   # it's a note\n---\nText.\n`;
  const home = tempHome({ library: { notes: { 'skill.md': text('[file]') } } });
  home.chmod(`${LIBRARY}/notes/skill.md`, 0o640);
  await home.run('checks.fix', { skill: 'notes' });
  expect(home.contents(`${LIBRARY}/notes`)).toEqual({
    'SKILL.md': `640 ${text('"[file]"').replace('Use for: issue #12', '"$&"')}`,
  });
});

test.each(['123/hunter2', '1/a/hunter2', 'ab/hunter2', '80/hunter2#x'])(
  'the password %s in a git address is never printed',
  async (password) => {
    const url = `https://me:${password}@git.invalid/kit.git`;
    const home = await syncedHome({ config: { remote: url } });
    for (const args of [['add', url], ['remote', 'set', url], ['remote', 'status'], ['remote', 'sync'], ['status']]) {
      const { stdout, stderr } = await runCli(home, ...args);
      expect(stdout + stderr).not.toContain('hunter2');
    }
  },
);
