import * as z from 'zod/mini';
import { byText } from '../../shared/text';
import type { Origin } from '../core/origins';
import { hashSchema, originSchema } from './origins';
import { type JsonFormat, jsonText, readVersioned } from './versioned-json';

export const LOCKFILE = 'skillkeep.lock';

const entrySchema = z.object({
  ...z.partial(z.omit(originSchema, { hash: true, foreignHash: true })).shape,
  /** Of the skill as it is in use. */
  hash: hashSchema,
  /** It differs from its source, which therefore cannot rebuild it. */
  edited: z.optional(z.boolean()),
  /** Its grouping folder in the library. */
  group: z.optional(z.string()),
  /** Its folders in the project. */
  copies: z.optional(z.array(z.string())),
  /** Those of them that hold one harness's build of it. */
  built: z.optional(z.record(z.string(), z.object({ harness: z.string(), hash: hashSchema }))),
});

export type LockEntry = z.infer<typeof entrySchema>;
/** By the skill's name. */
export type Lock = Map<string, LockEntry>;

const format: JsonFormat<{ skills: Record<string, LockEntry> }> = {
  version: 2,
  schema: z.object({ skills: z.record(z.string(), entrySchema) }),
  advice: 'Repair it, or delete it and write it again.',
};

export function readLock(file: string): Lock | undefined {
  const data = readVersioned(file, format);
  return data && new Map(Object.entries(data.skills));
}

/** With its keys in one order, so that equal entries are equal text. */
export function tidyEntry({
  source,
  ref,
  path,
  as,
  commit,
  assembly,
  pinned,
  hash,
  edited,
  group,
  copies,
  built,
}: LockEntry): LockEntry {
  const from = { source, ref, path, as, commit, assembly, pinned: pinned || undefined };
  return {
    ...from,
    hash,
    edited: edited || undefined,
    group: group || undefined,
    copies: copies?.toSorted(byText),
    built,
  };
}

export function lockText(lock: Lock): string {
  const sorted = [...lock].sort(([a], [b]) => byText(a, b));
  const skills = Object.fromEntries(sorted.map(([name, entry]) => [name, tidyEntry(entry)]));
  // Format 2 only adds `assembly` and `built`. Without them, an earlier program can still install from the file.
  return jsonText({ version: sorted.some(([, { assembly, built }]) => assembly ?? built) ? 2 : 1, skills });
}

export function originOfEntry({
  source,
  ref,
  path = '.',
  as,
  commit,
  assembly,
  pinned,
  hash,
}: LockEntry): Origin | undefined {
  return source === undefined ? undefined : { source, ref, path, as, commit, assembly, pinned, hash };
}
