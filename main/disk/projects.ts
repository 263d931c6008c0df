import { basename } from 'node:path';
import type { Config } from '../../shared/config/config';
import type { ProjectSettings } from '../../shared/config/projects';
import { errorCode } from '../../shared/errors';
import { fs } from './fs';
import { expandPath, type Host, type Places } from './host';

export interface Project {
  /** Absolute, as the config spells it. */
  path: string;
  /** The last name in its path. */
  name: string;
  /** With links resolved. It equals `path` when the folder cannot be reached. */
  real: string;
  /** Why the folder cannot be used, such as `ENOENT`. Nothing may be written there, or taken as deleted. */
  problem?: string;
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
export function projectsOf(config: Config, host: Host, places: Places): Project[] {
  const projects = new Map<string, Project>();
  for (const entry of config.projects ?? []) {
    const settings: ProjectSettings = typeof entry === 'string' ? { path: entry } : entry;
    const path = expandPath(settings.path, host, places.folder);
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

/** The skills that are off in a project, for any harness. */
export function skippedIn({ skip, harnesses }: Project): string[] {
  return [...skip, ...Object.values(harnesses).flatMap((own) => own.skip ?? [])];
}
