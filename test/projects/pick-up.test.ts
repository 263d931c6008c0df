import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runCli } from '../cli/run';
import { expectSettled, intercept, stateOf } from '../support/engine';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { choose, commit, git, gitStatus, ofProjects, ownSkill, SHOP, shopHome, THREE } from './support';

const CONFIG = '.skillkeep/config.yaml';
const TREE = 'trees/fix';
const DEPLOY = { '.agents/skills/deploy': ownSkill('deploy') };
const OPTED_IN = { library: ['notes'], files: DEPLOY, project: { share: true, skills: ['notes'] } };

const addWorktree = (home, folder = TREE, ...flags) =>
  git(home, SHOP, 'worktree', 'add', '-q', ...flags, home.path(folder));
const listed = async (home) => (await home.run('projects.list')).projects;
const names = async (home) => (await listed(home)).map(({ name }) => name);
const remembered = (home) =>
  ['state.json', 'picked-up.json'].map((file) => fs.readFileSync(stateOf(home, file), 'utf8')).join();
const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

/** A home that follows `~/src`, and a repository elsewhere to clone. */
async function following(optIns = {}, files = DEPLOY) {
  const home = tempHome({
    config: { harnesses: THREE },
    library: ['notes', 'pdf'],
    files: { src: {}, origin: { 'README.md': 'Hi\n', ...files } },
  });
  commit(home, 'origin');
  await home.run('projects.add', { paths: [], under: [home.path('src')], ...optIns });
  return { ...home, clone: (name, ...flags) => git(home, '.', 'clone', '-q', ...flags, 'origin', `src/${name}`) };
}

test('a new worktree takes its repository’s settings at the next sync, and the config does not change', async () => {
  const home = shopHome(OPTED_IN);
  await home.sync();
  const config = home.read(CONFIG);
  addWorktree(home);
  expect(ofProjects(await home.sync())).toEqual([]);
  expect(home.list(`${TREE}/.claude/skills`)).toEqual(['deploy', 'notes']);
  expect(home.read(`${TREE}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes'));
  expect([gitStatus(home, TREE), home.read(CONFIG)]).toEqual(['', config]);
  expect(await listed(home)).toMatchObject([
    { pickedUp: null },
    { name: 'fix', pickedUp: { as: 'worktree', from: home.path(SHOP) } },
  ]);
  await expectSettled(home);
});

test.each([
  ['removed by git', (home) => git(home, SHOP, 'worktree', 'remove', home.path(TREE))],
  ['deleted', (home) => home.remove(TREE)],
])('a worktree that is %s leaves no finding and no record', async (_, remove) => {
  const home = shopHome({ ...OPTED_IN, library: ['notes', 'pdf'], project: { ...OPTED_IN.project, skip: ['pdf'] } });
  addWorktree(home);
  const { findings } = await home.sync();
  expect(home.exists(`${TREE}/.claude/settings.local.json`)).toBe(true);
  remove(home);
  expect((await home.run('sync.status')).findings).toEqual(findings);
  expect((await home.sync()).findings).toEqual(findings);
  // A sync that writes folds the journal into the state.
  home.write('.skillkeep/skills/more/SKILL.md', skillText('more'));
  await home.sync();
  expect(remembered(home)).not.toContain(TREE);
  expect([home.exists(TREE), await names(home)]).toEqual([false, ['shop']]);
});

test('a locked worktree on a disk that was unplugged is still looked after when it is back', async () => {
  const home = shopHome(OPTED_IN);
  addWorktree(home, TREE, '--lock');
  await home.sync();
  fs.renameSync(home.path('trees'), home.path('away'));
  expect(ofProjects(await home.sync())).toEqual([]);
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'New.'));
  fs.renameSync(home.path('away'), home.path('trees'));
  await home.sync();
  expect(home.read(`${TREE}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes', 'New.'));
});

test('a monorepo’s subfolder is picked up in each worktree that has it, and never through a link', async () => {
  const home = shopHome({
    library: ['notes'],
    files: { 'web/a.txt': '' },
    project: { path: `~/${SHOP}/web`, skills: ['notes'] },
  });
  for (const tree of ['trees/a', 'trees/b', 'trees/c']) addWorktree(home, tree);
  for (const tree of ['trees/b', 'trees/c']) home.remove(`${tree}/web`);
  home.write('private', {});
  home.link('trees/c/web', 'private');
  await home.sync();
  expect((await listed(home)).map(({ path }) => path)).toEqual([home.path(SHOP, 'web'), home.path('trees/a/web')]);
  expect([home.list('trees/a/web/.claude/skills'), home.exists('trees/a/.claude'), home.list('private')]).toEqual([
    ['notes'],
    false,
    [],
  ]);
});

test('registering one worktree brings in neither its repository nor the others', async () => {
  const home = shopHome({ config: { projects: [`~/${TREE}`] } });
  addWorktree(home);
  addWorktree(home, 'trees/other');
  expect(await names(home)).toEqual(['fix']);
});

test('a folder that a repository only claims as its worktree is not one', async () => {
  const home = shopHome(OPTED_IN);
  home.write('other/a.txt', '');
  commit(home, 'other');
  home.write(`${SHOP}/.git/worktrees/other/gitdir`, `${home.path('other/.git')}\n`);
  await home.sync();
  expect(home.list('other')).toEqual(['.git', 'a.txt']);
});

test('a worktree can be configured on its own, starting from what it had, and still leaves quietly', async () => {
  const home = shopHome({ ...OPTED_IN, library: ['notes', 'pdf'] });
  addWorktree(home);
  await home.run('projects.configure', { path: home.path(TREE), add: { skills: ['pdf'] } });
  await home.run('projects.configure', { path: home.path(SHOP), drop: { skills: ['notes'] } });
  expect([home.list(`${SHOP}/.claude/skills`), home.list(`${TREE}/.claude/skills`)]).toEqual([
    ['deploy'],
    ['deploy', 'notes', 'pdf'],
  ]);
  git(home, SHOP, 'worktree', 'remove', home.path(TREE));
  for (let round = 0; round < 2; round++) expect(ofProjects(await home.sync())).toEqual([]);
  await home.run('projects.remove', { paths: [home.path(TREE)] });
  expect(home.read(CONFIG)).not.toContain(TREE);
});

test('a switch in a worktree keeps the rest of its settings', async () => {
  const home = shopHome({ ...OPTED_IN, library: ['notes', 'pdf'] });
  addWorktree(home);
  await home.run('sync.switch', { harnesses: [], skills: ['pdf'], on: false, project: home.path(TREE) });
  expect(await listed(home)).toMatchObject([
    { switches: [] },
    { pickedUp: null, share: true, skills: ['notes'], switches: [{ skill: 'pdf', on: false, harnesses: [] }] },
  ]);
});

test('a worktree can be left out, and taken back', async () => {
  const home = shopHome(OPTED_IN);
  addWorktree(home);
  await home.sync();
  const config = home.read(CONFIG);
  expect((await home.run('projects.remove', { paths: [home.path(TREE)] })).summary).toBe('Leave out fix');
  await home.sync();
  expect([home.list(`${TREE}/.claude/skills`), gitStatus(home, TREE)]).toEqual([[], '']);
  expect(await home.run('projects.list')).toMatchObject({ projects: [{ name: 'shop' }], leftOut: [home.path(TREE)] });
  await home.run('projects.add', { paths: [home.path(TREE)] });
  expect([home.list(`${TREE}/.claude/skills`), home.read(CONFIG)]).toEqual([['deploy', 'notes'], config]);
});

test('new repositories under a followed folder get its opt-ins, and so do their worktrees', async () => {
  const home = await following({ skills: ['notes'] });
  const config = home.read(CONFIG);
  home.clone('shop');
  home.clone('work/api');
  git(home, 'src', 'init', '-q', 'fresh');
  git(home, '.', 'init', '-q', '--bare', 'empty.git');
  git(home, 'src', 'clone', '-q', home.path('empty.git'), 'empty');
  addWorktree(home);
  await home.sync();
  for (const folder of [SHOP, 'src/work/api', 'src/fresh', 'src/empty', TREE])
    expect([folder, home.list(`${folder}/.claude/skills`), gitStatus(home, folder)]).toEqual([folder, ['notes'], '']);
  expect(home.read(CONFIG)).toBe(config);
  home.remove('src/work');
  expect(ofProjects(await home.sync())).toEqual([]);
  expect(await names(home)).toEqual(['empty', 'fresh', 'shop', 'fix']);
});

test('a repository that is moved keeps its mirrors, hidden from git and in step', async () => {
  const home = await following({ skills: ['notes'], share: true });
  home.clone('shop');
  await home.sync();
  fs.renameSync(home.path(SHOP), home.path('src/store'));
  expect(ofProjects(await home.sync())).toEqual([]);
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'New.'));
  home.write('src/store/.agents/skills/deploy/SKILL.md', skillText('deploy', 'New.'));
  commit(home, 'src/store');
  await home.sync();
  for (const name of ['notes', 'deploy'])
    expect(home.read(`src/store/.claude/skills/${name}/SKILL.md`)).toBe(skillText(name, 'New.'));
  expect([git(home, 'src/store', 'ls-files', '.claude'), gitStatus(home, 'src/store')]).toEqual(['', '']);
  expect(home.exists(SHOP)).toBe(false);
});

test.each([
  ['the library', `.skillkeep/skills/notes`, []],
  ['the mirror', `src/store/.claude/skills/notes`, [{ kind: 'conflict' }]],
])(
  'a moved repository whose mirror differs by an edit to %s shows no local file to git',
  async (_, edited, findings) => {
    const home = await following({ skills: ['notes'] });
    home.write(`.skillkeep/skills/notes/.env`, 'KEY=1');
    home.clone('shop');
    await home.sync();
    fs.renameSync(home.path(SHOP), home.path('src/store'));
    home.write(`${edited}/SKILL.md`, skillText('notes', 'New.'));
    await home.sync();
    expect((await home.sync()).findings.filter(({ severity }) => severity !== 'info')).toMatchObject(findings);
    expect(home.read('src/store/.claude/skills/notes/SKILL.md')).toBe(skillText('notes', 'New.'));
    expect([home.exists('src/store/.claude/skills/notes/.env'), gitStatus(home, 'src/store')]).toEqual([true, '']);
  },
);

test('without opt-ins a fresh clone is only read: nothing in it is written or run, and its faults are notes', async () => {
  const home = await following({}, { ...DEPLOY, 'AGENTS.md': 'One.\n', 'CLAUDE.md': 'Two.\n', 'skillkeep.lock': '{}' });
  home.clone('shop');
  home.write('hook.sh', `#!/bin/sh\ntouch ${home.path('ran')}\n`);
  home.chmod('hook.sh', 0o755);
  git(home, SHOP, 'config', 'core.fsmonitor', home.path('hook.sh'));
  const before = home.snapshot(SHOP);
  expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'context-drift', severity: 'info' }]);
  expect(home.snapshot(SHOP)).toEqual(before);
  await home.run('projects.configure', { path: home.path('src'), share: true });
  expect([home.list(`${SHOP}/.claude/skills`), home.exists('ran')]).toEqual([['deploy'], false]);
});

test('a clone or a worktree that git has not checked out yet waits', async () => {
  const home = await following({ skills: ['notes'] });
  home.clone('shop');
  home.clone('late', '--no-checkout');
  addWorktree(home, TREE, '--no-checkout');
  // As a clone is while it connects.
  git(home, 'src', 'init', '-q', 'early');
  git(home, 'src/early', 'remote', 'add', 'origin', home.path('origin'));
  expect(ofProjects(await home.sync())).toEqual([]);
  for (const folder of ['src/early', 'src/late', TREE]) expect(home.list(folder)).toEqual(['.git']);
  expect((await listed(home)).filter(({ waiting }) => waiting)).toMatchObject(Array(3).fill({ missing: false }));
  for (const folder of ['src/late', TREE]) git(home, folder, 'reset', '-q', '--hard');
  await home.sync();
  for (const folder of ['src/late', TREE]) expect(home.list(`${folder}/.claude/skills`)).toEqual(['notes']);
});

test('a repository that is left out takes its worktrees with it, and the folder can be dropped whole', async () => {
  const home = await following({ skills: ['notes'] });
  for (const name of ['shop', 'blog']) home.clone(name);
  addWorktree(home, 'src/shop-fix');
  await home.sync();
  expect((await runCli(home, 'project', 'remove', '~/src/shop')).code).toBe(0);
  expect([await names(home), home.list('src/shop-fix/.claude/skills')]).toEqual([['blog'], []]);
  expect((await runCli(home, 'project', 'add', '--under', '~/src')).stdout).toContain('Still left out');
  expect((await runCli(home, 'project', 'list')).stdout).toMatch(/Follows +~\/src +gets notes\nLeft out +~\/src\/shop/);
  await runCli(home, 'project', 'remove', '--under', '~/src');
  expect([await names(home), home.list('src/blog/.claude/skills')]).toEqual([[], []]);
  expect(home.read(CONFIG)).not.toContain('src');
});

test('following a folder gives its opt-ins to repositories that are registered already, and to those too far to pick up', async () => {
  const home = shopHome({ library: ['notes'] });
  for (let n = 0; n < 2000; n++) fs.mkdirSync(home.path(`src/filler-${n}`));
  home.write('src/z/deep/a.txt', '');
  commit(home, 'src/z/deep');
  const { notes } = await home.run('projects.add', { paths: [], under: [home.path('src')], skills: ['notes'] });
  expect(notes.join()).toContain('too large');
  for (const folder of [SHOP, 'src/z/deep']) expect(home.list(`${folder}/.claude/skills`)).toEqual(['notes']);
  let folders = 0;
  intercept('readdirSync', (real, folder, ...rest) => ((folders += /filler/.test(folder)), real(folder, ...rest)));
  await home.sync();
  expect(folders).toBeGreaterThan(0);
  expect(folders).toBeLessThan(2000);
});

test('a command about one skill does not search, and keeps what the last sync picked up', async () => {
  const home = await following({ skills: ['notes'] });
  home.clone('work/api');
  await home.sync();
  const searched = [];
  intercept('readdirSync', (real, folder, ...rest) => (searched.push(String(folder)), real(folder, ...rest)));
  await home.run('sync.switch', { harnesses: ['continue'], skills: ['pdf'], on: false });
  await home.run('library.skill', { skill: 'notes' });
  expect(searched).not.toContain(home.path('src/work'));
  expect(home.list('src/work/api/.claude/skills')).toEqual(['notes']);
  await home.sync();
  expect(searched).toContain(home.path('src/work'));
});

test('a followed folder that is unplugged is one finding, and its repositories are as they were when it is back', async () => {
  const home = await following({ skills: ['notes'] });
  for (const name of ['shop', 'blog']) home.clone(name);
  await home.sync();
  fs.renameSync(home.path('src'), home.path('away'));
  for (let round = 0; round < 2; round++)
    expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'project-missing', paths: [home.path('src')] }]);
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'New.'));
  fs.renameSync(home.path('away'), home.path('src'));
  await home.sync();
  expect(home.read(`${SHOP}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes', 'New.'));
  home.remove('src');
  expect(ofProjects(await choose(home, 'unregister'))).toEqual([]);
});

test('removing or renaming a skill changes the folder’s list, and registers no repository', async () => {
  const home = await following({ skills: ['notes', 'pdf'] });
  home.clone('shop');
  await home.sync();
  await home.run('sources.remove', { skills: ['pdf'] });
  await home.run('library.rename', { skill: 'notes', name: 'journal' });
  expect(await home.run('projects.list')).toMatchObject({
    folders: [{ skills: ['journal'] }],
    projects: [{ pickedUp: { as: 'repository' } }],
  });
  expect(home.list(`${SHOP}/.claude/skills`)).toEqual(['journal']);
});

test.each([[{ share: true }], [{ path: '~/a', under: '~/b' }]])('the entry %j is refused', async (entry) => {
  await expect(tempHome({ config: { projects: [entry] } }).sync()).rejects.toThrow(/either "path" or "under"/);
});

test('a daemon picks up clones and worktrees as they come, and lets them go without a word', async () => {
  const home = await following({ skills: ['notes'], share: true });
  const daemon = await home.daemon();
  home.clone('team/late', '--no-checkout');
  home.clone('shop');
  await soon(() => expect(home.list(`${SHOP}/.claude/skills`)).toEqual(['deploy', 'notes']));
  expect(home.list('src/team/late')).toEqual(['.git']);
  git(home, 'src/team/late', 'reset', '-q', '--hard');
  await soon(() => expect(home.list('src/team/late/.claude/skills')).toEqual(['deploy', 'notes']));
  addWorktree(home);
  await soon(() => expect(home.list(`${TREE}/.claude/skills`)).toContain('notes'));
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'New.'));
  await soon(() => expect(home.read(`${TREE}/.claude/skills/notes/SKILL.md`)).toContain('New.'));

  git(home, SHOP, 'worktree', 'remove', home.path(TREE));
  home.remove('src/team');
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'Newer.'));
  await soon(async () => {
    expect((await daemon.run('projects.list', {})).projects).toHaveLength(1);
    expect(home.read(`${SHOP}/.claude/skills/notes/SKILL.md`)).toContain('Newer.');
  });
  expect([home.exists(TREE), home.exists('src/team')]).toEqual([false, false]);
  expect(daemon.named('status').flatMap(({ status }) => ofProjects(status))).toEqual([]);
  expect([...daemon.named('announce'), ...daemon.named('error')]).toEqual([]);
});
