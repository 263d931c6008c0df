import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { choose, commit, git, gitStatus, ofProjects, ownSkill, SHOP, shopHome, THREE } from './support';

const CONFIG = '.skillkeep/config.yaml';
const listed = async (home) => (await home.run('projects.list')).projects;

test('registering writes nothing in the project, keeps comments, and can be undone', async () => {
  const home = tempHome({ library: ['notes'], files: { [SHOP]: { '.agents/skills/deploy': ownSkill('deploy') } } });
  const typed = '# Mine\nharnesses:\n  claude-code: true # daily\nprojects:\n';
  home.write(CONFIG, typed);
  commit(home);
  const before = home.snapshot(SHOP);

  await home.run('projects.add', { paths: [home.path(SHOP), `~/${SHOP}/`] });
  await home.sync();
  expect(home.read(CONFIG)).toBe(`${typed}  - ~/${SHOP}\n`);
  expect(home.snapshot(SHOP)).toEqual(before);
  expect(await listed(home)).toMatchObject([
    { path: home.path(SHOP), share: false, own: [{ name: 'deploy', harnesses: [] }] },
  ]);

  await home.run('library.undo');
  expect(await listed(home)).toEqual([]);
});

test('opt-ins keep the comments around a project, and merge its repeats', async () => {
  const home = shopHome({ library: ['notes', 'review'] });
  home.link('alias', SHOP);
  home.write(
    CONFIG,
    `projects:\n  - ~/other\n  # Work\n  - ~/${SHOP} # the shop\n  - { path: ~/alias, skills: [review] }\n`,
  );
  await home.run('projects.configure', { path: home.path(SHOP), share: true, add: { skills: ['notes', 'Review'] } });
  expect(home.read(CONFIG)).toMatch(/# Work\n.*shop # the shop\n/);
  expect((await listed(home)).slice(1)).toMatchObject([{ share: true, skills: ['review', 'notes'] }]);
});

test.each([
  ['projects.add', { paths: ['~/nowhere'] }, /no folder at .*nowhere/],
  ['projects.add', { paths: [`~/${SHOP}/README.md`] }, /no folder/],
  ['projects.add', { paths: ['~'] }, /cannot be a project/],
  ['projects.add', { paths: ['~/.skillkeep/skills/notes'] }, /in the library/],
  ['projects.remove', { paths: ['~/src/shops'] }, /not a registered project. Did you mean/],
  ['projects.configure', { path: `~/${SHOP}`, skills: ['ntoes'] }, /Did you mean notes/],
  ['projects.configure', { path: `~/${SHOP}`, sets: ['writing'] }, /no set called writing/],
  ['projects.configure', { path: `~/${SHOP}`, drop: { skills: ['notes'] } }, /not chosen/],
])('%s refuses %j', async (name, input, message) => {
  const home = shopHome({ library: ['notes'] });
  const before = home.read(CONFIG);
  await expect(home.run(name, input)).rejects.toThrow(message);
  expect(home.read(CONFIG)).toBe(before);
});

test('the command line finds repositories under a folder, and registers them', async () => {
  const home = shopHome({ files: { '.claude/skills/deploy': ownSkill('deploy') } });
  for (const folder of ['src/work/api', 'src/node_modules/x', `${SHOP}/vendor`]) home.write(`${folder}/.git/HEAD`, '');
  git(home, SHOP, 'worktree', 'add', '-q', home.path('src/tree'));
  home.link('src/loop', 'src');
  expect((await runCli(home, 'project', 'find', '~/src', '--json')).json().repositories).toEqual([
    { path: home.path(SHOP), registered: true, skills: 1 },
    { path: home.path('src/tree'), registered: true, skills: 1 },
    { path: home.path('src/work/api'), registered: false, skills: 0 },
  ]);
  expect((await runCli(home, 'project', 'add', '--under', '~/src')).code).toBe(0);
  expect((await runCli(home, 'project', 'list')).stdout).toMatch(/shop.*watched only\n.*tree.*\n.*api/);
});

test('with no folder named, the project is the one that holds the current folder', async () => {
  const home = tempHome({ files: { [`${SHOP}/lib/a.txt`]: '' } });
  commit(home);
  await home.run('projects.add', { paths: [home.path(SHOP, 'lib')], upward: true });
  expect(await listed(home)).toMatchObject([{ path: home.path(SHOP) }]);
  await home.run('projects.remove', { paths: [home.path(SHOP, 'lib')], upward: true });
  expect(await listed(home)).toEqual([]);
});

test('a missing project is a finding, is not recreated, and can be unregistered', async () => {
  const files = { '.agents/skills/deploy': ownSkill('deploy') };
  const home = shopHome({ library: ['notes'], files, project: { share: true, skills: ['notes'] } });
  await home.sync();
  home.remove(SHOP);
  expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'project-missing', paths: [home.path(SHOP)] }]);
  expect(ofProjects(await choose(home, 'unregister'))).toEqual([]);
  expect(home.exists(SHOP)).toBe(false);
});

test('a chosen name that the library lacks is a finding', async () => {
  const home = shopHome({
    library: ['notes', 'writing/essay'],
    project: { skills: ['Notes', 'gone'], sets: ['writing/', 'none'] },
  });
  expect(ofProjects(await home.sync())[0].message).toContain('gone and the set none');
  await choose(home, 'drop');
  expect(await listed(home)).toMatchObject([{ skills: ['Notes'], sets: ['writing/'] }]);
});

test('chosen library skills leave git status clean, and unregistering takes everything back', async () => {
  const home = shopHome({ library: ['notes', 'review'] });
  const exclude = home.read(`${SHOP}/.git/info/exclude`);
  await runCli(home, 'project', 'configure', SHOP, '--skill', 'notes');
  expect(home.read(`${SHOP}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes'));
  expect(home.list(`${SHOP}/.agents/skills`)).toEqual(['notes']);
  expect(gitStatus(home)).toBe('');
  const before = home.snapshot(SHOP);
  await home.sync();
  expect(home.snapshot(SHOP)).toEqual(before);

  await runCli(home, 'project', 'configure', SHOP, '--no-exclude');
  expect(gitStatus(home)).toContain('.agents/skills/notes');
  await home.run('library.undo');
  expect(gitStatus(home)).toBe('');

  await home.run('projects.remove', { paths: [home.path(SHOP)] });
  expect(home.exists(`${SHOP}/.claude/skills/notes`)).toBe(false);
  expect(home.read(`${SHOP}/.git/info/exclude`)).toBe(exclude);
});

test('a tracked folder is never replaced by a library skill of its name', async () => {
  const files = { '.claude/skills/notes/SKILL.md': skillText('notes') };
  const home = shopHome({ library: ['notes'], files, project: { skills: ['notes'] } });
  await home.sync();
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'New.\n'));
  await home.sync();
  await home.run('projects.remove', { paths: [home.path(SHOP)] });
  expect(home.read(`${SHOP}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes'));
  expect(gitStatus(home)).toBe('');
});

test('a worktree and a monorepo subfolder share one exclude file, and both stay clean', async () => {
  const home = shopHome({
    library: ['notes', 'review'],
    files: { 'packages/api/.agents/skills/deploy': ownSkill('deploy') },
  });
  git(home, SHOP, 'worktree', 'add', '-q', home.path('src/tree'));
  const api = { path: `~/${SHOP}/packages/api`, share: true };
  home.configure({ harnesses: THREE, projects: [api, { path: '~/src/tree', skills: ['review'] }] });
  await home.sync();
  expect(home.list(`${SHOP}/packages/api/.claude/skills`)).toEqual(['deploy']);
  expect(home.list('src/tree/.claude/skills')).toEqual(['review']);
  expect(gitStatus(home) + gitStatus(home, 'src/tree')).toBe('');

  home.configure({ harnesses: THREE, projects: [api] });
  await home.sync();
  expect(home.read(`${SHOP}/.git/info/exclude`)).not.toContain('review');
  expect(gitStatus(home) + gitStatus(home, 'src/tree')).toBe('');
});

test('an exclude file that cannot be written is reported until it can', async () => {
  const home = shopHome({ library: ['notes'], project: { skills: ['notes'] } });
  home.remove(`${SHOP}/.git/info/exclude`);
  fs.mkdirSync(home.path(SHOP, '.git/info/exclude'));
  home.remove(`${SHOP}/.git/index`);
  expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'project-exclude-failed' }]);
  home.remove(`${SHOP}/.git/info/exclude`);
  expect(ofProjects(await home.sync())).toEqual([]);
});
