// A stamp folds the size, times, mode and inode of everything in a folder into one short value.
import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import path from 'node:path';
import type { LocalRule } from '../core/local';
import { signature, unlessFailing } from './files';
import { fs } from './fs';
import { type Listing, ruleForCopies, tryListing } from './listing';

export type Stamped = Pick<Stats, 'ino' | 'size' | 'mode' | 'mtimeMs' | 'ctimeMs'>;
type StatsByPath = ReadonlyMap<string, Stamped>;

const FIELDS = 5;
/** Raise it when a pass learns more from a skill than it did, so that every skill is read once more. */
const EDITION = '2';
/** Above the longest tick of a system's file clock, which is 16 ms on Windows. */
export const TICK_MS = 20;

function fold(names: readonly string[], statsOf: (name: string) => Stamped | undefined, more = ''): string {
  const text = EDITION + names.join('\0') + more;
  const start = names.length * FIELDS * 8;
  const bytes = Buffer.allocUnsafe(start + Buffer.byteLength(text));
  let at = 0;
  for (const name of names) {
    const stats = statsOf(name);
    if (!stats) return '';
    for (const value of [stats.ino, stats.size, stats.mode, stats.mtimeMs, stats.ctimeMs])
      at = bytes.writeDoubleLE(value, at);
  }
  bytes.write(text, start);
  return hash('sha256', bytes, 'base64url').slice(0, 12);
}

export function stampOf({
  stats,
  folders,
  skipped = [],
}: {
  stats: StatsByPath;
  folders: StatsByPath;
  skipped?: Listing['skipped'];
}): string {
  const names = [...stats.keys(), ...folders.keys()].sort();
  return fold(
    names,
    (name) => stats.get(name) ?? folders.get(name),
    skipped.map((entry) => entry.path + entry.reason).join(),
  );
}

/** File times advance in ticks: a few milliseconds, or up to two seconds where they have no fraction. */
export function trustworthyFrom(stats: Iterable<Stamped>): number {
  let time = 0;
  for (const { ctimeMs } of stats) time = Math.max(time, ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : TICK_MS));
  return time;
}

export function stampTree(folder: string, rule: LocalRule): string | undefined {
  const listing = tryListing(folder, rule);
  return listing && stampOf(listing);
}

/**
 * Tests the stamps of copies of a listed folder. A folder's times change with its entries, so the names that the
 * original has are enough, and listing, which costs most, is needed only for a copy that has others.
 */
export function copyCheck(original: Listing): (copy: string, stamp: string) => boolean {
  const names = [...original.stats.keys(), ...original.folders.keys()].sort();
  const options = { throwIfNoEntry: false };
  return (copy, stamp) => {
    const statsOf = (name: string): Stats | undefined => fs.lstatSync(name ? copy + path.sep + name : copy, options);
    if (stamp === unlessFailing(() => fold(names, statsOf))) return true;
    return (
      unlessFailing(() => fs.lstatSync(copy))?.isDirectory() === true &&
      stamp === stampTree(copy, ruleForCopies(original))
    );
  };
}

/** Whether a listing has exactly these files, untouched. */
export function hasSameFiles(listing: Listing, stats: StatsByPath): boolean {
  return (
    listing.stats.size === stats.size &&
    [...stats].every(([name, seen]) => signature(seen) === signature(listing.stats.get(name)))
  );
}
