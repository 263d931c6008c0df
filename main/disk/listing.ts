import fs from 'node:fs';
import path from 'node:path';
import { UserError, errorCode } from '../../shared/errors';
import { isConflictCopy, isIgnored } from '../core/ignored';
import { LIMITS } from '../core/limits';
import { stat } from './files';
import { isAtOrInside } from './host';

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

export interface Listing {
  /** Of its files, by relative path. */
  stats: Map<string, fs.Stats>;
  /** The same of its folders. Its own is under the empty path. */
  folders: Map<string, fs.Stats>;
  /** Relative path to real target. */
  links: Map<string, string>;
  skipped: Skipped[];
  ignored: string[];
  /** It holds ignored or skipped entries, which stay when the rest is removed. */
  leftovers: boolean;
}

export function emptyListing(): Listing {
  return { stats: new Map(), folders: new Map(), links: new Map(), skipped: [], ignored: [], leftovers: false };
}

/** A skill's files, through links and less ignored names. Throws `UnreadableTree` past a limit. */
export function listTree(folder: string): Listing {
  const listing = emptyListing();
  let entries = 0;
  let bytes = 0;
  const overLimit = (what: string): UnreadableTree => new UnreadableTree(folder, `it has more than ${what}`, 'limit');
  const skip = (relative: string, reason: Skipped['reason']): void => {
    listing.skipped.push({ path: relative, reason });
    listing.leftovers = true;
  };

  const visit = (directory: string, prefix: string, above: string[]): void => {
    if (above.length > LIMITS.depth) throw overLimit(`${LIMITS.depth} levels of folders`);
    // Before the listing, so that an entry made in between leaves these stats stale and not the other way round.
    listing.folders.set(prefix.slice(0, -1), fs.statSync(directory));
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
