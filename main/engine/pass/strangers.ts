import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import { unlessFailing, lstat, realPath, stat } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { isPlugin } from '../../disk/slot';
import type { Root } from './layout';
import { seatsOf } from './placement';
import { planSlot } from './plan-slot';
import type { Picture, Run } from './run';

/** The skills at or below one entry of a root, less plugins and those that are the library's own by another path. */
export function skillsAt({ layout, library }: Picture, entry: string): string[] {
  const skills = unlessFailing(() => {
    if (!stat(entry)?.isDirectory() || isPlugin(entry)) return [];
    return isSkillFolder(entry) ? [entry] : findSkills(entry, isPlugin).skills.map((skill) => skill.path);
  });
  const isOurs = (real: string): boolean => library.keys.has(real) || isAtOrInside(real, layout.library.real);
  return skills?.filter((folder) => !isOurs(realPath(folder))) ?? [];
}

/** Findings for a name that the library does not have and Skillkeep has never placed. */
export function strangers(run: Run, key: string): Finding[] {
  const findingAt = (file: string, root?: Root): Finding[] => {
    const { finding } = planSlot(run, { path: file, root, heard: false }, { name: path.basename(file) });
    return finding ? [finding] : [];
  };
  return seatsOf(run, key).flatMap(({ path: entry, root }) => {
    if (unlessFailing(() => lstat(entry)) && !unlessFailing(() => stat(entry))) return findingAt(entry, root);
    // One in a grouping folder that shares a library skill's name is the catalog's to report, if a harness loads it.
    const unknown = skillsAt(run.picture, entry).filter(
      (folder) => !run.picture.library.skills.has(nameKey(path.basename(folder))),
    );
    return unknown.flatMap((folder) => findingAt(folder, root));
  });
}
