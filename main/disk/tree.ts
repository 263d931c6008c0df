import fs from 'node:fs';
import path from 'node:path';
import { UserError, errorCode, errorMessage } from '../../shared/errors';
import { isConflictCopy, isIgnored } from '../core/ignored';
import { LIMITS } from '../core/limits';
import { type Tree, type TreeFile, sha256, treeFile, versionOf } from '../core/tree';
import { isSystemError, signature, stat, withFile } from './files';
import { type Host, isAtOrInside } from './host';

/** A folder that could not be read whole. It must never be taken for an empty or absent one. */
export class UnreadableTree extends UserError {
  constructor(
    readonly folder: string,
    readonly reason: string,
    readonly why: 'limit' | 'changing' | 'failed',
  ) {
    super(`${folder} cannot be read: ${reason}.`);
  }
}

export interface Skipped {
  path: string;
  reason: 'loop' | 'dead-link' | 'special' | 'conflict-copy';
}

interface Listing {
  stats: Map<string, fs.Stats>;
  /** Relative path to real target. */
  links: Map<string, string>;
  skipped: Skipped[];
  ignored: string[];
  /** It holds ignored or skipped entries, which stay when the rest is removed. */
  leftovers: boolean;
}

export interface Scan extends Listing {
  files: Tree;
  version: string;
  /** Absent when a file is so fresh that another write could leave its times unchanged. */
  stamp: string | undefined;
}

function list(folder: string): Listing {
  const listing: Listing = { stats: new Map(), links: new Map(), skipped: [], ignored: [], leftovers: false };
  let entries = 0;
  let bytes = 0;
  const overLimit = (what: string): UnreadableTree => new UnreadableTree(folder, `it has more than ${what}`, 'limit');
  const skip = (relative: string, reason: Skipped['reason']): void => {
    listing.skipped.push({ path: relative, reason });
    listing.leftovers = true;
  };

  const visit = (directory: string, prefix: string, above: string[]): void => {
    if (above.length > LIMITS.depth) throw overLimit(`${LIMITS.depth} levels of folders`);
    for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
      const relative = prefix + entry.name;
      if (isIgnored(entry.name)) {
        if (isConflictCopy(entry.name)) skip(relative, 'conflict-copy');
        listing.ignored.push(relative);
        listing.leftovers = true;
        continue;
      }
      if (++entries > LIMITS.filesPerSkill) throw overLimit(`${LIMITS.filesPerSkill} files and folders`);
      const file = directory + path.sep + entry.name;
      if (entry.isDirectory()) {
        visit(file, `${relative}/`, [...above, directory]);
        continue;
      }
      const stats = entry.isSymbolicLink() ? follow(file, relative, [...above, directory]) : fs.lstatSync(file);
      if (!stats) continue;
      if (stats.isDirectory()) visit(file, `${relative}/`, [...above, directory]);
      else if (!stats.isFile()) skip(relative, 'special');
      else if ((bytes += stats.size) > LIMITS.bytesPerSkill) throw overLimit(`${LIMITS.bytesPerSkill / 2 ** 20} MB`);
      else listing.stats.set(relative, stats);
    }
  };

  const follow = (link: string, relative: string, above: string[]): fs.Stats | void => {
    let stats;
    try {
      stats = stat(link);
    } catch (error) {
      if (errorCode(error) === 'ELOOP') return skip(relative, 'loop');
      throw error;
    }
    if (!stats) return skip(relative, 'dead-link');
    const real = fs.realpathSync.native(link);
    const leadsBack = (directory: string): boolean => isAtOrInside(fs.realpathSync.native(directory), real);
    if (stats.isDirectory() && above.some(leadsBack)) return skip(relative, 'loop');
    listing.links.set(relative, real);
    return stats;
  };

  visit(folder, '', []);
  return listing;
}

/** Folds every file's size, times, mode and inode into one short value. */
export function stampOf(stats: ReadonlyMap<string, fs.Stats>, skipped: readonly Skipped[] = []): string {
  const names = [...stats.keys()].sort();
  const numbers = new Float64Array(names.length * 5);
  names.forEach((name, index) => {
    const { ino, size, mode, mtimeMs, ctimeMs } = stats.get(name)!;
    numbers.set([ino, size, mode, mtimeMs, ctimeMs], index * 5);
  });
  const text = [...names, ...skipped.map((entry) => entry.path + entry.reason)].join('\0');
  return sha256(Buffer.concat([Buffer.from(numbers.buffer), Buffer.from(text)])).slice(0, 16);
}

/** File times advance in ticks: a few milliseconds, or up to two seconds where they have no fraction. */
export function trustworthyFrom(stats: Iterable<fs.Stats>): number {
  let time = 0;
  for (const { ctimeMs } of stats) time = Math.max(time, ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 20));
  return time;
}

/** The folder's stamp, without reading any file. Undefined if it cannot be listed, which a full read will explain. */
export function stampTree(folder: string): string | undefined {
  try {
    const { stats, skipped } = list(folder);
    return stampOf(stats, skipped);
  } catch (error) {
    if (isSystemError(error) || error instanceof UnreadableTree) return undefined;
    throw error;
  }
}

function readFile(folder: string, relative: string, listed: fs.Stats): Buffer {
  // O_NONBLOCK: a FIFO put here since the listing must not hang the pass.
  return withFile(folder + path.sep + relative, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK, 0, (descriptor) => {
    const bytes = Buffer.allocUnsafe(listed.size);
    let filled = 0;
    for (let got = 1; got > 0 && filled < bytes.length; filled += got) {
      got = fs.readSync(descriptor, bytes, filled, bytes.length - filled, filled);
    }
    const after = fs.fstatSync(descriptor);
    if (filled < bytes.length || after.size !== listed.size || after.mtimeMs !== listed.mtimeMs) {
      throw new UnreadableTree(folder, `${relative} is being written`, 'changing');
    }
    return bytes;
  });
}

function scanOnce(folder: string, host: Host): Scan {
  const started = Date.now();
  const listing = list(folder);
  const hasModes = host.platform !== 'win32';
  const secretFolder = (fs.statSync(folder).mode & 0o077) === 0;
  const files = new Map<string, TreeFile>();
  for (const [relative, stats] of listing.stats) {
    const file = treeFile(readFile(folder, relative, stats), hasModes && (stats.mode & 0o100) !== 0);
    if (hasModes && (secretFolder || (stats.mode & 0o077) === 0)) file.secret = true;
    files.set(relative, file);
  }
  const stamp = started > trustworthyFrom(listing.stats.values()) ? stampOf(listing.stats, listing.skipped) : undefined;
  return { ...listing, files, version: versionOf(files), stamp };
}

/** Reads a skill's folder, following links and leaving out ignored names. Throws `UnreadableTree`. */
export function scanTree(folder: string, host: Host): Scan {
  for (let attempt = 1; ; attempt++) {
    try {
      return scanOnce(folder, host);
    } catch (error) {
      if (!isSystemError(error) && !(error instanceof UnreadableTree)) throw error;
      const failure =
        error instanceof UnreadableTree
          ? error
          : new UnreadableTree(folder, errorMessage(error), error.code === 'ENOENT' ? 'changing' : 'failed');
      if (failure.why !== 'changing' || attempt === 3) throw failure;
    }
  }
}

export function readTree(folder: string, host: Host): Tree {
  return scanTree(folder, host).files;
}

/** Whether the folder still holds exactly the files that the scan saw. */
export function isUnchanged(folder: string, scan: Scan): boolean {
  const { stats, leftovers } = list(folder);
  const same = ([relative, now]: [string, fs.Stats]): boolean => signature(now) === signature(scan.stats.get(relative));
  return leftovers === scan.leftovers && stats.size === scan.stats.size && [...stats].every(same);
}
