// Linux needs a handle on every folder. With chokidar that takes six times the CPU and three times the memory, and each
// change in a folder has all of its entries read again.
import fs from 'node:fs';
import path from 'node:path';
import { isAbsence, isSystemError, lstat } from '../files';
import { type FolderWatchOptions, isLeftOut, namesFrom, type Watch } from './folder-watch';

/** There is one for every folder of every mirror, so it holds no more than it must. */
interface Armed {
  folder: string;
  handle?: fs.FSWatcher;
  children?: Map<string, Armed>;
}

/** Watches one real folder and those below it. */
export class InotifyWatch implements Watch {
  readonly ready = Promise.resolve();
  private readonly top: Armed;

  constructor(
    folder: string,
    private readonly options: FolderWatchOptions,
  ) {
    this.top = { folder };
    this.attempt(() => this.arm(this.top));
  }

  async close(): Promise<void> {
    this.disarm(this.top);
  }

  private heard(parent: Armed, type: string, name: string | null): void {
    const { options, top } = this;
    if (!name) return options.onMissed();
    options.onEvent();
    // An event on a folder itself comes under its own name. Only the top has no parent to tell of it.
    if (parent === top && type === 'rename' && name === path.basename(top.folder)) options.onChange(top.folder);
    const file = path.join(parent.folder, name);
    if (isLeftOut(namesFrom(top.folder, file), options)) return;
    if (type === 'rename') {
      // Always afresh: ext4 reuses inode numbers, so a replaced folder cannot be told from the old one.
      this.disarm(parent.children?.get(name));
      parent.children?.delete(name);
      this.attempt(() => lstat(file)?.isDirectory() && this.armChild(parent, name));
    }
    options.onChange(file);
  }

  private arm(armed: Armed): void {
    // The handle comes before the listing, so that nothing made in between is missed.
    armed.handle = fs.watch(armed.folder, this.heard.bind(this, armed)).on('error', this.failed);
    for (const entry of fs.readdirSync(armed.folder, { withFileTypes: true }))
      if (entry.isDirectory()) this.attempt(() => this.armChild(armed, entry.name));
  }

  private armChild(parent: Armed, name: string): void {
    const child = { folder: path.join(parent.folder, name) };
    const names = namesFrom(this.top.folder, child.folder);
    if (names.length > this.options.depth || isLeftOut(names, this.options)) return;
    (parent.children ??= new Map()).set(name, child);
    this.arm(child);
  }

  private disarm(armed: Armed | undefined): void {
    armed?.handle?.close();
    for (const child of armed?.children?.values() ?? []) this.disarm(child);
  }

  private attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!isSystemError(error)) throw error;
      this.failed(error);
    }
  }

  private readonly failed = (error: unknown): void => {
    if (!isAbsence(error)) this.options.onError(error);
  };
}
