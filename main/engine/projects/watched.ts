import path from 'node:path';
import { isAtOrInside } from '../../disk/host';
import { projectsOf, type Project } from '../../disk/projects';
import { gitFolder, gitRoot, OPERATION_MARKERS } from '../../disk/working-tree';
import { CONTEXT_FILES, SHARED_CONTEXT_FILE } from '../../harnesses/context-files';
import type { World } from '../world';
import { watchedFoldersOf } from './copies';
import { ProjectMemory } from './memory';
import { enabledRoots, rootsOf } from './roots';
import { waitingForGit } from './share';

/** Harnesses started in a monorepo's subfolder also read the roots above it. */
function levelsOf({ real }: Project, { host }: World): string[] {
  const top = gitRoot(real, host) ?? real;
  const levels = [real];
  for (let above = real; above !== top;) levels.push((above = path.dirname(above)));
  return levels.filter((level) => !isAtOrInside(host.home, level));
}

/** Watched only while sharing waits for them to go: every `git status` makes and removes one. */
function markersOf(project: string, { host }: World): string[] {
  const folder = gitFolder(project, host);
  return folder ? Object.keys(OPERATION_MARKERS).map((name) => path.join(folder, name)) : [];
}

export function watchedPaths(world: World): string[] {
  const projects = projectsOf(world.config, world.host, world.places);
  const contextFiles = [SHARED_CONTEXT_FILE, ...CONTEXT_FILES.map(({ name }) => name)];
  const paths = projects.flatMap((project) => [
    ...levelsOf(project, world).flatMap((level) => enabledRoots(world, level).map(({ root }) => root.path)),
    ...contextFiles.map((name) => path.join(project.real, name)),
    ...(project.problem ? [project.path] : project.share ? rootsOf(world, project).map((root) => root.path) : []),
  ]);
  // Watching a root reaches the files at the top of each skill. A mirror has to follow the deeper ones too.
  const slots = projects.some(({ share }) => share) ? Object.entries(new ProjectMemory(world.places).data.slots) : [];
  const copies = slots.flatMap(([slot, { source, method }]) => (method === 'mirror' ? [source, slot] : [source]));
  const markers = [...waitingForGit].flatMap((project) => markersOf(project, world));
  return [...new Set([...paths, ...markers, ...[...new Set(copies)].flatMap(watchedFoldersOf)])];
}
