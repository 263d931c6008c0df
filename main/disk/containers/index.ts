// Reads and writes an address, whatever kind of container it names.
import path from 'node:path';
import { type Address, isPart } from '../../core/address';
import { type Content, onlyFile } from '../../core/content';
import type { LocalRule } from '../../core/local';
import { ruleWith } from '../../core/local';
import { foldersOf, modesOf } from '../../core/shape';
import type { Versioned } from '../../core/tree';
import { stat } from '../files';
import { fs } from '../fs';
import type { Host } from '../host';
import type { Link } from '../listing';
import { sparing } from '../tree';
import type { Writer } from '../writer';
import { type Written } from '../writer';
import { PartReader, writeParts } from './part';
import { type Present, readPath } from './present';

export function observe(address: Address, host: Host, rule?: LocalRule): Present {
  return isPart(address) ? new PartReader().read(address) : readPath(address.path, host, rule);
}

export interface Manner {
  /** Files behind links inside a skill are updated where they lie. */
  through?: boolean;
  /** A file that the new `.gitignore` makes local is not deleted for being absent from the new text. */
  sparesLocal?: boolean;
  /** Folders that their owner could not write to become so again. */
  exactModes?: boolean;
}

interface Tools {
  writer: Writer;
  host: Host;
}

function putLinks({ writer, host }: Tools, folder: string, links: readonly Link[]): void {
  for (const [relative, target] of links) {
    const link = path.join(folder, relative);
    const now = readPath(link, host);
    const isFree = now.kind !== 'link' && !(now.kind === 'folder' && now.content.leftovers);
    // Where the target has gone since, the copy just written is all that is left of it.
    if (isFree && stat(path.resolve(path.dirname(link), target))) writer.putLink(link, target, now);
  }
}

function writeTree(
  tools: Tools,
  folder: string,
  expected: Present,
  next: Content & Versioned,
  manner: Manner,
): Written {
  if (manner.sparesLocal && expected.kind === 'folder') {
    const rule = ruleWith(expected.content.rule, next.files);
    expected = { ...expected, content: sparing(expected.content, (old) => !next.files.has(old) && rule.covers(old)) };
  }
  const written = tools.writer.putTree(folder, next, expected, manner.through);
  if ('links' in next && next.links) putLinks(tools, folder, next.links);
  const modeOf = manner.exactModes ? modesOf(next.shape) : undefined;
  for (const inner of modeOf ? foldersOf(next) : []) {
    if ((modeOf!(inner) & 0o700) !== 0o700) fs.chmodSync(path.join(folder, inner), modeOf!(inner));
  }
  return written;
}

/** Throws `ChangedMeanwhile` unless the address still holds what is expected. Gives the stats of a folder that it fills. */
export function writeAt(
  tools: Tools,
  address: Address,
  expected: Present,
  next: Content,
  manner: Manner,
): Written | void {
  const { writer } = tools;
  const { path: file } = address;
  if (isPart(address)) return writeParts(writer, [{ address, expected, next }]);
  if (next.kind === 'absent') return writer.remove(file, expected);
  if (next.kind === 'link') return writer.putLink(file, next.target, expected);
  if (next.kind === 'tree') return writeTree(tools, file, expected, next, manner);
  const { bytes, secret } = onlyFile(next.files);
  writer.putBytes(file, bytes, expected, next.mode ?? (secret ? 0o600 : undefined));
}
