import { getOrCreate } from '../../../shared/collections';
import type { Config, HarnessSettings } from '../../../shared/config/config';
import type { Finding } from '../../../shared/findings/finding';
import { nestedRoot, rootMoved } from '../../../shared/findings/library';
import type { Location } from '../../../shared/status';
import { settingsIn } from '../../core/config-edits';
import { chooseMethod, type MethodChoice } from '../../core/method';
import type { Origins } from '../../core/origins';
import { type Selector, selector } from '../../core/selection';
import { realPath, stat, unlessFailing } from '../../disk/files';
import { defaultLibrary, expandPath, type Host, isInside, type Places } from '../../disk/host';
import { readOrigins } from '../../disk/origins';
import { hasLeft, type Pickings, pickUp, type Searches } from '../../disk/pick-up';
import { PluginSkills } from '../../disk/plugin-skills';
import { hasOptIns, type Project } from '../../disk/projects';
import type { Memory } from '../../disk/state';
import { gitRoot } from '../../disk/working-tree';
import type { Harness } from '../../harnesses/harness';
import { customHarness, harnessById } from '../../harnesses/registry';
import { type HarnessRoot, ownedIn, projectRoots, userRoots, variablesOf } from '../../harnesses/roots';

/** A harness that the config lists. */
export interface Target {
  id: string;
  name: string;
  enabled: boolean;
  settings: HarnessSettings;
  /** Its own, those of its `like`, or all unknown for a plain custom folder. */
  facts: Harness;
  /** The harness's variables as they were recorded. */
  env: Host['env'];
  /** User roots, with the config's `root` applied. */
  roots: HarnessRoot[];
}

/** One real folder, however many harnesses read it and by whatever paths. */
export interface Root extends MethodChoice {
  real: string;
  readers: { target: Target; fact: HarnessRoot }[];
  /** Its enabled readers, each once. */
  audience: { id: string; name: string }[];
  audienceIds: string[];
  /** `library` and `refused` roots are never written to or searched. */
  role: 'ordinary' | 'library' | 'refused';
  project?: Project;
  /** It is `.agents/skills`, which most harnesses read. */
  isCrossTool: boolean;
  isOwned(entry: string): boolean;
}

/** The user's roots, or one project's. Skills are placed in each on its own. */
export interface Area {
  project?: Project;
  roots: Root[];
  /** Most skills are in the same situation, so the roots for each situation are chosen once. */
  solved: Map<string, Root[]>;
}

/** What the config means on this machine. */
export interface Layout {
  config: Config;
  library: Location & { real: string };
  targets: Target[];
  origins: Origins;
  selector: Selector;
  plugins: PluginSkills;
  /** Those that the config lists, and those that were picked up. */
  projects: Project[];
  pickings: Omit<Pickings, 'projects'>;
  areas: Area[];
  /** By real path. */
  roots: Map<string, Root>;
  /** The library's and the roots' paths as spelled, with where each led. */
  ways: { path: string; real: string; identity: string }[];
  /** The variables in force for each target, to be recorded. */
  environment: Memory['environment'];
  findings: Finding[];
}

/** The ids of a root's enabled readers. */
export function audienceOf(root: Root | undefined): string[] {
  return root?.audienceIds ?? [];
}

function libraryLocation(config: Config, host: Host, places: Places): Layout['library'] {
  const location = config.library
    ? { path: expandPath(config.library, host, places.folder), from: 'config' }
    : { path: defaultLibrary(places), from: places.config.from };
  return { ...location, real: realPath(location.path) };
}

export function variablesNow({ facts }: Pick<Target, 'facts'>, host: Host): Record<string, string> {
  return Object.fromEntries(variablesOf(facts).flatMap((name) => (host.env[name] ? [[name, host.env[name]]] : [])));
}

export function targetsOf(config: Config, host: Host, places: Places, recorded: Memory['environment']): Target[] {
  return Object.keys(config.harnesses ?? {}).map((id) => {
    const settings = settingsIn(config, id);
    const facts = harnessById(settings.like ?? id) ?? customHarness(id);
    // A login item lacks the shell's variables, and must not move skills for that.
    const env = Object.hasOwn(recorded, id) ? recorded[id]! : variablesNow({ facts }, host);
    const roots = userRoots(facts, { ...host, env }, settings.root && expandPath(settings.root, host, places.folder));
    return { id, name: harnessById(id)?.name ?? id, enabled: settings.enabled ?? true, settings, facts, env, roots };
  });
}

/** The roots of a project that a harness reads. One that reads only the git root has none in a monorepo's subfolder. */
export function rootsIn(project: string, { facts, env }: Target, host: Host): HarnessRoot[] {
  const isTop = (): boolean => (gitRoot(project, host) ?? project) === project;
  return projectRoots(facts, project, env).filter(({ spec }) => (spec.walk ?? facts.walk) !== 'git-root' || isTop());
}

/** A target whose variables, in this process, name another root than the recorded ones. */
function moved(target: Target, host: Host): Finding[] {
  const now = variablesNow(target, host);
  const changed = Object.keys(now).filter((name) => now[name] !== target.env[name]);
  if (!target.enabled || target.settings.root || changed.length === 0) return [];
  const paths = userRoots(target.facts, host).map((root) => root.path);
  const isSame = paths.join() === target.roots.map((root) => root.path).join();
  return isSame ? [] : [rootMoved(target, changed, paths)];
}

/** Real paths miss a bind mount, and another spelling on a disk that ignores case. */
function identity(real: string): string {
  const stats = unlessFailing(() => stat(real));
  return stats?.ino && Number.isSafeInteger(stats.ino) ? `${stats.dev} ${stats.ino}` : real;
}

/** Of two nested folders the outer is refused, since its skills would be the other's parents. The library never is. */
function refuseNested(library: string, roots: Layout['roots']): Finding[] {
  const folders = [library, ...roots.keys()];
  const findings: Finding[] = [];
  for (const root of roots.values()) {
    const other = isInside(root.real, library) ? library : folders.find((folder) => isInside(folder, root.real));
    if (!other || root.role === 'library') continue;
    root.role = 'refused';
    if (root.audience.length > 0) findings.push(nestedRoot(root.real, other, audienceOf(root)));
  }
  return findings;
}

/** Without `searches`, followed folders are searched for new repositories. */
export function buildLayout(
  config: Config,
  host: Host,
  places: Places,
  memory: Memory,
  { origins = readOrigins(places), searches }: { origins?: Origins; searches?: Searches } = {},
): Layout {
  const library = libraryLocation(config, host, places);
  const targets = targetsOf(config, host, places, memory.environment);
  const { projects, ...pickings } = pickUp(config, { host, places, library: library.real }, searches);
  const findings = targets.flatMap((target) => moved(target, host));
  const libraryIdentity = identity(library.real);
  const roots = new Map<string, Root>();

  const rootOf = (real: string, readers: Root['readers'], project?: Project): Root => {
    const enabled = readers.filter(({ target }) => target.enabled);
    const choice = chooseMethod(
      enabled.map(({ target, fact }) => ({
        name: target.name,
        mode: target.settings.mode,
        followsLinks: fact.followsLinks,
      })),
      config.mode ?? 'auto',
      host.platform,
    );
    const linkless = choice.method === 'link' && memory.linkless[real];
    const facts = readers.map(({ fact }) => fact);
    const owned = [real, facts[0]!.path].map((spelled) => ownedIn(spelled, facts));
    const audience = new Map(enabled.map(({ target: { id, name } }) => [id, { id, name }]));
    return {
      real,
      readers,
      audience: [...audience.values()],
      audienceIds: [...audience.keys()],
      role: identity(real) === libraryIdentity ? 'library' : 'ordinary',
      project,
      isCrossTool: readers.some(({ fact }) => fact.spec.path.endsWith('.agents/skills')),
      isOwned: (entry) => owned.some((test) => test(entry)),
      ...(linkless ? { method: 'mirror', reason: linkless } : choice),
    };
  };

  const areaOf = (factsOf: (target: Target) => HarnessRoot[], project?: Project): Area => {
    const folders = new Map<string, { real: string; readers: Root['readers'] }>();
    for (const target of targets) {
      for (const fact of factsOf(target)) {
        const real = realPath(fact.path);
        // A cloned repository can link its roots to anywhere.
        if (project && (roots.has(real) || !isInside(real, project.real))) continue;
        getOrCreate(folders, identity(real), () => ({ real, readers: [] })).readers.push({ target, fact });
      }
    }
    const own = [...folders.values()].map(({ real, readers }) => rootOf(real, readers, project));
    for (const root of own) roots.set(root.real, root);
    return { project, roots: own, solved: new Map() };
  };

  const areas = [areaOf((target) => target.roots)];
  const optsIn = ({ skills, sets, harnesses }: Project): boolean =>
    skills.length + sets.length > 0 || Object.values(harnesses).some(({ also }) => also?.length);
  for (const project of projects.filter((one) => !one.problem && optsIn(one))) {
    areas.push(areaOf((target) => rootsIn(project.real, target, host), project));
  }

  findings.push(...refuseNested(library.real, roots));

  const spelled = [library, ...[...roots.values()].map(({ real, readers }) => ({ path: readers[0]!.fact.path, real }))];
  const ways = spelled.map((way) => ({ ...way, identity: identity(way.path) }));
  const environment = Object.fromEntries(targets.map(({ id, env }) => [id, env as Record<string, string>]));
  return {
    config,
    library,
    targets,
    origins,
    selector: selector(config, origins),
    plugins: new PluginSkills(targets, host),
    projects,
    pickings,
    areas,
    roots,
    ways,
    environment,
    findings,
  };
}

/** Whether the library and each root still lead where they did. Writing through a stale real path could hit the library. */
export function isCurrent({ ways, projects }: Layout): boolean {
  // Repairing a slot would make the folder of a deleted worktree again, or write into a new clone in its place.
  if (projects.some((project) => project.pickedUp && !project.problem && hasOptIns(project) && hasLeft(project)))
    return false;
  return ways.every((way) => {
    const now = identity(way.path);
    if (now !== way.identity && realPath(way.path) === way.real) way.identity = now;
    return now === way.identity;
  });
}
