import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { LIMITS } from '../../core/limits';
import { unsafeName } from '../../core/source-listing';
import { parentsOf } from '../../core/tree';
import { lstat, unlessFailing } from '../../disk/files';
import { expandPath } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { reach } from '../../disk/projects';
import { skillNamed } from '../sync/settings';
import type { LibrarySkill, World } from '../world';

export function skillsNamed(world: World, names: readonly string[]): LibrarySkill[] {
  return [...new Set(names.map((name) => skillNamed(world, name.trim())))];
}

/** Its folder below the library, with `/`. */
export function placeOf({ group, name }: LibrarySkill): string {
  return group ? `${group}/${name}` : name;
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

/** Nothing is there, or only what a removed skill leaves behind, such as `scripts/__pycache__`. */
export function isVacant(folder: string): boolean {
  const stats = lstat(folder);
  if (!stats?.isDirectory()) return !stats;
  const isLeftover = (name: string): boolean => isIgnored(name) || isVacant(path.join(folder, name));
  return unlessFailing(() => fs.readdirSync(folder).every(isLeftover)) ?? false;
}

/**
 * Hands out folders for new skills, or says in a clause why not. No skill may land on, in or around something else,
 * whether that is on disk already or was handed out earlier.
 */
export function placeClaimer(world: World): (place: string) => string | undefined {
  const skills = new Set<string>();
  const groups = new Set<string>();
  return (place) => {
    const unfit = unfitPlace(place);
    if (unfit) return unfit;
    const above = parentsOf(place);
    const at = (folder: string): string => path.join(world.library.real, folder);
    const isTaken = (folder: string): boolean =>
      skills.has(nameKey(folder)) || Boolean(lstat(at(folder))?.isFile()) || isSkillFolder(at(folder));
    const obstacle =
      groups.has(nameKey(place)) || skills.has(nameKey(place)) || !isVacant(at(place)) ? place : above.find(isTaken);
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

export function projectFolder({ host }: Pick<World, 'host'>, typed: string): string {
  const folder = expandPath(typed, host, host.home);
  const { problem } = reach(folder);
  if (problem) throw new UserError(`There is no project folder at ${folder} (${problem}).`);
  return folder;
}

export function refusal(verdict: string, reasons: readonly string[]): UserError {
  const more = reasons.length > 5 ? [`There are ${reasons.length - 5} more.`] : [];
  return new UserError([verdict, ...reasons.slice(0, 5), ...more].join(' '));
}
