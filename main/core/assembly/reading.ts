import { UserError } from '../../../shared/errors';
import type { ListedFile } from '../source-listing';

/** Work that stops to have files read. All that it yields at once are read in one request. */
export type Reading<T> = Generator<ListedFile[], T, void>;

/** Runs them side by side, so that each step is one read for all. One that cannot be used gives its error. */
export function* together<T>(readings: Reading<T>[]): Reading<(T | UserError)[]> {
  const results: (T | UserError)[] = [];
  let running = [...readings.entries()];
  while (running.length > 0) {
    const wanted: ListedFile[][] = [];
    running = running.filter(([index, reading]) => {
      try {
        const step = reading.next();
        if (step.done) results[index] = step.value;
        else wanted.push(step.value);
        return !step.done;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        results[index] = error;
        return false;
      }
    });
    yield wanted.flat();
  }
  return results;
}
