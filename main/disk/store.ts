import { LowSync, type SyncAdapter } from 'lowdb';
import { UserError } from '../../shared/errors';
import { isSystemError, unlessAbsent, writeDurably } from './files';
import { fs } from './fs';

export class NewerFormat extends UserError {
  constructor(file: string, found: number, known: number) {
    super(`${file} has format ${found}, and this Skillkeep knows formats up to ${known}. Update Skillkeep to use it.`);
  }
}

export interface Format<T> {
  /** Written as the file's `version`. */
  version: number;
  /** The first version that the schema still reads. By default only the present one. */
  oldest?: number;
  /** A zod schema of the data. */
  schema: { safeParse(data: unknown): { success: true; data: T } | { success: false } };
}

/** Undefined for text that is not JSON, which stored files become when a disk or a sync tool fails. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Unlike lowdb's own adapters, it syncs to disk, checks what it reads, and keeps the file private. */
export class DurableJson<T extends object> implements SyncAdapter<T> {
  /** The last read found a file and could not make sense of it. */
  damaged = false;
  /** The last read found an earlier format. */
  isOld = false;

  constructor(
    readonly file: string,
    private readonly format: Format<T>,
  ) {}

  read(): T | null {
    const text = unlessAbsent(() => fs.readFileSync(this.file, 'utf8'));
    this.damaged = false;
    if (text === undefined) return null;
    const { version, ...data } = Object(parseJson(text)) as { version?: unknown };
    if (typeof version === 'number' && version > this.format.version) {
      throw new NewerFormat(this.file, version, this.format.version);
    }
    const result = this.format.schema.safeParse(data);
    const isKnown = typeof version === 'number' && version >= (this.format.oldest ?? this.format.version);
    this.damaged = !isKnown || !result.success;
    this.isOld = isKnown && version < this.format.version;
    return result.success && !this.damaged ? result.data : null;
  }

  write(data: T): void {
    if (this.damaged) unlessAbsent(() => fs.copyFileSync(this.file, `${this.file}.damaged`));
    writeDurably(this.file, JSON.stringify({ version: this.format.version, ...data }), 0o600);
    this.damaged = false;
  }
}

/** A cache: one that cannot be used is as good as empty, and the last writer may win without the lock. */
export class CacheJson<T extends object> {
  private readonly json: DurableJson<T>;

  constructor(file: string, format: Format<T>) {
    this.json = new DurableJson(file, format);
  }

  read(): T | undefined {
    return this.attempt(() => this.json.read() ?? undefined);
  }

  /** Returns whether it was written. */
  write(data: T): boolean {
    const isWritten = this.attempt(() => {
      // Reading first refuses a newer format.
      this.json.read();
      this.json.write(data);
      return true;
    });
    return isWritten ?? false;
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof NewerFormat || isSystemError(error)) return undefined;
      throw error;
    }
  }
}

/** Reads a small store. A missing or damaged file gives the defaults. Write it under the lock. */
export function openStore<T extends object>(file: string, format: Format<T>, defaults: T): LowSync<T> {
  const store = new LowSync(new DurableJson(file, format), defaults);
  store.read();
  return store;
}
