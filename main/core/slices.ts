import { setImmediate } from 'node:timers/promises';

/** Shares the engine's one thread. File calls are synchronous, for speed, so long work pauses for watchers and commands. */
export class Slices {
  private since = performance.now();

  constructor(private readonly milliseconds = 10) {}

  isSpent(): boolean {
    return performance.now() - this.since > this.milliseconds;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.since = performance.now();
  }

  async run<Result>(work: Iterator<unknown, Result>): Promise<Result> {
    for (;;) {
      if (this.isSpent()) await this.pause();
      const step = work.next();
      if (step.done) return step.value;
    }
  }
}
