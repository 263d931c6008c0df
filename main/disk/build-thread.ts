// The second thread of `Builder`. It answers each order in turn with the copies that it could make.
import { parentPort, workerData } from 'node:worker_threads';
import { build } from './build';
import type { Order } from './builder';
import { unlessFailing } from './files';

// In the tray app, a skill's `.asar` file would pass for a folder.
process.noAsar = true;

parentPort!.on('message', ({ folders, tree }: Order) => {
  // The pass builds whatever is missing itself, and reports the failure if it meets it too.
  parentPort!.postMessage(folders.flatMap((folder) => unlessFailing(() => build(folder, tree)) ?? []));
  Atomics.sub(workerData as Int32Array, 0, 1);
});
