import path from 'node:path';
import type { LowSync } from 'lowdb';
import * as z from 'zod/mini';
import type { LocalCopy } from '../../core/reconcile';
import type { Shape } from '../../core/tree';
import type { Places } from '../../disk/host';
import { openStore } from '../../disk/store';

const text = z.optional(z.string());
const method = z.enum(['link', 'mirror']);

/** A `SlotRecord`, for a link or mirror of a project's own skill. */
const sharedSlot = z.object({
  /** The real path of the project, and the skill's folder in it. */
  project: z.string(),
  source: z.string(),
  method,
  base: text,
  target: text,
  pending: z.optional(z.array(z.string())),
  found: z.optional(method),
  failed: text,
  shape: z.optional(z.custom<Shape>()),
  local: z.optional(z.custom<LocalCopy[]>()),
  /** The inode of a mirror's folder. Another one there was put there by someone else. */
  inode: z.optional(z.number()),
});

const schema = z.object({
  /** By path. */
  slots: z.record(z.string(), sharedSlot),
  /** How slots stood before the latest choices: the versions on both sides, and the record. An undo brings them back. */
  choices: z.array(
    z.object({ slot: z.string(), source: z.string(), versions: z.string(), record: z.optional(sharedSlot) }),
  ),
  /** Folders that were made to hold those slots. */
  folders: z.array(z.string()),
  /** The `info/exclude` and `.gitignore` files that hold a block of ours, each with why its last write failed, if it did. */
  excludes: z.record(z.string(), z.nullable(z.string())),
});

export type SharedSlot = z.infer<typeof sharedSlot>;
export type ProjectData = z.infer<typeof schema>;

/** What Skillkeep remembers of its writes in projects. Losing it deletes nothing. */
export class ProjectMemory {
  private readonly store: LowSync<ProjectData>;
  private saved: string;

  constructor(places: Places) {
    const file = path.join(places.state.path, 'projects.json');
    this.store = openStore(file, { version: 1, schema }, { slots: {}, choices: [], folders: [], excludes: {} });
    this.saved = this.content();
  }

  get data(): ProjectData {
    return this.store.data;
  }

  /** Call it under the lock. It writes only if something changed. */
  save(): void {
    const content = this.content();
    if (content !== this.saved) this.store.write();
    this.saved = content;
  }

  /** In the schema's order of keys, so that a record put together in another order is no change. */
  private content(): string {
    return JSON.stringify(z.parse(schema, this.data));
  }
}
