import { UserError } from '../../../shared/errors';
import { realPath } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { reach } from '../../disk/projects';
import type { Index } from '../index';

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
