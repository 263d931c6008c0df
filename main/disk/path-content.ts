// Reads and writes whatever is at a path, for actions and for undoing them.
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { LIMITS } from '../core/limits';
import { isEmptied, LocalRule, ruleWith } from '../core/local';
import { foldersOf, modesOf } from '../core/shape';
import { type Tree, treeFile, type Versioned, versionOf } from '../core/tree';
import type { Present, Writer } from './apply';
import { withMode } from './build';
import { lstat, stat, writeDurably } from './files';
import { fs } from './fs';
import type { Host } from './host';
import { type Link, linksIn } from './listing';
import { type Scan, scanTree, sparing } from './tree';

/** What a path holds. A skill's folder is its text alone, and a single file is stored as a tree of one. */
export type PathContent =
  | { kind: 'absent' }
  | { kind: 'link'; target: string }
  | ({ kind: 'tree' | 'file'; links?: Link[]; mode?: number } & Versioned);

const ONLY_FILE = 'content';

export function fileContent(bytes: Buffer, mode = 0o644): Versioned {
  // The mode is restored only where the file is gone, so it is no part of the version.
  const files = new Map([[ONLY_FILE, { ...treeFile(bytes), secret: (mode & 0o077) === 0 }]]);
  return { version: versionOf(files), files };
}

export function bytesOf(files: Tree): Buffer {
  return files.get(ONLY_FILE)!.bytes;
}

/** Nothing of a skill is there. */
export function holdsNothing(held: PathContent): boolean {
  return held.kind === 'absent' || (held.kind === 'tree' && !held.links && isEmptied(held.files));
}

export function readPath(file: string, host: Host, rule?: LocalRule): { held: PathContent; present: Present } {
  const stats = lstat(file);
  if (!stats || stats.isSymbolicLink()) {
    const held = stats ? ({ kind: 'link', target: fs.readlinkSync(file) } as const) : ({ kind: 'absent' } as const);
    return { held, present: held };
  }
  if (stats.isDirectory()) {
    const scan = scanTree(file, host, rule);
    return { held: treeContent(file, scan), present: { kind: 'folder', scan } };
  }
  if (!stats.isFile() || stats.size > LIMITS.bytesPerSkill)
    throw new UserError(`${file} is not an ordinary file, so it is left alone.`);
  return {
    held: { kind: 'file', ...fileContent(fs.readFileSync(file), stats.mode), mode: stats.mode & 0o777 },
    present: { kind: 'file', stats },
  };
}

export function treeContent(folder: string, scan: Scan): PathContent {
  const { version, files, shape } = scan;
  return { kind: 'tree', version, files, shape, ...(scan.links.size > 0 && { links: linksIn(folder, scan) }) };
}

export interface Manner {
  /** Files behind links inside a skill are updated where they lie. */
  through: boolean;
  /** For an undo: all text that it does not have goes, and folders that their owner could not write to become so again. */
  exact?: boolean;
}

function putLinks({ writer, host }: { writer: Writer; host: Host }, folder: string, links: readonly Link[]): void {
  for (const [relative, target] of links) {
    const link = path.join(folder, relative);
    const now = readPath(link, host).present;
    const isFree = now.kind !== 'link' && !(now.kind === 'folder' && now.scan.leftovers);
    // Where the target has gone since, the copy just written is all that is left of it.
    if (isFree && stat(path.resolve(path.dirname(link), target))) writer.putLink(link, target, now);
  }
}

export function writePath(
  tools: { writer: Writer; host: Host },
  file: string,
  held: PathContent,
  present: Present,
  { through, exact }: Manner,
): void {
  const { writer } = tools;
  if (held.kind === 'absent') writer.remove(file, present);
  else if (held.kind === 'link') writer.putLink(file, held.target, present);
  else if (held.kind === 'tree') {
    // A file that the new .gitignore makes local is not deleted for being absent from the new text.
    const rule = present.kind === 'folder' ? ruleWith(present.scan.rule, held.files) : undefined;
    const isSpared = (old: string): boolean => !exact && !held.files.has(old) && rule!.covers(old);
    const seen = present.kind === 'folder' ? { ...present, scan: sparing(present.scan, isSpared) } : present;
    writer.putTree(file, held, seen, through);
    putLinks(tools, file, held.links ?? []);
    const modeOf = exact ? modesOf(held.shape) : undefined;
    for (const folder of modeOf ? foldersOf(held) : []) {
      if ((modeOf!(folder) & 0o700) !== 0o700) fs.chmodSync(path.join(file, folder), modeOf!(folder));
    }
  } else {
    if (present.kind !== 'file') writer.remove(file, present);
    writer.makeFolder(path.dirname(file));
    writeDurably(file, bytesOf(held.files), held.files.get(ONLY_FILE)!.secret ? 0o600 : 0o666);
    if (present.kind !== 'file') withMode(file, fs.lstatSync(file), held.mode);
  }
}
