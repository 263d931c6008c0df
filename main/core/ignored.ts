/** Never watched, copied, deleted or counted as drift. */
const IGNORED_NAMES: readonly string[] = [
  '.git',
  '.hg',
  '.svn',
  'node_modules',
  '.venv',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.DS_Store',
  'Thumbs.db',
  'desktop.ini',
  '.stfolder',
  '.stversions',
  '.dropbox',
  '.dropbox.attr',
  '.dropbox.cache',
  '.skillkeep-staging',
];

const names = new Set(IGNORED_NAMES);

/** Syncthing's and Dropbox's temporary files, and the swap and lock files of Vim, Emacs and JetBrains editors, and our own. */
const temporary =
  /^(\.syncthing\..*\.tmp|~syncthing~.*\.tmp|\..+\.sw[nopx]|\.#.+|.+___jb_(tmp|old)___|\.skillkeep-.+\.tmp)$/;
const conflictCopy =
  /\.sync-conflict-\d{8}-\d{6}|\([^)]*conflicted copy[^)]*\)|\((Case|Selective Sync|Unicode Encoding|White ?[Ss]pace|Ignored Item) Conflict( \d+)?\)/;

/** The losing side of a Syncthing or Dropbox conflict. */
export function isConflictCopy(name: string): boolean {
  return conflictCopy.test(name);
}

export function isIgnored(name: string): boolean {
  return names.has(name) || temporary.test(name) || isConflictCopy(name);
}

/** Whether a folder with this entry is a Python or conda environment, which works only where it was made. */
export function marksEnvironment(name: string): boolean {
  return name === 'pyvenv.cfg' || name === 'conda-meta';
}
