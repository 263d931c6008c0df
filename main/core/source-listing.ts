import path from 'node:path';
import { UserError } from '../../shared/errors';
import { byText, count, nameKey, printable } from '../../shared/text';
import { isIgnored, marksEnvironment } from './ignored';
import { LIMITS } from './limits';
import { isSkillFile } from './tree';

/** One name in a source. `id` is what its content is read by: a git object or a file's path. */
export type Entry =
  | { kind: 'file'; id: string; size: number; executable: boolean }
  | { kind: 'link'; target: string }
  | { kind: 'submodule' }
  | { kind: 'folder'; entries: Listing };

export type Listing = Map<string, Entry>;
export type ListedFile = Extract<Entry, { kind: 'file' }>;

const MAX_LINK_HOPS = 16;

/** Why this cannot be one name in a path on any system. */
export function unsafeName(name: string): string | undefined {
  // Windows drops trailing dots and spaces, macOS some invisible characters, and NTFS has short names and streams.
  const asStored = name.replace(/\p{Cf}/gu, '').replace(/[. ]*(:.*)?$/, '');
  if (/^[. ]*$/.test(name) || /[/\\\p{Cc}]/u.test(name) || /^(\.git|git~1)$/i.test(asStored)) {
    return `the name "${printable(name)}" is not safe to write`;
  }
  return Buffer.byteLength(name) > 255 ? 'a name is longer than 255 bytes' : undefined;
}

/** From paths with `/`. Ignored names are left out. */
export function listingOf(entries: Iterable<[path: string, entry: Entry]>): Listing {
  const top: Listing = new Map();
  for (const [file, entry] of entries) {
    const names = file.split('/');
    if (names.length > 2 * LIMITS.depth) throw new UserError(`A path is over ${2 * LIMITS.depth} folders deep.`);
    if (names.some(isIgnored)) continue;
    let folder = top;
    for (const name of names.slice(0, -1)) {
      let next = folder.get(name);
      if (next?.kind !== 'folder') folder.set(name, (next = { kind: 'folder', entries: new Map() }));
      folder = next.entries;
    }
    folder.set(names.at(-1)!, entry);
  }
  return top;
}

/** Links are not followed. */
export function folderAt(top: Listing, folder: string): Listing | undefined {
  let listing: Listing | undefined = top;
  for (const name of folder === '.' ? [] : folder.split('/')) {
    const entry: Entry | undefined = listing?.get(name);
    listing = entry?.kind === 'folder' ? entry.entries : undefined;
  }
  return listing;
}

export function isSkill(listing: Listing | undefined): boolean {
  return [...(listing ?? [])].some(([name, { kind }]) => isSkillFile(name) && kind !== 'folder');
}

/** Every skill at or below a folder. `inside` is the outermost skill that holds it. */
export function skillsIn(listing: Listing, at = '.', inside?: string): { path: string; inside?: string }[] {
  const own = isSkill(listing);
  const below = [...listing]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([name, entry]) =>
      entry.kind === 'folder'
        ? skillsIn(entry.entries, at === '.' ? name : `${at}/${name}`, inside ?? (own ? at : undefined))
        : [],
    );
  return own ? [{ path: at, inside }, ...below] : below;
}

/** Where a link ends, found without touching a disk. Undefined when it is dead. */
function follow(skill: Listing, link: string[], shown: string): { at: string[]; entry: Entry } | undefined {
  let at: string[] = [];
  let entry: Entry | undefined;
  const folderEntry = (names: string[]): Extract<Entry, { kind: 'folder' }> | undefined => {
    const entries = folderAt(skill, names.join('/') || '.');
    return entries && { kind: 'folder', entries };
  };
  const pending = [...link];
  for (let hops = 0, name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === '..' && at.length === 0) throw new UserError(`the link ${shown} leads outside the skill`);
    const parent = folderEntry(at);
    if (!parent) return undefined;
    const staysOrRises = ['', '.', '..'].includes(name);
    at = name === '..' ? at.slice(0, -1) : staysOrRises ? at : [...at, name];
    entry = staysOrRises ? folderEntry(at) : parent.entries.get(name);
    if (entry?.kind !== 'link') continue;
    if (path.win32.isAbsolute(entry.target)) throw new UserError(`the link ${shown} leads outside the skill`);
    if (++hops > MAX_LINK_HOPS) throw new UserError(`the link ${shown} is a loop`);
    at.pop();
    pending.unshift(...entry.target.split(/[/\\]/));
  }
  return entry && { at, entry };
}

/**
 * The files of a skill, with each link turned into the files it stands for. `left` names submodules and dead links.
 * Throws a `UserError`, worded as a clause, for a skill that cannot be written safely.
 */
export function filesOf(skill: Listing): { files: Map<string, ListedFile>; left: string[] } {
  const files = new Map<string, ListedFile>();
  const left: string[] = [];
  let visited = 0;
  let bytes = 0;
  const visit = (listing: Listing, real: string[], prefix: string, above: Listing[]): void => {
    if (above.length > LIMITS.depth) throw new UserError(`it is over ${LIMITS.depth} folders deep`);
    const keys = new Set<string>();
    for (const [name, listed] of listing) {
      const shown = printable(prefix + name);
      const unsafe = unsafeName(name);
      if (unsafe) throw new UserError(unsafe);
      if (keys.has(nameKey(name))) throw new UserError(`${shown} and another name differ only in letter case`);
      keys.add(nameKey(name));
      const here = [...real, name];
      const { at = here, entry } = listed.kind === 'link' ? (follow(skill, here, shown) ?? {}) : { entry: listed };
      if (entry?.kind === 'file') {
        files.set(prefix + name, entry);
        bytes += entry.size;
      } else if (entry?.kind === 'folder') {
        if ([...entry.entries.keys()].some(marksEnvironment) && !isSkill(entry.entries)) continue;
        if (above.includes(entry.entries)) throw new UserError(`the link ${shown} is a loop`);
        visit(entry.entries, at, `${prefix}${name}/`, [...above, entry.entries]);
      } else left.push(shown);
      if (files.size > LIMITS.filesPerSkill || ++visited > 4 * LIMITS.filesPerSkill) {
        throw new UserError(`it has over ${count(LIMITS.filesPerSkill, 'file')}`);
      }
      if (bytes > LIMITS.bytesPerSkill) throw new UserError(`it is over ${LIMITS.bytesPerSkill / 2 ** 20} MB`);
    }
  };
  visit(skill, [], '', [skill]);
  if (![...files.keys()].some(isSkillFile)) throw new UserError('it has no SKILL.md that can be read');
  return { files, left };
}
