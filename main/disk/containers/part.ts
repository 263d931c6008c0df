// Reads and writes one part of a file that belongs to someone else, through a link if the file is one.
import type { PartAddress } from '../../core/address';
import { type Content, fileContent, identityOf, onlyFile } from '../../core/content';
import { readBlock, withBlock } from '../../core/parts/block';
import { readEntry, withEntry } from '../../core/parts/entry';
import { realPath, realPlace } from '../files';
import type { Writer } from '../writer';
import { contentAt, type Present, readFile, recheck } from './present';

/** The whole file. It is empty when it is not there. */
function readWhole({ path: given }: PartAddress): { file: string; bytes: Buffer; present: Present } {
  const file = realPath(given);
  const present = readFile(file);
  return { file, present, bytes: present.kind === 'file' ? onlyFile(present.content.files).bytes : Buffer.alloc(0) };
}

function partIn({ bytes, present }: ReturnType<typeof readWhole>, address: PartAddress): Present {
  if (present.kind !== 'file') return { kind: 'absent' };
  const { value, hollow } =
    address.at === 'block' ? { value: readBlock(bytes, address.marker), hollow: undefined } : readEntry(bytes, address);
  if (value) return { ...present, content: fileContent(value) };
  return { kind: 'absent', hollow: bytes.length === 0 ? EMPTY_FILE : hollow };
}

/** As a `hollow`: the file was there, with no bytes in it. */
const EMPTY_FILE = -1;

export function readPart(address: PartAddress): Present {
  return partIn(readWhole(address), address);
}

/** The rest of the file is taken as it is now, so only a change to the part itself refuses the write. */
export function writePart(writer: Writer, address: PartAddress, expected: Present, next: Content): void {
  const whole = readWhole(address);
  const identity = (present: Present): string => identityOf(contentAt(address.path, present));
  recheck(address.path, identity(partIn(whole, address)) === identity(expected));
  const value = 'files' in next ? onlyFile(next.files).bytes : undefined;
  const hollow = next.kind === 'absent' ? next.hollow : undefined;
  const bytes =
    address.at === 'block'
      ? withBlock(whole.bytes, address.marker, value)
      : withEntry(whole.bytes, address, value, hollow === EMPTY_FILE ? 0 : hollow);
  const isOursAlone = bytes.length === 0 && hollow === undefined && whole.file === realPlace(address.path);
  if (isOursAlone) writer.remove(whole.file, whole.present);
  else writer.putBytes(whole.file, bytes, whole.present);
}
