// The user's recent actions, one file each, beside the history that holds their content.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { SlotRecord } from '../core/reconcile';
import { unlessAbsent } from './files';
import type { Memory } from './state';
import { DurableJson } from './store';

const content = z.union([
  z.object({ kind: z.literal('absent') }),
  z.object({ kind: z.literal('link'), target: z.string() }),
  z.object({
    kind: z.enum(['tree', 'file']),
    version: z.string(),
    links: z.optional(z.array(z.tuple([z.string(), z.string()]))),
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
  /** That slot's earlier record. */
  record: z.optional(z.custom<SlotRecord>()),
});

const schema = z.object({
  label: z.string(),
  at: z.number(),
  changes: z.array(change),
  /** The earlier values of what it changed in the state. */
  memory: z.optional(z.custom<Partial<Memory>>()),
});

export type StoredContent = z.infer<typeof content>;
export type Change = z.infer<typeof change>;
type StoredAction = z.infer<typeof schema>;

const MOST_ACTIONS = 50;

const folderOf = (stateFolder: string): string => path.join(stateFolder, 'history', 'actions');
const storeOf = (file: string): DurableJson<StoredAction> => new DurableJson(file, { version: 1, schema });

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

export function dropAction(file: string): void {
  fs.rmSync(file, { force: true });
}

/** What undo would need. */
export function versionsInActions(stateFolder: string): Set<string> {
  const befores = [...storedActions(stateFolder)].flatMap(({ changes }) => changes.map(({ before }) => before));
  return new Set(befores.flatMap((before) => ('version' in before ? [before.version] : [])));
}
