// What is at a path now, with enough detail to tell later whether it is still there.
import type { Stats } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { type Content, fileContent } from '../../core/content';
import { LIMITS } from '../../core/limits';
import type { LocalRule } from '../../core/local';
import type { Versioned } from '../../core/tree';
import { linkTarget, lstat, readLink, signature } from '../files';
import { fs } from '../fs';
import type { Host } from '../host';
import { linksIn, listTree } from '../listing';
import { hasSameFiles } from '../stamp';
import { type Scan, scanTree } from '../tree';

/** What a write expects to find. For a part of a file, `content` is the part and `stats` are the whole file's. */
export type Present =
  | Extract<Content, { kind: 'absent' | 'link' }>
  | { kind: 'folder'; content: Scan }
  | { kind: 'file'; content: Versioned; stats: Stats };

/** Someone else wrote between the look and the write. Look again. */
export class ChangedMeanwhile extends UserError {
  constructor(readonly file: string) {
    super(`${file} changed while Skillkeep was working on it. Nothing in it was lost; try again.`);
  }
}

/**
 * The last thing before a write displaces anything. RACE: a save that lands between this and the rename is displaced
 * unseen. No system has a compare-and-swap for files, so callers do nothing else in between.
 */
export function recheck(file: string, isAsSeen: boolean): void {
  if (!isAsSeen) throw new ChangedMeanwhile(file);
}

export function isStillThere(file: string, present: Present): boolean {
  const stats = lstat(file);
  switch (present.kind) {
    case 'absent':
      return !stats;
    case 'link':
      return !!stats?.isSymbolicLink() && linkTarget(file) === path.resolve(path.dirname(file), present.target);
    case 'folder': {
      const now = stats?.isDirectory() ? listTree(file, present.content.rule) : undefined;
      return now?.leftovers === present.content.leftovers && hasSameFiles(now, present.content.stats);
    }
    case 'file':
      return signature(stats) === signature(present.stats);
  }
}

/** Throws a `UserError` for anything but a file or nothing. */
export function readFile(file: string, stats = lstat(file)): Present {
  if (!stats) return { kind: 'absent' };
  if (!stats.isFile() || stats.size > LIMITS.bytesPerSkill)
    throw new UserError(`${file} is not an ordinary file, so it is left alone.`);
  return { kind: 'file', content: fileContent(fs.readFileSync(file), stats.mode), stats };
}

/** Whatever is at a path. A skill's folder is its text alone. */
export function readPath(file: string, host: Host, rule?: LocalRule): Present {
  const stats = lstat(file);
  if (stats?.isSymbolicLink()) return { kind: 'link', target: readLink(file) };
  return stats?.isDirectory() ? { kind: 'folder', content: scanTree(file, host, rule) } : readFile(file, stats);
}

/** What it would take to put this back. */
export function contentAt(file: string, present: Present): Content {
  if (present.kind === 'file') return { kind: 'file', ...present.content, mode: present.stats.mode & 0o777 };
  if (present.kind !== 'folder') return present;
  const { version, files, shape, links } = present.content;
  return { kind: 'tree', version, files, shape, ...(links.size > 0 && { links: linksIn(file, present.content) }) };
}
