import path from 'node:path';
import { addTo } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { deadLibraryLink, leftOut, notASkill, unreadable } from '../../../shared/findings/library';
import { nameKey } from '../../../shared/text';
import type { LibraryCondition } from '../../core/guard';
import { LIMITS } from '../../core/limits';
import { isAbsence, isSystemError, linkTarget, stat, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { findSkills, type FoundSkill, isSkillFolder, type Search } from '../../disk/library';
import { tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { isVacant } from '../../disk/tree';
import { ownedIn } from '../../harnesses/roots';
import type { Stores } from '../stores';
import type { Layout } from './layout';
import { movesIn, regroupsIn } from './moves';

export interface LibraryListing extends LibraryCondition {
  /** By key. */
  skills: Map<string, FoundSkill>;
  /** Keys by path and by real path. */
  keys: Map<string, string>;
  /** Further skills with a name that is taken. */
  rivals: Map<string, FoundSkill[]>;
  /** Known skills that cannot be read as skills, yet are not gone. Their slots stay as they are. */
  frozen: Map<string, 'damaged' | 'unreadable'>;
  /** By key: skills that have been renamed by hand, with the former name, which is still among `vanished`. */
  moves: Map<string, string>;
  /** By key: skills whose grouping folder was off and has been renamed by hand. */
  regroups: Map<string, [from: string, to: string]>;
  links: string[];
  findings: Finding[];
}

export function noListing(): LibraryListing {
  const maps = {
    skills: new Map(),
    keys: new Map(),
    rivals: new Map(),
    frozen: new Map(),
    moves: new Map(),
    regroups: new Map(),
  };
  return { ...maps, links: [], findings: [], missing: false, present: 0, known: 0, vanished: [] };
}

function lacksSkillFile(folder: string): boolean {
  return unlessFailing(() => stat(folder)?.isDirectory() && !isSkillFolder(folder)) ?? false;
}

/**
 * Lists the library, and accounts for every skill that it used to have. A skill whose record `stands` is taken to be a skill
 * still, if its folder is there.
 */
export function listLibrary(stores: Stores, layout: Layout, stands?: (key: string) => boolean): LibraryListing {
  const { host } = stores;
  const records = stores.state.skills;
  const { real } = layout.library;
  const isOwned = [...layout.roots.values()].find(({ role }) => role === 'library')?.isOwned ?? ownedIn(real);
  const listing = noListing();
  let search: Search = { skills: [], unreadable: [], hollow: [], conflictCopies: [], links: [], tooMany: false };
  try {
    const known = (folder: string, name: string): Pick<FoundSkill, 'real' | 'via'> | undefined => {
      const last = records.get(nameKey(name))?.library;
      if (last?.path !== folder || !stands!(nameKey(name))) return undefined;
      return { real: last.real ?? folder, ...(last.via && { via: last.via }) };
    };
    search = findSkills(real, (folder) => isOwned(folder.slice(real.length + 1)), { known: stands && known });
  } catch (error) {
    if (!isSystemError(error)) throw error;
    if (isAbsence(error) && !unlessFailing(() => stat(real))) listing.missing = true;
    else listing.failure = errorMessage(error);
  }
  if (search.tooMany) listing.failure = `it has more than ${LIMITS.skillsPerLibrary} skills`;
  const found = search.skills;

  const keys = new Set(found.map(({ key }) => key));
  const damaged = new Set<string>();
  for (const [key, { name, library }] of records) {
    if (!library) continue;
    listing.known++;
    if (keys.has(key)) continue;
    const isHidden = search.unreadable.some((folder) => isAtOrInside(library.path, folder.path));
    if (isHidden) listing.frozen.set(key, 'unreadable');
    else if (isInside(library.path, real) && lacksSkillFile(library.path)) {
      listing.frozen.set(key, 'damaged');
      damaged.add(library.path);
    } else listing.vanished.push(name);
  }

  const isInDamaged = (folder: string): boolean =>
    isInside(folder, real) && (damaged.has(folder) || isInDamaged(path.dirname(folder)));
  for (const skill of found) {
    // An example inside a skill that lost its SKILL.md is still not a skill.
    if (damaged.size > 0 && isInDamaged(skill.path)) continue;
    listing.keys.set(skill.path, skill.key).set(skill.real, skill.key);
    const first = listing.skills.get(skill.key);
    // The one that harnesses already have keeps the name.
    const [used, rival] =
      !first || records.get(skill.key)?.library?.path === skill.path ? [skill, first] : [first, skill];
    listing.skills.set(skill.key, used);
    if (rival) addTo(listing.rivals, skill.key, rival);
  }
  listing.links = search.links;
  listing.moves = movesIn(stores, real, listing);
  listing.regroups = regroupsIn(stores, layout, listing.skills);
  listing.present = listing.skills.size + listing.frozen.size;

  const copies = search.conflictCopies.map((file) => ({
    path: path.relative(real, file),
    reason: 'conflict-copy' as const,
  }));
  // What a removed skill leaves behind was named when it was removed.
  const isLeftover = (folder: string): boolean =>
    isVacant(folder, host) && tryListing(folder, localRuleAt(folder, host))?.leftovers === true;
  listing.findings = [
    ...search.unreadable.map(({ path: at, reason, isDeadLink }) => {
      const name = path.basename(at);
      if (!isDeadLink) return unreadable(undefined, at, reason);
      return deadLibraryLink(name, at, linkTarget(at), listing.frozen.has(nameKey(name)));
    }),
    ...search.hollow.filter((folder) => !damaged.has(folder) && !isLeftover(folder)).map(notASkill),
    ...(copies.length > 0 ? [leftOut(undefined, real, copies)] : []),
  ];
  return listing;
}

/** Keys of the skills that came, went or moved between two listings. */
export function movedSkills(before: LibraryListing, after: LibraryListing): string[] {
  const place = ({ skills, rivals, frozen, moves, regroups }: LibraryListing, key: string): string =>
    `${skills.get(key)?.path} ${skills.get(key)?.real} ${rivals.get(key)?.map((rival) => rival.path)} ${frozen.get(key)} ${moves.get(key)} ${regroups.get(key)}`;
  const keys = [before, after].flatMap(({ skills, frozen }) => [...skills.keys(), ...frozen.keys()]);
  return [...new Set(keys)].filter((key) => place(before, key) !== place(after, key));
}
