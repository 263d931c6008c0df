import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../shared/errors';
import { type Tree, type TreeFile, parentsOf, treeFile, versionOf } from '../core/tree';
import { isSystemError, withFile } from './files';
import type { Host } from './host';
import { type Listing, UnreadableTree, listTree } from './listing';
import { stampOf, trustworthyFrom, tryListing } from './stamp';

export interface Scan extends Listing {
  files: Tree;
  version: string;
  /** Absent when a file is so fresh that another write could leave its times unchanged. */
  stamp: string | undefined;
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

/** Files that need not be read, provided that the folder still has this stamp. */
export interface Known {
  stamp: string;
  files: Tree;
}

function scanOnce(folder: string, host: Host, known?: Known): Scan {
  const started = Date.now();
  const listing = listTree(folder);
  const hasModes = host.platform !== 'win32';
  const isPrivate = (stats: fs.Stats): boolean => (stats.mode & 0o077) === 0;
  const closed = new Set([...listing.folders].filter(([, stats]) => isPrivate(stats)).map(([relative]) => relative));
  const isShutIn = (relative: string): boolean =>
    closed.size > 0 && ['', ...parentsOf(relative)].some((parent) => closed.has(parent));
  const stamp = stampOf(listing);
  const unread = known?.stamp === stamp ? known.files : undefined;
  const files = new Map<string, TreeFile>();
  for (const [relative, stats] of listing.stats) {
    const executable = hasModes && (stats.mode & 0o100) !== 0;
    const secret = hasModes && (isPrivate(stats) || isShutIn(relative));
    files.set(relative, {
      ...(unread?.get(relative) ?? treeFile(readFile(folder, relative, stats))),
      executable,
      secret,
    });
  }
  const isTrusted = started > trustworthyFrom([...listing.stats.values(), ...listing.folders.values()]);
  return { ...listing, files, version: versionOf(files), stamp: isTrusted ? stamp : undefined };
}

/** Reads a skill's folder, following links and leaving out ignored names. Throws `UnreadableTree`. */
export function scanTree(folder: string, host: Host, known?: Known): Scan {
  for (let attempt = 1; ; attempt++) {
    try {
      return scanOnce(folder, host, known);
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

/** A scan that reads no file until its files are asked for. Absent unless the folder still has this version's stamp. */
export function lazyScan(folder: string, host: Host, version: string, stamp: string): Scan | undefined {
  const listing = tryListing(folder);
  if (!listing || stampOf(listing) !== stamp) return undefined;
  let read: Scan | undefined;
  return {
    ...listing,
    version,
    stamp,
    get files() {
      read ??= scanTree(folder, host);
      if (read.version !== version) throw new UnreadableTree(folder, 'it is being written', 'changing');
      return read.files;
    },
  };
}

export function readTree(folder: string, host: Host): Tree {
  return scanTree(folder, host).files;
}
