import type { Stats } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { nameKey } from '../../shared/text';
import { parentsOf } from '../core/tree';
import { realPath, realPlace, stat, unlessFailing } from './files';
import { fs } from './fs';
import { gitReason, gitSync } from './git';
import { type Host, relativePath } from './host';

interface WorkingTree {
  /** The top of the working tree. */
  root: string;
  /** Holds this working tree's index, and the markers of an operation in progress. */
  gitFolder: string;
}

/** What git keeps in its folder during an operation. */
export const OPERATION_MARKERS: Readonly<Record<string, string>> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'index.lock': 'checkout',
};

/** An older `index.lock` was left by a git that crashed, and would otherwise hold writes for ever. */
const STALE_LOCK_MS = 5 * 60_000;

/** Like git itself, this takes a place that cannot be looked into for one with no repository. */
const statOf = (file: string): Stats | undefined => unlessFailing(() => stat(file));

/** Only of a folder that is the top of a working tree. */
export function gitFolderOf(dir: string): string | undefined {
  const marker = path.join(dir, '.git');
  const stats = statOf(marker);
  if (!stats?.isFile()) return stats?.isDirectory() ? marker : undefined;
  // A worktree or a submodule.
  const target = /^gitdir: *(.+)/.exec(unlessFailing(() => fs.readFileSync(marker, 'utf8')) ?? '')?.[1];
  return target && path.resolve(dir, target.trim());
}

/** The innermost working tree that holds `dir`. The home folder is the last place looked at. No git is run. */
export function repositoryOf(dir: string, host: Host): WorkingTree | undefined {
  const homes = [host.home, realPath(host.home)];
  for (let root = dir; ; root = path.dirname(root)) {
    const gitFolder = gitFolderOf(root);
    if (gitFolder) return { root, gitFolder };
    if (homes.includes(root) || root === path.dirname(root)) return undefined;
  }
}

export function gitRoot(dir: string, host: Host): string | undefined {
  return repositoryOf(dir, host)?.root;
}

export function gitFolder(dir: string, host: Host): string | undefined {
  return repositoryOf(dir, host)?.gitFolder;
}

/** Names the operation in progress, such as `merge`, in the repository that holds `dir`. No git is run. */
export function gitOperation(dir: string, host: Host): string | undefined {
  const folder = gitFolder(dir, host);
  if (!folder) return undefined;
  for (const [marker, operation] of Object.entries(OPERATION_MARKERS)) {
    const stats = statOf(path.join(folder, marker));
    if (stats && (operation !== 'checkout' || Date.now() - stats.mtimeMs < STALE_LOCK_MS)) return operation;
  }
  return undefined;
}

/** All worktrees of a repository share this file. Undefined for a worktree whose repository is gone. */
export function excludeFile({ gitFolder: folder }: WorkingTree): string | undefined {
  if (!statOf(path.join(folder, 'HEAD'))) return undefined;
  const common = unlessFailing(() => fs.readFileSync(path.join(folder, 'commondir'), 'utf8').trim()) ?? '.';
  return path.resolve(folder, common, 'info', 'exclude');
}

/** Tracked files, the links among them and the folders above them, by `nameKey`; or why git could not say. */
type Tracked = { files: Set<string>; links: Set<string>; folders: Set<string> } | { problem: string };

/** By working tree, for as long as its index is unchanged; then by the folder that was listed. */
const listings = new Map<string, { stamp: string; scopes: Map<string, Tracked> }>();

function list(root: string, scope: string, host: Host): Tracked {
  let result;
  try {
    result = gitSync(['ls-files', '--stage', '-z', '--', `:(literal,icase)${scope}`], { host, cwd: root });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { problem: error.message };
  }
  if (!result.ok) return { problem: gitReason(result) };
  const lines = nameKey(result.stdout.toString()).split('\0');
  const fileOf = (line: string): string => line.slice(line.indexOf('\t') + 1);
  const files = new Set(lines.map(fileOf));
  const links = new Set(lines.filter((line) => line.startsWith('120000')).map(fileOf));
  const folders = new Set<string>();
  for (const file of files) {
    for (let above = path.posix.dirname(file); !folders.has(above); above = path.posix.dirname(above)) {
      folders.add(above);
    }
  }
  return { files, links, folders };
}

/** What git tracks in the folder that holds this real path. One git runs per folder. Undefined without an index. */
function listingAround(repository: WorkingTree, file: string, host: Host): Tracked | undefined {
  const index = statOf(path.join(repository.gitFolder, 'index'));
  if (!index) return undefined;

  const stamp = `${index.ino} ${index.size} ${index.mtimeMs} ${index.ctimeMs}`;
  let cached = listings.get(repository.root);
  if (cached?.stamp !== stamp) listings.set(repository.root, (cached = { stamp, scopes: new Map() }));
  const relative = relativePath(repository.root, file);
  const scope = relative.includes('/') ? path.posix.dirname(relative) : relative;
  const listing = cached.scopes.get(scope) ?? list(repository.root, scope, host);
  cached.scopes.set(scope, listing);
  if ('problem' in listing) {
    // The cause may go without the index changing, so it is kept only for the present burst of questions.
    const { scopes } = cached;
    setTimeout(() => scopes.delete(scope), 1000).unref();
  }
  return listing;
}

/** Whether git tracks any file at or below this path, or the reason that it cannot tell. */
export function tracking(given: string, host: Host): boolean | { problem: string } {
  const file = realPlace(given);
  const repository = repositoryOf(path.dirname(file), host);
  const listing = repository && listingAround(repository, file, host);
  if (!listing || 'problem' in listing) return listing ?? false;
  const key = nameKey(relativePath(repository.root, file));
  // An entry above it is a submodule that is not checked out, or a tracked link that leads nowhere.
  return listing.folders.has(key) || [key, ...parentsOf(key)].some((name) => listing.files.has(name));
}

/** Where git cannot tell, the answer is yes, so that the path is left alone. */
export function isTracked(file: string, host: Host): boolean {
  return tracking(file, host) !== false;
}

/** Whether git has this file in conflict. Where git cannot tell, the answer is yes. */
export function isUnmerged(file: string, host: Host): boolean {
  const repository = repositoryOf(path.dirname(file), host);
  if (!repository) return false;
  try {
    const pathspec = `:(literal)${relativePath(repository.root, file)}`;
    const { ok, stdout } = gitSync(['ls-files', '--unmerged', '--', pathspec], { host, cwd: repository.root });
    return !ok || stdout.length > 0;
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** Whether git's index has a link at this real path. Where git cannot tell, the answer is no. */
export function isCommittedLink(file: string, host: Host): boolean {
  const repository = repositoryOf(path.dirname(file), host);
  if (!repository) return false;
  const listing = listingAround(repository, file, host);
  return listing !== undefined && 'links' in listing && listing.links.has(nameKey(relativePath(repository.root, file)));
}
