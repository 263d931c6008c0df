import { setImmediate } from 'node:timers/promises';
import type { Work } from '../../checks/rule';

const SLICE_MS = 5;

/** Runs long work on the engine's one thread without keeping a live edit waiting. */
export class Slices {
  private since = performance.now();

  async run<Result>(work: Work<Result>): Promise<Result> {
    for (;;) {
      if (performance.now() - this.since > SLICE_MS) {
        await setImmediate();
        this.since = performance.now();
      }
      const step = work.next();
      if (step.done) return step.value;
    }
  }
}
