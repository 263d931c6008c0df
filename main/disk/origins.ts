import path from 'node:path';
import * as z from 'zod/mini';
import { byText, nameKey } from '../../shared/text';
import type { Origin, Origins } from '../core/origins';
import type { Places } from './host';
import { type JsonFormat, jsonText, parseVersioned, readVersioned } from './versioned-json';

export const hashSchema = z.string().check(z.regex(/^sha256-[0-9a-f]{64}$/));

const assemblySchema = z.object({
  rules: z.int().check(z.minimum(1)),
  // An id becomes the name of a folder.
  builds: z.optional(z.record(z.string().check(z.regex(/^[a-z\d][a-z\d-]{0,63}$/)), z.string())),
});

export const originSchema = z.object({
  source: z.string(),
  ref: z.optional(z.string()),
  path: z.string(),
  as: z.optional(z.string()),
  commit: z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  assembly: z.optional(assemblySchema),
  hash: z.optional(hashSchema),
  foreignHash: z.optional(z.string()),
  pinned: z.optional(z.boolean()),
  own: z.optional(z.boolean()),
});

const format: JsonFormat<{ skills: Record<string, Origin> }> = {
  version: 3,
  schema: z.object({ skills: z.record(z.string(), originSchema) }),
  advice: 'Repair it, or delete it to forget where skills came from.',
};

export function originsPath(places: Places): string {
  return path.join(places.folder, 'origins.json');
}

/** Empty when the file is missing. A broken one is a `UserError`: without it, a switched-off source would come on. */
export function readOrigins(places: Places): Map<string, Origin> {
  return byKey(readVersioned(originsPath(places), format)?.skills);
}

export function parseOrigins(bytes: Buffer | undefined, file: string): Map<string, Origin> {
  return byKey(bytes && parseVersioned(bytes, file, format).skills);
}

function byKey(skills: Record<string, Origin> = {}): Map<string, Origin> {
  return new Map(Object.entries(skills).map(([name, origin]) => [nameKey(name), origin]));
}

/** With its keys in one order, so that equal origins are equal text. */
export function tidyOrigin({
  source,
  ref,
  path: folder,
  as,
  commit,
  assembly,
  hash,
  foreignHash,
  pinned,
  own,
}: Origin): Origin {
  return {
    source,
    ref,
    path: folder,
    as,
    commit,
    assembly,
    hash,
    foreignHash,
    pinned: pinned || undefined,
    own: own || undefined,
  };
}

export function originsText(origins: Origins): string {
  const sorted = [...origins].sort(([a], [b]) => byText(a, b));
  const skills = Object.fromEntries(sorted.map(([key, origin]) => [key, tidyOrigin(origin)]));
  // Format 2 only adds `own`, and format 3 `assembly`. Without them, an earlier program can go on sharing the file.
  const uses = (field: keyof Origin): boolean => sorted.some(([, origin]) => origin[field]);
  return jsonText({ version: uses('assembly') ? 3 : uses('own') ? 2 : 1, skills });
}
