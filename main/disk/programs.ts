import fs from 'node:fs';
import path from 'node:path';
import { namesIn, signature, stat, unlessFailing } from './files';
import { trustworthyFrom } from './stamp';
import type { Host } from './host';

/** Where installers put programs. A shell's start-up files add these to PATH, but a login item never reads those. */
const HOME_FOLDERS = [
  '.local/bin',
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  '.opencode/bin',
  '.claude/local',
  '.asdf/shims',
  '.local/share/mise/shims',
  '.local/share/fnm/aliases/default/bin',
  '.local/share/pnpm',
  '.nix-profile/bin',
  'Library/pnpm',
  'AppData/Roaming/npm',
];
const NVM_VERSIONS = '.nvm/versions/node';
const LAUNCHD_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
const HOMEBREW_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin'];
const WINDOWS_EXTENSIONS = ['.com', '.exe', '.bat', '.cmd'];

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** PATH, then the usual places. Relative entries are left out, since they would run a project's files. */
export function programFolders({ home, env }: Host): string[] {
  // Windows spells it `Path`, and a copy of its environment is no longer blind to case.
  const typed = env.PATH ?? env.Path ?? '';
  const nvm = namesIn(path.join(home, NVM_VERSIONS))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => `${NVM_VERSIONS}/${version}/bin`);
  const folders = [
    ...typed.split(path.delimiter).map((entry) => entry.replace(/^"(.*)"$/, '$1')),
    ...[...HOME_FOLDERS, ...nvm].map((folder) => path.join(home, folder)),
    ...(typed === LAUNCHD_PATH ? HOMEBREW_FOLDERS : []),
  ];
  return [...new Set(folders.filter((folder) => path.isAbsolute(folder)))];
}

/** Every status asks, and listing a system's programs takes longer than the rest of it. */
const listings = new Map<string, { stamp: string; names: string[] }>();

function programsIn(folder: string): string[] {
  const stats = unlessFailing(() => stat(folder));
  if (!stats) return [];
  const [stamp, known] = [signature(stats), listings.get(folder)];
  if (known && known.stamp === stamp) return known.names;
  const isSettled = Date.now() > trustworthyFrom([stats]);
  const names = namesIn(folder);
  if (isSettled) listings.set(folder, { stamp, names });
  return names;
}

/** Finds any number of programs by name while reading each folder once. */
export function programFinder(host: Host): (name: string) => string | undefined {
  const windows = host.platform === 'win32';
  const folders = programFolders(host)
    .map((folder) => ({ folder, names: programsIn(folder) }))
    .filter(({ names }) => names.length > 0)
    .map(({ folder, names }) => ({
      folder,
      files: windows ? new Map(names.map((name) => [name.toLowerCase(), name])) : undefined,
      names,
    }));
  return (name) => {
    for (const { folder, files, names } of folders) {
      // On Windows npm puts a shell script of the bare name beside the `.cmd`, and only the latter can be started.
      const matches = files
        ? WINDOWS_EXTENSIONS.flatMap((extension) => files.get(name + extension) ?? [])
        : names.includes(name)
          ? [name]
          : [];
      const found = matches.map((file) => path.join(folder, file)).find(isProgram);
      if (found) return found;
    }
    return undefined;
  };
}
