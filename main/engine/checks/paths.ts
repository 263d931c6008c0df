import path from 'node:path';
import type { Input } from '../../../shared/commands';
import type { Skipped } from '../../../shared/commands/checks';
import { errorMessage, UserError } from '../../../shared/errors';
import { byText } from '../../../shared/text';
import { LIMITS } from '../../core/limits';
import { isSkillFile } from '../../core/tree';
import { isSystemError, realPath, stat } from '../../disk/files';
import { expandPath, type Host, isAtOrInside, isInside } from '../../disk/host';
import { findSkills, type FoundSkill, isSkillFolder } from '../../disk/library';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { skillNamed } from '../settings/settings';
import type { Job } from './batch';
import { ownPlace, settingOf } from './read';

/** What a check was asked to read. */
export interface Selection {
  /** In order, each with its real path. */
  folders: [folder: string, real: string][];
  /** Those of the folders that were asked for as the library's skills, by name or all together. */
  own: Map<string, FoundSkill>;
  /** The real paths of the given folders of skills. */
  collections: string[];
  /** Given paths that hold no skill. */
  empty: string[];
  skipped: Skipped[];
  /** Set when the library was read. */
  index?: Index;
}

function addFolder(selection: Selection, given: string, found: Map<string, string>): void {
  const stats = stat(given);
  if (!stats) throw new UserError(`${given} does not exist. Give a skill, or a folder of skills.`);
  if (!stats.isDirectory() && !isSkillFile(path.basename(given))) {
    throw new UserError(`${given} is not a folder. Give a skill, or a folder of skills.`);
  }
  const folder = stats.isDirectory() ? given : path.dirname(given);
  if (isSkillFolder(folder)) return void found.set(realPath(folder), folder);
  const { skills, unreadable, tooMany } = findSkills(folder, undefined, { hidden: true });
  if (tooMany)
    throw new UserError(
      `${folder} holds over ${LIMITS.skillsPerLibrary} skills, or too many folders. Give a smaller one.`,
    );
  for (const skill of skills) if (!found.has(skill.real)) found.set(skill.real, skill.path);
  selection.collections.push(realPath(folder));
  selection.skipped.push(...unreadable);
  if (skills.length === 0) selection.empty.push(folder);
}

/** A word that could be a skill's name, as opposed to one that spells out a place. */
const BARE = /^(?![.~$])[^/\\]+$/;

/** The library's skill of this name, or else the folders that have it in the harnesses' roots. */
async function skillCalled(
  engine: Engine,
  selection: Selection,
  name: string,
  given: string,
): Promise<FoundSkill | string[]> {
  try {
    return skillNamed((selection.index ??= await engine.glance()), name);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { foldersCalled } = await import('./elsewhere');
    const folders = foldersCalled(name, path.dirname(given), engine.host, selection.index);
    if (folders.length > 0) return folders;
    throw new UserError(`${given} does not exist. ${error.message}`, { cause: error });
  }
}

/** Given paths need no config, and are judged for every harness, so that a laptop and CI agree. */
export async function select(engine: Engine, { paths = [], cwd }: Input<'checks.lint'>): Promise<Selection> {
  const selection: Selection = { folders: [], own: new Map(), collections: [], empty: [], skipped: [] };
  const found = new Map<string, string>();
  if (paths.length === 0) {
    const { library, skills } = (selection.index = await engine.glance());
    if (!stat(library.path))
      throw new UserError(`There is no library at ${library.path}. Give a skill, or a folder of skills.`);
    for (const skill of skills.values()) selection.own.set(skill.path, skill);
  }
  for (const typed of paths) {
    if (typed === '') throw new UserError('A path is empty. Use . for the current folder.');
    const given = expandPath(typed, engine.host, cwd ?? engine.host.home);
    try {
      const meant = BARE.test(typed) && !stat(given) ? await skillCalled(engine, selection, typed, given) : [given];
      if (Array.isArray(meant)) for (const folder of meant) addFolder(selection, folder, found);
      else selection.own.set(meant.path, meant);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      throw new UserError(`Cannot read ${given}: ${errorMessage(error)}.`);
    }
  }
  for (const { real } of selection.own.values()) found.delete(real);
  const all = [...Array.from(selection.own.values(), ({ real, path: folder }) => [real, folder] as const), ...found];
  const folders = all.map(([real, folder]): [string, string] => [folder, real]);
  return { ...selection, folders: folders.sort(([a], [b]) => byText(a, b)) };
}

/** The selection's folders, each with what it is judged by. */
export function jobsOf({ folders, own, collections, index }: Selection, host: Host): Job[] {
  // The home folder holds much besides skills, so a link does not become harmless by staying in it.
  const bounds = collections.filter((top) => !isAtOrInside(realPath(host.home), top));
  return folders.map(([folder, real]) => {
    const inLibrary = own.get(folder);
    const setting =
      index && inLibrary
        ? settingOf(index, inLibrary)
        : { installed: ownPlace(folder, host), collection: bounds.find((top) => isInside(real, top)) };
    return { folder, real, setting, inLibrary: inLibrary !== undefined };
  });
}
