// Archives and sites. This is loaded on demand, with the libraries behind it.
import { errorCode, UserError } from '../../shared/errors';
import { Allowance, megabytes, PACKED_LIMITS, type PackedSource, TooLarge } from '../core/packed';
import { type Address, redact } from '../core/source-address';
import { hasSecretQuery } from '../core/source-kind';
import { type Access, NotThere } from './bare-repository';
import { Downloads, Refused } from './download';
import { fs } from './fs';
import { isSkillText, readSite } from './site';
import { formatOf, notAnArchive, unpack } from './unpack';

const REPORT_MS = 100;

async function readBytes({ signal }: Access, source: string, bytes: Buffer): Promise<PackedSource> {
  if (!formatOf(bytes)) {
    if (!isSkillText(bytes)) throw new NotThere(`${notAnArchive(source, bytes)}.`);
    return { packed: new Map([['SKILL.md', { kind: 'file', bytes, executable: false }]]) };
  }
  try {
    return { packed: await unpack(bytes, new Allowance(source), signal) };
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof UserError) || error instanceof TooLarge) throw error;
    throw new UserError(`${source} cannot be used: ${error.message}.`);
  }
}

export async function readArchive(access: Access, file: string): Promise<PackedSource> {
  let bytes: Buffer;
  try {
    if (fs.statSync(file).size > PACKED_LIMITS.packedBytes)
      throw new TooLarge(`${file} is over ${megabytes(PACKED_LIMITS.packedBytes)}, which is the limit.`);
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new UserError(`Cannot read ${file} (${errorCode(error)}).`);
  }
  // Taken alone, it would come without the files beside it.
  if (!formatOf(bytes) && isSkillText(bytes)) throw new UserError(`${file} is one file of a skill. Give its folder.`);
  return readBytes(access, file, bytes);
}

/** So that a fast download does not flood the window. The first and the last report always pass. */
function throttled(report: Access['progress']): Access['progress'] {
  let next = 0;
  return (progress) => {
    if (Date.now() < next && progress.done < 1) return;
    next = Date.now() + REPORT_MS;
    report?.(progress);
  };
}

function notesOn({ url, source }: Address, kind: 'site' | 'file'): string[] {
  const notes: string[] = [];
  if (/^\w+:\/\/[^/]*@/.test(url))
    notes.push("The login is not stored. Updates and locked installs work only if git's credential helper has it.");
  if (kind === 'file' && hasSecretQuery(url))
    notes.push(
      `The address is stored as ${source}, since the rest of its query may be a secret. If the server needs that, ` +
        'updates and locked installs will not work: add it again by its full address.',
    );
  return notes;
}

async function download(access: Access, downloads: Downloads, { url, source }: Address): Promise<PackedSource> {
  const shown = redact(source);
  const inMegabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
  const onData = (done: number, total: number): void => {
    const size = `${inMegabytes(done)}${total ? ` of ${inMegabytes(total)}` : ''} MB`;
    access.progress?.({ label: `Downloading ${size} from ${shown}`, done: total && done / total, total: 1 });
  };
  const bytes = await downloads.get(new URL(url), { onData }).catch((error: unknown) => {
    throw error instanceof Refused ? new NotThere(error.message) : error;
  });
  return readBytes(access, shown, bytes);
}

export async function readFromWeb(given: Access, address: Address, kind: 'site' | 'file'): Promise<PackedSource> {
  const access = { ...given, progress: throttled(given.progress) };
  const downloads = new Downloads(access, address);
  try {
    const read = await (kind === 'site' ? readSite : download)(access, downloads, address);
    return { ...read, notes: [...(read.notes ?? []), ...notesOn(address, kind)] };
  } finally {
    downloads.close();
  }
}
