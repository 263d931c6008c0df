import fs from 'node:fs';
import path from 'node:path';
import type { Lack } from '../../../shared/findings/checks';
import { nameKey } from '../../../shared/text';
import type { Need } from '../../checks/needs';
import type { Observed } from '../catalog/observer';
import type { LibrarySkill, World } from '../world';

export function hasSkill(root: string, name: string): boolean {
  return fs.existsSync(path.join(root, name, 'SKILL.md'));
}

export function lackOf(need: Need, without: readonly Observed[]): Lack[] {
  if (without.length === 0) return [];
  return [{ ...need, harnesses: without.map(({ id }) => id), names: without.map(({ name }) => name) }];
}

/** For a link into a skill that is there, whether its file is too. */
export function missingFile(need: Need, folder: string): Lack[] {
  const isThere = need.inside === undefined || fs.existsSync(path.join(folder, need.inside));
  return isThere ? [] : [{ ...need, harnesses: [], names: [], onlyFile: true }];
}

/** Whether the harness gets this skill at user scope, from the library or from anyone else. */
export function hasAtUserScope(harness: Observed, name: string, world?: World): boolean {
  const skill = world?.skills.get(nameKey(name));
  return (skill && world?.wants(skill, harness.id)) || harness.roots.some((root) => hasSkill(root.path, name));
}

/** What a library skill needs, for each harness that gets it and not the other. */
export function lacksInLibrary(world: World, skill: LibrarySkill, needs: readonly Need[]): Lack[] {
  const readers = world.targets.filter(({ id, enabled }) => enabled && world.wants(skill, id));
  return needs.flatMap((need) => {
    const other = world.skills.get(nameKey(need.name));
    const lacks = lackOf(
      need,
      readers.filter((reader) => !hasAtUserScope(reader, need.name, world)),
    );
    return lacks.length === 0 && other ? missingFile(need, other.path) : lacks;
  });
}
