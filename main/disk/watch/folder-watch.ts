import path from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { isAbsence } from '../files';
import { isInside } from '../host';

export interface FolderWatchOptions {
  /** How many levels of folders below the top are watched. */
  depth: number;
  /** Whether to leave out an entry and all below it, given its names from the top down. */
  ignores(names: string[]): boolean;
  /** Called for every event, ignored or not, so that an overflow can be told by counting. */
  onEvent(): void;
  onChange(file: string): void;
  /** The system said that it dropped events. The watch itself goes on. */
  onMissed(): void;
  onError(error: unknown): void;
}

export interface Watch {
  readonly ready: Promise<void>;
  close(): Promise<void>;
}

export function namesFrom(top: string, file: string): string[] {
  return isInside(file, top) ? file.slice(top.length + 1).split(path.sep) : [];
}

/** `names` lead from the top to an entry. */
export function isLeftOut(names: string[], { depth, ignores }: FolderWatchOptions): boolean {
  return names.length > depth + 1 || (names.length > 0 && ignores(names));
}

/** Watches one real folder, or one file, with chokidar. On macOS and Windows that takes one recursive handle. */
export class FolderWatch implements Watch {
  readonly ready: Promise<void>;
  private readonly watcher: FSWatcher;
  private closed = false;

  constructor(top: string, options: FolderWatchOptions) {
    const isIgnored = (file: string): boolean => isLeftOut(namesFrom(top, file), options);
    // Windows names every change or says that it could not, so chokidar need not walk the tree to find any.
    const isRawOnly = process.platform === 'win32' && options.depth > 0;
    this.watcher = watch(top, {
      ignoreInitial: true,
      followSymlinks: false,
      atomic: false,
      // Any finite depth turns the recursive handle off.
      depth: options.depth === 0 ? 0 : undefined,
      // It gives this function forward slashes on every system.
      ignored: (file) => (isRawOnly ? isInside(path.normalize(file), top) : isIgnored(path.normalize(file))),
    });
    this.watcher
      // Ordinary events miss a second write that soon follows a first, so the raw ones lead.
      .on('raw', (_type, name, details) => {
        if (!name) return options.onMissed();
        const { watchedPath = top } = details as { watchedPath?: string };
        const file = path.resolve(watchedPath, name);
        options.onEvent();
        if (!this.closed && !isIgnored(file)) options.onChange(file);
      })
      .on('all', (_, file) => isIgnored(file) || options.onChange(file))
      .on('error', (error) => isAbsence(error) || options.onError(error));
    this.ready = new Promise<void>((resolve) => this.watcher.once('ready', resolve));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.ready;
    await this.watcher.close();
  }
}
