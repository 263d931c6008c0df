import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../shared/errors';
import { unlessAbsent } from './files';
import { native } from './native';

const PATIENCE_MS = 10 * 60_000;

/** Keeps writing processes apart. The kernel drops the lock when its holder dies, so it is never stale. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  let descriptor = unlessAbsent(() => fs.openSync(file, 'r+'));
  if (descriptor === undefined) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    descriptor = fs.openSync(file, 'a', 0o600);
  }
  try {
    for (const started = Date.now(); !native().tryLock(descriptor); await sleep(5 + Math.random() * 10)) {
      if (Date.now() - started > PATIENCE_MS) {
        throw new UserError(`Another Skillkeep process has held ${file} for ten minutes. End it and try again.`);
      }
    }
    return await work();
  } finally {
    fs.closeSync(descriptor);
  }
}
