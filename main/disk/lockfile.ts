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
});

export type LockEntry = z.infer<typeof entrySchema>;
/** By the skill's name. */
export type Lock = Map<string, LockEntry>;

const format: JsonFormat<{ skills: Record<string, LockEntry> }> = {
  version: 1,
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
  pinned,
  hash,
  edited,
  group,
  copies,
}: LockEntry): LockEntry {
  const from = { source, ref, path, as, commit, pinned: pinned || undefined };
  return { ...from, hash, edited: edited || undefined, group: group || undefined, copies: copies?.toSorted(byText) };
}

export function lockText(lock: Lock): string {
  const sorted = [...lock].sort(([a], [b]) => byText(a, b));
  const skills = Object.fromEntries(sorted.map(([name, entry]) => [name, tidyEntry(entry)]));
  return jsonText({ version: format.version, skills });
}

export function originOfEntry({ source, ref, path = '.', as, commit, pinned, hash }: LockEntry): Origin | undefined {
  return source === undefined ? undefined : { source, ref, path, as, commit, pinned, hash };
}
