// What this area remembers between commands. All of it is in the state folder, and none of it travels.
import fs from 'node:fs';
import path from 'node:path';
import type { LowSync } from 'lowdb';
import * as z from 'zod/mini';
import { contentHash } from '../../core/origins';
import { type Manifest, sha256, type Tree, versionOf } from '../../core/tree';
import { Archive } from '../../disk/archive';
import { unlessAbsent } from '../../disk/files';
import type { Places } from '../../disk/host';
import { originSchema } from '../../disk/origins';
import { DurableJson, openStore } from '../../disk/store';
import type { Action } from '../session';

const VERSION = 1;
const text = z.optional(z.string());

export function recordsPath(places: Places, ...names: string[]): string {
  return path.join(places.state.path, 'sources', ...names);
}

function fileName(key: string): string {
  return sha256(key).slice(0, 20);
}

/** Writes a record as part of an action, so that undo takes it back too. */
export function putRecord(action: Action, file: string, data: object): void {
  const content = JSON.stringify({ version: VERSION, ...data });
  if (unlessAbsent(() => fs.readFileSync(file, 'utf8')) !== content) action.putFile(file, content);
}

export function readRecord<T extends object>(file: string, schema: z.ZodMiniType<T>): T | null {
  return new DurableJson(file, { version: VERSION, schema }).read();
}

/** Keeps a source's or a remote's version, apart from history, which is thinned. Returns its hash. Needs the lock. */
export function keepTree(places: Places, key: string, tree: Tree, durable = false): string {
  const hash = contentHash(tree);
  fs.mkdirSync(recordsPath(places, 'versions'), { recursive: true, mode: 0o700 });
  const archive = new Archive(recordsPath(places, 'versions', fileName(key)), key);
  const known = archive.tree(hash);
  if (!known || versionOf(known) !== versionOf(tree)) {
    archive.append({ version: hash, at: Date.now(), origin: 'source' }, tree, archive.has(hash));
  }
  if (durable) archive.sync();
  return hash;
}

export function keptTree(places: Places, key: string, hash: string | undefined): Tree | undefined {
  return hash ? new Archive(recordsPath(places, 'versions', fileName(key)), key).tree(hash) : undefined;
}

/** Every form in which a source has given the version with this hash. */
export function keptForms(places: Places, key: string, hash: string): Manifest[] {
  const archive = new Archive(recordsPath(places, 'versions', fileName(key)), key);
  return archive.has(hash) ? archive.manifests(hash) : [];
}

export function eraseKeptTrees(places: Places, key: string): void {
  for (const suffix of ['', '.damaged'])
    fs.rmSync(recordsPath(places, 'versions', fileName(key) + suffix), { force: true });
}

/** A skill as it stood when this machine last agreed with the remote. */
export const agreedSchema = z.object({
  /** Its folder below the library. */
  path: z.string(),
  /** Names its files in the remote. */
  signature: z.string(),
  /** Its version in the library. */
  version: z.string(),
  /** A commit of the remote that holds it. */
  commit: z.string(),
  /** Which pull brought it, so that undoing that pull is noticed. */
  pull: z.optional(z.number()),
});
export type Agreed = z.infer<typeof agreedSchema>;

const sides = { key: z.string(), source: z.string(), other: z.string(), base: text };
const conflictSchema = z.discriminatedUnion('kind', [
  /** `from` is the origin's hash when it arose, and `to` the origin once it is settled. */
  z.object({ kind: z.literal('update'), ...sides, from: text, to: originSchema }),
  /** The next exchange takes `to` as the base of a settled one. */
  z.object({ kind: z.literal('remote'), ...sides, to: agreedSchema, settled: z.optional(z.boolean()) }),
]);
export type Conflict = z.infer<typeof conflictSchema>;

export function conflictPath(places: Places, kind: Conflict['kind'], key: string): string {
  return recordsPath(places, 'conflicts', `${kind}-${fileName(key)}.json`);
}

export function readConflict(file: string): Conflict | null {
  return readRecord(file, conflictSchema);
}

export function readConflicts(places: Places): Conflict[] {
  const folder = recordsPath(places, 'conflicts');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => readConflict(path.join(folder, name)) ?? []);
}

export function dropConflict(action: Action, kind: Conflict['kind'], key: string): void {
  const file = conflictPath(action.world.places, kind, key);
  if (fs.existsSync(file)) action.putFile(file, null);
}

const words = z.optional(z.array(z.string()));

/** A skill that was not pushed. `permits` are what allowing it adds, and `files` those that could stay local instead. */
const withheldSchema = z.object({
  key: z.string(),
  version: z.string(),
  where: z.string(),
  permits: words,
  files: words,
});
export type Withheld = z.infer<typeof withheldSchema>;

/** A change that was not pulled. `other` is the hash of its kept tree, absent for a removal. */
const waitingSchema = z.object({
  key: z.string(),
  place: z.string(),
  why: z.string(),
  permit: z.string(),
  other: text,
});
export type Waiting = z.infer<typeof waitingSchema>;

const noticesSchema = z.object({
  /** When sources were last asked in the background, and the newer versions that they had. */
  checkedAt: z.optional(z.number()),
  outdated: z.array(z.object({ key: z.string(), from: text, to: z.string() })),
  /** The last exchange with the remote. */
  remote: z.optional(
    z.object({
      url: z.string(),
      syncedAt: text,
      failure: z.optional(z.object({ message: z.string(), offline: z.boolean() })),
      withheld: z.array(withheldSchema),
      waiting: z.optional(z.array(waitingSchema)),
    }),
  ),
});
export type Notices = z.infer<typeof noticesSchema>;

export function openNotices(places: Places): LowSync<Notices> {
  return openStore(recordsPath(places, 'notices.json'), { version: VERSION, schema: noticesSchema }, { outdated: [] });
}

const allowedSchema = z.object({ versions: z.array(z.string()) });

/** What the user has let cross to or from the remote: a version with a secret, a private file, a change that waited. */
export function readAllowed(places: Places): string[] {
  return readRecord(recordsPath(places, 'allowed.json'), allowedSchema)?.versions ?? [];
}

export function allow(action: Action, permits: readonly string[]): void {
  const { places } = action.world;
  putRecord(action, recordsPath(places, 'allowed.json'), {
    versions: [...new Set([...readAllowed(places), ...permits])],
  });
}
