import { getOrCreate } from '../../shared/collections';
import type { Rule } from '../../shared/commands/catalog';
import type { Config, HarnessSettings } from '../../shared/config/config';
import { nameKey } from '../../shared/text';
import { type Origins, sourceName } from './origins';
import { parentsOf } from './tree';

export interface Selectable {
  key: string;
  name: string;
  group: string;
}

interface ConfiguredSet {
  name: string;
  on: boolean;
  /** Absent when the entry only switches a grouping folder or a source. */
  skills?: string[];
}

export interface Selection {
  wanted: boolean;
  /** Absent where nothing but the default applies. */
  rule?: Rule;
}

const BY_DEFAULT: Selection = { wanted: true };

export interface Selector {
  /** Applies a harness's lists, and the sets' switches. */
  wants(skill: Selectable, settings: HarnessSettings): boolean;
  /** The same, with the rule that decides. */
  choose(skill: Selectable, settings: HarnessSettings): Selection;
  /** Whether a list from the config names the skill. */
  names(list: readonly string[] | undefined, skill: Selectable): boolean;
  /** Membership alone. A project keeps its sets when they are switched off, so the tray never edits a repository. */
  inSets(skill: Selectable, sets: readonly string[]): boolean;
}

/** By `setKey`. */
export function configuredSets(config: Config): Map<string, ConfiguredSet> {
  return new Map(
    Object.entries(config.sets ?? {}).map(([name, entry]): [string, ConfiguredSet] => {
      if (typeof entry === 'boolean') return [setKey(name), { name, on: entry }];
      if (Array.isArray(entry)) return [setKey(name), { name, on: true, skills: entry }];
      return [setKey(name), { name, on: entry.enabled ?? true, skills: entry.skills }];
    }),
  );
}

/** A folder's set is as easily typed `writing/` as `writing`. */
export function setKey(name: string): string {
  return nameKey(name.trim().replaceAll('\\', '/').replace(/\/$/, ''));
}

/** `a/b` gives `a` and `a/b`. */
export function folderSets(group: string): string[] {
  return group ? parentsOf(`${group}/`) : [];
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => getOrCreate(known, key, compute);
}

export function selector(config: Config, origins: Origins): Selector {
  const off = new Set<string>();
  const listedIn = remembered<string, string[]>(() => []);
  for (const [key, set] of configuredSets(config)) {
    if (!set.on) off.add(key);
    for (const skill of set.skills ?? []) listedIn(nameKey(skill.trim())).push(key);
  }
  const keysOf = remembered((names: readonly string[]) => new Set(names.map(setKey)));
  const ofFolder = remembered((group: string) => folderSets(group).map(setKey));
  const ofSource = remembered((source: string) => setKey(sourceName(source)));

  const setsOf = (skill: Selectable): string[] => {
    const origin = origins.get(skill.key);
    return [
      ...listedIn(skill.key),
      ...ofFolder(skill.group),
      ...(origin && !origin.own ? [ofSource(origin.source)] : []),
    ];
  };
  const spelled = configuredSets(config);
  const names: Selector['names'] = (list, { key }) => list !== undefined && keysOf(list).has(key);
  const spellings = (keys: readonly string[]): string[] => [
    ...new Set(keys.map((key) => spelled.get(key)?.name ?? key)),
  ];

  function choose(skill: Selectable, { skip, also, sets, skipSets }: HarnessSettings): Selection {
    if (names(skip, skill)) return { wanted: false, rule: { by: 'skip' } };
    if (names(also, skill)) return { wanted: true, rule: { by: 'also' } };
    if (off.size === 0 && !sets && !skipSets) return BY_DEFAULT;
    const isOff = (set: string): boolean => off.has(set) || (skipSets !== undefined && keysOf(skipSets).has(set));
    const offSets = setsOf(skill).filter(isOff);
    // Two named sets may share a skill, and switching one off must not break the other.
    if (offSets.length > 0 && listedIn(skill.key).every(isOff)) {
      const everywhere = offSets.filter((set) => off.has(set));
      const by = everywhere.length > 0 ? 'set-off' : 'skipSets';
      return { wanted: false, rule: { by, sets: spellings(everywhere.length > 0 ? everywhere : offSets) } };
    }
    const giving = setsOf(skill).filter((set) => !isOff(set) && (sets ? keysOf(sets).has(set) : offSets.length > 0));
    if (giving.length > 0) return { wanted: true, rule: { by: 'sets', sets: spellings(giving) } };
    return sets ? { wanted: false, rule: { by: 'limit', sets } } : BY_DEFAULT;
  }

  return {
    choose,
    names,
    wants: (skill, settings) => choose(skill, settings).wanted,
    inSets: (skill, sets) => setsOf(skill).some((set) => keysOf(sets).has(set)),
  };
}
