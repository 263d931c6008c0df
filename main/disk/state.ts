import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { LowSync } from 'lowdb';
import * as z from 'zod/mini';
import { nameKey } from '../../shared/text';
import type { Header } from '../core/header';
import type { SlotRecord } from '../core/reconcile';
import { isSkillFile } from '../core/tree';
import { signature, stat, unlessAbsent } from './files';
import { fs } from './fs';
import type { Skipped } from './listing';
import { DurableJson, parseJson } from './store';

/** Raised when headers come to hold more, so that older summaries are made again. */
export const SUMMARY_EDITION = 2;

/** What a pass remembers of a version, so that nobody has to read it again. */
export interface SkillSummary {
  edition?: number;
  version: string;
  /** Every `SKILL.md` in it, nested ones too, by relative path and in any letter case. */
  headers: [path: string, header: Header][];
  /** In the library, it holds links, hard links or ignored folders, so a harness may see more or less than this. */
  irregular?: boolean;
  /** Its links: relative path and real target. */
  links?: [path: string, target: string][];
  /** The ids of the harnesses that it has a build for. */
  variants?: string[];
  /** What mirrors leave out. */
  skipped?: Skipped[];
}

/** Of the skill itself, and not of one inside it. */
export function ownHeader(summary: SkillSummary | undefined): Header | undefined {
  return summary?.headers.find((entry) => isSkillFile(entry[0]))?.[1];
}

/** What is remembered of a library skill, a project's own skill, or generated output. */
export interface ItemRecord {
  name: string;
  /** Set for anything but a library skill, whose key is its name's. It holds a slash, which no name does. */
  key?: string;
  /** Where the source of such an item is, or last was. */
  folder?: string;
  /** Where its source was, and what it held. Absent once it is known to have been removed. */
  library?: {
    path: string;
    stamp?: string;
    /** What the stamp is of. Absent where only a listing can tell that nothing has changed. */
    entries?: string[];
    summary: SkillSummary;
    real?: string;
    via?: string[];
  };
  /** By the id of their address. */
  slots: Record<string, SlotRecord>;
  /** Its last pass left something to report or to do, so even a pass about other skills looks at it. */
  dirty?: true;
}

export const keyOf = ({ key, name }: Pick<ItemRecord, 'key' | 'name'>): string => key ?? nameKey(name);

const settings = z.object({
  /** There was a config, so its absence is a loss and not a first run. */
  configured: z.boolean(),
  paused: z.boolean(),
  /** Each harness's variables as they were when it was first synced. */
  environment: z.record(z.string(), z.record(z.string(), z.string())),
  /** Roots in which a link could not be made, and why. */
  linkless: z.record(z.string(), z.string()),
  dismissed: z.array(z.string()),
  announced: z.array(z.string()),
  /** Names the config for which every record that is not `dirty` was found in step. */
  indexed: z.optional(z.string()),
  /** When a damaged state file was set aside. */
  damagedAt: z.optional(z.number()),
});

export type Memory = z.infer<typeof settings>;

// Checked by hand: a schema over every field of 10,000 records would be most of a no-change sync.
function isItemRecord(value: unknown): value is ItemRecord {
  const { name, library, slots } = Object(value) as Partial<ItemRecord>;
  const isSlot = (slot: SlotRecord | null): boolean => slot?.method === 'link' || slot?.method === 'mirror';
  const whole = !library || (typeof library.path === 'string' && Array.isArray(library.summary?.headers));
  return typeof name === 'string' && whole && Object(slots) === slots && Object.values(slots!).every(isSlot);
}

const schema = z.object({
  generation: z.string(),
  memory: settings,
  skills: z.array(z.custom<ItemRecord>(isItemRecord)),
});
type Stored = z.infer<typeof schema>;

function essence({ name, folder, library, slots, dirty }: ItemRecord): string {
  const { edition, version, irregular, links, skipped } = library?.summary ?? {};
  const place = [library?.path, library?.real, library?.via];
  return JSON.stringify([
    name,
    folder,
    dirty,
    place,
    edition,
    version,
    irregular,
    links,
    skipped,
    Object.keys(slots).sort(),
  ]);
}

function isAlikeButForStamps(a: ItemRecord, b: ItemRecord): boolean {
  const isAlike = (one: SlotRecord, other: SlotRecord): boolean =>
    ([...Object.keys(one), ...Object.keys(other)] as (keyof SlotRecord)[]).every(
      (key) => key === 'stamp' || one[key] === other[key] || JSON.stringify(one[key]) === JSON.stringify(other[key]),
    );
  return essence(a) === essence(b) && Object.keys(a.slots).every((id) => isAlike(a.slots[id]!, b.slots[id]!));
}

function emptyState(): Stored {
  const memory = { configured: false, paused: false, environment: {}, linkless: {}, dismissed: [], announced: [] };
  return { generation: '', memory, skills: [] };
}

/**
 * A lowdb file, plus a journal of the changes since it was written. An edit appends one line, so its cost does not grow
 * with the library, and every process that takes the lock next sees it.
 */
export class State {
  readonly files: [snapshot: string, journal: string];
  /** The library's skills, and all other items, by key. */
  readonly skills = new Map<string, ItemRecord>();
  readonly others = new Map<string, ItemRecord>();
  memory: Memory = emptyState().memory;
  private readonly adapter: DurableJson<Stored>;
  private readonly database: LowSync<Stored>;
  /** Records whose stamps are newer than the files'. */
  restamped = 0;
  private seen?: string;
  private journalBytes = 0;
  /** The journal may be appended to: the snapshot is sound, and the journal belongs to it and ends in a whole line. */
  private appendable = false;

  constructor(folder: string) {
    this.files = [path.join(folder, 'state.json'), path.join(folder, 'state.journal')];
    this.adapter = new DurableJson(this.files[0], { version: 2, oldest: 1, schema });
    this.database = new LowSync(this.adapter, emptyState());
  }

  isStale(): boolean {
    return this.seen !== this.signatures();
  }

  /** Reads the files if another process has changed them, and says whether it had. */
  refresh(): boolean {
    const now = this.signatures();
    if (now === this.seen) return false;
    // The journal first: if a checkpoint lands in between, its generation no longer matches and it is rightly ignored.
    const journal = unlessAbsent(() => fs.readFileSync(this.files[1], 'utf8'));
    this.database.data = emptyState();
    this.database.read();
    this.seen = now;
    this.appendable = false;
    this.journalBytes = journal?.length ?? 0;
    if (this.adapter.damaged) {
      // What a running daemon has in memory is still true, and is written back at its next pass.
      this.memory = { ...this.memory, damagedAt: stat(this.files[0])?.mtimeMs };
      return true;
    }
    const { generation, memory, skills } = this.database.data;
    this.memory = memory;
    this.skills.clear();
    this.others.clear();
    for (const record of skills) this.keepInMemory(record);
    this.appendable = generation !== '' && (journal === undefined || this.replay(journal, generation));
    // Format 2 only adds fields. They must not reach the journal of a file that an older program would still write.
    this.appendable &&= !this.adapter.isOld;
    return true;
  }

  record(key: string): ItemRecord | undefined {
    return this.skills.get(key) ?? this.others.get(key);
  }

  all(): ItemRecord[] {
    return [...this.skills.values(), ...this.others.values()];
  }

  /** A record with no library entry and no slots is dropped. */
  put(record: ItemRecord): void {
    const before = this.record(keyOf(record));
    if (!before && !record.library && Object.keys(record.slots).length === 0) return;
    // Stamps only save work, so a change to them alone waits for the next checkpoint.
    if (before && isAlikeButForStamps(before, record)) this.restamped++;
    else this.append(JSON.stringify({ skill: record }));
    this.keepInMemory(record);
  }

  markDirty(key: string, isDirty: boolean): void {
    const record = this.skills.get(key);
    if (record && isDirty !== (record.dirty ?? false)) this.put({ ...record, dirty: isDirty || undefined });
  }

  private keepInMemory(record: ItemRecord): void {
    const records = record.key ? this.others : this.skills;
    if (record.library || Object.keys(record.slots).length > 0) records.set(keyOf(record), record);
    else records.delete(keyOf(record));
  }

  remember(change: Partial<Memory>): void {
    const memory = { ...this.memory, ...change };
    if (JSON.stringify(memory) === JSON.stringify(this.memory)) return;
    this.append(JSON.stringify({ memory }));
    this.memory = memory;
  }

  /** Whether a checkpoint is due, given how long the journal may grow. */
  needsCheckpoint(journalBytes: number): boolean {
    return this.adapter.damaged || this.journalBytes > journalBytes;
  }

  checkpoint(): void {
    this.appendable = false;
    this.database.data = { generation: randomUUID(), memory: this.memory, skills: this.all() };
    this.database.write();
    fs.rmSync(this.files[1], { force: true });
    this.journalBytes = 0;
    this.restamped = 0;
    this.appendable = true;
    this.seen = this.signatures();
  }

  private append(line: string): void {
    if (!this.appendable) this.checkpoint();
    const text = `${this.journalBytes === 0 ? `${this.database.data.generation}\n` : ''}${line}\n`;
    this.appendable = false;
    fs.appendFileSync(this.files[1], text, { mode: 0o600 });
    this.appendable = true;
    this.journalBytes += text.length;
    this.seen = this.signatures();
  }

  private replay(journal: string, generation: string): boolean {
    const [head, ...lines] = journal.split('\n');
    if (head !== generation) return false;
    const unfinished = lines.pop();
    for (const line of lines) {
      const { skill, memory } = Object(parseJson(line)) as { skill?: unknown; memory?: unknown };
      if (isItemRecord(skill)) this.keepInMemory(skill);
      else if (settings.safeParse(memory).success) this.memory = memory as Memory;
      else return false;
    }
    return unfinished === '';
  }

  signatures(): string {
    return this.files.map((file) => signature(stat(file))).join();
  }
}
