import path from 'node:path';
import { addTo } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { leftOut, notASkill, unreadable } from '../../../shared/findings/library';
import { nameKey } from '../../../shared/text';
import { readHeader } from '../../core/frontmatter';
import type { LibraryCondition } from '../../core/guard';
import { LIMITS } from '../../core/limits';
import type { Shaped } from '../../core/shape';
import { isSkillFile } from '../../core/tree';
import { isAbsence, isSystemError, stat, unlessFailing } from '../../disk/files';
import { type Host, isAtOrInside, isInside, relativePath } from '../../disk/host';
import { findSkills, type FoundSkill, isSkillFolder, type Search } from '../../disk/library';
import { tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import type { SkillRecord, SkillSummary } from '../../disk/state';
import { isVacant, type Scan } from '../../disk/tree';
import { ownedIn } from '../../harnesses/roots';
import type { Layout } from './layout';

export interface LibraryIndex extends LibraryCondition {
  /** By key. */
  skills: Map<string, FoundSkill>;
  /** Keys by path and by real path. */
  keys: Map<string, string>;
  /** Further skills with a name that is taken. */
  rivals: Map<string, FoundSkill[]>;
  /** Known skills that cannot be read as skills, yet are not gone. Their slots stay as they are. */
  frozen: Map<string, 'damaged' | 'unreadable'>;
  links: string[];
  findings: Finding[];
}

export function emptyIndex(): LibraryIndex {
  const maps = { skills: new Map(), keys: new Map(), rivals: new Map(), frozen: new Map() };
  return { ...maps, links: [], findings: [], missing: false, present: 0, known: 0, vanished: [] };
}

/** What a dry run supposes the library to hold, by path: a tree, a link to a folder, or nothing. */
export type Supposed = ReadonlyMap<string, Shaped | string | null>;

function suppose(found: FoundSkill[], supposed: Supposed, library: string): FoundSkill[] {
  const skills = found.filter(
    (skill) => supposed.get(skill.path) !== null && typeof supposed.get(skill.path) !== 'string',
  );
  const present = new Set(skills.map((skill) => skill.path));
  for (const [file, content] of supposed) {
    if (content === null || present.has(file)) continue;
    const name = path.basename(file);
    const group = relativePath(library, path.dirname(file));
    skills.push({ name, key: nameKey(name), path: file, real: typeof content === 'string' ? content : file, group });
  }
  return skills;
}

function lacksSkillFile(folder: string): boolean {
  return unlessFailing(() => stat(folder)?.isDirectory() && !isSkillFolder(folder)) ?? false;
}

/** Lists the library, and accounts for every skill that it used to have. */
export function indexLibrary(
  layout: Layout,
  records: ReadonlyMap<string, SkillRecord>,
  host: Host,
  supposed?: Supposed,
): LibraryIndex {
  const { real } = layout.library;
  const isOwned = [...layout.roots.values()].find(({ role }) => role === 'library')?.isOwned ?? ownedIn(real);
  const index = emptyIndex();
  let search: Search = { skills: [], unreadable: [], hollow: [], conflictCopies: [], links: [], tooMany: false };
  try {
    search = findSkills(real, (folder) => isOwned(folder.slice(real.length + 1)));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    if (isAbsence(error) && !unlessFailing(() => stat(real))) index.missing = !supposed?.size;
    else index.failure = errorMessage(error);
  }
  if (search.tooMany) index.failure = `it has more than ${LIMITS.skillsPerLibrary} skills`;
  const found = supposed ? suppose(search.skills, supposed, real) : search.skills;

  const keys = new Set(found.map(({ key }) => key));
  const damaged = new Set<string>();
  for (const [key, { name, library }] of records) {
    if (!library || supposed?.get(library.path) === null) continue;
    index.known++;
    if (keys.has(key)) continue;
    const isHidden = search.unreadable.some((folder) => isAtOrInside(library.path, folder.path));
    if (isHidden) index.frozen.set(key, 'unreadable');
    else if (isInside(library.path, real) && lacksSkillFile(library.path)) {
      index.frozen.set(key, 'damaged');
      damaged.add(library.path);
    } else index.vanished.push(name);
  }

  const isInDamaged = (folder: string): boolean =>
    isInside(folder, real) && (damaged.has(folder) || isInDamaged(path.dirname(folder)));
  for (const skill of found) {
    // An example inside a skill that lost its SKILL.md is still not a skill.
    if (damaged.size > 0 && isInDamaged(skill.path)) continue;
    index.keys.set(skill.path, skill.key).set(skill.real, skill.key);
    const first = index.skills.get(skill.key);
    // The one that harnesses already have keeps the name.
    const [used, rival] =
      !first || records.get(skill.key)?.library?.path === skill.path ? [skill, first] : [first, skill];
    index.skills.set(skill.key, used);
    if (rival) addTo(index.rivals, skill.key, rival);
  }
  index.links = search.links;
  index.present = index.skills.size + index.frozen.size;

  const copies = search.conflictCopies.map((file) => ({
    path: path.relative(real, file),
    reason: 'conflict-copy' as const,
  }));
  // What a removed skill leaves behind was named when it was removed.
  const isLeftover = (folder: string): boolean =>
    isVacant(folder, host) && tryListing(folder, localRuleAt(folder, host))?.leftovers === true;
  index.findings = [
    ...search.unreadable.map((folder) => unreadable(undefined, folder.path, folder.reason)),
    ...search.hollow
      .filter((folder) => !damaged.has(folder) && !supposed?.has(folder) && !isLeftover(folder))
      .map(notASkill),
    ...(copies.length > 0 ? [leftOut(undefined, real, copies)] : []),
  ];
  return index;
}

/** Keys of the skills that came, went or moved between two listings. */
export function movedSkills(before: LibraryIndex, after: LibraryIndex): string[] {
  const place = ({ skills, rivals, frozen }: LibraryIndex, key: string): string =>
    `${skills.get(key)?.path} ${skills.get(key)?.real} ${rivals.get(key)?.map((rival) => rival.path)} ${frozen.get(key)}`;
  const keys = [before, after].flatMap(({ skills, frozen }) => [...skills.keys(), ...frozen.keys()]);
  return [...new Set(keys)].filter((key) => place(before, key) !== place(after, key));
}

export function summarise(scan: Scan, earlier?: SkillSummary): SkillSummary {
  const headers: SkillSummary['headers'] =
    earlier?.version === scan.version
      ? earlier.headers
      : [...scan.files]
          .filter(([file]) => isSkillFile(path.posix.basename(file)))
          .map(([file, { bytes }]) => [file, readHeader(bytes)]);
  const hardLinked = headers.some(([file]) => (scan.stats.get(file)?.nlink ?? 1) > 1);
  return {
    version: scan.version,
    headers,
    ...((scan.leftovers || scan.links.size > 0 || hardLinked) && { irregular: true }),
    ...(scan.links.size > 0 && { links: [...scan.links] }),
    ...(scan.skipped.length > 0 && { skipped: scan.skipped }),
  };
}
