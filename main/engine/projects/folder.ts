import { UserError } from '../../../shared/errors';
import { realPath } from '../../disk/files';
import { expandPath, isAtOrInside } from '../../disk/host';
import { pickUp } from '../../disk/pick-up';
import { type Project, reach } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import type { Index } from '../index';

export const absolute = (typed: string, { host }: Pick<Index, 'host'>): string => expandPath(typed, host, host.home);

/** From the disk as it is now. A daemon's index may be a moment behind a worktree that was just made. */
export function projectsNow({ host, places, library, ...index }: Index, config = index.config): Project[] {
  return pickUp(config, { host, places, library: library.real }).projects;
}

/** The walk up stops at the top of the repository, so a repository inside a project is not taken for that project. */
export function holding(folder: string, projects: readonly Project[], { host }: Index): string {
  const real = realPath(folder);
  const top = gitRoot(real, host);
  const bound = top && !isAtOrInside(realPath(host.home), top) ? top : undefined;
  const above = projects.filter(
    (project) => isAtOrInside(real, project.real) && (!bound || isAtOrInside(project.real, bound)),
  );
  return above.sort((a, b) => b.real.length - a.real.length)[0]?.path ?? bound ?? folder;
}

export function existingFolder(folder: string): string {
  const { real, problem } = reach(folder);
  if (problem === 'ENOENT' || problem === 'ENOTDIR') throw new UserError(`There is no folder at ${folder}.`);
  if (problem) throw new UserError(`Cannot read ${folder} (${problem}). Check its permissions.`);
  return real;
}

export function assertProject(folder: string, index: Index): void {
  const real = existingFolder(folder);
  if (isAtOrInside(realPath(index.host.home), real)) {
    throw new UserError(`${folder} holds your user-level skills, so it cannot be a project. Name a repository in it.`);
  }
  if (isAtOrInside(real, index.library.real))
    throw new UserError(`${folder} is in the library, so it cannot be a project.`);
}
