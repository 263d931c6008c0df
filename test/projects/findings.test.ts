import fs from 'node:fs';
import { expect, test } from 'vitest';
import { safeRepairs } from '../../shared/findings/finding';
import { expectSettled } from '../support/engine';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { choose, commit, git, gitStatus, ofProjects, ownSkill, SHOP, shopHome } from './support';

const LINKED = { 'claude-code': true, codex: true };

/** A clone of a repository with these committed links, made by a git that makes none. */
function stubbedHome(links, { files = {}, ...options } = {}) {
  const home = tempHome({
    config: { harnesses: LINKED, projects: [{ path: `~/${SHOP}`, share: true }] },
    files: {
      origin: { '.agents/skills/audit': ownSkill('audit'), 'AGENTS.md': 'Rules.\n', ...files },
      private: ownSkill('private'),
    },
    ...options,
  });
  for (const [file, target] of Object.entries(links)) {
    fs.mkdirSync(home.path('origin', file, '..'), { recursive: true });
    fs.symlinkSync(target, home.path('origin', file));
  }
  commit(home, 'origin');
  git(home, '.', 'clone', '-q', '-c', 'core.symlinks=false', 'origin', SHOP);
  return home;
}

test.each([
  ['.claude/skills/audit', '../../.agents/skills/audit'],
  ['.claude/skills', '../.agents/skills'],
  ['.claude', '.agents'],
])('%s checked out as text is named, and becomes a link that git does not notice', async (file, target) => {
  const home = stubbedHome({ [file]: target });
  const { findings } = await home.sync();
  expect(findings).toMatchObject([
    { kind: 'project-link-stub', severity: 'warning', paths: [home.path(SHOP, file)], harnesses: ['claude-code'] },
  ]);
  expect((await home.run('library.resolveAll', { choices: safeRepairs(findings) })).findings).toEqual([]);
  expect([home.read(`${SHOP}/.claude/skills/audit/SKILL.md`), gitStatus(home)]).toEqual([skillText('audit'), '']);
  await expectSettled(home);
  await home.run('library.undo');
  expect([home.read(`${SHOP}/${file}`), gitStatus(home)]).toEqual([target, '']);
});

test('the stubs of a repository and its worktrees are one finding, a SKILL.md and a context file among them', async () => {
  const home = stubbedHome({
    '.claude/skills/audit/SKILL.md': '../../../.agents/skills/audit/SKILL.md',
    'CLAUDE.md': 'AGENTS.md',
  });
  git(home, SHOP, 'worktree', 'add', '-q', home.path('tree'));
  const { findings } = await home.sync();
  expect(findings).toMatchObject([{ kind: 'project-link-stub', paths: { length: 4 } }]);
  await home.run('library.resolve', { id: findings[0].id, choice: 'link' });
  for (const folder of [SHOP, 'tree'])
    expect([home.read(`${folder}/CLAUDE.md`), gitStatus(home, folder)]).toEqual(['Rules.\n', '']);
});

test('no link is offered for a stub that leads out of the repository, or for a file that was committed as one', async () => {
  const home = stubbedHome(
    { '.claude/skills/private': '../../../../private' },
    { files: { '.claude/skills/plain': '../../.agents/skills/audit' } },
  );
  expect(ofProjects(await home.sync())).toEqual([]);
});

test('on Windows a stub is a note that says how to get links', async () => {
  const home = stubbedHome({ '.claude/skills/audit': '../../.agents/skills/audit' }, { platform: 'win32' });
  expect(ofProjects(await home.sync())).toMatchObject([
    { severity: 'info', choices: ['dismiss'], message: expect.stringContaining('Developer Mode') },
  ]);
});

test('removing a project names the edited mirrors that stay, in the preview too', async () => {
  const files = { '.agents/skills/deploy': ownSkill('deploy'), '.agents/skills/audit': ownSkill('audit') };
  const home = shopHome({ library: ['notes'], files, project: { share: true, skills: ['notes'] } });
  await home.sync();
  const edited = ['deploy', 'notes'].map((name) => `${SHOP}/.claude/skills/${name}`);
  for (const folder of edited) home.write(`${folder}/SKILL.md`, `${home.read(`${folder}/SKILL.md`)}Mine.\n`);
  for (const dryRun of [true, false]) {
    const [note] = (await home.run('projects.remove', { paths: [home.path(SHOP)], dryRun })).notes;
    for (const folder of edited) expect(note).toContain(home.path(folder));
    expect(note).toMatch(/edited, so they stay.*no longer hides them from git/);
    expect(note).not.toContain('audit');
  }
  expect(home.list(`${SHOP}/.claude/skills`)).toEqual(['deploy', 'notes']);
  expect(gitStatus(home)).toMatch(/skills\/deploy[^]*skills\/notes/);
});

test('switching sharing off says the same, and nothing is said where nothing stays', async () => {
  const home = shopHome({ files: { '.agents/skills/deploy': ownSkill('deploy') }, project: { share: true } });
  await home.sync();
  const stop = async (dryRun) =>
    (await home.run('projects.configure', { path: home.path(SHOP), share: false, dryRun })).notes.join();
  expect(await stop(true)).not.toContain('edited');
  home.write(`${SHOP}/.claude/skills/deploy/SKILL.md`, skillText('deploy', 'Mine.'));
  expect(await stop(false)).toContain(`so it stays: ${home.path(SHOP, '.claude/skills/deploy')}`);
});

test('projects that went with one folder are one finding, and so are lists that name what is not there', async () => {
  const projects = [
    ...['a', 'b', 'c'].map((name) => `~/disk/${name}`),
    ...['d', 'e'].map((name) => ({ path: `~/${name}`, skills: ['gone'] })),
  ];
  const home = tempHome({ config: { projects }, files: { d: {}, e: {} } });
  const findings = ofProjects(await home.sync());
  expect(findings.map(({ title }) => title).sort()).toEqual([
    '2 projects ask for skills that the library lacks',
    '3 projects are missing',
  ]);
  const choices = findings.map(({ id, choices: [choice] }) => ({ id, choice }));
  expect((await home.run('library.resolveAll', { choices })).findings).toEqual([]);
  expect((await home.run('projects.list')).projects).toMatchObject([
    { name: 'd', skills: [] },
    { name: 'e', skills: [] },
  ]);
});

test('worktrees add no finding that their repository has', async () => {
  const files = {
    'AGENTS.md': 'One.\n',
    'CLAUDE.md': 'Two.\n',
    '.agents/skills/notes': ownSkill('notes', 'The project’s.'),
    '.agents/skills/deploy': ownSkill('deploy'),
    '.claude/skills/deploy': ownSkill('deploy', 'Other.'),
    '.claude/skills/broken/SKILL.md': 'No frontmatter.\n',
  };
  const home = shopHome({ library: ['notes'], files, project: { share: true } });
  const { findings } = await home.sync();
  expect(findings.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['context-drift', 'project-copies', 'shadowed']),
  );
  for (const tree of ['trees/a', `${SHOP}/.claude/worktrees/b`])
    git(home, SHOP, 'worktree', 'add', '-q', home.path(tree));
  expect((await home.sync()).findings.map(({ title }) => title)).toEqual(findings.map(({ title }) => title));
});

test('many second copies are one finding, which is safe to repair unless git tracks them', async () => {
  const copies = (root) =>
    Object.fromEntries(['a', 'b', 'c'].map((name) => [`${root}/skills/${name}`, ownSkill(name)]));
  const home = shopHome({ harnesses: LINKED, files: copies('.agents'), project: { share: true } });
  home.write(SHOP, copies('.claude'));
  expect(ofProjects(await home.sync())).toMatchObject([
    { kind: 'project-copies', safe: 'keep-source', members: { length: 3 } },
  ]);
  commit(home);
  expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'project-copies', safe: undefined }]);
});

test('a slot that another file has taken is a note, and a file that cannot be written offers another try', async () => {
  const home = shopHome({
    harnesses: LINKED,
    files: { '.agents/skills/deploy': ownSkill('deploy'), '.agents/skills/audit': ownSkill('audit') },
    project: { share: true },
  });
  home.write(`${SHOP}/.claude/skills/deploy`, 'In the way.\n');
  home.remove(`${SHOP}/.git/info/exclude`);
  home.write(`${SHOP}/.git/info/exclude/folder`, '');
  expect(ofProjects(await home.sync())).toMatchObject([
    { kind: 'project-exclude-failed', severity: 'warning', safe: 'retry' },
    { kind: 'project-unshared', severity: 'info' },
  ]);
  const [{ id }] = ofProjects(await home.run('sync.status'));
  expect(ofProjects(await choose(home, 'retry'))[0].id).toBe(id);
  home.remove(`${SHOP}/.git/info/exclude`);
  await home.sync();
  expect(gitStatus(home)).toBe('?? .claude/skills/deploy\n');
});
