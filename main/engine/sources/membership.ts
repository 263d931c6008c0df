// Which skills are in which set, and the sets that a harness is assigned and that are gone.
import type { Document } from 'yaml';
import type { SkillSet } from '../../../shared/commands/sources';
import { SET_LISTS } from '../../../shared/config/config';
import type { Finding, FindingOf } from '../../../shared/findings/finding';
import { unknownSet } from '../../../shared/findings/switches';
import { listed, nameKey } from '../../../shared/text';
import { editHarness, without } from '../../core/config-edits';
import { sourceName } from '../../core/origins';
import { configuredSets, folderSets, setKey } from '../../core/selection';
import { redact } from '../../core/source-address';
import type { FoundSkill } from '../../disk/library';
import { readOrigins } from '../../disk/origins';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Target } from '../index/layout';

export interface Membership extends Pick<SkillSet, 'name' | 'kind' | 'on' | 'missing'> {
  members: Set<FoundSkill>;
  /** What the config lists. */
  listed?: string[];
}

/** By `setKey`. */
export function setsOf(index: Index): Map<string, Membership> {
  const sets = new Map<string, Membership>();
  for (const [key, { name, on, skills }] of configuredSets(index.config)) {
    const find = (skill: string): FoundSkill | undefined => index.skills.get(nameKey(skill.trim()));
    const members = new Set(skills?.flatMap((skill) => find(skill) ?? []));
    const missing = skills?.filter((skill) => !find(skill)) ?? [];
    sets.set(key, { name, kind: skills ? 'named' : 'gone', on, members, missing, listed: skills });
  }
  const join = (name: string, kind: SkillSet['kind'], skill: FoundSkill): void => {
    const set: Membership = sets.get(setKey(name)) ?? { name, kind, on: true, members: new Set(), missing: [] };
    if (!set.listed) set.kind = kind;
    set.members.add(skill);
    sets.set(setKey(name), set);
  };
  const origins = readOrigins(index.places);
  for (const skill of index.skills.values()) {
    const origin = origins.get(skill.key);
    for (const folder of folderSets(skill.group)) join(folder, 'folder', skill);
    if (origin && !origin.own) join(sourceName(redact(origin.source)), 'source', skill);
  }
  for (const name of index.targets.flatMap(({ settings }) => SET_LISTS.flatMap((list) => settings[list] ?? [])))
    if (!sets.has(setKey(name)))
      sets.set(setKey(name), { name, kind: 'gone', on: true, members: new Set(), missing: [] });
  return sets;
}

export function unknownSets(index: Index): Finding[] {
  const limited = index.targets.filter(({ enabled, settings }) => enabled && settings.sets?.length);
  const sets = limited.length > 0 ? setsOf(index) : undefined;
  return limited.flatMap((target) => {
    const assigned = target.settings.sets!;
    const gone = assigned.filter((name) => sets!.get(setKey(name))!.kind === 'gone');
    return gone.length > 0 ? unknownSet(target, gone, index.places.config.path, gone.length === assigned.length) : [];
  });
}

/** Takes sets from a harness. With its last one goes the limit, and so do the exceptions that only the limit called for. */
export function unassign(
  action: Action,
  document: Document,
  { id, name, settings }: Target,
  gone: readonly string[],
): void {
  const { skills, layout } = action.index;
  const sets = without(settings.sets, gone, setKey);
  const isNeeded = (typed: string): boolean => {
    const skill = skills.get(nameKey(typed.trim()));
    return !skill || !layout.selector.wants(skill, { skipSets: settings.skipSets });
  };
  editHarness(document, id, sets.length > 0 ? { sets } : { sets: undefined, also: settings.also?.filter(isNeeded) });
  action.notes.push(`${name} gets ${sets.length > 0 ? `only ${listed(sets)}` : 'every set that is on'}.`);
}

export function planUnassign(action: Action, { harnesses: [id], sets }: FindingOf<'assignment'>): void {
  const target = action.index.targets.find((one) => one.id === id)!;
  action.editConfig((document) => unassign(action, document, target, sets));
}
