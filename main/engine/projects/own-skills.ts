import path from 'node:path';
import { addTo } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { sharedKey } from '../../core/item-keys';
import { isAbsence, isSystemError } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { findSkills, type FoundSkill } from '../../disk/library';
import type { Project } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import { ownedIn } from '../../harnesses/roots';
import type { Index } from '../index';
import type { ProjectRoot, Reader } from './roots';

/** One of a project's own skills, or a link to it, in one root. */
export interface Sighting extends FoundSkill {
  root: ProjectRoot;
}

interface OwnSkills {
  /** By key. */
  skills: Map<string, Sighting[]>;
  /** Skills at or below these are not gone, though they were not seen. */
  unreadable: { path: string; reason: string }[];
}

/** What belongs to the project, which for a monorepo's subfolder includes the rest of the repository. */
export function boundsOf(index: Index, project: Pick<Project, 'real'>): string {
  const top = gitRoot(project.real, index.host);
  return top && !isAtOrInside(index.host.home, top) ? top : project.real;
}

/** Ends the name of a mirror that stands in for a project's own skill. */
export const STAND_IN = '-project';

export function isSharedSlot({ state }: Index, project: string, folder: string): boolean {
  const names = [path.basename(folder), path.basename(folder, STAND_IN)];
  return names.some((name) => state.record(sharedKey(project, name))?.slots[folder] !== undefined);
}

/** Everything in the roots that Skillkeep did not place, that no harness owns, and that lives in the repository. */
export function ownSkills(index: Index, project: Pick<Project, 'real'>, roots: readonly ProjectRoot[]): OwnSkills {
  const own: OwnSkills = { skills: new Map(), unreadable: [] };
  const isPlaced = (folder: string): boolean =>
    index.slots(nameKey(path.basename(folder))).some((slot) => slot.path === folder) ||
    isSharedSlot(index, project.real, folder);
  const bounds = boundsOf(index, project);
  for (const root of roots) {
    const isOwned = ownedIn(root.path);
    try {
      const search = findSkills(root.path, (folder) => isPlaced(folder) || isOwned(path.basename(folder)));
      own.unreadable.push(...search.unreadable);
      for (const skill of search.skills) {
        if (!isInside(skill.real, bounds) || isAtOrInside(skill.real, index.library.real)) continue;
        // A link to a folder that holds the project would be mirrored into itself.
        if (isPlaced(skill.real) || roots.some((other) => isAtOrInside(other.path, skill.real))) continue;
        addTo(own.skills, skill.key, { ...skill, root });
      }
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (!isAbsence(error)) own.unreadable.push({ path: root.path, reason: errorMessage(error) });
    }
  }
  return own;
}

/** The readers that look deep enough to find it, and that follow it if it is a link. */
export function readersOf({ root, group, path: at, real }: Sighting): Reader[] {
  const depth = group ? group.split('/').length + 1 : 1;
  return root.readers.filter(
    (reader) => reader.root.depth >= depth && (at === real || reader.root.followsLinks !== false),
  );
}
