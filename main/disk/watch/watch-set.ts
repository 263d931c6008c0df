import { getOrCreate } from '../../../shared/collections';
import { errorCode } from '../../../shared/errors';
import { Turns } from '../../core/turns';
import { realPath, stat, unlessFailing } from '../files';
import { FolderWatch, type FolderWatchOptions } from './folder-watch';

export interface Watched extends Pick<FolderWatchOptions, 'depth' | 'ignores' | 'onChange'> {
  /** A folder or a file. It need not exist, and may be a link. */
  path: string;
  /** Tells apart two reasons for watching one path. */
  purpose: string;
  /** It came, went or was replaced, so changes in it may have been missed. */
  onSwap(): void;
}

interface Entry {
  watched: Watched;
  identity: string;
  watch?: FolderWatch;
}

/** The kernel's queue holds 16,384 events and drops the rest in silence. They then arrive within a turn or two. */
const OVERFLOW_EVENTS = 4000;
const CHECKS_AT_ONCE = 200;
const LIMIT_CODES = new Set(['ENOSPC', 'EMFILE', 'ENFILE']);

/** No watcher reports a root, or a folder above it, being swapped by rename. */
function identityOf(file: string): string {
  const stats = unlessFailing(() => stat(file));
  return stats ? `${stats.dev} ${stats.ino} ${stats.mode}` : '';
}

function swapped(entries: Entry[]): Entry[] {
  return entries.filter(({ watched, identity }) => identityOf(watched.path) !== identity);
}

/** Keeps a watch on each of a changing list of paths, and recovers when one goes deaf. */
export class WatchSet {
  /** The error with which the system last refused a watch. */
  limit?: string;
  private readonly entries = new Map<string, Entry>();
  private eventsThisTurn = 0;
  private checks = 0;
  private readonly turns = new Turns();

  /** `onLost` is called when events may have been lost anywhere. */
  constructor(private readonly onLost: () => void) {}

  /** Resolves, once all are armed, to whether any watch is new. */
  update(list: readonly Watched[]): Promise<boolean> {
    return this.turns.take(async () => {
      const wanted = new Map(list.map((watched) => [`${watched.purpose} ${watched.path}`, watched]));
      for (const [key, entry] of this.entries) {
        if (wanted.has(key)) continue;
        this.entries.delete(key);
        await entry.watch?.close();
      }
      for (const [key, watched] of wanted) {
        const entry = getOrCreate(this.entries, key, () => ({ watched, identity: '' }));
        entry.watched = watched;
      }
      return (await this.rearm(swapped([...this.entries.values()]))).length > 0;
    });
  }

  /** Arms paths that have appeared, and those that are no longer the folder that was armed. */
  check(): Promise<void> {
    return this.turns.take(async () => {
      // A library of a thousand links is gone through a part at a time, which keeps an idle daemon idle.
      const all = [...this.entries.values()];
      const parts = Math.ceil(all.length / CHECKS_AT_ONCE);
      const turn = this.checks++ % parts;
      const part = all.filter((_, index) => index % parts === turn);
      for (const { watched } of await this.rearm(swapped(part))) watched.onSwap();
    });
  }

  /** Opens every watch afresh. */
  rebuild(): Promise<void> {
    return this.turns.take(async () => {
      this.limit = undefined;
      await this.rearm([...this.entries.values()]);
      this.onLost();
    });
  }

  private async rearm(entries: Entry[]): Promise<Entry[]> {
    // Close before opening: chokidar shares handles by path, and would hand the dead ones on.
    await Promise.all(entries.map(({ watch }) => watch?.close()));
    for (const entry of entries) {
      entry.identity = identityOf(entry.watched.path);
      entry.watch = entry.identity ? this.open(entry) : undefined;
      await entry.watch?.ready;
    }
    return entries;
  }

  private open(entry: Entry): FolderWatch {
    const top = realPath(entry.watched.path);
    return new FolderWatch(top, {
      depth: entry.watched.depth,
      ignores: (names) => entry.watched.ignores(names),
      onEvent: () => this.count(),
      onChange(file) {
        // The folder itself was removed or moved. A new one may get the same inode number, so it is not left to that.
        if (file === top && !unlessFailing(() => stat(top))?.isFile()) entry.identity = 'replaced';
        entry.watched.onChange(file);
      },
      onError: (error) => {
        const code = errorCode(error) ?? '';
        // A folder that may not be watched may not be read either, and the pass reports that.
        if (code === 'EACCES' || code === 'EPERM' || this.limit) return;
        if (LIMIT_CODES.has(code)) this.limit = code;
        this.onLost();
      },
    });
  }

  private count(): void {
    if (this.eventsThisTurn === 0) setImmediate(() => (this.eventsThisTurn = 0));
    if (++this.eventsThisTurn === OVERFLOW_EVENTS) void this.rebuild();
  }
}
