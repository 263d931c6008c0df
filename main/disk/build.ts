// Writes new files where nobody else is looking. It also runs in a second thread, so it imports little.
import type { Stats } from 'node:fs';
import path from 'node:path';
import { foldersOf, modesOf } from '../core/shape';
import type { Shape, TreeFile } from '../core/tree';
import { unlessFailing, withFile } from './files';
import { fs } from './fs';
import type { Stamped } from './stamp';

export type NewFile = Pick<TreeFile, 'executable' | 'secret'> & { bytes: Uint8Array };

/** A whole copy of a skill in a stage, with the stats of its files and folders by relative path. */
export interface Built {
  folder: string;
  stats: Map<string, Stamped>;
  folders: Map<string, Stamped>;
}

/** Sets a mode that the umask has narrowed. A disk without modes may refuse, and the pass notices that itself. */
export function withMode(file: string, stats: Stats, mode: number | undefined): Stats {
  if (mode === undefined || (stats.mode & 0o777) === mode) return stats;
  unlessFailing(() => fs.chmodSync(file, mode | (stats.mode & 0o7000)));
  return fs.lstatSync(file);
}

/** Its owner can always write to it. */
export function makeWithMode(folder: string, mode: number | undefined): void {
  const usable = mode === undefined ? undefined : (mode & 0o777) | 0o700;
  fs.mkdirSync(folder, { recursive: true, mode: usable });
  withMode(folder, fs.lstatSync(folder), usable);
}

/** A disk that has changed a file's executable bit keeps no modes, and setting one is no use. */
export function keepsExecutable({ mode }: Stats, executable: boolean): boolean {
  return ((mode & 0o100) !== 0) === executable;
}

/** Without a `mode`, the umask decides. */
export function writeNew(file: string, { bytes, executable, secret }: NewFile, mode?: number): Stats {
  const usual = (executable ? 0o777 : 0o666) & (secret ? 0o700 : 0o777);
  const stats = withFile(file, 'wx', mode ?? usual, (descriptor) => {
    for (let written = 0; written < bytes.length;) written += fs.writeSync(descriptor, bytes, written);
    return fs.fstatSync(descriptor);
  });
  return keepsExecutable(stats, executable) ? withMode(file, stats, mode) : stats;
}

const stamped = ({ ino, size, mode, mtimeMs, ctimeMs }: Stats): Stamped => ({ ino, size, mode, mtimeMs, ctimeMs });

export interface NewTree {
  files: ReadonlyMap<string, NewFile>;
  shape?: Shape;
}

export function build(folder: string, tree: NewTree): Built {
  const at = (relative: string): string => folder + path.sep + relative;
  const modeOf = modesOf(tree.shape);
  const parents = [...foldersOf(tree)].map((entry) => [entry.slice(0, -1), modeOf && modeOf(entry) | 0o700] as const);
  for (const [parent, mode] of parents) fs.mkdirSync(at(parent), mode);
  const built: Built = { folder, stats: new Map(), folders: new Map() };
  for (const [relative, file] of tree.files) {
    built.stats.set(relative, stamped(writeNew(at(relative), file, modeOf?.(relative, file.executable))));
  }
  for (const [parent, mode] of parents) {
    built.folders.set(parent, stamped(withMode(at(parent), fs.lstatSync(at(parent)), mode)));
  }
  return built;
}
