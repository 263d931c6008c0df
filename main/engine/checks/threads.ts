import os from 'node:os';
import path from 'node:path';
import { Slices } from '../../core/slices';
import { exists } from '../../disk/files';
import { tuneFor } from '../tuning';
import { type Batch, type Checked, checkerOf, claims } from './batch';

/** The bundled `check-thread.ts`, which only the command line has. */
const SCRIPT = path.join(import.meta.dirname, 'check-thread.cjs');
/** A thread has to load and warm up the rules for itself, which fewer jobs than this do not repay. */
const JOBS_PER_THREAD = 150;
const MOST_THREADS = 4;

export function helpersFor(jobs: number, cores = os.availableParallelism()): number {
  return Math.max(Math.min(Math.floor(jobs / JOBS_PER_THREAD), cores, MOST_THREADS) - 1, 0);
}

/**
 * The result of each job, in order. Other threads help with a large batch, and none is waited for: what they have not
 * answered by the end is done here. So one that fails costs only time, and an error is thrown as it is without them.
 */
export async function runBatch(
  batch: Batch,
  progress: (done: number) => void,
  { script = SCRIPT, helpers = helpersFor(batch.jobs.length) } = {},
): Promise<Checked[]> {
  const results: Checked[] = [];
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const threads = [];
  while (threads.length < helpers && exists(script)) {
    const { Worker } = await import('node:worker_threads');
    const thread = new Worker(script, { workerData: { batch, taken } });
    thread.on('message', ([job, result]: [number, Checked]) => (results[job] = result)).on('error', () => {});
    threads.push(thread);
  }
  try {
    if (batch.jobs.length >= JOBS_PER_THREAD && exists(script)) await tuneFor('burst');
    const slices = new Slices(5);
    const check = await checkerOf(batch);
    for (const job of claims(batch, taken)) {
      progress(job);
      results[job] = await slices.run(check(job));
    }
    // Answers arrive only during a pause.
    if (threads.length > 0) await slices.pause();
    for (const job of batch.jobs.keys()) results[job] ??= await slices.run(check(job));
    return results;
  } finally {
    for (const thread of threads) void thread.terminate();
  }
}
