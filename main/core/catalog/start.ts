import path from 'node:path';
import type { Walk } from '../../harnesses/behaviour';
import { isSure, known, type Harness } from '../../harnesses/harness';
import { projectRoots, type HarnessRoot, type Surroundings } from '../../harnesses/roots';

/** A starting folder and what lies above it. All paths are real. */
export interface Start {
  dir: string;
  home: string;
  gitRoot?: string;
  /** When `gitRoot` is a linked worktree. */
  mainCheckout?: string;
}

export interface StartRoot {
  root: HarnessRoot;
  certain: boolean;
  /** Read only while this other root is absent. */
  unless?: string;
}

function climb(dir: string, stops: readonly (string | undefined)[]): string[] {
  const parent = path.dirname(dir);
  return stops.includes(dir) || parent === dir ? [dir] : [dir, ...climb(parent, stops)];
}

/** Nearest first. */
function levelsOf(walk: Walk, { dir, home, gitRoot }: Start): string[] {
  switch (walk) {
    case 'cwd':
      return [dir];
    case 'git-root':
      return [gitRoot ?? dir];
    case 'cwd-and-git-root':
      return [...new Set([dir, gitRoot ?? dir])];
    case 'up':
      return climb(dir, [gitRoot ?? dir]);
    case 'up-to-home':
      return climb(dir, [gitRoot, home]);
    case 'up-always':
      return climb(dir, [gitRoot]);
  }
}

/** The project roots that a harness reads from this start. Those of one rank come nearest first. */
export function rootsFrom(harness: Harness, start: Start, env: Surroundings['env']): StartRoot[] {
  return projectRoots(harness, start.dir, env).flatMap((root) => {
    const { spec } = root;
    const at = (level: string): HarnessRoot => ({ ...root, path: path.join(level, spec.path) });
    const walk = known(spec.walk ?? harness.walk);
    const roots: StartRoot[] = levelsOf(walk ?? 'cwd-and-git-root', start)
      .filter((level) => !(spec.notAtHome && level === start.home))
      // Every walk reads the top of a repository when started there.
      .map((level) => ({
        root: at(level),
        certain: isSure(harness, 'walk') || start.dir === (start.gitRoot ?? level),
      }));
    if (spec.sharedWithWorktrees && start.gitRoot && start.mainCheckout) {
      roots.push({ root: at(start.mainCheckout), certain: true, unless: at(start.gitRoot).path });
    }
    return roots;
  });
}
