import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Tree } from '../core/tree';
import type { Built } from './build';

export interface Order {
  folders: string[];
  tree: Tree;
}

/** Builds staged copies on another core. Creating files is most of a first sync, and nearly all of that is the kernel's time. */
export class Builder {
  private readonly thread: Worker;
  private readonly answers: AsyncIterator<[Built[]]>;

  constructor(script: string) {
    this.thread = new Worker(script);
    this.answers = on(this.thread, 'message') as AsyncIterator<[Built[]]>;
  }

  order(order: Order): void {
    this.thread.postMessage(order);
  }

  /** The copies of the oldest order that has not been collected. */
  async collect(): Promise<Built[]> {
    return (await this.answers.next()).value[0];
  }

  async stop(): Promise<void> {
    await this.thread.terminate();
  }
}
