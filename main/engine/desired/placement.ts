import path from 'node:path';
import type { Method } from '../../../shared/status';
import { addTo } from '../../../shared/collections';
import { buildMark, isManualMark, type Mark, marking } from '../../core/manual';
import { place } from '../../core/place';
import type { SlotRecord } from '../../core/reconcile';
import { seesPlain } from '../../core/treatment';
import { SKILL_FILE } from '../../core/tree';
import { lstat, realPath, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import { spellingsOf } from '../../disk/spelling';
import type { ItemRecord, SkillSummary } from '../../disk/state';
import type { Area, Layout, Root, Target } from '../index/layout';
import { treatmentFor, wantedIn } from '../index/rulings';
import type { Pass, Slot } from '../sync/context';

/** A root's claim to a skill. It breaks ties, except that a root whose harness owns the name is never chosen. */
export const STANDING = { barred: -1, none: 0, namesake: 1, placed: 100, vacated: 10_000 };

/** The roots of an area that get a skill. `depthIn` says how deep in a root the skill's own folder lies, if it does. */
export function chooseRoots(
  area: Area,
  layout: Layout,
  wanted: Target[],
  standing: (root: Root) => number,
  depthIn: (root: Root) => number,
): Root[] {
  const situation = `${wanted.map(({ id }) => id)}|${area.roots.map((root) => `${standing(root)}.${depthIn(root)}`)}`;
  const known = area.solved;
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
function rehome(layout: Layout, slots: ItemRecord['slots']): Map<string, SlotRecord> {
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
function entriesIn(pass: Pass, root: Root, names: ReadonlySet<string>): string[] {
  const listing = pass.listings?.get(root.real);
  if (listing) return [...names].filter((name) => listing.has(name));
  const answering = [...names].filter((name) => unlessFailing(() => lstat(root.real + path.sep + name)));
  if (answering.length < 2) return answering;
  return spellingsOf(root.real + path.sep + answering[0]).map((file) => path.basename(file));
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

function slotIn(root: Root | undefined, file: string): Slot {
  return { address: { at: 'folder', path: file }, root, readers: root?.audience ?? [], project: root?.project?.real };
}

interface Audience {
  /** Those that get the skill as it is. */
  wanted: Target[];
  /** The roots that get a mirror which is marked as manual, or is a harness's own build. */
  marked: Map<Root, Mark[]>;
}

const NOBODY: Audience = { wanted: [], marked: new Map() };

function audienceIn(area: Area, layout: Layout, skill: FoundSkill, summary?: SkillSummary): Audience {
  const audience: Audience = { wanted: [], marked: new Map() };
  const isHome = (root: Root): boolean => isInside(skill.real, root.real);
  for (const target of wantedIn(area, layout, skill)) {
    const treatment = treatmentFor(layout, skill, target, summary);
    const isOwn = ({ readers }: Root): boolean => readers.some((one) => one.target === target && one.fact.own);
    const root = treatment.as === 'marked' || treatment.build ? area.roots.find(isOwn) : undefined;
    const marks = (root && audience.marked.get(root)) ?? [];
    // A root holds one build, and a harness whose root cannot take its own gets the common files.
    const isBuilt = treatment.build && root?.role === 'ordinary' && marks.every(isManualMark) && !isHome(root);
    if (isBuilt) addTo(audience.marked, root, buildMark(treatment.build!));
    else if (seesPlain(treatment)) audience.wanted.push(target);
    if (treatment.as === 'marked' && root && !marks.includes(treatment.mark))
      addTo(audience.marked, root, treatment.mark);
  }
  return audience;
}

/** Every slot for one name: where the skill should be, where we put it, and where something else has its name. */
export function librarySlotsOf(pass: Pass, key: string, skill?: FoundSkill, summary?: SkillSummary): Slot[] {
  const { layout, spellings, closed } = pass.index;
  const records = rehome(layout, pass.state.skills.get(key)?.slots ?? {});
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
  const slots = new Map<string, Slot>();

  for (const area of layout.areas) {
    const { wanted, marked } = skill ? audienceIn(area, layout, skill, summary) : NOBODY;
    if (area.project && wanted.length + marked.size === 0) continue;
    const open = area.roots.filter((root) => root.role === 'ordinary' && !closed.has(root.real));
    const entries = new Map(
      open.map((root) => [root, entriesIn(pass, root, names).filter((name) => !root.isOwned(name))]),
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
      if (pass.request.vacated?.has(root.real + path.sep + skill!.name)) return STANDING.vacated;
      if (recordedIn.has(root.real)) return STANDING.placed;
      return entries.get(root)?.length ? STANDING.namesake : STANDING.none;
    };
    const chosen = wanted.length > 0 ? chooseRoots(area, layout, wanted, standing, depthIn) : [];

    for (const [root, present] of entries) {
      const marks = root.isOwned(skill?.name ?? '') ? undefined : marked.get(root);
      const isChosen = marks || chosen.includes(root) || (wanted.length > 0 && isHub(root));
      if (!isChosen && present.length === 0) continue;
      const heard = marks !== undefined || root.readers.some(({ target }) => wanted.includes(target));
      const filled = isChosen ? spellingToFill(skill!.name, present) : undefined;
      for (const name of new Set(filled ? [filled, ...present] : present)) {
        const file = root.real + path.sep + name;
        const method = name === filled ? methodFor(root, summary!) : undefined;
        const form = marks && method && { method: 'mirror' as const, codec: marking(marks), remembers: { marks } };
        slots.set(file, Object.assign(slotIn(root, file), { method, heard, record: records.get(file) }, form));
      }
    }
  }
  for (const [file, record] of records) {
    if (!slots.has(file)) slots.set(file, { ...slotIn(layout.roots.get(path.dirname(file)), file), record });
  }
  return [...slots.values()].filter((slot) => !isSource(slot.address.path));
}
