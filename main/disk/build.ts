// Writes new files where nobody else is looking. It also runs in a second thread, so it imports little.
import fs from 'node:fs';
import path from 'node:path';
import { type TreeFile, parentsOf } from '../core/tree';
import { withFile } from './files';
import type { Stamped } from './stamp';

export type NewFile = Pick<TreeFile, 'executable' | 'secret'> & { bytes: Uint8Array };

/** A whole copy of a skill in a stage, with the stats of its files and folders by relative path. */
export interface Built {
  folder: string;
  stats: Map<string, Stamped>;
  folders: Map<string, Stamped>;
}

export function writeNew(file: string, { bytes, executable, secret }: NewFile): fs.Stats {
  const mode = (executable ? 0o777 : 0o666) & (secret ? 0o700 : 0o777);
  return withFile(file, 'wx', mode, (descriptor) => {
    for (let written = 0; written < bytes.length;) written += fs.writeSync(descriptor, bytes, written);
    return fs.fstatSync(descriptor);
  });
}

const stamped = ({ ino, size, mode, mtimeMs, ctimeMs }: fs.Stats): Stamped => ({ ino, size, mode, mtimeMs, ctimeMs });

export function build(folder: string, tree: ReadonlyMap<string, NewFile>): Built {
  const at = (relative: string): string => folder + path.sep + relative;
  const parents = new Set(['', ...[...tree.keys()].flatMap(parentsOf)]);
  for (const parent of parents) fs.mkdirSync(at(parent));
  const stats = new Map([...tree].map(([relative, file]) => [relative, stamped(writeNew(at(relative), file))]));
  return { folder, stats, folders: new Map([...parents].map((parent) => [parent, stamped(fs.lstatSync(at(parent)))])) };
}
