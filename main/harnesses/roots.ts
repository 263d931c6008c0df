import path from 'node:path';
import { known, type Harness, type Override, type RootSpec, type Unknown } from './harness';
import { HARNESSES } from './registry';

export interface Surroundings {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  platform: NodeJS.Platform;
}

export interface HarnessRoot {
  path: string;
  /** `default`, `config` or a variable's name. */
  from: string;
  scope: 'user' | 'project';
  /** The root that the harness's maker tells people to use. */
  own: boolean;
  /** That it is read was executed or seen in source or docs, or it is the harness's own root. */
  reliable: boolean;
  followsLinks: boolean | Unknown;
  followsLinkedFile: boolean | Unknown;
  /** The deepest skill found; 1 if unknown. */
  depth: number;
  /** False for system roots and for odd spellings, which are never chosen. */
  writable: boolean;
  /** Its place in the harness's order of precedence, across both scopes. Lower wins. */
  rank: number;
  spec: RootSpec;
}

const isProjectRoot = (spec: RootSpec): boolean => !/^[~/]/.test(spec.path);
const isUnder = (spelled: string, start: string): boolean => spelled === start || spelled.startsWith(`${start}/`);

function ownSpec(specs: readonly RootSpec[]): RootSpec | undefined {
  const usable = specs.filter((spec) => !spec.odd && !spec.path.startsWith('/'));
  return usable.find((spec) => spec.own) ?? usable.find((spec) => !spec.path.includes('.agents/')) ?? usable[0];
}

function rootOf(harness: Harness, spec: RootSpec, at: string, from: string, own: boolean): HarnessRoot {
  const rank = harness.roots.indexOf(spec);
  return {
    path: at,
    from,
    scope: isProjectRoot(spec) ? 'project' : 'user',
    own,
    reliable: own || spec.evidence.how !== 'reported',
    followsLinks: spec.followsLinks ?? harness.followsLinks,
    followsLinkedFile: spec.followsLinkedFile ?? harness.followsLinkedFile,
    depth: known(spec.depth ?? harness.depth) ?? 1,
    writable: own || (!spec.odd && !spec.path.startsWith('/')),
    rank: rank < 0 ? harness.roots.length : rank,
    spec,
  };
}

function absolute(spelled: string, home: string): string {
  return path.resolve(home, spelled.replace(/^~(?:[/\\]|$)/, ''));
}

function overridesOf(harness: Harness): Override[] {
  return known(harness.overrides) ?? [];
}

export function variablesOf(harness: Harness): string[] {
  return [...new Set(overridesOf(harness).map(({ variable }) => variable))];
}

/** A variable that only drops roots is a switch, which `0` and `false` leave off. */
function valueOf(override: Override, env: Surroundings['env']): string | undefined {
  const value = env[override.variable]?.trim();
  const isSwitch = override.replaces === undefined && override.adds === undefined;
  return !value || (isSwitch && !/^(1|true)$/i.test(value)) ? undefined : value;
}

/** Where a path that the registry spells from `~` lies once the harness's variables are applied. */
export function relocate(harness: Harness, spelled: string, host: Surroundings): { path: string; from: string } {
  for (const override of overridesOf(harness)) {
    const { replaces, variable } = override;
    const value = valueOf(override, host.env);
    if (value && replaces && isUnder(spelled, replaces)) {
      return { path: path.join(absolute(value, host.home), spelled.slice(replaces.length)), from: variable };
    }
  }
  return { path: absolute(spelled, host.home), from: 'default' };
}

function droppedBy(harness: Harness, { env, home }: Pick<Surroundings, 'env' | 'home'>): string[] {
  return overridesOf(harness).flatMap((override) => {
    const value = valueOf(override, env);
    const isDefault = value && override.replaces && absolute(value, home) === absolute(override.replaces, home);
    return value && !isDefault ? (override.drops ?? []) : [];
  });
}

/** The variable that moves the harness's own root, and what follows its value in that root's path. */
function moverOf(harness: Harness): { variable: string; ending: string } | undefined {
  const own = ownSpec(harness.roots.filter((spec) => !isProjectRoot(spec)));
  for (const { variable, replaces } of overridesOf(harness)) {
    if (own && replaces && isUnder(own.path, replaces)) {
      return { variable, ending: own.path.slice(replaces.length).replaceAll('/', path.sep) };
    }
  }
  return undefined;
}

/** The surroundings in which the harness would have `ownRoot` as its own root, as far as a variable can say so. */
export function withOwnRoot(harness: Harness, host: Surroundings, ownRoot: string | undefined): Surroundings {
  const mover = ownRoot === undefined ? undefined : moverOf(harness);
  if (ownRoot === undefined || !mover) return host;
  const value = ownRoot.endsWith(mover.ending) ? ownRoot.slice(0, ownRoot.length - mover.ending.length) : ownRoot;
  return { ...host, env: { ...host.env, [mover.variable]: value } };
}

/** In order of precedence. `ownRoot` is absolute. */
export function userRoots(harness: Harness, given: Surroundings, ownRoot?: string): HarnessRoot[] {
  const host = withOwnRoot(harness, given, ownRoot);
  const mover = ownRoot === undefined ? undefined : moverOf(harness);
  const dropped = droppedBy(harness, host);
  const specs = harness.roots.filter((spec) => !isProjectRoot(spec));
  const own = ownSpec(specs);
  const roots: HarnessRoot[] = [];

  for (const spec of specs) {
    const { path: at, from } = relocate(harness, spec.path, host);
    if (spec === own && ownRoot !== undefined) roots.push(rootOf(harness, spec, ownRoot, 'config', true));
    else if (dropped.includes(spec.path) || (spec.path.startsWith('/') && host.platform !== 'linux')) continue;
    else if (from !== mover?.variable) roots.push(rootOf(harness, spec, at, from, spec === own));
    // A root of another shape does not tell where the variable would have moved the others.
    else if (ownRoot?.endsWith(mover.ending)) roots.push(rootOf(harness, spec, at, 'config', false));
  }
  if (!own && ownRoot !== undefined) {
    const spec: RootSpec = { path: '~', evidence: { how: 'reported', date: '', source: 'the config' } };
    roots.push(rootOf(harness, spec, ownRoot, 'config', true));
  }

  for (const override of overridesOf(harness)) {
    const { adds, separator, variable } = override;
    const value = valueOf(override, host.env);
    const evidence = harness.evidence.overrides;
    if (adds === undefined || !value || !evidence) continue;
    for (const part of (separator ? value.split(separator) : [value]).filter((text) => text.trim())) {
      const at = path.join(absolute(part.trim(), host.home), adds);
      const isOwn = !roots.some((root) => root.own);
      roots.push(rootOf(harness, { path: '~', odd: !isOwn, evidence }, at, variable, isOwn));
    }
  }
  return roots.filter(
    (root) =>
      root ===
      (roots.find((other) => other.path === root.path && other.own) ?? roots.find((other) => other.path === root.path)),
  );
}

/** The roots at this one level, in order of precedence. `env` applies the variables that switch roots off. */
export function projectRoots(harness: Harness, dir: string, env: Surroundings['env'] = {}): HarnessRoot[] {
  const specs = harness.roots.filter(isProjectRoot);
  const own = ownSpec(specs);
  const dropped = droppedBy(harness, { env, home: dir });
  return specs
    .filter((spec) => !dropped.includes(spec.path))
    .map((spec) => rootOf(harness, spec, path.join(dir, spec.path), 'default', spec === own));
}

/**
 * Tells which entries of a root belong to a harness, whoever reads that root. A root in its usual place is known by
 * its path. For a relocated one, pass the `roots` that lead to this folder.
 */
export function ownedIn(
  rootPath: string,
  roots: readonly Pick<HarnessRoot, 'spec'>[] = [],
): (entryName: string) => boolean {
  const spelled = rootPath.split(path.sep).join('/');
  const isHere = (spec: RootSpec): boolean => spelled.endsWith(`/${spec.path.replace(/^~\//, '')}`);
  const usual = HARNESSES.flatMap((harness) => harness.roots.filter((spec) => spec.owned && isHere(spec)));
  const patterns = [...usual, ...roots.map((root) => root.spec)].flatMap((spec) => spec.owned ?? []);
  return (name) =>
    patterns.some((owned) => (owned.endsWith('*') ? name.startsWith(owned.slice(0, -1)) : name === owned));
}
