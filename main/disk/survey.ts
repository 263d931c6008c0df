import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { byText, nameKey } from '../../shared/text';
import { type Found, groupKey, type Survey } from '../core/catalog/view';
import { type Header, readHeader } from '../core/frontmatter';
import { LIMITS } from '../core/limits';
import { isSkillFile, SKILL_FILE } from '../core/tree';
import { signature, stat, unlessFailing } from './files';
import { isAtOrInside, isInside } from './host';
import { trustworthyFrom } from './tree';

const IGNORE_FILES = ['.gitignore', '.ignore', '.fdignore'];
/** Below one entry of a root. It bounds the walk through a skill's `node_modules`. */
const MOST_FOLDERS = 4000;
/** Of one file. No harness puts more than this before a model, and the frontmatter comes first. */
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
}

/** What holds for everything below a folder. */
interface Trail extends Pick<Found, 'parts' | 'link' | 'within' | 'library'> {
  real: string;
  above: readonly string[];
  ignores: readonly { depth: number; rules: Ignore }[];
}

function list(folder: string): fs.Dirent[] | undefined {
  return unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true }))?.sort((a, b) => byText(a.name, b.name));
}

function headerIn(file: string, size: number): Header | undefined {
  return size > MOST_BYTES
    ? { traits: ['unusual-yaml'], size }
    : unlessFailing(() => readHeader(fs.readFileSync(file)));
}

function withIgnores(trail: Trail, names: readonly string[]): Trail {
  const texts = IGNORE_FILES.filter((name) => names.includes(name))
    .map((name) => path.join(trail.real, name))
    .map((file) => unlessFailing(() => (stat(file)?.isFile() ? fs.readFileSync(file, 'utf8') : '')) ?? '');
  if (texts.length === 0) return trail;
  const rules = ignore({ allowRelativePaths: true }).add(texts.join('\n'));
  return { ...trail, ignores: [...trail.ignores, { depth: trail.parts.length, rules }] };
}

/** One root's files that a harness might load. It can be brought up to date an entry at a time. */
export class RootSurvey implements Survey {
  readonly byEntry = new Map<string, Found[]>();
  readonly byKey = new Map<string, Found[]>();
  unreadable = false;
  /** The root's entries, by `nameKey`. */
  private names = new Map<string, string[]>();
  private stamp = '';
  private top: Trail;

  constructor(readonly real: string) {
    this.top = { parts: [], real, above: [], ignores: [] };
  }

  /** Looks at new entries and at those with these name keys, or with null at all. Returns the keys that it touched. */
  update(guide: Guide, changed: ReadonlySet<string> | null): Set<string> {
    const stale = new Set<string>();
    const stats = unlessFailing(() => stat(this.real));
    if (!changed || signature(stats) !== this.stamp) {
      // A change within the same tick of the file clock would not show.
      this.stamp = stats && Date.now() >= trustworthyFrom([stats]) ? signature(stats) : '';
      const before = new Set([...this.names.values()].flat());
      const names = unlessFailing(() => fs.readdirSync(this.real))?.sort(byText);
      this.unreadable = !names;
      this.names = new Map();
      for (const name of names ?? []) {
        const key = nameKey(name);
        this.names.set(key, [...(this.names.get(key) ?? []), name]);
        if (!before.delete(name) || !changed) stale.add(name);
      }
      for (const name of before) stale.add(name);
      this.top = withIgnores({ ...this.top, ignores: [] }, names ?? []);
    }
    for (const key of changed ?? []) for (const name of this.names.get(key) ?? []) stale.add(name);
    // These change the fate of every other entry.
    if (changed && [SKILL_FILE, ...IGNORE_FILES].some((name) => stale.has(name))) return this.update(guide, null);

    const touched = new Set<string>();
    for (const name of stale) this.replace(name, this.look(name, guide), touched);
    return touched;
  }

  private replace(name: string, now: Found[], touched: Set<string>): void {
    for (const found of this.byEntry.get(name) ?? []) {
      for (const key of found.keys) {
        const others = this.byKey.get(key)?.filter((other) => other !== found) ?? [];
        if (others.length > 0) this.byKey.set(key, others);
        else this.byKey.delete(key);
        touched.add(key);
      }
    }
    if (now.length > 0) this.byEntry.set(name, now);
    else this.byEntry.delete(name);
    for (const found of now) {
      for (const key of found.keys) {
        if (!this.byKey.get(key)?.push(found)) this.byKey.set(key, [found]);
        touched.add(key);
      }
    }
  }

  private look(name: string, guide: Guide): Found[] {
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
    const link = realFolder === place ? undefined : 'leaves';
    return headers.map(([relative, header]) => {
      const inner = relative.split('/');
      const file = inner.pop()!;
      const real = [realFolder, ...inner].join(path.sep);
      const within = inner.length > 0 ? name : undefined;
      const trail: Trail = { ...this.top, parts: [name, ...inner], real, link, within, library };
      return this.describe(trail, file, real + path.sep + file, header, guide.pluginAbove(path.dirname(realFolder)));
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
    let trail = withIgnores(given, names);
    const file = names.includes(SKILL_FILE) ? SKILL_FILE : names.find(isSkillFile);
    if (file !== undefined) {
      const library = trail.library ?? guide.familiar('', path.basename(trail.real), trail.real)?.library;
      const skill = this.read({ ...trail, library }, file, guide);
      if (skill) found.push(skill);
      if (skill && file === SKILL_FILE) trail = { ...trail, library, within: trail.within ?? trail.parts.at(-1) };
    }
    if (trail.within !== undefined && !guide.nested) return;
    for (const entry of entries) {
      const isLink = entry.isSymbolicLink();
      const isFolder = isLink
        ? unlessFailing(() => stat(trail.real + path.sep + entry.name))?.isDirectory()
        : entry.isDirectory();
      if (isFolder && entry.name !== '.git' && queue.length < LIMITS.skillsPerLibrary)
        queue.push(...this.enter(trail, entry.name, isLink));
    }
  }

  private read(trail: Trail, file: string, guide: Guide): Found | undefined {
    const place = trail.real + path.sep + file;
    const own = unlessFailing(() => fs.lstatSync(place));
    const realFile = own?.isSymbolicLink() ? unlessFailing(() => fs.realpathSync.native(place)) : place;
    const stats = realFile === place ? own : realFile && unlessFailing(() => stat(realFile));
    // Reading a pipe would never return.
    if (!realFile || !stats || !stats.isFile()) return undefined;
    const found = this.describe(trail, file, realFile, headerIn(realFile, stats.size), guide.pluginAbove(trail.real));
    if (realFile !== place) found.linkedFile = isAtOrInside(realFile, trail.real) ? 'contained' : 'leaves';
    if (stats.nlink > 1) found.hardLinked = true;
    return found;
  }

  private describe(
    trail: Trail,
    file: string,
    realFile: string,
    header: Header | undefined,
    plugin: string | undefined,
  ): Found {
    const { parts, real, link, within, library, ignores } = trail;
    const folder = groupKey(parts.at(-1) ?? path.basename(this.real));
    const declared = header?.name === undefined ? folder : groupKey(header.name);
    const keys = declared === folder ? [folder] : [declared, folder];
    const ignored = ignores.some(({ depth, rules }) => rules.ignores([...parts.slice(depth), file].join('/')));
    return { parts, file, realFolder: real, realFile, header, keys, link, within, ignored, plugin, library };
  }
}
