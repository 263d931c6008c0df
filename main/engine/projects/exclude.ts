// Keeps what Skillkeep places in a repository out of `git status`. All worktrees share `info/exclude`, and git deletes
// an excluded folder without a word, so that file lists only links. A mirror is listed in a `.gitignore` of its own
// worktree. It lies beside the root and not in it, where some harnesses would obey it.
import fs from 'node:fs';
import path from 'node:path';
import { addTo, groupBy } from '../../../shared/collections';
import type { Step } from '../../../shared/status';
import { excludePattern, linkPatterns, withExcludeBlock } from '../../core/git-exclude';
import { IGNORE_FILE } from '../../core/local';
import { isSystemError, lstat, removeIfEmpty, unlessAbsent, writeDurably } from '../../disk/files';
import { type Host, isInside, relativePath } from '../../disk/host';
import { projectsOf } from '../../disk/projects';
import { excludeFile, hasWorktrees, isTracked, repositoryOf } from '../../disk/working-tree';
import type { PlacedSlot, World } from '../world';
import { type ProjectData, ProjectMemory } from './memory';
import { librarySlots, rootsOf } from './roots';

type Placed = Pick<PlacedSlot, 'path' | 'method'>;

function addPatterns(patterns: Map<string, string[]>, root: string, slots: readonly Placed[], host: Host): void {
  const repository = repositoryOf(root, host);
  const shared = repository && excludeFile(repository);
  if (!shared) return;
  const beside = path.join(path.dirname(root), IGNORE_FILE);
  const isOurs = (): boolean =>
    isInside(path.dirname(root), repository.root) && lstat(beside)?.isFile() !== false && !isTracked(beside, host);
  const canList = slots.some(({ method }) => method === 'mirror') && isOurs();
  for (const { path: at, method } of slots) {
    const relative = relativePath(repository.root, at);
    if (method === 'link') for (const pattern of linkPatterns(relative)) addTo(patterns, shared, pattern);
    else if (canList) addTo(patterns, beside, excludePattern(relativePath(path.dirname(beside), at)));
    else if (!hasWorktrees(shared)) addTo(patterns, shared, excludePattern(relative));
  }
}

/** By file. The subfolders of a monorepo share one, and a root that is a submodule has its own. */
function wantedPatterns(world: World, { slots }: ProjectData): Map<string, string[]> {
  const patterns = new Map<string, string[]>();
  for (const project of projectsOf(world.config, world.host, world.places)) {
    if (project.problem || !project.exclude) continue;
    const placed = project.skills.length + project.sets.length > 0 ? librarySlots(world, rootsOf(world, project)) : [];
    const shared = Object.entries(slots).flatMap(([at, slot]) =>
      slot.project === project.real ? { path: at, method: slot.method } : [],
    );
    for (const [root, inRoot] of groupBy<Placed, string>([...placed, ...shared], (slot) => path.dirname(slot.path))) {
      addPatterns(patterns, root, inRoot, world.host);
    }
  }
  return patterns;
}

/** Says whether it wrote. A `.gitignore` with nothing but our block hides itself too, and goes with the block. */
function writeBlock(file: string, patterns: readonly string[], host: Host): boolean {
  const present = unlessAbsent(() => fs.readFileSync(file)) ?? Buffer.alloc(0);
  const isBeside = path.basename(file) === IGNORE_FILE;
  const isOnlyOurs = isBeside && withExcludeBlock(present, []).length === 0;
  const content = withExcludeBlock(
    present,
    isOnlyOurs && patterns.length > 0 ? [...patterns, excludePattern(IGNORE_FILE)] : patterns,
  );
  if (content.equals(present) || (isBeside && isTracked(file, host))) return false;
  if (!isBeside || content.length > 0) writeDurably(file, content);
  else {
    fs.unlinkSync(file);
    removeIfEmpty([path.dirname(file)]);
  }
  return true;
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
      if (writeBlock(file, patterns, world.host)) steps.push({ kind: 'write', path: file, harnesses: [] });
      if (patterns.length > 0) excludes[file] = null;
      else delete excludes[file];
    } catch (error) {
      if (!isSystemError(error)) throw error;
      excludes[file] = error.code!;
    }
  }
  return steps;
}
