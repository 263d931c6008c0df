import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const pending = new Set<() => void>();

function cleanUp(): void {
  // Newest first, so a client ends before its folder is removed.
  for (const step of [...pending].reverse()) step();
  pending.clear();
  listen('off');
}

function interrupted(signal: NodeJS.Signals): void {
  cleanUp();
  // Listening replaced the default, which is to end.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function listen(how: 'on' | 'off'): void {
  process[how]('exit', cleanUp);
  for (const signal of SIGNALS) process[how](signal, interrupted);
}

/** A client has its own process group, so Ctrl-C does not reach it. Returns what cancels the step. */
export function onInterrupt(step: () => void): () => void {
  if (pending.size === 0) listen('on');
  pending.add(step);
  return () => {
    pending.delete(step);
    if (pending.size === 0) listen('off');
  };
}

/** Lends an empty private folder, by its real path. */
export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-verify-')));
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const forget = onInterrupt(remove);
  try {
    return await work(folder);
  } finally {
    forget();
    remove();
  }
}
