import path from 'node:path';
import { isAtOrInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import { CONTEXT_FILES, SHARED_CONTEXT_FILE } from '../../harnesses/context-files';
import type { Index } from '../index';
import { enabledRoots, rootsOf } from './roots';

/** Harnesses started in a monorepo's subfolder also read the roots above it. */
function levelsOf({ real }: Project, { host }: Index): string[] {
  const top = gitRoot(real, host) ?? real;
  const levels = [real];
  for (let above = real; above !== top;) levels.push((above = path.dirname(above)));
  return levels.filter((level) => !isAtOrInside(host.home, level));
}

export function watchedPaths(index: Index): string[] {
  const projects = index.layout.projects.filter(({ pickedUp, problem }) => !(pickedUp && problem));
  const contextFiles = [SHARED_CONTEXT_FILE, ...CONTEXT_FILES.map(({ name }) => name)];
  const paths = projects.flatMap((project) => [
    ...levelsOf(project, index).flatMap((level) => enabledRoots(index, level).map(({ root }) => root.path)),
    ...contextFiles.map((name) => path.join(project.real, name)),
    ...(project.problem ? [project.path] : project.share ? rootsOf(index, project).map((root) => root.path) : []),
  ]);
  return [...new Set(paths)];
}
