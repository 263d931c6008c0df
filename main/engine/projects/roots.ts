import fs from 'node:fs';
import path from 'node:path';
import { addTo } from '../../../shared/collections';
import type { Method } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { chooseMethod } from '../../core/method';
import { realPath, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { HARNESSES } from '../../harnesses/registry';
import { projectRoots, type HarnessRoot } from '../../harnesses/roots';
import { rootsIn } from '../pass/layout';
import type { PlacedSlot, Target, World } from '../world';

export interface Reader {
  target: Target;
  root: HarnessRoot;
}

/** One real folder in a project that some harness reads. */
export interface ProjectRoot {
  path: string;
  /** The enabled harnesses that read it. */
  readers: Reader[];
  method: Method;
}

export function enabledRoots(world: World, dir: string): Reader[] {
  return world.targets
    .filter(({ enabled }) => enabled)
    .flatMap((target) => projectRoots(target.facts, dir, target.env).map((root) => ({ target, root })));
}

let everyRoot: string[] | undefined;

/** A project's skills may lie in the root of a harness that only its other authors use. */
function presentRoots(dir: string): string[] {
  everyRoot ??= [...new Set(HARNESSES.flatMap((harness) => projectRoots(harness, '.').map((root) => root.spec.path)))];
  const names = new Set(unlessFailing(() => fs.readdirSync(dir)));
  return everyRoot.filter((root) => names.has(root.split('/')[0]!)).map((root) => path.join(dir, root));
}

function methodOf(readers: readonly Reader[], { config, host }: World): Method {
  const facts = readers.map(({ target: { name, settings }, root: { followsLinks } }) => ({
    name,
    mode: settings.mode,
    followsLinks,
  }));
  return chooseMethod(facts, config.mode ?? 'auto', host.platform).method;
}

/** Leaves out a root that links out of the project, or that is really the library or a user root. */
export function rootsOf(world: World, project: Pick<Project, 'real'>): ProjectRoot[] {
  const readers = new Map<string, Reader[]>(presentRoots(project.real).map((root) => [realPath(root), []]));
  for (const target of world.targets.filter(({ enabled }) => enabled)) {
    for (const root of rootsIn(project.real, target, world.host)) addTo(readers, realPath(root.path), { target, root });
  }
  const isHome = project.real === realPath(world.host.home);
  const userRoots = new Set(world.targets.flatMap(({ roots }) => roots.map((root) => root.path)));
  const isOwn = (root: string): boolean =>
    !isHome && isInside(root, project.real) && !isAtOrInside(root, world.library.real) && !userRoots.has(root);
  return [...readers]
    .filter(([root]) => isOwn(root))
    .map(([root, reading]) => ({ path: root, readers: reading, method: methodOf(reading, world) }));
}

export function idsOf(readers: readonly Reader[]): string[] {
  return [...new Set(readers.map(({ target }) => target.id))];
}

/** The library skills that the pass has placed in these roots. Its cost does not grow with the library. */
export function librarySlots(world: World, roots: readonly ProjectRoot[]): PlacedSlot[] {
  return roots.flatMap((root) =>
    (unlessFailing(() => fs.readdirSync(root.path)) ?? []).flatMap((name) =>
      world.slots(nameKey(name)).filter((slot) => slot.path === path.join(root.path, name)),
    ),
  );
}
