// The second thread of `Builder`. It answers each order in turn with the copies that it could make.
import { parentPort } from 'node:worker_threads';
import { build } from './build';
import type { Order } from './builder';
import { unlessFailing } from './files';

parentPort!.on('message', ({ folders, tree }: Order) => {
  // The pass builds whatever is missing itself, and reports the failure if it meets it too.
  parentPort!.postMessage(folders.flatMap((folder) => unlessFailing(() => build(folder, tree)) ?? []));
});
