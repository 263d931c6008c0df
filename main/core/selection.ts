import { getOrCreate } from '../../shared/collections';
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

export interface Selector {
  /** Applies a harness's `skip`, `also` and `sets`, and the sets' switches. */
  wants(skill: Selectable, settings: HarnessSettings): boolean;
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
    return [...listedIn(skill.key), ...ofFolder(skill.group), ...(origin ? [ofSource(origin.source)] : [])];
  };
  // Two named sets may share a skill, and switching one off must not break the other.
  const isOn = (skill: Selectable): boolean =>
    off.size === 0 || listedIn(skill.key).some((set) => !off.has(set)) || !setsOf(skill).some((set) => off.has(set));

  return {
    wants(skill, { skip, also, sets }) {
      if (skip && keysOf(skip).has(skill.key)) return false;
      if (also && keysOf(also).has(skill.key)) return true;
      return isOn(skill) && (!sets || setsOf(skill).some((set) => !off.has(set) && keysOf(sets).has(set)));
    },
    inSets: (skill, sets) => setsOf(skill).some((set) => keysOf(sets).has(set)),
  };
}
