import path from 'node:path';
import { addTo } from '../../../shared/collections';
import type { Method } from '../../../shared/status';
import { chooseMethod } from '../../core/method';
import { namesIn, realPath } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { HARNESSES } from '../../harnesses/registry';
import { type HarnessRoot, projectRoots } from '../../harnesses/roots';
import type { Index } from '../index';
import { rootsIn, type Target } from '../index/layout';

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

export function enabledRoots(index: Index, dir: string): Reader[] {
  return index.targets
    .filter(({ enabled }) => enabled)
    .flatMap((target) => projectRoots(target.facts, dir, target.env).map((root) => ({ target, root })));
}

const EVERY_ROOT: readonly string[] = [
  ...new Set(HARNESSES.flatMap((harness) => projectRoots(harness, '.').map((root) => root.spec.path))),
];

/** A project's skills may lie in the root of a harness that only its other authors use. */
function presentRoots(dir: string): string[] {
  const names = new Set(namesIn(dir));
  return EVERY_ROOT.filter((root) => names.has(root.split('/')[0]!)).map((root) => path.join(dir, root));
}

function methodOf(root: string, readers: readonly Reader[], { config, host, state }: Index): Method {
  if (state.memory.linkless[root]) return 'mirror';
  const facts = readers.map(({ target: { name, settings }, root: { followsLinks } }) => ({
    name,
    mode: settings.mode,
    followsLinks,
  }));
  return chooseMethod(facts, config.mode ?? 'auto', host.platform).method;
}

/** Leaves out a root that links out of the project, or that is really the library or a user root. */
export function rootsOf(index: Index, project: Pick<Project, 'real'>): ProjectRoot[] {
  const readers = new Map<string, Reader[]>(presentRoots(project.real).map((root) => [realPath(root), []]));
  for (const target of index.targets.filter(({ enabled }) => enabled)) {
    for (const root of rootsIn(project.real, target, index.host)) addTo(readers, realPath(root.path), { target, root });
  }
  const isHome = project.real === realPath(index.host.home);
  const userRoots = new Set(index.targets.flatMap(({ roots }) => roots.map((root) => root.path)));
  const isOwn = (root: string): boolean =>
    !isHome && isInside(root, project.real) && !isAtOrInside(root, index.library.real) && !userRoots.has(root);
  return [...readers]
    .filter(([root]) => isOwn(root))
    .map(([root, reading]) => ({ path: root, readers: reading, method: methodOf(root, reading, index) }));
}

export function idsOf(readers: readonly Reader[]): string[] {
  return [...new Set(readers.map(({ target }) => target.id))];
}
