import path from 'node:path';
import type { LowSync } from 'lowdb';
import * as z from 'zod/mini';
import { sha256 } from '../../core/tree';
import { signature, stat, unlessFailing } from '../../disk/files';
import type { Places } from '../../disk/host';
import { openStore } from '../../disk/store';
import type { Subject } from './subjects';

const record = z.object({
  id: z.string(),
  verdict: z.enum(['verified', 'failed']),
  version: z.string(),
  at: z.string(),
  program: z.string(),
  stamp: z.string(),
});
const format = { version: 1, schema: z.object({ records: z.array(record) }) };

/** The last answer of one harness's client. */
export type VerifyRecord = z.infer<typeof record>;

export function openRecords(places: Places): LowSync<{ records: VerifyRecord[] }> {
  return openStore(path.join(places.state.path, 'verified.json'), format, { records: [] });
}

/** Asking for a version would start the client, so a replaced program stands for a new version. */
export function stampOf({ roots }: Subject, program: string): string {
  const file = signature(unlessFailing(() => stat(program)));
  return sha256(JSON.stringify([file, roots.map((root) => [root.path, root.followsLinks])])).slice(0, 16);
}

export function isStale(subject: Subject, { program, stamp }: VerifyRecord): boolean {
  return stampOf(subject, program) !== stamp;
}
