import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Built, NewTree } from './build';

export interface Order {
  folders: string[];
  tree: NewTree;
}

/** With this many orders waiting, the thread has enough to do. */
const BACKLOG = 8;

/** Builds staged copies on another core. Creating files is most of a first sync, and nearly all of that is the kernel's time. */
export class Builder {
  private readonly thread: Worker;
  private readonly answers: AsyncIterator<[Built[]]>;
  /** The orders that it has yet to answer. Shared, since its messages arrive only when this thread rests. */
  private readonly waiting = new Int32Array(new SharedArrayBuffer(4));

  constructor(script: string) {
    this.thread = new Worker(script, { workerData: this.waiting });
    this.answers = on(this.thread, 'message') as AsyncIterator<[Built[]]>;
  }

  isBusy(): boolean {
    return Atomics.load(this.waiting, 0) >= BACKLOG;
  }

  order({ folders, tree }: Order): void {
    Atomics.add(this.waiting, 0, 1);
    // Everything in a message is copied, so the digests stay behind.
    const files = [...tree.files].map(
      ([file, { bytes, executable, secret }]) => [file, { bytes, executable, secret }] as const,
    );
    this.thread.postMessage({ folders, tree: { files: new Map(files), shape: tree.shape } });
  }

  /** The copies of the oldest order that has not been collected. */
  async collect(): Promise<Built[]> {
    return (await this.answers.next()).value[0];
  }

  async stop(): Promise<void> {
    await this.thread.terminate();
  }
}
