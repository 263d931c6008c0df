// Limits how fast a file that keeps changing can add to history. Each change that is stored uses up time in proportion
// to its size. A file may run some way ahead of the clock, so a person's saves are never held back.
import { allPaths, isSkillFile, type Manifest } from './tree';

export interface Rate {
  bytesPerSecond: number;
  /** What a change costs at least. */
  leastMs: number;
  /** How far ahead of the clock a file may run. */
  burstMs: number;
}

/** About 5 MB at once for each file, then 5 MB every ten minutes. */
export const TEXT_RATE: Rate = { bytesPerSecond: 8192, leastMs: 500, burstMs: 10 * 60_000 };
/** Five changes at once, then one a minute, or fewer of a larger file. */
export const LOCAL_RATE: Rate = { bytesPerSecond: 512, leastMs: 60_000, burstMs: 5 * 60_000 };

/** However large the file, one change is stored this often. */
const MOST_MS = 30 * 60_000;
/** Each version lists all of its files. */
const BYTES_PER_LISTED_FILE = 120;

export interface Paced {
  /** What to store: the new files, with the last stored content in place of those that must wait. */
  files: Manifest;
  /** Those that must wait. */
  busy: string[];
  /** When the first of them may be stored. */
  until?: number;
}

export class Pacer {
  /** By history and file: the time up to which its changes are paid for. */
  private readonly paidUntil = new Map<string, number>();

  pace(history: string, last: Manifest, next: Manifest, rate: Rate, now: number): Paced {
    for (const [key, time] of this.paidUntil) if (time < now) this.paidUntil.delete(key);
    const files = new Map(next);
    const paced: Paced = { files, busy: [] };
    const admits = (file: string, bytes: number): boolean => {
      const key = `${history}\0${file}`;
      const from = this.paidUntil.get(key) ?? now;
      if (from - now > rate.burstMs) {
        paced.until = Math.min(paced.until ?? Infinity, from - rate.burstMs);
        return false;
      }
      const cost = (1000 * (bytes + next.size * BYTES_PER_LISTED_FILE)) / rate.bytesPerSecond;
      this.paidUntil.set(key, from + Math.min(MOST_MS, Math.max(rate.leastMs, cost)));
      return true;
    };

    // Files that come and go under ever new names share one allowance.
    const cameOrWent = allPaths(last, next).filter((file) => last.has(file) !== next.has(file));
    const changed = [...next].filter(([file, { digest }]) => last.has(file) && last.get(file)!.digest !== digest);
    const churn = cameOrWent.filter((file) => !isSkillFile(file));
    if (churn.length > 0 && !admits('', 0)) paced.busy.push(...churn.filter((file) => next.has(file)));
    const isChurning = paced.until !== undefined;
    for (const [file, { size }] of changed) if (!admits(file, size)) paced.busy.push(file);
    for (const file of [...paced.busy, ...(isChurning ? churn : [])]) {
      if (last.has(file)) files.set(file, last.get(file)!);
      else files.delete(file);
    }
    return paced;
  }
}
