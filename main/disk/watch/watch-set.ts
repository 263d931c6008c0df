import { getOrCreate } from '../../../shared/collections';
import { errorCode } from '../../../shared/errors';
import { Turns } from '../../core/turns';
import { realPath, stat, unlessFailing } from '../files';
import { FolderWatch, type FolderWatchOptions, type Watch } from './folder-watch';
import { InotifyWatch } from './inotify-watch';
import { TreeWatch } from './tree-watch';

export interface Watched extends Pick<FolderWatchOptions, 'depth' | 'ignores' | 'onChange'> {
  /** A folder or a file. It need not exist, and may be a link. */
  path: string;
  /** Tells apart two reasons for watching one path. */
  purpose: string;
  /** It came, went or was replaced, or events were dropped, so changes in it may have been missed. */
  onSwap(): void;
  /** Given its real path, a folder above that whose handle it is to share. */
  within?(real: string): string | undefined;
}

interface Entry {
  watched: Watched;
  identity: string;
  watch?: Watch;
}

/** The kernel's queue holds 16,384 events and drops the rest in silence. They then arrive within a turn or two. */
const OVERFLOW_EVENTS = 4000;
const CHECKS_AT_ONCE = 200;
const LIMIT_CODES = new Set(['ENOSPC', 'EMFILE', 'ENFILE']);

/** On macOS all watches are one stream, which starts again from "now" whenever any of them opens or closes. */
const isOneStream = (): boolean => process.platform === 'darwin';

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
  private readonly trees = new Map<string, TreeWatch>();
  private eventsThisTurn = 0;
  private checks = 0;
  private readonly turns = new Turns();

  /** `onLost` is called when events may have been lost anywhere. */
  constructor(private readonly onLost: () => void) {}

  /** Resolves, once all are armed, to whether a change may have gone unheard meanwhile. */
  update(list: readonly Watched[]): Promise<boolean> {
    return this.turns.take(async () => {
      const wanted = new Map(list.map((watched) => [`${watched.purpose} ${watched.path}`, watched]));
      let hasClosed = false;
      for (const [key, entry] of this.entries) {
        if (wanted.has(key)) continue;
        this.entries.delete(key);
        hasClosed ||= entry.watch !== undefined;
        await entry.watch?.close();
      }
      for (const [key, watched] of wanted) {
        const entry = getOrCreate(this.entries, key, () => ({ watched, identity: '' }));
        entry.watched = watched;
      }
      return (await this.rearm(swapped([...this.entries.values()]))).length > 0 || (hasClosed && isOneStream());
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
      const rearmed = await this.rearm(swapped(part));
      for (const { watched } of rearmed) watched.onSwap();
      if (rearmed.length > 0 && isOneStream()) this.onLost();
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

  private open(entry: Entry): Watch {
    const top = realPath(entry.watched.path);
    const options: FolderWatchOptions = {
      depth: entry.watched.depth,
      ignores: (names) => entry.watched.ignores(names),
      onEvent: () => this.count(),
      onChange(file) {
        // The folder itself was removed or moved. A new one may get the same inode number, so it is not left to that.
        if (file === top && !unlessFailing(() => stat(top))?.isFile()) entry.identity = 'replaced';
        entry.watched.onChange(file);
      },
      onMissed: () => entry.watched.onSwap(),
      onError: (error) => {
        const code = errorCode(error) ?? '';
        // A folder that may not be watched may not be read either, and the pass reports that.
        if (code === 'EACCES' || code === 'EPERM' || this.limit) return;
        if (LIMIT_CODES.has(code)) this.limit = code;
        this.onLost();
      },
    };
    const tree = entry.watched.within?.(top);
    const isTree = options.depth > 0 && unlessFailing(() => stat(top))?.isDirectory();
    if (!tree) return new (process.platform === 'linux' && isTree ? InotifyWatch : FolderWatch)(top, options);
    // A handle follows its folder through a rename, so another folder at that path needs its own.
    const key = `${identityOf(tree)} ${tree}`;
    return getOrCreate(this.trees, key, () => new TreeWatch(tree, () => this.trees.delete(key))).add(top, options);
  }

  private count(): void {
    if (this.eventsThisTurn === 0) setImmediate(() => (this.eventsThisTurn = 0));
    if (++this.eventsThisTurn === OVERFLOW_EVENTS) void this.rebuild();
  }
}
