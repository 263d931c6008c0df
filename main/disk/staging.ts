import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { errorCode } from '../../shared/errors';
import { lstat, unlessFailing } from './files';
import { constants, fs } from './fs';

const STAGING_NAME = '.skillkeep-staging';
const MOST_HELD = 32;

interface Stage {
  /** A path where nothing is yet. */
  next(): string;
  /** A harness may scan it, so it must never hold a whole skill: only single files, under numbers. */
  exposed: boolean;
  /** It is the one in the state folder. */
  isOwn: boolean;
}

/** Where to prepare what will be renamed into a folder: outside every root, and on the same volume. */
export class Staging {
  private readonly own: string;
  /** By destination: how many of its candidates have proved to be on another volume. */
  private readonly refused = new Map<string, number>();
  private readonly prepared = new Set<string>();
  private readonly discarded: string[] = [];
  /** Descriptors of replaced files, while `hurry` is in force. */
  private held?: number[];
  /** No name may be one that a crashed run left, and neither a process id nor the clock is unique. */
  private readonly prefix = randomUUID();
  private counter = 0;

  constructor(stateFolder: string) {
    this.own = path.join(stateFolder, 'staging');
  }

  /** Runs `work` with a stage for `folder`, and again with the next if it fails for being on another volume. */
  use<T>(folder: string, work: (stage: Stage) => T): T {
    const candidates = this.candidates(folder);
    for (let index = this.refused.get(folder) ?? 0; ; this.refused.set(folder, ++index)) {
      const place = candidates[index]!;
      const last = index === candidates.length - 1;
      try {
        if (!this.prepared.has(place)) fs.mkdirSync(place, { recursive: true, mode: 0o700 });
      } catch (error) {
        if (last || index === 0) throw error;
        continue;
      }
      this.prepared.add(place);
      const used: string[] = [];
      const next = (): string => {
        const staged = this.freePath(place);
        used.push(staged);
        return staged;
      };
      try {
        return work({ next, exposed: last, isOwn: index === 0 });
      } catch (error) {
        for (const left of used) unlessFailing(() => fs.rmSync(left, { recursive: true, force: true }));
        // Only a rename can tell: two bind mounts of one disk report the same device.
        if (errorCode(error) !== 'EXDEV' || last) throw error;
      }
    }
  }

  /** Paths in the state folder's stage. Whoever asks must use or discard them. */
  reserve(amount: number): string[] {
    if (
      !this.prepared.has(this.own) &&
      unlessFailing(() => fs.mkdirSync(this.own, { recursive: true, mode: 0o700 }) ?? true)
    ) {
      this.prepared.add(this.own);
    }
    return Array.from({ length: amount }, () => this.freePath(this.own));
  }

  /** Deleting takes far longer than moving out of a root, so it waits until every root is done. */
  discard(staged: string): void {
    this.discarded.push(staged);
  }

  /** Until `close`, puts off what would keep a save from its next mirror. Windows cannot replace a file that is open. */
  hurry(): void {
    if (process.platform !== 'win32') this.held ??= [];
  }

  /** Freeing a file's blocks takes several times as long as replacing it, and waits for as long as the file is open. */
  holdOpen(file: string): void {
    if (this.held && this.held.length < MOST_HELD)
      unlessFailing(() => this.held!.push(fs.openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)));
  }

  /** Deletes what was discarded, and the stages made beside or inside other people's folders. */
  close(): void {
    for (const descriptor of this.held ?? []) unlessFailing(() => fs.closeSync(descriptor));
    this.held = undefined;
    for (const staged of this.discarded.splice(0)) this.clear(staged);
    for (const place of this.prepared) if (place !== this.own) this.clear(place);
    this.prepared.clear();
    this.refused.clear();
  }

  /** Removes what a killed process left. All of it is in the library or in history. Call it under the lock. */
  sweep(folders: readonly string[]): void {
    for (const name of unlessFailing(() => fs.readdirSync(this.own)) ?? []) this.clear(path.join(this.own, name));
    for (const folder of folders) for (const place of this.candidates(folder).slice(1)) this.clear(place);
  }

  private freePath(place: string): string {
    return `${place}${path.sep}${this.prefix}-${this.counter++}`;
  }

  private clear(place: string): void {
    unlessFailing(() => lstat(place) && fs.rmSync(place, { recursive: true, force: true }));
  }

  /** The last is for a folder that is a volume of its own. */
  private candidates(folder: string): string[] {
    return [this.own, path.join(path.dirname(folder), STAGING_NAME), path.join(folder, STAGING_NAME)];
  }
}
