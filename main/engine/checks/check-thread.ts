// A thread that helps `runBatch`. It takes jobs until none is left, and answers each with its number.
import { parentPort, workerData } from 'node:worker_threads';
import { finish } from '../../checks/rule';
import { type Batch, checkerOf, claims } from './batch';

const { batch, taken } = workerData as { batch: Batch; taken: Int32Array };

void checkerOf(batch).then((check) => {
  for (const job of claims(batch, taken)) parentPort!.postMessage([job, finish(check(job))]);
});
