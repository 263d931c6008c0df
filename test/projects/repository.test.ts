import fs from 'node:fs';
import { expect, test } from 'vitest';
import { excludeLines, excludePattern } from '../../main/core/git-exclude';
import { readBlock, withBlock } from '../../main/core/parts/block';
import { gitOperation, gitRoot, isTracked } from '../../main/disk/working-tree';
import { commit, git, gitStatus, SHOP, shopHome } from './support';

const withExcludeBlock = (file, patterns) =>
  withBlock(file, 'Skillkeep', patterns.length > 0 ? Buffer.from(excludeLines(patterns)) : undefined);

test('the git root is found from a subfolder and a worktree, and never above the home folder', () => {
  const home = shopHome({ files: { 'packages/api/a.txt': 'a' } });
  git(home, SHOP, 'worktree', 'add', '-q', home.path('src/tree'));
  expect(gitRoot(home.path(SHOP, 'packages/api'), home.host)).toBe(home.path(SHOP));
  expect(gitRoot(home.path('src/tree/packages'), home.host)).toBe(home.path('src/tree'));
  const inner = { ...home.host, home: home.path(SHOP, 'packages') };
  expect(gitRoot(home.path(SHOP, 'packages/api'), inner)).toBeUndefined();
});

test('a path is tracked when any file at or below it is', () => {
  const home = shopHome({ files: { '.claude/skills/[a] é/SKILL.md': 'a', '.claude/skills/notes-2/SKILL.md': 'b' } });
  home.link(`${SHOP}/alias`, `${SHOP}/.claude/skills`);
  const tracked = (file) => isTracked(home.path(SHOP, file), home.host);
  expect(
    ['README.md', '.claude', '.claude/skills/[a] é', 'alias/notes-2', '.claude/skills/NOTES-2'].map(tracked),
  ).not.toContain(false);
  expect(
    ['.claude/skills/notes', '.claude/skills/a é', '.claude/skills/*', '.agents/skills/x'].map(tracked),
  ).not.toContain(true);

  home.write(`${SHOP}/.claude/skills/notes/SKILL.md`, 'c');
  git(home, SHOP, 'add', '.claude');
  expect(tracked('.claude/skills/notes')).toBe(true);
});

test('a path is left alone when git cannot read the index', () => {
  const home = shopHome();
  home.write(`${SHOP}/.git/index`, 'broken');
  expect(isTracked(home.path(SHOP, '.claude/skills/notes'), home.host)).toBe(true);
});

test('an operation is named for its own worktree only, until it ends', () => {
  const home = shopHome();
  git(home, SHOP, 'worktree', 'add', '-q', home.path('src/tree'));
  for (const folder of [SHOP, 'src/tree']) {
    home.write(`${folder}/README.md`, folder);
    commit(home, folder);
  }
  const operations = () => [SHOP, 'src/tree'].map((folder) => gitOperation(home.path(folder), home.host));
  for (const operation of ['merge', 'rebase', 'cherry-pick']) {
    expect(() => git(home, 'src/tree', operation, 'main')).toThrow(operation);
    expect(operations()).toEqual([undefined, operation]);
    git(home, 'src/tree', operation, '--abort');
  }
  home.write(`${SHOP}/.git/index.lock`, '');
  expect(operations()).toEqual(['checkout', undefined]);
  fs.utimesSync(home.path(SHOP, '.git/index.lock'), 1, 1);
  expect(operations()).toEqual([undefined, undefined]);
});

test('an exclude pattern hides exactly its own path', () => {
  const home = shopHome();
  const names = ['a*', '[ab]', 'a?', 'end ', '#a', '!a', 'back\\slash', '周报'];
  for (const name of [...names, 'ab', 'a', 'end']) home.write(`${SHOP}/${name}`, 'x');
  home.write(`${SHOP}/.git/info/exclude`, withExcludeBlock(Buffer.alloc(0), names.map(excludePattern)));
  expect(gitStatus(home)).toBe('?? a\n?? ab\n?? end\n');
});

test.each([
  ['LF', Buffer.from('*.log\n')],
  ['CRLF', Buffer.from('*.log\r\n')],
  ['a BOM', Buffer.from('\uFEFF*.log\n')],
  ['Latin-1', Buffer.from('caf\xe9\n', 'latin1')],
  ['a lost end marker', Buffer.from('# >>> Skillkeep\n/old\n*.log\n')],
])('an exclude file with %s is the same once the block is gone', (_, before) => {
  const during = withExcludeBlock(withExcludeBlock(before, ['/a']), ['/b']);
  expect(during.toString()).toMatch(/\n\/b\r?\n/);
  expect(during.toString()).not.toContain('/a');
  expect(withExcludeBlock(during, [])).toEqual(before);
});

test('a rule that the user typed inside the block is kept', async () => {
  const home = shopHome({ library: ['notes'], harnesses: { 'claude-code': true }, project: { skills: ['notes'] } });
  const file = `${SHOP}/.git/info/exclude`;
  await home.sync();
  home.write(file, home.read(file).replace('# <<<', '*.log\n# <<<'));
  expect((await home.sync()).findings).toMatchObject([{ kind: 'drift', paths: [home.path(file)] }]);
  expect(readBlock(fs.readFileSync(home.path(file)), 'Skillkeep').toString()).toContain('*.log\n');
});
