// Reads and writes whatever is at a path, for actions and for undoing them.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { LIMITS } from '../core/limits';
import { type Tree, type Versioned, parentsOf, treeFile, versionOf } from '../core/tree';
import type { Present, Writer } from './apply';
import { lstat, stat, writeDurably } from './files';
import type { Host } from './host';
import { scanTree } from './tree';

/** What a path holds. A single file is stored as a tree of one. */
export type PathContent =
  | { kind: 'absent' }
  | { kind: 'link'; target: string }
  | ({ kind: 'tree' | 'file'; links?: Link[] } & Versioned);

/** A link inside a tree, with its target as it is spelled. */
export type Link = [path: string, target: string];

const ONLY_FILE = 'content';

/** The slash keeps it apart from every skill's name. */
export function fileHistoryName(file: string): string {
  return `file/${file}`;
}

export function isFileHistory(name: string): boolean {
  return name.includes('/');
}

export function fileContent(bytes: Buffer, mode = 0o644): Versioned {
  // The mode is restored only where the file is gone, so it is no part of the version.
  const files = new Map([[ONLY_FILE, { ...treeFile(bytes), secret: (mode & 0o077) === 0 }]]);
  return { version: versionOf(files), files };
}

export function bytesOf(files: Tree): Buffer {
  return files.get(ONLY_FILE)!.bytes;
}

export function readPath(file: string, host: Host): { held: PathContent; present: Present } {
  const stats = lstat(file);
  if (!stats || stats.isSymbolicLink()) {
    const held = stats ? ({ kind: 'link', target: fs.readlinkSync(file) } as const) : ({ kind: 'absent' } as const);
    return { held, present: held };
  }
  if (stats.isDirectory()) {
    const scan = scanTree(file, host);
    const outermost = [...scan.links.keys()].filter(
      (link) => !parentsOf(link).some((parent) => scan.links.has(parent)),
    );
    const links = outermost.map((link): Link => [link, fs.readlinkSync(path.join(file, link))]);
    const held: PathContent =
      scan.files.size > 0
        ? { kind: 'tree', version: scan.version, files: scan.files, ...(links.length > 0 && { links }) }
        : { kind: 'absent' };
    return { held, present: { kind: 'folder', scan } };
  }
  if (!stats.isFile() || stats.size > LIMITS.bytesPerSkill)
    throw new UserError(`${file} is not an ordinary file, so it is left alone.`);
  return {
    held: { kind: 'file', ...fileContent(fs.readFileSync(file), stats.mode) },
    present: { kind: 'file', stats },
  };
}

export function writePath(
  { writer, host }: { writer: Writer; host: Host },
  file: string,
  held: PathContent,
  present: Present,
  through: boolean,
): void {
  if (held.kind === 'absent') writer.remove(file, present);
  else if (held.kind === 'link') writer.putLink(file, held.target, present);
  else if (held.kind === 'tree') {
    writer.putTree(file, held.files, present, through);
    for (const [relative, target] of held.links ?? []) {
      const link = path.join(file, relative);
      const now = readPath(link, host).present;
      // Where the target has gone since, the copy just written is all that is left of it.
      if (now.kind !== 'link' && stat(path.resolve(path.dirname(link), target))) writer.putLink(link, target, now);
    }
  } else {
    if (present.kind !== 'file') writer.remove(file, present);
    writeDurably(file, bytesOf(held.files), held.files.get(ONLY_FILE)!.secret ? 0o600 : 0o666);
  }
}
