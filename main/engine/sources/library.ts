import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { abridged, nameKey } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { LIMITS } from '../../core/limits';
import type { Origin } from '../../core/origins';
import { unsafeName } from '../../core/source-listing';
import { parentsOf, type Tree, treeWhere } from '../../core/tree';
import { gitEntriesOf } from '../../disk/clone';
import { lstat, realPath } from '../../disk/files';
import { expandPath } from '../../disk/host';
import { type FoundSkill, isSkillFolder } from '../../disk/library';
import { tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { reach } from '../../disk/projects';
import { keptTree } from '../../disk/source-records';
import { isVacant } from '../../disk/tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { skillNamed } from '../settings/settings';

export function skillsNamed(index: Index, names: readonly string[]): FoundSkill[] {
  return [...new Set(names.map((name) => skillNamed(index, name.trim())))];
}

/** Why the library would not find a skill in this folder, or could not hold one there on every system. A clause. */
export function unfitPlace(place: string): string | undefined {
  const names = place.split('/');
  if (names.length > LIMITS.depth) return 'its folder is too deep';
  const hidden = names.find((name) => name.startsWith('.') || isIgnored(name));
  return names.map(unsafeName).find(Boolean) ?? (hidden && `the library does not read a folder called ${hidden}`);
}

export function unfitName(name: string): string | undefined {
  return name.includes('/') ? 'a name cannot hold a /' : unfitPlace(name);
}

/**
 * Hands out folders for new skills, or says in a clause why not. No skill may land on, in or around something else,
 * whether that is on disk already or was handed out earlier.
 */
export function placeClaimer(index: Index): (place: string) => string | undefined {
  const skills = new Set<string>();
  const groups = new Set<string>();
  return (place) => {
    const unfit = unfitPlace(place);
    if (unfit) return unfit;
    const above = parentsOf(place);
    const at = (folder: string): string => path.join(index.library.real, folder);
    const isTaken = (folder: string): boolean =>
      skills.has(nameKey(folder)) || Boolean(lstat(at(folder))?.isFile()) || isSkillFolder(at(folder));
    const obstacle =
      groups.has(nameKey(place)) || skills.has(nameKey(place)) || !isVacant(at(place), index.host)
        ? place
        : above.find(isTaken);
    if (obstacle) return `${at(obstacle)} is in the way`;
    skills.add(nameKey(place));
    for (const folder of above) groups.add(nameKey(folder));
    return undefined;
  };
}

export function refuseIfHeld(findings: readonly Finding[]): void {
  const hold = findings.find(({ kind }) => kind === 'held');
  if (hold) throw new UserError(hold.message);
}

export function projectFolder({ host }: Pick<Index, 'host'>, typed: string): string {
  const folder = expandPath(typed, host, host.home);
  const { problem } = reach(folder);
  if (problem) throw new UserError(`There is no project folder at ${folder} (${problem}).`);
  return folder;
}

/** Replaces a skill with a source's version. A link in the library is replaced too, and its folder is left alone. */
export function putFromSource(action: Action, folder: string, tree: Tree, known: Origin | undefined): void {
  const base = keptTree(action.index.history, nameKey(path.basename(folder)), known?.hash);
  if (lstat(folder)?.isSymbolicLink()) {
    action.notes.push(`${folder} stops being a link. ${realPath(folder)} is left as it is.`);
  }
  // A source's local files are given again where they are missing, and follow it where they were never changed.
  const isThere = (file: string): boolean =>
    lstat(folder)?.isDirectory() === true && lstat(path.join(folder, file)) !== undefined;
  action.putTree(folder, tree, { base: base && treeWhere(base, isThere), replacesLink: true });
}

/** Removes a library skill's text, and says what stays. */
export function removeSkill(action: Action, folder: string): void {
  const listing = lstat(folder)?.isDirectory() ? tryListing(folder, localRuleAt(folder, action.index.host)) : undefined;
  const staying = listing ? [...listing.local, ...listing.packages, ...gitEntriesOf(listing)] : [];
  if (staying.length > 0) action.notes.push(`${folder} keeps ${abridged(staying)}: only a skill's text is removed.`);
  action.putTree(folder, null);
}
