// Reads what has been added to a harness's logs. It uses Node's thread pool, so that no save waits for it.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Traces } from '../../harnesses/traces';
import { isSystemError } from '../files';
import { parseJson } from '../store';

const CHUNK_BYTES = 2 ** 20;
/** A longer line holds an image or a file's content, and no use of a skill. */
const LINE_BYTES = 16 * CHUNK_BYTES;
const NEWLINE = 0x0a;

export interface Log {
  file: string;
  /** Stays the same when the file grows or is moved, and names no path. */
  id: string;
  size: number;
  /** When it was begun, in milliseconds. */
  born: number;
}

/** A log that has gone, or may not be read, holds nothing. */
const orNothing = (error: unknown): [] | Promise<never> => (isSystemError(error) ? [] : Promise.reject(error));

export async function logsIn(folder: string, { depth, file: pattern }: NonNullable<Traces['logs']>): Promise<Log[]> {
  const entries = await fs.readdir(folder, { withFileTypes: true }).catch(orNothing);
  const found = entries.map(async (entry): Promise<Log[]> => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return depth > 1 ? logsIn(file, { folders: [], depth: depth - 1, file: pattern }) : [];
    if (!entry.isFile() || !pattern.test(entry.name)) return [];
    const { ino, size, birthtimeMs, mtimeMs } = await fs.stat(file);
    return [{ file, id: `${ino}-${birthtimeMs}`, size, born: Math.min(birthtimeMs || mtimeMs, mtimeMs) }];
  });
  return (await Promise.all(found.map((logs) => logs.catch(orNothing)))).flat();
}

function hearLines(lines: Buffer, needles: readonly string[], hear: (record: unknown) => void): void {
  for (const needle of needles) {
    for (let at = lines.indexOf(needle); at >= 0;) {
      const end = lines.indexOf(NEWLINE, at);
      hear(parseJson(lines.toString('utf8', lines.lastIndexOf(NEWLINE, at) + 1, end)));
      at = lines.indexOf(needle, end);
    }
  }
}

export class LogReader {
  private readonly buffer = Buffer.allocUnsafe(LINE_BYTES + CHUNK_BYTES);

  /** Returns where to go on from, which is after the last whole line. A line with two needles is heard twice. */
  async read(
    { file, size }: Log,
    from: number,
    needles: readonly string[],
    hear: (record: unknown) => void,
  ): Promise<number> {
    const { buffer } = this;
    const handle = await fs.open(file, 'r').catch(orNothing);
    if (Array.isArray(handle)) return from;
    let held = 0;
    try {
      while (from + held < size) {
        const { bytesRead } = await handle.read(buffer, held, CHUNK_BYTES, from + held);
        if (bytesRead === 0) break;
        const last = buffer.subarray(held, held + bytesRead).lastIndexOf(NEWLINE);
        const whole = last < 0 ? 0 : held + last + 1;
        held += bytesRead;
        hearLines(buffer.subarray(0, whole), needles, hear);
        const done = whole === 0 && held > LINE_BYTES ? held : whole;
        buffer.copyWithin(0, done, done > 0 ? held : 0);
        [from, held] = [from + done, held - done];
      }
      return from;
    } finally {
      await handle.close();
    }
  }
}
