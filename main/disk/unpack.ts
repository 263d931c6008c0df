// Reads archives into memory. No path in one is ever given to the file system.
import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { Parser } from 'tar/parse';
import type { ReadEntry } from 'tar/read-entry';
import yauzl from 'yauzl';
import { errorCode, errorMessage, UserError } from '../../shared/errors';
import { printable } from '../../shared/text';
import { type Allowance, type Member, memberPath, type Packed, packedOf, quoted } from '../core/packed';

type Members = [path: string, member: Member][];

const [FILE_TYPE, FILE, FOLDER, LINK] = [0o170000, 0o100000, 0o040000, 0o120000];
const [STORED, DEFLATED] = [0, 8];
const CHUNK = 2 ** 18;
/** What a tar may spend on one entry's headers, and on its end, before that counts as content. */
const TAR_OVERHEAD = 4096;

const CUT = 'the archive is cut short';
const ENCRYPTED = 'the archive is encrypted. Unpack it with its password, and add the folder';

function damaged(why: string): UserError {
  return new UserError(`the archive is damaged (${printable(why.slice(0, 300))})`);
}

function notAFile(path: string): UserError {
  return new UserError(`${quoted(path)} is not a plain file, a folder or a link`);
}

/** By content, since a `.skill` or a download may be any of them. */
export function formatOf(bytes: Buffer): 'zip' | 'gzip' | 'tar' | undefined {
  if (/^504b(0304|0506|0708)/.test(bytes.toString('hex', 0, 4))) return 'zip';
  if (bytes.toString('hex', 0, 2) === '1f8b') return 'gzip';
  return bytes.toString('latin1', 257, 262) === 'ustar' ? 'tar' : undefined;
}

/** A sentence without its full stop, on what a source is instead. */
export function notAnArchive(source: string, bytes: Buffer): string {
  if (bytes.length === 0) return `${source} is empty`;
  const start = bytes.toString('utf8', 0, 1024).trimStart();
  if (/^<[^]*(?<=<(!doctype )?)(html|head|body|form|meta|script)\b/i.test(start))
    return `${source} is a web page, not an archive. If it asks for a login, download the file and add that`;
  if (start.startsWith('version https://git-lfs.')) return `${source} is a Git LFS pointer, not the archive itself`;
  return `${source} is not a zip or tar.gz archive`;
}

/** Most tools write UTF-8 and do not say so. */
function zipName({ fileNameRaw, generalPurposeBitFlag, extraFields }: yauzl.Entry): string {
  return yauzl.getFileNameLowLevel(
    generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0),
    fileNameRaw,
    extraFields,
    false,
  );
}

async function readZip(bytes: Buffer, allowance: Allowance, signal?: AbortSignal): Promise<Members> {
  const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: false });
  allowance.take(zip.entryCount);
  // The directory is judged whole before anything is expanded.
  const listed: { path: string; mode: number; entry: yauzl.Entry }[] = [];
  let packedBytes = 0;
  for await (const entry of zip.eachEntry()) {
    signal?.throwIfAborted();
    const name = zipName(entry);
    const path = memberPath(name);
    const mode = entry.externalFileAttributes >>> 16;
    if (name.endsWith('/') || (mode & FILE_TYPE) === FOLDER) continue;
    if (entry.isEncrypted()) throw new UserError(ENCRYPTED);
    if (![STORED, DEFLATED].includes(entry.compressionMethod))
      throw new UserError(
        `${quoted(path)} is compressed by another method than deflate. Unpack it, and add the folder`,
      );
    if (![0, FILE, LINK].includes(mode & FILE_TYPE)) throw notAFile(path);
    allowance.take(0, entry.uncompressedSize);
    packedBytes += entry.compressedSize;
    if (packedBytes > bytes.length) throw damaged('its files overlap');
    listed.push({ path, mode, entry });
  }

  const members: Members = [];
  for (const { path, mode, entry } of listed) {
    signal?.throwIfAborted();
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = bytes.subarray(fileDataStart, fileDataStart + entry.compressedSize);
    // A stream for each file costs several times as much. The cap stops one that understates its size.
    const options = {
      maxOutputLength: entry.uncompressedSize + 1,
      chunkSize: Math.max(entry.uncompressedSize + 1, 64),
    };
    const content = entry.compressionMethod === STORED ? stored : zlib.inflateRawSync(stored, options);
    if (content.length !== entry.uncompressedSize || zlib.crc32(content) !== entry.crc32)
      throw damaged(`${quoted(path)} fails its checksum`);
    const isLink = (mode & FILE_TYPE) === LINK;
    members.push([
      path,
      isLink
        ? { kind: 'link', target: content.toString() }
        : { kind: 'file', bytes: content, executable: !!(mode & 0o100) },
    ]);
  }
  return members;
}

async function readTar(bytes: Buffer, allowance: Allowance, signal?: AbortSignal): Promise<Members> {
  const members: Members = [];
  const isGzip = formatOf(bytes) === 'gzip';
  let [expanded, declared, ended] = [0, TAR_OVERHEAD, false];
  // The parser works within `write`, so what a listener throws comes out of that call.
  const parser = new Parser({ strict: true, zstd: false, brotli: false });
  parser.on('entry', (entry: ReadEntry) => {
    const path = memberPath(entry.path);
    if (!(entry.size >= 0)) throw damaged(`${quoted(path)} has no size`);
    allowance.take(1, entry.size);
    declared += entry.size + TAR_OVERHEAD;
    if (['File', 'OldFile', 'ContiguousFile'].includes(entry.type)) {
      const content = Buffer.alloc(entry.size);
      let filled = 0;
      entry.on('data', (chunk) => (filled += chunk.copy(content, filled)));
      members.push([path, { kind: 'file', bytes: content, executable: !!((entry.mode ?? 0) & 0o100) }]);
    } else if (entry.type === 'SymbolicLink' || entry.type === 'Link') {
      members.push([path, { kind: entry.type === 'Link' ? 'hard-link' : 'link', target: entry.linkpath ?? '' }]);
    } else if (entry.type !== 'Directory') throw notAFile(path);
    entry.resume();
  });
  parser.on('ignoredEntry', ({ path }: ReadEntry) => {
    throw notAFile(path);
  });
  parser.on('nullBlock', () => (ended = true));

  const chunks: AsyncIterable<Buffer> | Buffer[] = isGzip
    ? zlib.createGunzip({ chunkSize: CHUNK }).end(bytes)
    : [bytes];
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    if (expanded === 0 && ['zip', 'gzip'].includes(formatOf(chunk) ?? '')) throw damaged('it is compressed twice');
    // What follows the end is still expanded, to reach gzip's checksum.
    if (!ended) parser.write(chunk);
    expanded += chunk.length;
    allowance.take(0, Math.max(expanded - declared, 0));
    declared = Math.max(declared, expanded);
  }
  if (!ended && !isGzip) throw new UserError(CUT);
  if (!ended) parser.end();
  return members;
}

/** Throws a `UserError`, worded as a clause, or `TooLarge`. */
export async function unpack(bytes: Buffer, allowance: Allowance, signal?: AbortSignal): Promise<Packed> {
  const read = formatOf(bytes) === 'zip' ? readZip : readTar;
  const members = await read(bytes, allowance, signal).catch((error: unknown) => {
    signal?.throwIfAborted();
    if (error instanceof UserError) throw error;
    // The libraries tell their failures apart only by their words.
    const reason = errorMessage(error);
    if (/encrypt/.test(reason)) throw new UserError(ENCRYPTED);
    if (/end of central directory record signature|unexpected (end of file|EOF)|truncated/i.test(reason))
      throw new UserError(CUT);
    throw damaged(errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? 'a file is larger than it states' : reason);
  });
  return packedOf(members);
}
