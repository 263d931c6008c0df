import path from 'node:path';
import { UserError } from '../../shared/errors';
import type { LeftOut } from '../../shared/source-contents';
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

/** `ignored` are the names in the folder that Skillkeep never copies, and so does not list. */
export type Listing = Map<string, Entry> & { ignored?: Set<string> };
export type ListedFile = Extract<Entry, { kind: 'file' }>;

const MAX_LINK_HOPS = 16;
const MAX_LINK_LENGTH = 4096;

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
    const ignored = names.findIndex(isIgnored);
    let folder = top;
    for (const name of names.slice(0, ignored)) {
      let next = folder.get(name);
      if (next?.kind !== 'folder') folder.set(name, (next = { kind: 'folder', entries: new Map() }));
      folder = next.entries;
    }
    if (ignored < 0) folder.set(names.at(-1)!, entry);
    else (folder.ignored ??= new Set()).add(names[ignored]!);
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

/** `real` is the path with no link in it, `.` for the top. A path into a submodule ends at the submodule. */
export type Found =
  | { real: string; entry: Exclude<Entry, { kind: 'link' }> }
  | { entry?: undefined; why: Extract<LeftOut['why'], 'outside-link' | 'dead-link' | 'loop'> };

/** Where a path ends, through any links. It never touches a disk, so nothing above `top` can be reached. */
export function entryAt(top: Listing, wanted: string): Found {
  const names: string[] = [];
  const trail: Exclude<Entry, { kind: 'link' }>[] = [{ kind: 'folder', entries: top }];
  const pending = wanted.split('/').reverse();
  for (let hops = 0, name = pending.pop(); name !== undefined; name = pending.pop()) {
    const parent = trail.at(-1)!;
    if (parent.kind === 'submodule') break;
    if (parent.kind !== 'folder') return { why: 'dead-link' };
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (names.pop() === undefined) return { why: 'outside-link' };
      trail.pop();
      continue;
    }
    const entry = parent.entries.get(name);
    if (!entry) return { why: 'dead-link' };
    if (entry.kind === 'link') {
      if (path.win32.isAbsolute(entry.target)) return { why: 'outside-link' };
      if (++hops > MAX_LINK_HOPS) return { why: 'loop' };
      if (entry.target.length > MAX_LINK_LENGTH) return { why: 'dead-link' };
      pending.push(...entry.target.split(/[/\\]/).reverse());
    } else {
      names.push(name);
      trail.push(entry);
    }
  }
  return { real: names.join('/') || '.', entry: trail.at(-1)! };
}

/** Whether a path is this folder or lies below it. */
export function isWithin(folder: string, file: string): boolean {
  return folder === '.' || file === folder || file.startsWith(`${folder}/`);
}

export type RealFile = ListedFile & { real: string };

/**
 * The files below a folder, with each link turned into the files it stands for. Throws a `UserError`, worded as a clause,
 * if they cannot be written safely. `passedOver` is what no skill's text includes.
 */
export function filesBelow(
  top: Listing,
  folder: string,
): { files: Map<string, RealFile>; leftOut: LeftOut[]; passedOver: LeftOut[] } {
  const files = new Map<string, RealFile>();
  const leftOut: LeftOut[] = [];
  const passedOver: LeftOut[] = [];
  let visited = 0;
  let bytes = 0;
  const visit = (listing: Listing, at: string, prefix: string, above: Listing[]): void => {
    if (above.length > LIMITS.depth) throw new UserError(`it is over ${LIMITS.depth} folders deep`);
    for (const name of [...(listing.ignored ?? [])].sort(byText).filter((one) => one !== '.git')) {
      const why = name === 'node_modules' || name === '.venv' ? 'packages' : 'ignored';
      passedOver.push({ path: printable(prefix + name), why });
    }
    const keys = new Set<string>();
    // Git and each file system list a folder in an order of their own.
    for (const [name, listed] of [...listing].sort(([a], [b]) => byText(a, b))) {
      const shown = printable(prefix + name);
      const unsafe = unsafeName(name);
      if (unsafe) throw new UserError(unsafe);
      if (keys.has(nameKey(name))) throw new UserError(`${shown} and another name differ only in letter case`);
      keys.add(nameKey(name));
      const here = at === '.' ? name : `${at}/${name}`;
      const found = listed.kind === 'link' ? entryAt(top, here) : { real: here, entry: listed };
      if (!found.entry) leftOut.push({ path: shown, why: found.why });
      else if (found.entry.kind === 'submodule') leftOut.push({ path: shown, why: 'submodule' });
      else if (found.entry.kind === 'file') {
        files.set(prefix + name, { ...found.entry, real: found.real });
        bytes += found.entry.size;
      } else {
        const { entries } = found.entry;
        if ([...entries.keys()].some(marksEnvironment) && !isSkill(entries))
          passedOver.push({ path: shown, why: 'packages' });
        else if (above.includes(entries) || isWithin(found.real, at)) leftOut.push({ path: shown, why: 'loop' });
        else visit(entries, found.real, `${prefix}${name}/`, [...above, entries]);
      }
      if (files.size > LIMITS.filesPerSkill || ++visited > 4 * LIMITS.filesPerSkill) {
        throw new UserError(`it has over ${count(LIMITS.filesPerSkill, 'file')}`);
      }
      if (bytes > LIMITS.bytesPerSkill) throw new UserError(`it is over ${LIMITS.bytesPerSkill / 2 ** 20} MB`);
    }
  };
  const start = folderAt(top, folder) ?? new Map();
  visit(start, folder, '', [start]);
  return { files, leftOut, passedOver };
}

/** The files of a skill as they lie in its folder. It throws as `filesBelow` does, and for a link that leaves the folder. */
export function filesOf(skill: Listing): { files: Map<string, ListedFile>; leftOut: LeftOut[] } {
  const { files, leftOut } = filesBelow(skill, '.');
  for (const { path: link, why } of leftOut) {
    if (why === 'outside-link') throw new UserError(`the link ${link} leads outside the skill`);
    if (why === 'loop') throw new UserError(`the link ${link} is a loop`);
  }
  if (![...files.keys()].some(isSkillFile)) throw new UserError('it has no SKILL.md that can be read');
  return { files, leftOut };
}
