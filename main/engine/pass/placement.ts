import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import type { Method } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { place } from '../../core/place';
import type { SlotRecord } from '../../core/reconcile';
import { SKILL_FILE } from '../../core/tree';
import { lstat, realPath, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import type { SkillRecord, SkillSummary } from '../../disk/state';
import type { Target } from '../world';
import type { Area, Layout, Root } from './layout';
import type { Run } from './run';

/** A slot that a pass has reason to look at. */
export interface Seat {
  path: string;
  /** Absent for a root that has left the config. */
  root?: Root;
  /** How it should be filled. Absent when the skill is not wanted there. */
  method?: Method;
  /** A harness that should have the skill reads this root. */
  heard: boolean;
  record?: SlotRecord;
}

export function wants({ selector }: Layout, skill: FoundSkill, target: Target): boolean {
  return target.enabled && selector.wants(skill, target.settings);
}

const chosenKeys = new WeakMap<string[], Set<string>>();

function wantedIn({ project }: Area, layout: Layout, skill: FoundSkill): Target[] {
  if (!project) return layout.targets.filter((target) => wants(layout, skill, target));
  const keys = getOrCreate(chosenKeys, project.skills, (names) => new Set(names.map(nameKey)));
  if (!keys.has(skill.key) && !layout.selector.inSets(skill, project.sets)) return [];
  // In a project, only a harness's `skip` keeps a chosen skill from it.
  return layout.targets.filter(
    ({ enabled, settings }) => enabled && layout.selector.wants(skill, { skip: settings.skip, also: [skill.name] }),
  );
}

/** A root's claim to a skill. It breaks ties, except that a root whose harness owns the name is never chosen. */
const STANDING = { barred: -1, none: 0, namesake: 1, placed: 100 };

/** Most skills are in the same situation, so each situation is solved once. */
const solved = new WeakMap<Area, Map<string, Root[]>>();

/** The roots of an area that get a skill. `depthIn` says how deep in a root the skill's own folder lies, if it does. */
export function chooseRoots(
  area: Area,
  layout: Layout,
  wanted: Target[],
  standing: (root: Root) => number,
  depthIn: (root: Root) => number,
): Root[] {
  const situation = `${wanted.map(({ id }) => id)}|${area.roots.map((root) => `${standing(root)}.${depthIn(root)}`)}`;
  const known = getOrCreate(solved, area, () => new Map());
  if (known.has(situation)) return known.get(situation)!;

  const offered = area.roots.flatMap((root) => {
    const depth = depthIn(root);
    if (depth === 0 && (root.role !== 'ordinary' || standing(root) === STANDING.barred)) return [];
    const readers = root.readers.filter(({ fact }) => fact.depth >= depth);
    const relied = readers.filter(({ fact }) => fact.reliable && (fact.writable || depth > 0));
    // A root that the user named is meant to be filled, even if the harness also reads a shared one.
    const serving = relied.filter(({ target, fact }) => depth > 0 || area.project || fact.own || !target.settings.root);
    const ids = (some: Root['readers']): string[] => some.map(({ target }) => target.id);
    return [{ root, serves: ids(serving), seenBy: ids(readers), standing: standing(root), fixed: depth > 0 }];
  });
  // The cross-tool root wins a tie: a harness that is switched on later most likely reads it too.
  offered.sort((a, b) => Number(b.root.isCrossTool) - Number(a.root.isCrossTool));
  const off = layout.targets.filter((target) => !wanted.includes(target));
  const chosen = place(
    offered,
    wanted.map(({ id }) => id),
    off.map(({ id }) => id),
  ).map(({ root }) => root);
  known.set(situation, chosen);
  return chosen;
}

/** Follows a recorded slot whose root has since been moved and linked, and drops one that now leads into the library. */
function rehome(layout: Layout, slots: SkillRecord['slots']): Map<string, SlotRecord> {
  const homed = new Map<string, SlotRecord>();
  for (const [file, record] of Object.entries(slots)) {
    const folder = path.dirname(file);
    const real = layout.roots.has(folder) ? folder : realPath(folder);
    const root = layout.roots.get(real);
    const isUsable = root
      ? root.role === 'ordinary'
      : real === folder && !isAtOrInside(file, layout.library.real) && !isAtOrInside(layout.library.real, file);
    if (isUsable) homed.set(real === folder ? file : path.join(real, path.basename(file)), record);
  }
  return homed;
}

/** The entries of a root that bear this name, in any spelling. */
function entriesIn(run: Run, root: Root, names: ReadonlySet<string>): string[] {
  const listing = run.listings?.get(root);
  if (listing) return [...names].filter((name) => listing.has(name));
  // A disk that ignores case answers to every spelling of one entry.
  const inodes = new Set<number>();
  return [...names].filter((name) => {
    const stats = unlessFailing(() => lstat(root.real + path.sep + name));
    if (!stats || inodes.has(stats.ino)) return false;
    inodes.add(stats.ino);
    return true;
  });
}

/** An entry that is there under another spelling is the slot, unless the skill's own is there too. */
function spellingToFill(name: string, present: readonly string[]): string {
  return present.includes(name) ? name : (present[0] ?? name);
}

function methodFor(root: Root, summary: SkillSummary): Method {
  const linksSkillFile = summary.links?.some(([file]) => file === SKILL_FILE);
  const skipsIt = ({ target, fact }: Root['readers'][number]): boolean =>
    target.enabled && fact.followsLinkedFile !== true;
  return linksSkillFile && root.readers.some(skipsIt) ? 'mirror' : root.method;
}

/** Every slot for one name: where the skill should be, where we put it, and where something else has its name. */
export function seatsOf(run: Run, key: string, skill?: FoundSkill, summary?: SkillSummary): Seat[] {
  const { layout, spellings, closed } = run.picture;
  const records = rehome(layout, run.records.get(key)?.slots ?? {});
  const recordedIn = new Set([...records.keys()].map((file) => path.dirname(file)));
  const names = new Set([
    ...[...records.keys()].map((file) => path.basename(file)),
    ...(skill ? [skill.name] : []),
    ...(spellings.get(key) ?? []),
  ]);
  // A slot that the library's skill leads into is its source, and is never touched.
  const sources = skill
    ? [skill.real, ...(skill.via ?? []), ...(summary?.links?.map(([, target]) => target) ?? [])]
    : [];
  const isSource = (file: string): boolean => sources.some((source) => isAtOrInside(source, file));
  const seats = new Map<string, Seat>();

  for (const area of layout.areas) {
    const wanted = skill ? wantedIn(area, layout, skill) : [];
    if (area.project && wanted.length === 0) continue;
    const open = area.roots.filter((root) => root.role === 'ordinary' && !closed.has(root));
    const entries = new Map(
      open.map((root) => [root, entriesIn(run, root, names).filter((name) => !root.isOwned(name))]),
    );
    const isHub = (root: Root): boolean =>
      records.get(root.real + path.sep + skill!.name)?.hub === true &&
      root.readers.every(({ target }) => wanted.includes(target));
    const depthIn = (root: Root): number => {
      if (isHub(root)) return 1;
      if (entries.get(root)?.some((name) => isSource(root.real + path.sep + name))) return 1;
      const [own, top] = root.role === 'library' ? [skill!.path, layout.library.real] : [skill!.real, root.real];
      return isInside(own, top) ? own.slice(top.length + 1).split(path.sep).length : 0;
    };
    const standing = (root: Root): number => {
      if (root.isOwned(skill!.name)) return STANDING.barred;
      if (recordedIn.has(root.real)) return STANDING.placed;
      return entries.get(root)?.length ? STANDING.namesake : STANDING.none;
    };
    const chosen = wanted.length > 0 ? chooseRoots(area, layout, wanted, standing, depthIn) : [];

    for (const [root, present] of entries) {
      const isChosen = chosen.includes(root) || (wanted.length > 0 && isHub(root));
      if (!isChosen && present.length === 0) continue;
      const heard = root.readers.some(({ target }) => wanted.includes(target));
      const filled = isChosen ? spellingToFill(skill!.name, present) : undefined;
      for (const name of new Set(filled ? [filled, ...present] : present)) {
        const file = root.real + path.sep + name;
        const method = name === filled ? methodFor(root, summary!) : undefined;
        seats.set(file, { path: file, root, method, heard, record: records.get(file) });
      }
    }
  }
  for (const [file, record] of records) {
    if (!seats.has(file))
      seats.set(file, { path: file, root: layout.roots.get(path.dirname(file)), heard: false, record });
  }
  return [...seats.values()].filter((seat) => !isSource(seat.path));
}
