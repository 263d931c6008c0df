import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import { unreadable } from '../../../shared/findings/library';
import {
  blocked,
  brokenLink,
  collision,
  contested,
  edited,
  orphaned,
  type SlotPlace,
  unmanaged,
} from '../../../shared/findings/slots';
import type { Step } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { LocalRule } from '../../core/local';
import { additionsIn, type Decision, reconcile, type Slot, type SlotRecord } from '../../core/reconcile';
import { copyShape } from '../../core/shape';
import {
  differingPaths,
  type FileEntry,
  hasInstructions,
  type Manifest,
  skillFileOf,
  type Tree,
  versionOf,
} from '../../core/tree';
import { realPath, unlessFailing } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { ruleForCopies } from '../../disk/listing';
import { outlasts, unchangedCopies } from '../../disk/local-copies';
import type { Project } from '../../disk/projects';
import { contentOf, readSlot } from '../../disk/slot';
import { digestAt } from '../../disk/transfer';
import type { Known, Scan } from '../../disk/tree';
import { isTracked } from '../../disk/working-tree';
import { audienceOf } from './layout';
import type { Seat } from './placement';
import { ruleForSlots } from './rules';
import type { Run } from './run';
import type { Reading, Subject } from './subject';

export interface Plan extends Seat {
  slot: Slot<Scan>;
  decision: Decision;
  finding?: Finding;
  /** Files that only this mirror has. An update leaves them alone. */
  additions?: string[];
}

/** A slot that was put back this often, this recently, is asked about instead. */
const MOST_REPAIRS = 3;
const REPAIR_WINDOW_MS = 10 * 60_000;

export function isWrite({ decision }: Pick<Plan, 'decision'>): boolean {
  return decision === 'create' || decision === 'update' || decision === 'replace' || decision === 'remove';
}

/** Putting back a slot of ours that someone removed. */
export function isRepair({ decision, record }: Plan): boolean {
  return decision === 'create' && record?.base !== undefined && !record.pending && !record.claimed;
}

function recentRepairs(record: SlotRecord | undefined): number[] {
  return record?.repairs?.filter((at) => Date.now() - at < REPAIR_WINDOW_MS) ?? [];
}

/** A folder that holds leftovers cannot give way to a link. */
export function fillsWithLink({ method, slot, decision }: Plan): boolean {
  return method === 'link' && decision !== 'update' && !(slot.kind === 'folder' && slot.leftovers);
}

function stepKind(plan: Plan): Step['kind'] {
  if (plan.decision === 'remove' || plan.decision === 'update') return plan.decision;
  return fillsWithLink(plan) ? 'link' : 'mirror';
}

export function stepOf(plan: Plan, { name }: Subject): Step {
  return { kind: stepKind(plan), path: plan.path, skill: name, harnesses: audienceOf(plan.root) };
}

/** On a disk with no executable bit, a file is taken to have the one that it was given. */
export function withModesOf(scan: Scan, given: readonly (Manifest | undefined)[]): Scan {
  const files: Tree = new Map(
    [...scan.files].map(([file, entry]) => {
      const known = given.flatMap((manifest) => manifest?.get(file) ?? []);
      const original = known.find(({ textDigest }) => textDigest === entry.textDigest) ?? known[0];
      return [file, { ...entry, executable: original?.executable ?? false, secret: original?.secret }];
    }),
  );
  return { ...scan, files, shape: { empty: scan.shape.empty }, version: versionOf(files) };
}

function findingOf(plan: Plan, { name, library }: Subject, base: () => Manifest | undefined): Finding | undefined {
  const { slot, record, root } = plan;
  // Until the update is made, both sides have changed.
  const decision = plan.additions ? 'conflict' : plan.decision;
  const place: SlotPlace = { skill: name, path: plan.path, readers: root?.audience ?? [] };
  const content = contentOf(slot);
  const whole =
    content !== undefined && (record ? hasInstructions(content.files) : skillFileOf(content.files) !== undefined);
  // What else lies in a project, or in a root that nobody who wants this skill reads, is its owner's affair.
  const matters = record !== undefined || plan.method !== undefined || (!root?.project && (plan.heard || !library));
  if (!matters) return undefined;
  if (slot.kind === 'unreadable')
    return unreadable(library || record ? name : undefined, plan.path, slot.reason, audienceOf(plan.root));
  if (decision === 'broken-link' && slot.kind === 'link')
    return brokenLink(place, slot.target, plan.method !== undefined);
  if (decision === 'unmanaged') return whole ? unmanaged(place, content.version) : undefined;
  if (decision !== 'drift' && decision !== 'conflict' && decision !== 'collision') return undefined;
  if (!content) return blocked(place, 'something that is not a skill is in the way. Move it');
  if (!library) return orphaned(place, content.version, whole);
  const difference = {
    library: library.skill.path,
    versions: [library.scan.version, content.version],
    changed: differingPaths(base() ?? library.scan.files, content.files),
    replaced: record?.method === 'link' || slot.kind === 'link',
    whole,
  };
  if (decision !== 'collision') return edited(decision, place, difference);
  return whole || plan.method ? collision(place, difference) : undefined;
}

/** Why a write that the table calls for must not be made. */
function objection(run: Run, plan: Plan, { name, library }: Subject): Finding | undefined {
  const place: SlotPlace = { skill: name, path: plan.path, readers: plan.root?.audience ?? [] };
  const isExplicit = run.mode === 'write' && !run.request.timing;
  if (isRepair(plan) && !isExplicit && recentRepairs(plan.record).length >= MOST_REPAIRS) return contested(place);
  const inProject = plan.root?.project ?? plan.record?.project;
  if (inProject && isTracked(plan.path, run.host)) {
    return blocked(
      place,
      'git tracks it, and Skillkeep never changes a tracked file. Untrack it, or take the skill out of this project',
    );
  }
  const leadsOut = (target: string): boolean => !isAtOrInside(target, library!.skill.real);
  if (inProject && plan.method && !fillsWithLink(plan) && [...library!.scan.links.values()].some(leadsOut)) {
    return blocked(
      place,
      'it links to files outside itself, which are not copied into a project. Replace those links with real files',
    );
  }
  return undefined;
}

/** The files of a mirror that an update would leave alone. Whatever may be displaced is always read. */
function untouched(
  { record, method }: Seat,
  { library }: Subject,
  manifest: (version?: string) => Manifest | undefined,
): Known | undefined {
  const base = method === 'mirror' && record?.stamp && !record.inexact ? manifest(record.base) : undefined;
  if (!base || !library) return undefined;
  const stays = ([file, { digest, executable, secret }]: [string, FileEntry]): boolean =>
    base.get(file)?.digest === digest && base.get(file)!.executable === executable && !secret;
  return { stamp: record!.stamp!, files: new Map([...library.scan.files].filter(stays)) };
}

/** Unchanged copies of local files that have become text. They are no edit, although the base lacks them. */
function promotedCopies({ path: mirror, record }: Seat, { files }: Scan, { skill }: Reading): [string, FileEntry][] {
  const copies = record?.local?.filter(([entry]) => files.has(entry));
  return unchangedCopies({ path: mirror, original: skill.real, copies }).map((entry) => [entry, files.get(entry)!]);
}

function ruleFor(
  run: Run,
  seat: Seat,
  { name, library }: Subject,
  manifest: (version?: string) => Manifest | undefined,
): LocalRule {
  const { record } = seat;
  if (!library)
    return record ? ruleForSlots(run, run.picture, name, seat.path) : run.rules.at(seat.path, realPath(seat.path));
  const { scan, skill } = library;
  const base = record?.method === 'mirror' && record.base !== scan.version ? manifest(record.base) : undefined;
  const hasToGo = (file: string): boolean => {
    if (scan.stats.has(file)) return false;
    const [now, given] = [unlessFailing(() => digestAt(path.join(skill.real, file))), base?.get(file)?.digest];
    // A file that changed as it became local would otherwise pass for the mirror's own, and never follow again.
    return (
      now === undefined ||
      (given !== undefined && now !== given && unlessFailing(() => digestAt(path.join(seat.path, file))) === given)
    );
  };
  return ruleForCopies(scan, [...(base?.keys() ?? []), ...(record?.shape?.empty ?? [])].filter(hasToGo)).with(
    record?.own,
  );
}

/** Looks at one slot and decides. Nothing is written. */
export function planSlot(run: Run, seat: Seat, subject: Subject): Plan {
  const { name, library } = subject;
  const { record } = seat;
  const manifest = (version?: string): Manifest | undefined =>
    version === undefined ? undefined : run.history.manifest(name, version);
  const orStandIn = (version?: string): Manifest | undefined =>
    manifest(version) ?? (version === record?.base ? manifest(record?.stored) : undefined);
  const rule = ruleFor(run, seat, subject, orStandIn);
  let slot = readSlot(seat.path, run.host, rule, library?.skill.real, untouched(seat, subject, manifest));
  if (slot.kind === 'folder' && library && seat.method === 'link') {
    const mirror = { path: seat.path, original: library.skill.real, copies: record?.local };
    slot = { ...slot, leftovers: outlasts(mirror, slot.content) };
  }
  if (slot.kind === 'folder' && record?.modeless) {
    slot = { ...slot, content: withModesOf(slot.content, [library?.scan.files, manifest(record.base)]) };
  }
  const promoted = slot.kind === 'folder' && library ? promotedCopies(seat, slot.content, library) : [];
  const isText = ([file]: [string, FileEntry]): boolean =>
    !library || library.scan.files.has(file) || !rule.covers(file);
  // A stored version, sorted into text and local files by today's rule.
  const asGiven = (version?: string): Manifest | undefined => {
    const files = orStandIn(version);
    return files && new Map([...[...files].filter(isText), ...promoted]);
  };
  const situation = { library: library?.scan, method: seat.method, slot, record, manifest: asGiven };
  const plan: Plan = { ...seat, slot, decision: reconcile(situation) };
  const additions = plan.decision === 'update' ? additionsIn(situation) : [];
  if (additions.length > 0) plan.additions = additions;

  // A project's own copy stays the project's, even while it equals the library's.
  if (plan.decision === 'record' && seat.root?.project && !record && slot.kind === 'folder')
    return { ...plan, decision: 'forget' };
  // Someone's link to another of our slots follows that one, which has its own plan.
  const slots = run.records.get(nameKey(name))?.slots ?? {};
  const isLeftAlone = !isWrite(plan) || (plan.decision === 'replace' && record?.found !== undefined);
  if (slot.kind === 'link' && isLeftAlone && contentOf(slot) && slots[realPath(seat.path)]?.method === 'mirror') {
    return { ...plan, decision: record?.found ? 'keep' : 'forget' };
  }
  // An unmounted project is not a deleted one.
  const isUnreachable = ({ problem, real }: Project): boolean => problem !== undefined && real === record?.project;
  if (slot.kind === 'absent' && run.picture.layout.projects.some(isUnreachable)) return { ...plan, decision: 'keep' };
  const objected = isWrite(plan) ? objection(run, plan, subject) : undefined;
  if (!objected) return { ...plan, finding: findingOf(plan, subject, () => asGiven(record?.base)) };
  // A slot that has been committed since it was placed now belongs to the repository.
  return plan.decision === 'remove'
    ? { ...plan, decision: 'forget' }
    : { ...plan, decision: 'keep', finding: objected };
}

/** What a slot's record keeps through every change. */
export function lasting({ record, root }: Plan): Partial<SlotRecord> {
  const repairs = recentRepairs(record);
  const project = root?.project?.real;
  return {
    project,
    hub: record?.hub,
    own: record?.own,
    modeless: record?.modeless,
    repairs: repairs.length > 0 ? repairs : undefined,
  };
}

/** The record of a slot that is right as it is. */
export function agreed(plan: Plan, { scan, stored }: Reading): SlotRecord {
  const { version } = scan;
  const { slot, method, record } = plan;
  const has = slot.kind === 'link' ? 'link' : 'mirror';
  const wasOurs = record !== undefined && (record.method === has || record.pending !== undefined);
  return {
    ...lasting(plan),
    method: has,
    base: version,
    ...(slot.kind === 'folder' && { stored, shape: copyShape(scan), local: record?.local }),
    target: slot.kind === 'link' ? slot.target : undefined,
    found: !wasOurs || record.found === method ? method : undefined,
    inexact: slot.kind === 'folder' && slot.content.version !== version ? true : undefined,
    stamp: slot.kind === 'folder' ? slot.content.stamp : undefined,
  };
}
