import path from 'node:path';
import type { Content } from '../../core/reconcile';
import type { Host } from '../../disk/host';
import { stampTree } from '../../disk/stamp';
import { scanTree } from '../../disk/tree';

/** A skill's folder without its bytes. */
export interface Copy extends Content {
  /** The real targets of the links in it. */
  links: string[];
  leftovers: boolean;
}

const MOST_KEPT = 20_000;
const known = new Map<string, { stamp: string | undefined; copy: Copy }>();

/** Every pass asks about every shared skill, so a folder is read only when its stamp changes. Throws `UnreadableTree`. */
export function copyAt(folder: string, host: Host): Copy {
  const earlier = known.get(folder);
  if (earlier?.stamp && earlier.stamp === stampTree(folder)) return earlier.copy;
  const { version, files, links, leftovers, stamp } = scanTree(folder, host);
  const manifest = new Map([...files].map(([file, { bytes: _bytes, ...entry }]) => [file, entry]));
  const copy = { version, files: manifest, links: [...links.values()], leftovers };
  if (known.size >= MOST_KEPT) known.clear();
  // Ignored files are not in a stamp, and they matter only once a folder has nothing else.
  known.set(folder, { stamp: files.size > 0 ? stamp : undefined, copy });
  return copy;
}

/** The folder, and those in it that held a file when it was last read. */
export function foldersOf(folder: string): string[] {
  const files = [...(known.get(folder)?.copy.files.keys() ?? [])];
  return [folder, ...new Set(files.map((file) => path.join(folder, path.dirname(file))))];
}
