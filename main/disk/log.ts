import fs from 'node:fs';
import path from 'node:path';
import type { LogEntry } from '../../shared/commands/system';
import { errorCode } from '../../shared/errors';
import { printable } from '../../shared/text';
import type { Places } from './host';

/** The log and the one before it each stay near this size. */
export const LOG_BYTES = 2 ** 20;
const MESSAGE_LENGTH = 2000;

/** In a folder of its own, so that a new line is not a change to the state that the daemon watches. */
export function logFile(places: Places): string {
  return path.join(places.state.path, 'log', 'skillkeep.log');
}

function earlierFile(places: Places): string {
  return `${logFile(places)}.1`;
}

/** A log that cannot be written, as on a full disk, must not stop the work that it describes. */
export function appendLog(places: Places, entries: readonly Omit<LogEntry, 'at'>[]): void {
  if (entries.length === 0) return;
  const file = logFile(places);
  const at = new Date().toISOString();
  const lines = entries.map(({ level, message }) => `${at} ${level} ${printable(message.slice(0, MESSAGE_LENGTH))}\n`);
  try {
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // RACE: two daemons rotating at once lose the earlier file. Nothing depends on it.
    else if (size >= LOG_BYTES) fs.renameSync(file, earlierFile(places));
    fs.appendFileSync(file, lines.join(''), { mode: 0o600 });
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
}

/** The last entries, oldest first. */
export function readLog(places: Places, limit: number): LogEntry[] {
  const text = [earlierFile(places), logFile(places)]
    .map((file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''))
    .join('\n');
  return [...text.matchAll(/^(\d{4}-\S+Z) (info|warning|error) (.*)$/gm)]
    .slice(-limit)
    .map(([, at, level, message]) => ({ at, level, message }) as LogEntry);
}
