import path from 'node:path';
import { nameKey } from '../../shared/text';
import { LIMITS } from '../core/limits';
import { type Paced, Pacer, type Rate } from '../core/pace';
import { expendable } from '../core/thin';
import { EMPTY_VERSION, type Manifest, sha256, type Versioned, versionOf } from '../core/tree';
import { Archive, type Entry, type Particulars, type Storable } from './archive';
import { stat, unlessAbsent } from './files';
import { fs } from './fs';

export const LIBRARY_ORIGIN = 'library';

/** Enough for the skills that a person is working on. The rest are read again when needed. */
const MOST_OPEN = 32;

// A slash keeps each of these apart from every skill's name.
export const fileHistoryName = (file: string): string => `file/${file}`;
export const localHistoryName = (skill: string): string => `local/${skill}`;
export const gitHistoryName = (skill: string): string => `git/${skill}`;

/** What the harnesses' copies of an instruction file, a subagent or a server have held. */
export const copiesHistoryName = (item: string): string => `copies/${item}`;

/** Versions that a source or the remote gave, each named by its hash in a lockfile. */
export const sourceHistoryName = (skill: string): string => `source/${skill}`;

export function isSkillHistory(name: string): boolean {
  return !name.includes('/');
}

export type Storing = { version: string; files: Storable } & Particulars;

/** `version` is the one that was stored, which differs from the one given while a file is `busy`. */
export type Kept = { version: string } & Omit<Paced, 'files'>;

function particularsOf({ shape, links, place, via }: Particulars): Particulars {
  return { shape, links: links?.length ? links : undefined, place, via };
}

const archiveName = (key: string): string => sha256(key).slice(0, 32);

/** Thinning can leave holes in a file. */
function bytesOnDisk(file: string): number {
  const { size = 0, blocks = 0 } = stat(file) ?? {};
  return blocks > 0 ? Math.min(size, blocks * 512) : size;
}

/** Every version that a pass has seen, one archive per skill. It depends on nothing else in the state folder. */
export class History {
  readonly folder: string;
  /** Something was stored, or could not be, since the size was last checked. */
  private grown = false;
  /** The bytes that may be added before the size has to be checked, which costs a call for every skill. */
  private room = LIMITS.historyBytes / 100;
  private readonly pacer = new Pacer();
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
    const names = new Set(this.names());
    return (key) => names.has(archiveName(key));
  }

  /** Stores a version, unless it is the library's latest already, or a copy's and known from anywhere. */
  keep(skill: string, content: Storing, origin: string): Archive {
    const archive = this.of(skill);
    const latest = archive.latest(LIBRARY_ORIGIN);
    const isLatest = (): boolean =>
      latest?.version === content.version &&
      !latest.becomes &&
      JSON.stringify(particularsOf(latest)) === JSON.stringify(particularsOf(content));
    if (origin === LIBRARY_ORIGIN ? isLatest() : archive.has(content.version)) return archive;
    this.append(archive, content, origin, false);
    return archive;
  }

  /** Like `keep`, but a file that changes faster than the rate allows is stored as it last was. */
  keepPaced(skill: string, content: Storing, origin: string, rate: Rate): Kept {
    const archive = this.of(skill);
    const latest = archive.latest(origin);
    const last = latest && latest.version !== content.version ? archive.manifest(latest.version) : undefined;
    const paced = last && this.pacer.pace(`${archive.file}\0${origin}`, last, content.files, rate, Date.now());
    const stored = paced?.until
      ? { ...content, files: paced.files, version: versionOf(paced.files), stamp: undefined }
      : content;
    this.keep(skill, stored, origin);
    return { version: stored.version, busy: paced?.busy ?? [], until: paced?.until };
  }

  /** Stores it, reads it back and syncs it. Comes before every write that displaces content; if it throws, do not write. */
  secure(skill: string, { version, files, shape }: Versioned, origin: string): void {
    const archive = this.of(skill);
    if (!archive.has(version)) this.keep(skill, { version, files, shape }, origin);
    if (!archive.isSound(version)) this.append(archive, { version, files, shape }, origin, true);
    archive.sync(version);
  }

  /** Ties a renamed skill to its earlier versions. They stay where they are, since undo knows them by the old name. */
  noteRename(from: string, to: string): void {
    const note = (name: string, link: Pick<Entry, 'was' | 'becomes'>): void => {
      const archive = this.of(name);
      const { version, ...latest } = archive.latest(LIBRARY_ORIGIN) ?? {};
      const entry = { ...particularsOf(latest), ...link, origin: LIBRARY_ORIGIN, at: Date.now() };
      if (version) archive.append({ version, ...entry }, archive.manifest(version)!);
    };
    if (nameKey(from) === nameKey(to)) return;
    note(from, { becomes: to });
    note(to, { was: from });
  }

  /** The name that a skill has now, if it has been renamed. */
  successorOf(skill: string, seen = new Set<string>()): string | undefined {
    const { becomes } = this.of(skill).latest(LIBRARY_ORIGIN) ?? {};
    return becomes && !seen.has(becomes) ? (this.successorOf(becomes, seen.add(becomes)) ?? becomes) : undefined;
  }

  /** A skill's names, the present one first, each with the time until which it had that name. */
  lineage(skill: string, until = Infinity, names = new Map<string, number>()): Map<string, number> {
    if (names.has(nameKey(skill))) return names;
    names.set(nameKey(skill), until);
    for (const { was, at } of this.of(skill).entries.toReversed()) if (was && at <= until) this.lineage(was, at, names);
    return names;
  }

  erase(skill: string): void {
    const file = this.fileOf(nameKey(skill));
    for (const suffix of ['', '.damaged', '.tmp']) fs.rmSync(file + suffix, { force: true });
  }

  /** Another process may have added to the store, so its size is no longer known. */
  doubtSize(): void {
    this.room = 0;
  }

  /** Brings the store under its budget, largest archives first, and never drops a version that `needed` names. */
  thin(budget: number, needed: (name: string) => Pick<ReadonlySet<string>, 'has'>): void {
    if (!this.grown || this.room > 0) return;
    this.grown = false;
    const archives = this.files().map((file) => ({ file, size: bytesOnDisk(file) }));
    let total = archives.reduce((sum, { size }) => sum + size, 0);
    this.room = budget - total;
    if (total <= budget) return;
    // Going well under the budget keeps the next edit from thinning again.
    while (total > budget * 0.8 && archives.length > 0) {
      const largest = archives.sort((a, b) => a.size - b.size).pop()!;
      const archive = new Archive(largest.file, '');
      const spare = expendable(archive.entries, needed(archive.name), Date.now());
      if (spare.length === 0) continue;
      archive.drop(new Set(spare.slice(0, Math.ceil(spare.length / 3))));
      const size = bytesOnDisk(largest.file);
      total -= largest.size - size;
      if (size < largest.size) archives.push({ file: largest.file, size });
    }
    // What is needed may itself be over the budget, and looking again at every edit would not change that.
    this.room = total > budget ? budget / 50 : budget - total;
  }

  /** With `whole`, stores every file again, even those that the archive believes it has. */
  append(archive: Archive, content: Storing, origin: string, whole: boolean): void {
    if (archive.size === 0 && !stat(this.folder)) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const { version, files, stamp } = content;
    const [size, room] = [archive.size, this.room];
    // Should the disk be full, the size is checked next.
    [this.grown, this.room] = [true, 0];
    archive.append({ version, at: Date.now(), origin, ...particularsOf(content), stamp }, files, whole);
    this.room = room - (archive.size - size);
  }

  private fileOf(key: string): string {
    return this.folder + path.sep + archiveName(key);
  }

  private names(): string[] {
    return unlessAbsent(() => fs.readdirSync(this.folder))?.filter((name) => !name.includes('.')) ?? [];
  }

  private files(): string[] {
    return this.names().map((name) => this.folder + path.sep + name);
  }
}
