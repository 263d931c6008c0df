// Keeps what Skillkeep places in a repository out of `git status`. All worktrees share `info/exclude`, and git deletes
// an excluded folder without a word, so that file lists no mirror. A mirror is listed in a `.gitignore` of its own
// worktree. That lies beside the root if it can, since some harnesses obey one in the root.
import fs from 'node:fs';
import path from 'node:path';
import { addTo, groupBy } from '../../../shared/collections';
import type { Step } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { excludePattern, linkPatterns, withExcludeBlock } from '../../core/git-exclude';
import { IGNORE_FILE } from '../../core/local';
import { isSystemError, lstat, removeIfEmpty, unlessAbsent, writeDurably } from '../../disk/files';
import { type Host, isInside, relativePath } from '../../disk/host';
import { tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { type Project, projectsOf } from '../../disk/projects';
import { excludeFile, isTracked, repositoryOf } from '../../disk/working-tree';
import type { PlacedSlot, World } from '../world';
import { type ProjectData, ProjectMemory } from './memory';
import { librarySlots, type ProjectRoot, rootsOf } from './roots';

/** `source` is the skill that it links to or copies. */
type Placed = Pick<PlacedSlot, 'path' | 'method'> & { source: string };

/** The `.gitignore` that may list the mirrors in a root, if there is one. */
function listFor(
  { path: root, readers }: Pick<ProjectRoot, 'path' | 'readers'>,
  top: string,
  host: Host,
): string | undefined {
  const isObeyed = readers.some(({ target }) => target.facts.ignoreFiles === true);
  return [path.dirname(root), ...(isObeyed ? [] : [root])]
    .filter((folder) => isInside(folder, top))
    .map((folder) => path.join(folder, IGNORE_FILE))
    .find((file) => lstat(file)?.isFile() !== false && !isTracked(file, host));
}

function addPatterns(
  patterns: Map<string, string[]>,
  root: Pick<ProjectRoot, 'path' | 'readers'>,
  slots: readonly Placed[],
  { exclude }: Project,
  host: Host,
): void {
  const repository = repositoryOf(root.path, host);
  const shared = repository && excludeFile(repository);
  if (!shared) return;
  const list = exclude && slots.some(({ method }) => method === 'mirror') && listFor(root, repository.root, host);
  for (const { path: at, method, source } of slots) {
    const relative = relativePath(repository.root, at);
    if (method === 'link')
      for (const pattern of exclude ? linkPatterns(relative) : []) addTo(patterns, shared, pattern);
    else if (list) addTo(patterns, list, excludePattern(relativePath(path.dirname(list), at)));
    else {
      // The mirror may be committed, but never the keys and data that were copied into it.
      const local = tryListing(source, localRuleAt(source, host))?.local ?? [];
      for (const entry of local) addTo(patterns, shared, excludePattern(`${relative}/${entry}`));
    }
  }
}

/** By file. The subfolders of a monorepo share one, and a root that is a submodule has its own. */
function wantedPatterns(world: World, { slots }: ProjectData): Map<string, string[]> {
  const patterns = new Map<string, string[]>();
  for (const project of projectsOf(world.config, world.host, world.places)) {
    const shared = Object.entries(slots).flatMap(([at, { project: owner, method, source }]) =>
      owner === project.real ? { path: at, method, source } : [],
    );
    const takesSkills = project.skills.length + project.sets.length > 0;
    if (project.problem || (!takesSkills && shared.length === 0)) continue;
    const roots = rootsOf(world, project);
    const placed = (takesSkills ? librarySlots(world, roots) : []).map((slot) => ({
      ...slot,
      source: world.skills.get(nameKey(path.basename(slot.path)))?.path ?? slot.path,
    }));
    for (const [folder, inRoot] of groupBy<Placed, string>([...placed, ...shared], (slot) => path.dirname(slot.path))) {
      const root = roots.find((one) => one.path === folder) ?? { path: folder, readers: [] };
      addPatterns(patterns, root, inRoot, project, world.host);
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
