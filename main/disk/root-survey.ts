import type { Dirent } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { addTo, groupBy } from '../../shared/collections';
import { byText, nameKey } from '../../shared/text';
import { type Found, groupKey, type Survey } from '../core/catalog/view';
import { type Header, readHeader } from '../core/header';
import { LIMITS } from '../core/limits';
import { SIDECAR } from '../core/manual';
import { isSkillFile, SKILL_FILE } from '../core/tree';
import { lstat, signature, stat, unlessFailing, withFile } from './files';
import { fs } from './fs';
import { isAtOrInside, isInside } from './host';
import { trustworthyFrom } from './stamp';

const IGNORE_FILES = ['.gitignore', '.ignore', '.fdignore'];
/** Below one entry of a root. It bounds the walk through a skill's `node_modules`. */
const MOST_FOLDERS = 4000;
/** Of one file. The frontmatter comes first, and nothing else is needed. */
const MOST_BYTES = 4 * 2 ** 20;

/** What a pass already knows about an entry of a root. */
export interface Familiar {
  library: NonNullable<Found['library']>;
  /** Given when the entry holds exactly this, so that the disk is left alone. */
  content?: { realFolder: string; headers: readonly [path: string, header: Header][] };
}

export interface Guide {
  /** Some harness looks inside skills. */
  nested: boolean;
  /** `real` is the real path of a skill's folder, where it has been looked up. */
  familiar(place: string, name: string, real?: string): Familiar | undefined;
  pluginAbove(realFolder: string): string | undefined;
  /** Entries of this root that need no look. */
  passesOver?(root: string, name: string): boolean;
}

/** What holds for everything below a folder. */
interface Trail extends Pick<Found, 'parts' | 'link' | 'within' | 'library'> {
  real: string;
  above: readonly string[];
  ignores: readonly { depth: number; rules: Ignore }[];
}

function list(folder: string): Dirent[] | undefined {
  return unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true }))?.sort((a, b) => byText(a.name, b.name));
}

/** The file, or of a huge one its first whole lines. */
export function readStart(file: string, size: number): Buffer {
  if (size <= MOST_BYTES) return fs.readFileSync(file);
  const start = Buffer.alloc(MOST_BYTES);
  withFile(file, 'r', 0, (descriptor) => fs.readSync(descriptor, start));
  return start.subarray(0, start.lastIndexOf('\n') + 1);
}

export function headerIn(file: string, size: number, sidecar?: string): Header | undefined {
  const stats = sidecar === undefined ? undefined : unlessFailing(() => stat(sidecar));
  const policy = stats?.isFile() ? unlessFailing(() => readStart(sidecar!, stats.size)) : undefined;
  return unlessFailing(() => ({ ...readHeader(readStart(file, size), policy), size }));
}

function withIgnores(trail: Trail, names: readonly string[]): Trail {
  const texts = IGNORE_FILES.filter((name) => names.includes(name))
    .map((name) => path.join(trail.real, name))
    .map((file) => unlessFailing(() => (stat(file)?.isFile() ? fs.readFileSync(file, 'utf8') : '')) ?? '');
  if (texts.length === 0) return trail;
  const rules = ignore({ allowRelativePaths: true }).add(texts.join('\n'));
  return { ...trail, ignores: [...trail.ignores, { depth: trail.parts.length, rules }] };
}

function describe(trail: Trail, file: string, realFile: string, header?: Header, plugin?: string): Found {
  const { parts, real, link, within, library, ignores } = trail;
  const name = parts[parts.length - 1] ?? path.basename(real);
  const folder = groupKey(name);
  const declared = header?.name === undefined || header.name === name ? folder : groupKey(header.name);
  const keys = declared === folder ? [folder] : [declared, folder];
  const ignored = ignores.some(({ depth, rules }) => rules.ignores([...parts.slice(depth), file].join('/')));
  return { parts, file, realFolder: real, realFile, header, keys, link, within, ignored, plugin, library };
}

/** One root's files that a harness might load. It can be brought up to date an entry at a time. */
export class RootSurvey implements Survey {
  readonly byEntry = new Map<string, Found[]>();
  readonly byKey = new Map<string, Found[]>();
  unreadable = false;
  private names = new Set<string>();
  /** By `nameKey`: those of `names` that may not be their own key. */
  private spelled?: Map<string, string[]>;
  private stamp = '';
  /** It was listed in the tick of the file clock in which it changed, so a further change may not show in its stamp. */
  private isFresh = false;
  private top: Trail;

  /** With `only`, it is about that one entry of the folder. */
  constructor(
    readonly real: string,
    private readonly only?: string,
  ) {
    this.top = { parts: [], real, above: [], ignores: [] };
  }

  get hasIgnoreFile(): boolean {
    return this.top.ignores.length > 0;
  }

  /** Looks at every entry. Once only. */
  fill(guide: Guide): this {
    this.list();
    for (const name of this.names) this.add(name, this.look(name, guide));
    return this;
  }

  /** Looks at new and vanished entries. `written` are those that a pass may have made or removed. Returns the keys that it touched. */
  relist(guide: Guide, mayHaveChanged: boolean, written: readonly string[]): string[] {
    const stamp = signature(unlessFailing(() => stat(this.real)));
    if (stamp === this.stamp && !(this.isFresh && mayHaveChanged)) return [];
    const moved = this.only === undefined && !this.unreadable ? written.filter((name) => this.hasMoved(name)) : [];
    if (moved.length > 0) {
      // That explains the new stamp. The listing, which costs as much as the root is large, waits for the next pass.
      for (const name of moved) if (!this.names.delete(name)) this.names.add(name);
      [this.stamp, this.isFresh, this.spelled] = [stamp, true, undefined];
      return this.lookAgain(guide, new Set(moved));
    }
    const stale = this.names;
    this.list();
    for (const name of this.names) if (!stale.delete(name)) stale.add(name);
    return this.lookAgain(guide, stale);
  }

  /** Looks at the entries with these name keys. Returns the keys that it touched. */
  update(guide: Guide, keys: Iterable<string>): string[] {
    const stale = new Set<string>();
    for (const key of keys) {
      this.spelled ??= groupBy(
        [...this.names].filter((name) => /[^a-z\d-]/.test(name)),
        nameKey,
      );
      for (const name of [key, ...(this.spelled.get(key) ?? [])]) if (this.names.has(name)) stale.add(name);
    }
    return this.lookAgain(guide, stale);
  }

  private hasMoved(name: string): boolean {
    return this.names.has(name) === !unlessFailing(() => lstat(this.real + path.sep + name));
  }

  private lookAgain(guide: Guide, stale: Set<string>): string[] {
    // These change the fate of every other entry.
    if ([SKILL_FILE, ...IGNORE_FILES].some((name) => stale.has(name))) for (const name of this.names) stale.add(name);
    return [...stale].flatMap((name) => {
      // The guide may still vouch for a slot that has gone, and an entry that is not listed is never looked at again.
      const [before, now] = [this.remove(name), this.names.has(name) ? this.look(name, guide) : []];
      this.add(name, now);
      return [...before, ...now].flatMap(({ keys }) => keys);
    });
  }

  private list(): void {
    const stats = unlessFailing(() => stat(this.real));
    this.stamp = signature(stats);
    this.isFresh = stats !== undefined && Date.now() < trustworthyFrom([stats]);
    const names = this.only === undefined ? unlessFailing(() => fs.readdirSync(this.real)) : [this.only];
    this.unreadable = !names;
    this.names = new Set(names?.sort());
    this.spelled = undefined;
    this.top = withIgnores(
      { ...this.top, ignores: [] },
      IGNORE_FILES.filter((name) => this.names.has(name)),
    );
  }

  private add(name: string, files: Found[]): void {
    if (files.length > 0) this.byEntry.set(name, files);
    for (const found of files) {
      for (const key of found.keys) addTo(this.byKey, key, found);
    }
  }

  private remove(name: string): Found[] {
    const files = this.byEntry.get(name) ?? [];
    const gone = new Set(files);
    this.byEntry.delete(name);
    for (const key of new Set(files.flatMap(({ keys }) => keys))) {
      const others = this.byKey.get(key)!.filter((found) => !gone.has(found));
      if (others.length > 0) this.byKey.set(key, others);
      else this.byKey.delete(key);
    }
    return files;
  }

  private look(name: string, guide: Guide): Found[] {
    if (guide.passesOver?.(this.real, name)) return [];
    const place = this.real + path.sep + name;
    const familiar = guide.familiar(place, name);
    if (familiar?.content) return this.recall(name, place, familiar.content, familiar.library, guide);

    const stats = unlessFailing(() => stat(place));
    if (stats?.isFile() && (name.endsWith('.md') || isSkillFile(name))) {
      const found = this.read(this.top, name, guide);
      // A README is nobody's skill, and is not worth a line among those skipped.
      return found && (isSkillFile(name) || !found.header?.traits.includes('no-frontmatter')) ? [found] : [];
    }
    const found: Found[] = [];
    const queue = stats?.isDirectory() ? this.enter({ ...this.top, library: familiar?.library }, name, true) : [];
    for (const trail of queue)
      if (queue.length <= MOST_FOLDERS || trail.within === undefined) this.visit(trail, guide, found, queue);
    return found;
  }

  private recall(
    name: string,
    place: string,
    content: NonNullable<Familiar['content']>,
    library: Found['library'],
    guide: Guide,
  ): Found[] {
    const { realFolder, headers } = content;
    const { above, ignores } = this.top;
    const link = realFolder === place ? undefined : 'leaves';
    const plugin = guide.pluginAbove(realFolder.slice(0, realFolder.lastIndexOf(path.sep)));
    return headers.map(([relative, header]) => {
      const inner = relative === SKILL_FILE ? [relative] : relative.split('/');
      const file = inner.pop()!;
      const real = inner.length > 0 ? path.join(realFolder, ...inner) : realFolder;
      const within = inner.length > 0 ? name : undefined;
      const trail: Trail = { parts: [name].concat(inner), real, above, ignores, link, within, library };
      return describe(trail, file, real + path.sep + file, header, plugin);
    });
  }

  /** The trail into a child folder, unless that leads back to where it came from. */
  private enter(trail: Trail, name: string, mayBeLink: boolean): Trail[] {
    const place = trail.real + path.sep + name;
    const real = mayBeLink ? unlessFailing(() => fs.realpathSync.native(place)) : place;
    const above = [...trail.above, trail.real];
    if (real === undefined || above.includes(real) || trail.parts.length >= LIMITS.depth) return [];
    const link = real === place ? trail.link : isInside(real, this.real) ? 'contained' : 'leaves';
    return [{ ...trail, parts: [...trail.parts, name], real, above, link }];
  }

  private visit(given: Trail, guide: Guide, found: Found[], queue: Trail[]): void {
    const entries = list(given.real) ?? [];
    const names = entries.map(({ name }) => name);
    const isPlugin = names.includes('.claude-plugin');
    let trail = withIgnores(given, names);
    const file = names.includes(SKILL_FILE) ? SKILL_FILE : names.find(isSkillFile);
    if (file !== undefined) {
      const library = trail.library ?? guide.familiar('', path.basename(trail.real), trail.real)?.library;
      const skill = this.read({ ...trail, library }, file, guide, names.includes(path.dirname(SIDECAR)));
      if (skill) found.push(skill);
      if (skill && file === SKILL_FILE) trail = { ...trail, library, within: trail.within ?? trail.parts.at(-1) };
    }
    // A skill that is a plugin too has skills inside it for any harness that takes it as one.
    if (trail.within !== undefined && !guide.nested && !isPlugin && given.within === undefined) return;
    for (const entry of entries) {
      const isLink = entry.isSymbolicLink();
      const isFolder = isLink
        ? unlessFailing(() => stat(trail.real + path.sep + entry.name))?.isDirectory()
        : entry.isDirectory();
      if (isFolder && entry.name !== '.git' && queue.length < LIMITS.skillsPerLibrary)
        queue.push(...this.enter(trail, entry.name, isLink));
    }
  }

  private read(trail: Trail, file: string, guide: Guide, hasAgents = false): Found | undefined {
    const place = trail.real + path.sep + file;
    const own = unlessFailing(() => fs.lstatSync(place));
    const realFile = own?.isSymbolicLink() ? unlessFailing(() => fs.realpathSync.native(place)) : place;
    const stats = realFile === place ? own : realFile && unlessFailing(() => stat(realFile));
    // Reading a pipe would never return.
    if (!realFile || !stats || !stats.isFile()) return undefined;
    const header = headerIn(realFile, stats.size, hasAgents ? path.join(trail.real, SIDECAR) : undefined);
    const found = describe(trail, file, realFile, header, guide.pluginAbove(trail.real));
    if (realFile !== place) found.linkedFile = isAtOrInside(realFile, trail.real) ? 'contained' : 'leaves';
    if (stats.nlink > 1) found.hardLinked = true;
    return found;
  }
}
