import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { byText } from '../../../shared/text';
import { realPath, stat } from '../../disk/files';
import { isInside, relativePath } from '../../disk/host';
import { findSkills } from '../../disk/library';
import { HARNESSES } from '../../harnesses/registry';
import { ownedIn, projectRoots } from '../../harnesses/roots';
import { unfitPlace } from './library';

export interface Copy {
  name: string;
  key: string;
  /** From the project's folder, with `/`. */
  relative: string;
  path: string;
}

/** Every harness's, not only the enabled ones', so that each machine locks the same copies. */
export function rootsIn(project: string): string[] {
  const roots = HARNESSES.flatMap((harness) => projectRoots(harness, project)).filter(({ writable }) => writable);
  return [...new Set(roots.map((root) => relativePath(project, root.path)))].sort(byText);
}

export function copiesIn(project: string): Copy[] {
  const real = realPath(project);
  return rootsIn(project).flatMap((relative) => {
    const root = path.join(project, relative);
    if (!stat(root)?.isDirectory() || !isInside(realPath(root), real)) return [];
    const isOwned = ownedIn(root);
    const { skills, unreadable } = findSkills(root, (folder) => isOwned(path.basename(folder)));
    if (unreadable[0]) throw new UserError(`Cannot read ${unreadable[0].path}: ${unreadable[0].reason}.`);
    return skills.map(({ name, key, path: folder }) => ({
      name,
      key,
      path: folder,
      relative: relativePath(project, folder),
    }));
  });
}

/** A lockfile comes with a clone, so it may name only a skill's own place in a root, and no link may lead elsewhere. */
export function unfitCopy(project: string, roots: readonly string[], name: string, copy: string): string | undefined {
  const root = roots.find((folder) => copy.startsWith(`${folder}/`));
  if (!root || path.posix.basename(copy) !== name) return `${copy} is not its place in a harness's root`;
  const unfit = unfitPlace(copy.slice(root.length + 1));
  if (unfit) return unfit;
  const [top, real] = [realPath(project), realPath(path.join(project, copy))];
  const leadsAway =
    !isInside(real, top) || path.basename(real) !== name || /(^|\/)\.git\//i.test(relativePath(top, real));
  return leadsAway ? `${copy} leads to ${real}` : undefined;
}
