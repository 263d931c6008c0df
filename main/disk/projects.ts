import { basename } from 'node:path';
import type { PickedUp } from '../../shared/commands/projects';
import type { Config } from '../../shared/config/config';
import type { ProjectSettings } from '../../shared/config/projects';
import { errorCode } from '../../shared/errors';
import { fs } from './fs';
import { expandPath, type Host, type Places } from './host';

/** The `problem` of a project that git is still cloning or checking out. */
export const UNFINISHED = 'unfinished';

export interface Project {
  /** Absolute, as the config spells it. */
  path: string;
  /** The last name in its path. */
  name: string;
  /** With links resolved. It equals `path` when the folder cannot be reached. */
  real: string;
  /** Why the folder cannot be used, such as `ENOENT`. Nothing may be written there, or taken as deleted. */
  problem?: string;
  /** Set unless the config lists it. `top` is the real top of its working tree. */
  pickedUp?: PickedUp & { top: string };
  skills: string[];
  sets: string[];
  skip: string[];
  /** By harness id. */
  harnesses: NonNullable<ProjectSettings['harnesses']>;
  share: boolean;
  exclude: boolean;
}

export function reach(folder: string): Pick<Project, 'real' | 'problem'> {
  try {
    const real = fs.realpathSync.native(folder);
    return fs.statSync(real).isDirectory() ? { real } : { real, problem: 'ENOTDIR' };
  } catch (error) {
    const problem = errorCode(error);
    if (!problem) throw error;
    return { real: folder, problem };
  }
}

/** A folder that the config lists twice, under any spelling, is one project with everything that was asked for. */
export function merged(entries: readonly ProjectSettings[], host: Host, places: Places): Project[] {
  const projects = new Map<string, Project>();
  for (const settings of entries) {
    const path = expandPath((settings.path ?? settings.under)!, host, places.folder);
    const reached = reach(path);
    const earlier = projects.get(reached.real);
    projects.set(reached.real, {
      path: earlier?.path ?? path,
      name: basename(earlier?.path ?? path),
      ...reached,
      skills: [...new Set([...(earlier?.skills ?? []), ...(settings.skills ?? [])])],
      sets: [...new Set([...(earlier?.sets ?? []), ...(settings.sets ?? [])])],
      skip: [...new Set([...(earlier?.skip ?? []), ...(settings.skip ?? [])])],
      harnesses: { ...earlier?.harnesses, ...settings.harnesses },
      share: settings.share ?? earlier?.share ?? false,
      exclude: settings.exclude ?? earlier?.exclude ?? true,
    });
  }
  return [...projects.values()];
}

export const settingsIn = (entry: string | ProjectSettings): ProjectSettings =>
  typeof entry === 'string' ? { path: entry } : entry;

/** What the config itself says: the projects that it lists, the folders that it follows, and what it leaves out. */
export function entriesOf(
  config: Config,
  host: Host,
  places: Places,
): Record<'listed' | 'followed' | 'leftOut', Project[]> {
  const entries = (config.projects ?? []).map(settingsIn);
  const having = (test: (entry: ProjectSettings) => unknown): Project[] => merged(entries.filter(test), host, places);
  const leftOut = having(({ path, enabled }) => path && enabled === false);
  const isIn = ({ real }: Project): boolean => !leftOut.some((other) => other.real === real);
  return {
    listed: having(({ path, enabled }) => path && enabled !== false).filter(isIn),
    followed: having(({ under, enabled }) => under && enabled !== false),
    leftOut,
  };
}

/** Whether Skillkeep may write there. */
export function hasOptIns({ share, skills, sets, skip, harnesses }: Project): boolean {
  return share || skills.length + sets.length + skip.length + Object.keys(harnesses).length > 0;
}

/** The skills that are off in a project, for any harness. */
export function skippedIn({ skip, harnesses }: Project): string[] {
  return [...skip, ...Object.values(harnesses).flatMap((own) => own.skip ?? [])];
}
