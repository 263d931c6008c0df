// What git's own files say of a repository's worktrees, and of a clone under way. No git is run.
import path from 'node:path';
import { byText } from '../../shared/text';
import { namesIn, readBytes, realPath, stat, unlessFailing } from './files';
import { gitFolderOf } from './working-tree';

/** A clone that has had nothing from its remote for this long is not going to. */
const CONNECTING_MS = 5 * 60_000;
const MAX_BYTES = 2 ** 20;

/** `unfinished` has not been checked out yet. `bare` has no files of its own, only worktrees. */
export type Standing = 'ready' | 'unfinished' | 'bare';

export interface Worktree {
  /** Its real folder. */
  top: string;
  /** `away` is locked and not there, which is how git marks one on a disk that comes and goes. */
  standing: Standing | 'away';
}

function textOf(folder: string, name: string): string | undefined {
  const file = path.join(folder, name);
  return unlessFailing(() => {
    const stats = stat(file);
    return stats?.isFile() && stats.size <= MAX_BYTES ? readBytes(file).toString().trim() : undefined;
  });
}

const has = (folder: string, name: string): boolean => unlessFailing(() => stat(path.join(folder, name))) !== undefined;

/** The real git folder of the repository that this is a linked worktree of, if it is one. */
export function mainGitFolder(top: string): string | undefined {
  const git = gitFolderOf(top);
  const common = git && textOf(git, 'commondir');
  return common && realPath(path.resolve(git, common));
}

/** Undefined for a folder that is not the top of a working tree. Git writes the index when every file is in place. */
export function standingOf(top: string): Standing | undefined {
  const git = gitFolderOf(top);
  if (!git || has(git, 'index')) return git ? 'ready' : undefined;
  if (!has(git, '.')) return undefined;
  if (git !== path.join(top, '.git') && path.basename(path.dirname(git)) === 'worktrees') return 'unfinished';
  const config = textOf(git, 'config') ?? '';
  if (/^\s*bare\s*=\s*true/im.test(config)) return 'bare';
  // A repository that was just made has no index either, and nor has the clone of an empty one.
  if (!/^\[remote /m.test(config)) return 'ready';
  const hasFetched =
    ['packed-refs', 'FETCH_HEAD', 'index.lock'].some((name) => has(git, name)) ||
    namesIn(path.join(git, 'objects', 'pack')).length > 0;
  const since = Date.now() - (unlessFailing(() => stat(path.join(git, 'config')))?.mtimeMs ?? 0);
  return hasFetched || (!/^\[branch /m.test(config) && since < CONNECTING_MS) ? 'unfinished' : 'ready';
}

/** The linked worktrees of the repository at `top`. One that is itself a linked worktree has none. */
export function worktreesOf(top: string): Worktree[] {
  const git = gitFolderOf(top);
  const names = git ? namesIn(path.join(git, 'worktrees')).sort(byText) : [];
  return names.flatMap((name): Worktree[] => {
    const own = path.join(git!, 'worktrees', name);
    const marker = textOf(own, 'gitdir');
    if (!marker) return [];
    const at = realPath(path.dirname(path.resolve(own, marker)));
    const leadsTo = gitFolderOf(at);
    if (!leadsTo) return has(own, 'locked') && !has(at, '.') ? [{ top: at, standing: 'away' }] : [];
    // A repository can name any folder as its worktree. Only one that names the repository in turn is.
    const standing = realPath(leadsTo) === realPath(own) && standingOf(at);
    return standing ? [{ top: at, standing }] : [];
  });
}
