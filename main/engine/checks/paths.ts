import path from 'node:path';
import type { Check, CheckFinding, Skipped } from '../../../shared/commands/checks';
import { errorMessage, UserError } from '../../../shared/errors';
import { unreadableSkill } from '../../../shared/findings/checks';
import { byText } from '../../../shared/text';
import type { Work } from '../../checks/rule';
import { LIMITS } from '../../core/limits';
import { Slices } from '../../core/slices';
import { isSkillFile } from '../../core/tree';
import { isSystemError, realPath, stat } from '../../disk/files';
import { expandPath, isInside } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { nestedIn, readersOf, readSkill, type ReadSkill } from './read';

/** What a check was asked to read. */
export interface Selection {
  folders: string[];
  /** Given paths that hold no skill. */
  empty: string[];
  skipped: Skipped[];
  /** Set when it is the library. */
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
  selection.skipped.push(...unreadable);
  if (skills.length === 0) selection.empty.push(folder);
}

/** Given paths need no config, and are judged for every harness, so that a laptop and CI agree. */
export async function select(engine: Engine, paths: readonly string[] = []): Promise<Selection> {
  if (paths.length === 0) {
    const index = await engine.glance();
    if (!stat(index.library.path)) {
      throw new UserError(`There is no library at ${index.library.path}. Give a skill, or a folder of skills.`);
    }
    return {
      folders: [...index.skills.values()].map((skill) => skill.path).sort(byText),
      empty: [],
      skipped: [],
      index,
    };
  }
  const selection: Selection = { folders: [], empty: [], skipped: [] };
  const found = new Map<string, string>();
  for (const typed of paths) {
    const given = expandPath(typed, engine.host, engine.host.home);
    try {
      addFolder(selection, given, found);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      throw new UserError(`Cannot read ${given}: ${errorMessage(error)}.`);
    }
  }
  return { ...selection, folders: [...found.values()].sort(byText) };
}

/**
 * Runs one check over the selection, holding one skill in memory at a time. A file of a nested skill is also a
 * file of the outer one, and its findings are given once, under the inner skill.
 */
export async function checkEach(
  engine: Engine,
  check: Check,
  { folders, index }: Selection,
  work: (skill: ReadSkill) => Work<CheckFinding[]>,
): Promise<CheckFinding[]> {
  const slices = new Slices(5);
  const readers = readersOf(index);
  const all: CheckFinding[][] = [];
  for (const [done, folder] of folders.entries()) {
    engine.progress({ label: 'Checking', done, total: folders.length });
    try {
      const outer = readSkill(folder, engine.host, readers);
      const findings = new Map<string, CheckFinding>();
      const skills = index ? [outer] : [outer, ...nestedIn(outer)];
      for (const skill of skills) {
        // Only the scan can see something in a nested skill that the nested skill alone does not show.
        const inner = check === 'scan' ? [] : skills.filter((other) => isInside(other.path, skill.path));
        for (const one of await slices.run(work(skill))) {
          if (inner.some((other) => isInside(one.paths[0] ?? '', other.path))) continue;
          findings.set([one.kind, one.paths[0], one.line, one.reason].join('\0'), one);
        }
      }
      all.push([...findings.values()]);
    } catch (error) {
      if (!(error instanceof UnreadableTree)) throw error;
      all.push([unreadableSkill(check, path.basename(folder), folder, error.reason)]);
    }
  }
  return all.flat();
}
