import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import path from 'node:path';
import { errorCode, UserError } from '../../shared/errors';
import { fs } from './fs';
import type { Host } from './host';

/** Only these mean "it is not there". Any other failure means "I could not look". */
export function isAbsence(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

export function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** True for a failed system call, as opposed to a bug. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return /^(E[A-Z0-9]+|UNKNOWN)$/.test(errorCode(error) ?? '');
}

/** For looks whose failure, of any kind, is reported by a later and closer one. */
export function unlessFailing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** A few words on why a write failed, the same for every path. Throws again if it was a bug. */
export function failureReason(error: unknown): string {
  if (error instanceof UserError) return error.message.replace(/\.$/, '');
  if (isSystemError(error)) return error.message.split(',')[0]!;
  throw error;
}

export function lstat(file: string): Stats | undefined {
  return unlessAbsent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

export function stat(file: string): Stats | undefined {
  return unlessAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));
}

export function exists(file: string): boolean {
  return fs.existsSync(file);
}

export function readBytes(file: string): Buffer {
  return fs.readFileSync(file);
}

/** Throws if the folder cannot be listed. */
export function listFolder(folder: string): string[] {
  return fs.readdirSync(folder);
}

/** None for a folder that is absent or cannot be listed. */
export function namesIn(folder: string): string[] {
  // Many of these folders are absent, and a thrown error costs far more than the check.
  return (exists(folder) && unlessFailing(() => listFolder(folder))) || [];
}

/** For Skillkeep's own files. Anything of the user's goes through a transaction. */
export function erase(file: string): void {
  fs.rmSync(file, { recursive: true, force: true });
}

/** A link's target as it is spelled. */
export function readLink(link: string): string {
  return fs.readlinkSync(link);
}

/** Where a link points, made absolute but not followed further. */
export function linkTarget(link: string): string {
  return path.resolve(path.dirname(link), fs.readlinkSync(link));
}

/** The real path that `file` has, or would have once created. */
export function realPath(file: string, hops = 0): string {
  const real = unlessFailing(() => fs.realpathSync.native(file));
  if (real !== undefined) return real;
  if (path.dirname(file) === file) return file;
  const place = realPlace(file);
  const isDeadLink = hops < 40 && unlessFailing(() => lstat(place))?.isSymbolicLink();
  return isDeadLink ? realPath(linkTarget(place), hops + 1) : place;
}

/** The real path of the entry itself, which for a link is not its target's. */
export function realPlace(file: string): string {
  return path.join(realPath(path.dirname(file)), path.basename(file));
}

/** Changes whenever the file is written or replaced. */
export function signature(stats: Pick<Stats, 'ino' | 'size' | 'mode' | 'mtimeMs' | 'ctimeMs'> | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
}

export function withFile<T>(file: string, flags: string | number, mode: number, use: (descriptor: number) => T): T {
  const descriptor = fs.openSync(file, flags, mode);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

const WINDOWS_BUSY = new Set(['EPERM', 'EBUSY', 'EACCES']);

/** On Windows a virus scanner or indexer that has the file open fails a rename for a moment. */
export function rename(from: string, to: string, host: Pick<Host, 'platform'>): void {
  for (let wait = 10; ; wait *= 2) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (host.platform !== 'win32' || wait > 320 || !WINDOWS_BUSY.has(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
}

/** Makes a new or renamed entry survive a power cut. Windows cannot open a folder, and journals its entries anyway. */
export function syncFolder(folder: string): void {
  if (process.platform !== 'win32') withFile(folder, 'r', 0, fs.fsyncSync);
}

/** Replaces a file whole and durably, through a link if it is one, keeping its permissions. */
export function writeDurably(
  file: string,
  content: Buffer | string,
  mode = 0o666,
  guard?: { temporary: string; beforeRename(): void },
): void {
  const real = realPath(file);
  const folder = path.dirname(real);
  const temporary = guard?.temporary ?? path.join(folder, `.skillkeep-${randomUUID()}.tmp`);
  fs.mkdirSync(folder, { recursive: true, mode: mode === 0o600 ? 0o700 : 0o777 });
  try {
    const kept = stat(real)?.mode;
    withFile(temporary, 'wx', kept ?? mode, (descriptor) => {
      if (kept !== undefined) unlessFailing(() => fs.fchmodSync(descriptor, kept));
      fs.writeFileSync(descriptor, content);
      fs.fsyncSync(descriptor);
    });
    guard?.beforeRename();
    rename(temporary, real, process);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
  syncFolder(folder);
}

export function hasSameBytes(a: string, b: string): boolean {
  return unlessFailing(() => fs.readFileSync(a).equals(fs.readFileSync(b))) ?? false;
}

/** `folders` are outermost first. */
export function removeIfEmpty(folders: readonly string[]): void {
  for (const folder of folders.toReversed()) unlessFailing(() => fs.rmdirSync(folder));
}
