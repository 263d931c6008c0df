// The user's recent actions, one file each, beside the history that holds their content.
import path from 'node:path';
import * as z from 'zod/mini';
import type { SlotRecord } from '../core/reconcile';
import type { Shape } from '../core/tree';
import { unlessAbsent } from './files';
import { fs } from './fs';
import type { PathContent } from './path-content';
import type { Memory } from './state';
import { DurableJson } from './store';
import type { Carry } from './transfer';

const content = z.union([
  z.object({ kind: z.literal('absent') }),
  z.object({ kind: z.literal('link'), target: z.string() }),
  z.object({
    kind: z.enum(['tree', 'file']),
    version: z.string(),
    links: z.optional(z.array(z.tuple([z.string(), z.string()]))),
    shape: z.optional(z.custom<Shape>()),
    mode: z.optional(z.number()),
  }),
]);

const change = z.object({
  path: z.string(),
  /** Whose history holds its content. */
  name: z.string(),
  /** The library's own path for it, if it is a library skill. */
  library: z.optional(z.string()),
  before: content,
  /** Absent for a slot that was handed over to the pass. */
  after: z.optional(content),
  /** It is a slot, although the action wrote it itself. */
  slot: z.optional(z.boolean()),
  /** A slot's earlier record. */
  record: z.optional(z.custom<SlotRecord>()),
  /** The state knew this library skill, so that its absence was a loss and not a removal. */
  known: z.optional(z.boolean()),
});

const supplied = z.object({
  op: z.literal('supply'),
  name: z.string(),
  folder: z.string(),
  /** The files that it wrote, each with its digest. */
  files: z.array(z.tuple([z.string(), z.string()])),
  /** The folders that it made. */
  folders: z.array(z.string()),
  /** The version, in the history of the skill's local files, of those that it replaced. */
  replaced: z.optional(z.string()),
});

const schema = z.object({
  label: z.string(),
  at: z.number(),
  changes: z.array(change),
  transfers: z.optional(z.array(z.union([supplied, z.custom<Carry>((value) => Object(value).op === 'carry')]))),
  /** Folders that were made to hold what it placed, outermost first. */
  made: z.optional(z.array(z.string())),
  /** The earlier values of what it changed in the state. */
  memory: z.optional(z.custom<Partial<Memory>>()),
});

export type StoredContent = z.infer<typeof content>;
export type Change = z.infer<typeof change>;
export type Supplied = z.infer<typeof supplied>;
export type StoredAction = z.infer<typeof schema>;

export function stored(held: PathContent): StoredContent {
  if (!('version' in held)) return held;
  const { kind, version, links, shape, mode } = held;
  return { kind, version, links, shape, mode };
}

const MOST_ACTIONS = 50;

const folderOf = (stateFolder: string): string => path.join(stateFolder, 'history', 'actions');
/** Format 2 added `transfers`, `made`, `slot`, `known`, `shape` and `mode`. All are optional, so format 1 is read as it is. */
const storeOf = (file: string): DurableJson<StoredAction> => new DurableJson(file, { version: 2, oldest: 1, schema });

function filesOf(stateFolder: string): string[] {
  const names = unlessAbsent(() => fs.readdirSync(folderOf(stateFolder))) ?? [];
  return names
    .filter((name) => /^\d+\.json$/.test(name))
    .sort()
    .reverse()
    .map((name) => path.join(folderOf(stateFolder), name));
}

/** Newest first, read as they are asked for. */
export function* storedActions(stateFolder: string): Generator<StoredAction & { file: string }, undefined> {
  for (const file of filesOf(stateFolder)) {
    const action = storeOf(file).read();
    if (action) yield { ...action, file };
  }
}

/** Returns its file. */
export function storeAction(stateFolder: string, action: StoredAction): string {
  const files = filesOf(stateFolder);
  const number = files[0] ? parseInt(path.basename(files[0]), 10) + 1 : 1;
  const file = path.join(folderOf(stateFolder), `${String(number).padStart(10, '0')}.json`);
  storeOf(file).write(action);
  for (const old of files.slice(MOST_ACTIONS - 1)) dropAction(old);
  return file;
}

export function amendAction(file: string, amend: (action: StoredAction) => StoredAction): void {
  const store = storeOf(file);
  const action = store.read();
  if (action) store.write(amend(action));
}

export function dropAction(file: string): void {
  fs.rmSync(file, { force: true });
}

/** What undo would need. */
export function versionsInActions(stateFolder: string): Set<string> {
  const versions = [...storedActions(stateFolder)].flatMap(({ changes, transfers = [] }) => [
    ...changes.flatMap(({ before }) => ('version' in before ? before.version : [])),
    ...transfers.flatMap((one) => (one.op === 'supply' && one.replaced) || []),
  ]);
  return new Set(versions);
}
