// Keeps what Skillkeep places in a repository out of `git status`, by a block in its `info/exclude`.
import fs from 'node:fs';
import path from 'node:path';
import { addTo, groupBy } from '../../../shared/collections';
import type { Step } from '../../../shared/status';
import { excludePattern, withExcludeBlock } from '../../core/git-exclude';
import { isSystemError, unlessAbsent, writeDurably } from '../../disk/files';
import { relativePath } from '../../disk/host';
import { projectsOf } from '../../disk/projects';
import { excludeFile, repositoryOf } from '../../disk/working-tree';
import type { World } from '../world';
import type { ProjectData, ProjectMemory } from './memory';
import { librarySlots, rootsOf } from './roots';

/** By file. Worktrees and the subfolders of a monorepo share one, and a root that is a submodule has its own. */
function wantedPatterns(world: World, { slots }: ProjectData): Map<string, string[]> {
  const patterns = new Map<string, string[]>();
  for (const project of projectsOf(world.config, world.host, world.places)) {
    if (project.problem || !project.exclude) continue;
    const placed = project.skills.length + project.sets.length > 0 ? librarySlots(world, rootsOf(world, project)) : [];
    const shared = Object.keys(slots).filter((slot) => slots[slot]!.project === project.real);
    const byRoot = groupBy([...placed.map((entry) => entry.path), ...shared], path.dirname);
    for (const [root, inRoot] of byRoot) {
      const repository = repositoryOf(root, world.host);
      const file = repository && excludeFile(repository);
      if (!file) continue;
      for (const at of inRoot) addTo(patterns, file, excludePattern(relativePath(repository.root, at)));
    }
  }
  return patterns;
}

export function keepExcluded(world: World, memory: ProjectMemory): Step[] {
  const { excludes } = memory.data;
  const wanted = wantedPatterns(world, memory.data);
  // The file is remembered before it is written, so that the block is always taken out again.
  for (const file of wanted.keys()) excludes[file] ??= null;
  memory.save();

  const steps: Step[] = [];
  for (const file of Object.keys(excludes)) {
    const patterns = wanted.get(file) ?? [];
    try {
      const present = unlessAbsent(() => fs.readFileSync(file)) ?? Buffer.alloc(0);
      const content = withExcludeBlock(present, patterns);
      if (!content.equals(present)) {
        writeDurably(file, content);
        steps.push({ kind: 'write', path: file, harnesses: [] });
      }
      if (patterns.length > 0) excludes[file] = null;
      else delete excludes[file];
    } catch (error) {
      if (!isSystemError(error)) throw error;
      excludes[file] = error.code!;
    }
  }
  return steps;
}
