import path from 'node:path';
import type { Lack } from '../../../shared/findings/checks';
import { nameKey } from '../../../shared/text';
import type { Need } from '../../checks/needs';
import { exists } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { isGiven } from '../../core/catalog/context';
import type { Account } from '../../disk/harness-settings';
import type { Index } from '../index';

export function hasSkill(root: string, name: string): boolean {
  return exists(path.join(root, name, 'SKILL.md'));
}

export function lackOf(need: Need, without: readonly Account[]): Lack[] {
  if (without.length === 0) return [];
  return [{ ...need, harnesses: without.map(({ id }) => id), names: without.map(({ name }) => name) }];
}

/** For a link into a skill that is there, whether its file is too. */
export function missingFile(need: Need, folder: string): Lack[] {
  const isThere = need.inside === undefined || exists(path.join(folder, need.inside));
  return isThere ? [] : [{ ...need, harnesses: [], names: [], onlyFile: true }];
}

/** Whether the harness gets this skill at user scope, from the library or from anyone else. */
export function hasAtUserScope(harness: Account, name: string, index?: Index): boolean {
  const skill = index?.skills.get(nameKey(name));
  return (
    (skill && index && isGiven(index.ruling(skill, harness.id))) ||
    harness.roots.some((root) => hasSkill(root.path, name))
  );
}

/** What a library skill needs, for each harness that gets it and not the other. */
export function lacksInLibrary(index: Index, skill: FoundSkill, needs: readonly Need[]): Lack[] {
  const readers = index.targets.filter(({ id }) => isGiven(index.ruling(skill, id)));
  return needs.flatMap((need) => {
    const other = index.skills.get(nameKey(need.name));
    const lacks = lackOf(
      need,
      readers.filter((reader) => !hasAtUserScope(reader, need.name, index)),
    );
    return lacks.length === 0 && other ? missingFile(need, other.path) : lacks;
  });
}
