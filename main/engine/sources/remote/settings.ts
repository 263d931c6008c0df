// The part of the config that means the same on every machine, and the origins. Paths, modes, which harnesses are on,
// projects and everything that uses the network stay where they were set.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { SET_LISTS, SKILL_LISTS } from '../../../../shared/config/config';
import { byText, listed } from '../../../../shared/text';
import { editHarness, putSet, without } from '../../../core/config-edits';
import type { Origins } from '../../../core/origins';
import { configuredSets } from '../../../core/selection';
import { redact } from '../../../core/source-address';
import { originSchema, tidyOrigin } from '../../../disk/origins';
import { type JsonFormat, jsonText } from '../../../disk/versioned-json';
import type { Action } from '../../action/action';
import type { Index } from '../../index';
import { editOrigins } from '../origins';

export const SETTINGS_FILE = 'skillkeep.json';

const names = z.optional(z.array(z.string()));
export const settingsSchema = z.object({
  onDrift: z.optional(z.enum(['ask', 'merge'])),
  notifications: z.optional(z.boolean()),
  sets: z.record(z.string(), z.object({ skills: names, on: z.boolean() })),
  harnesses: z.record(
    z.string(),
    z.object({ skip: names, also: names, sets: names, skipSets: names, manual: names, allow: names }),
  ),
  origins: z.record(z.string(), originSchema),
});
export type Settings = z.infer<typeof settingsSchema>;

export const NO_SETTINGS: Settings = { sets: {}, harnesses: {}, origins: {} };

export const settingsFormat: JsonFormat<Settings> = {
  version: 2,
  schema: settingsSchema,
  advice: 'Repair it in the remote, or delete it there.',
};

/** Sorted and without what is unset, so that equal settings compare and print as equal. */
function canonical<T>(value: T): T {
  if (Array.isArray(value)) return [...new Set(value)].sort() as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(
    entries.sort(([a], [b]) => byText(a, b)).map(([key, inner]) => [key, canonical(inner)]),
  ) as T;
}

export function same(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(canonical(a), canonical(b));
}

export function settingsText(settings: Settings): string {
  // Format 2 only adds these. Without them, a machine with an earlier program can go on sharing the remote.
  const isNew =
    Object.values(settings.harnesses).some(({ skipSets, manual, allow }) => skipSets ?? manual ?? allow) ||
    Object.values(settings.origins).some(({ own }) => own);
  return jsonText({ version: isNew ? 2 : 1, ...canonical(settings) });
}

type Lists = Settings['harnesses'][string];
const LISTS = [...SKILL_LISTS, ...SET_LISTS];

/** An empty `sets` means "no set". The others mean the same empty as absent. */
function listsOf(listOf: (key: keyof Lists) => string[] | undefined): Lists {
  return Object.fromEntries(LISTS.map((key) => [key, key === 'sets' || listOf(key)?.length ? listOf(key) : undefined]));
}

export function settingsOf({ config, targets }: Index, origins: Origins): Settings {
  return {
    onDrift: config.onDrift,
    notifications: config.notifications,
    sets: Object.fromEntries(
      [...configuredSets(config).values()].map(({ name, on, skills }) => [name, { skills, on }]),
    ),
    harnesses: Object.fromEntries(targets.map(({ id, settings }) => [id, listsOf((key) => settings[key])])),
    origins: Object.fromEntries(
      [...origins].map(([key, origin]) => [key, tidyOrigin({ ...origin, source: redact(origin.source) })]),
    ),
  };
}

type Merger<T> = (base: T | undefined, ours: T | undefined, theirs: T | undefined) => T | undefined;

/** Where both sides changed a value, `both` decides. By default the remote wins, and a change beats a removal. */
function merged<T>(both: Merger<T> = (_, ours, theirs) => theirs ?? ours): Merger<T> {
  return (base, ours, theirs) => (same(theirs, base) ? ours : same(ours, base) ? theirs : both(base, ours, theirs));
}

const mergeNames = merged<string[]>((base, ours, theirs) => {
  const [was, left, right] = [new Set(base), new Set(ours), new Set(theirs)];
  return [...new Set([...left, ...right])].filter((name) => !was.has(name) || (left.has(name) && right.has(name)));
});

function mergeRecords<T>(merge: Merger<T>, ...records: Record<string, T>[]): Record<string, T> {
  const [base, ours, theirs] = records.map((record) => new Map(Object.entries(record)));
  const keys = new Set([...ours!.keys(), ...theirs!.keys()]);
  const entries = [...keys].map((key) => [key, merge(base!.get(key), ours!.get(key), theirs!.get(key))] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<string, T>;
}

/** Lists merge name by name, so settings never need a decision. A harness that is not listed here keeps the remote's. */
export function mergeSettings(base: Settings, ours: Settings, theirs: Settings): Settings {
  const mergeSet = merged<Settings['sets'][string]>((was, left, right) => ({
    skills: mergeNames(was?.skills, left?.skills, right?.skills),
    on: merged<boolean>()(was?.on ?? true, left?.on ?? true, right?.on ?? true) ?? true,
  }));
  const mergeHarness: Merger<Settings['harnesses'][string]> = (was, left, right) => {
    if (!left) return right;
    const lists = listsOf((key) => mergeNames(was?.[key], left[key], right?.[key]));
    return same(lists, {}) ? undefined : lists;
  };
  return {
    onDrift: merged<Settings['onDrift']>()(base.onDrift, ours.onDrift, theirs.onDrift),
    notifications: merged<boolean>()(base.notifications, ours.notifications, theirs.notifications),
    sets: mergeRecords(mergeSet, base.sets, ours.sets, theirs.sets),
    harnesses: mergeRecords(mergeHarness, base.harnesses, ours.harnesses, theirs.harnesses),
    origins: mergeRecords(merged(), base.origins, ours.origins, theirs.origins),
  };
}

/** What this machine has taken in. Otherwise a harness that it lists later would seem to have dropped its lists. */
export function asBase(settings: Settings, ours: Settings): Settings {
  const harnesses = Object.entries(settings.harnesses).filter(([id]) => Object.hasOwn(ours.harnesses, id));
  return { ...settings, harnesses: Object.fromEntries(harnesses) };
}

/** What has to be written here to go from `ours` to `next`. Empty when nothing does. */
export function settingsEdits(ours: Settings, next: Settings): ((action: Action) => void)[] {
  const edits: Parameters<Action['editConfig']>[0][] = [];
  for (const key of ['onDrift', 'notifications'] as const) {
    if (ours[key] === next[key]) continue;
    edits.push((document) => (next[key] === undefined ? document.delete(key) : document.set(key, next[key])));
  }
  for (const name of new Set([...Object.keys(ours.sets), ...Object.keys(next.sets)])) {
    const set = next.sets[name];
    if (!same(ours.sets[name], set)) edits.push((document) => putSet(document, name, set?.on ?? true, set?.skills));
  }
  for (const [id, lists] of Object.entries(ours.harnesses)) {
    const theirs = listsOf((key) => next.harnesses[id]?.[key]);
    if (!same(lists, theirs)) edits.push((document) => editHarness(document, id, theirs));
  }
  const editConfig = (action: Action): void => action.editConfig((document) => edits.forEach((edit) => edit(document)));
  const replaceOrigins = (action: Action): void =>
    void editOrigins(action, (origins) => {
      origins.clear();
      for (const [key, origin] of Object.entries(next.origins)) origins.set(key, origin);
    });
  return [...(edits.length > 0 ? [editConfig] : []), ...(same(ours.origins, next.origins) ? [] : [replaceOrigins])];
}

function listChange(before: readonly string[] = [], after: readonly string[] = []): string | undefined {
  const [came, went] = [without(after, before), without(before, after)];
  const parts = [came.length > 0 && `gains ${listed(came)}`, went.length > 0 && `loses ${listed(went)}`];
  return parts.filter(Boolean).join(' and ') || undefined;
}

/** Every difference between the two, a phrase each. Origins of the skills in `arriving` come with their text. */
export function settingsChanges(ours: Settings, next: Settings, arriving: ReadonlySet<string>): string[] {
  const changes: (string | false | undefined)[] = [
    ours.onDrift !== next.onDrift && `onDrift is ${next.onDrift ?? 'ask'}`,
    ours.notifications !== next.notifications && `notifications are ${next.notifications === false ? 'off' : 'on'}`,
  ];
  for (const name of new Set([...Object.keys(ours.sets), ...Object.keys(next.sets)])) {
    const [was, is] = [ours.sets[name], next.sets[name]];
    const members = listChange(was?.skills, is?.skills);
    if (was?.skills && !is?.skills) changes.push(`the set ${name} is deleted`);
    else if (members ?? (is?.skills && !was?.skills)) changes.push(`the set ${name} ${members ?? 'is made'}`);
    if ((was?.on ?? true) !== (is?.on ?? true)) changes.push(`the set ${name} is ${is?.on === false ? 'off' : 'on'}`);
  }
  for (const [id, lists] of Object.entries(ours.harnesses)) {
    for (const list of LISTS) {
      const [was, is] = [lists[list], next.harnesses[id]?.[list]];
      if (!same(was, is)) changes.push(`"${list}" of ${id} ${listChange(was, is) ?? (is ? 'is empty' : 'is unset')}`);
    }
  }
  for (const key of new Set([...Object.keys(ours.origins), ...Object.keys(next.origins)])) {
    const [was, is] = [ours.origins[key], next.origins[key]];
    const from = (origin: typeof was): string | undefined =>
      origin && redact(origin.source) + (origin.ref ? `#${origin.ref}` : '');
    if (Boolean(was?.pinned) !== Boolean(is?.pinned) && is)
      changes.push(`${key} is ${is.pinned ? 'pinned' : 'unpinned'}`);
    if (from(was) === from(is) || (arriving.has(key) && !(was && is))) continue;
    changes.push(is ? `${key} updates from ${from(is)}` : `${key} has no source`);
  }
  return changes.filter((change) => typeof change === 'string');
}
