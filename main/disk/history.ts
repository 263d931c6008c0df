import fs from 'node:fs';
import path from 'node:path';
import { nameKey } from '../../shared/text';
import { expendable } from '../core/thin';
import { EMPTY_VERSION, type Manifest, type Versioned, sha256 } from '../core/tree';
import { Archive } from './archive';
import { stat, unlessAbsent } from './files';

export const LIBRARY_ORIGIN = 'library';

/** Enough for the skills that a person is working on. The rest are read again when needed. */
const MOST_OPEN = 32;

/** Every version that a pass has seen, one archive per skill. It depends on nothing else in the state folder. */
export class History {
  readonly folder: string;
  /** Something was stored since the size was last checked. */
  grown = false;
  private readonly open = new Map<string, Archive>();

  constructor(stateFolder: string) {
    this.folder = path.join(stateFolder, 'history', 'skills');
  }

  of(skill: string): Archive {
    const key = nameKey(skill);
    const cached = this.open.get(key);
    const archive = cached && !cached.isStale() ? cached : new Archive(this.fileOf(key), skill);
    this.open.delete(key);
    this.open.set(key, archive);
    if (this.open.size > MOST_OPEN) this.open.delete(this.open.keys().next().value!);
    return archive;
  }

  /** The empty version is known without ever being stored. */
  manifest(skill: string, version: string): Manifest | undefined {
    return version === EMPTY_VERSION ? new Map() : this.of(skill).manifest(version);
  }

  *all(): Generator<Archive> {
    for (const file of this.files()) yield new Archive(file, '');
  }

  /** Answers, from one listing, whether a skill has any history. */
  stored(): (key: string) => boolean {
    const files = new Set(this.files());
    return (key) => files.has(this.fileOf(key));
  }

  /** Stores a version, unless it is the library's latest already, or a copy's and known from anywhere. */
  keep(skill: string, { version, files }: Versioned, origin: string): Archive {
    const archive = this.of(skill);
    const latest = archive.entries.findLast((entry) => entry.origin === LIBRARY_ORIGIN);
    if (origin === LIBRARY_ORIGIN ? latest?.version === version : archive.has(version)) return archive;
    if (archive.size === 0 && !stat(this.folder)) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    archive.append({ version, at: Date.now(), origin }, files);
    this.grown = true;
    return archive;
  }

  /** Stores it, reads it back and syncs it. Comes before every write that displaces content; if it throws, do not write. */
  secure(skill: string, content: Versioned, origin: string): void {
    const archive = this.keep(skill, content, origin);
    if (!archive.isSound(content.version)) {
      archive.append({ version: content.version, at: Date.now(), origin }, content.files, true);
    }
    archive.sync(content.version);
  }

  erase(skill: string): void {
    const file = this.fileOf(nameKey(skill));
    for (const suffix of ['', '.damaged', '.tmp']) fs.rmSync(file + suffix, { force: true });
  }

  /** Brings the store under its budget, largest archives first, and never drops a version that `needed` names. */
  thin(budget: number, needed: (key: string) => Pick<ReadonlySet<string>, 'has'>): void {
    this.grown = false;
    const sizeOf = (file: string): number => stat(file)?.size ?? 0;
    const archives = this.files().map((file) => ({ file, size: sizeOf(file) }));
    let total = archives.reduce((sum, { size }) => sum + size, 0);
    if (total <= budget) return;
    // Going well under the budget keeps the next edit from thinning again.
    while (total > budget * 0.8 && archives.length > 0) {
      const largest = archives.sort((a, b) => a.size - b.size).pop()!;
      const archive = new Archive(largest.file, '');
      const spare = expendable(archive.entries, needed(nameKey(archive.name)), Date.now());
      if (spare.length === 0) continue;
      archive.drop(new Set(spare.slice(0, Math.ceil(spare.length / 3))));
      const size = sizeOf(largest.file);
      total -= largest.size - size;
      if (size < largest.size) archives.push({ file: largest.file, size });
    }
  }

  private fileOf(key: string): string {
    return this.folder + path.sep + sha256(key).slice(0, 32);
  }

  private files(): string[] {
    const names = unlessAbsent(() => fs.readdirSync(this.folder)) ?? [];
    return names.filter((name) => !name.includes('.')).map((name) => this.folder + path.sep + name);
  }
}
