import fs from 'node:fs';
import path from 'node:path';
import { mirrorShape, type SlotRecord } from '../../core/reconcile';
import { copyShape, modesOf, sameShape } from '../../core/shape';
import { EMPTY_VERSION, type Versioned } from '../../core/tree';
import { stored } from '../../disk/actions';
import { ChangedMeanwhile, LinksUnsupported, type Present, type Written } from '../../disk/apply';
import { failureReason, lstat, rename, unlessFailing } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import { isInside } from '../../disk/host';
import { type Listing, ruleForCopies, tryListing, UnreadableTree } from '../../disk/listing';
import { hideLeftovers, withoutLocalCopies } from '../../disk/local-copies';
import { treeContent } from '../../disk/path-content';
import { presentOf } from '../../disk/slot';
import { hasSameFiles, type Stamped, stampOf, trustworthyFrom } from '../../disk/stamp';
import type { SkillRecord } from '../../disk/state';
import { sparing } from '../../disk/tree';
import { audienceOf } from './layout';
import { fillsWithLink, isRepair, lasting, type Plan, stepOf } from './plan-slot';
import { formerFolder } from './rules';
import type { Run } from './run';
import type { Subject } from './subject';

/** Recorded before a write, so that whatever a crash leaves is recognised as ours and not as an edit. */
function intent(plan: Plan, { library }: Subject): SlotRecord {
  const { record, decision, slot, root } = plan;
  const fileByFile = decision === 'remove' || decision === 'create' || slot.kind === 'link';
  const pending = [
    ...(record?.pending ?? []),
    ...(library && plan.method ? [library.scan.version] : []),
    ...(fileByFile ? [EMPTY_VERSION] : []),
  ];
  const link = fillsWithLink(plan) && slot.kind !== 'link' ? { target: library!.skill.path } : undefined;
  const start: SlotRecord = record ?? {
    method: link ? 'link' : 'mirror',
    ...(root?.project && { project: root.project.real }),
  };
  return { ...start, ...link, stamp: undefined, pending: [...new Set(pending)] };
}

/** The stats of a mirror just written, unless someone else has touched it since. */
function statsAfter(folder: string, { stats, folders }: Written, library: Listing): Required<Written> | undefined {
  if (folders) return { stats, folders };
  const listing = tryListing(folder, ruleForCopies(library));
  return listing && hasSameFiles(listing, stats) ? listing : undefined;
}

function stampLater(run: Run, folder: string, written: Written, library: Listing, record: SlotRecord): void {
  const seen = statsAfter(folder, written, library);
  if (!seen) return;
  const from = trustworthyFrom([...written.stats.values(), ...seen.folders.values()]);
  run.fresh.push({ record, stamp: stampOf(seen), from });
}

/** A project is left as it was found, without the roots that were made for our slots. */
function pruneEmpty(folder: string, project: string): void {
  if (!isInside(folder, project)) return;
  unlessFailing(() => {
    fs.rmdirSync(folder);
    pruneEmpty(path.dirname(folder), project);
  });
}

/** Tells an action of a slot that the library could not give back: one that its owner made, or gave other modes. */
function noteDisplaced({ request }: Run, { path: file, slot, record }: Plan, name: string): void {
  if (!request.displaced || !record || (slot.kind !== 'link' && slot.kind !== 'folder')) return;
  if (!record.found && (slot.kind === 'link' || sameShape(slot.content.shape, record.shape))) return;
  const held =
    slot.kind === 'link' ? ({ kind: 'link', target: fs.readlinkSync(file) } as const) : treeContent(file, slot.content);
  request.displaced.push({ path: file, name, before: stored(held), record });
}

/** Secures what a write will displace, clears the copies of local files if the mirror is to go, and says what is left. */
function prepared(run: Run, plan: Plan, { name, library }: Subject): Present {
  const { history, host } = run;
  const { slot, record, additions } = plan;
  noteDisplaced(run, plan, name);
  if (slot.kind !== 'folder') return presentOf(slot);
  const scan = additions ? sparing(slot.content, (file) => additions.includes(file)) : slot.content;
  // While a busy file goes on changing, storing the base would defeat the pacing that put it off.
  const isPaced = run.request.timing && plan.decision === 'update' && scan.version === record?.base;
  if (isPaced && record.stored && history.of(name).has(record.stored)) history.of(name).sync();
  else if (scan.files.size > 0) history.secure(name, scan, plan.path);
  if (plan.method && !fillsWithLink(plan)) return { kind: 'folder', scan };

  const original = library?.skill.real ?? formerFolder(run, run.picture, name);
  const secure = (content: Versioned): void => history.secure(localHistoryName(name), content, plan.path);
  return {
    kind: 'folder',
    scan: withoutLocalCopies({ path: plan.path, original, copies: record?.local }, scan, host, secure),
  };
}

/** Returns the slot's new record, or nothing once it is gone. */
function write(run: Run, plan: Plan, subject: Subject): SlotRecord | undefined {
  const { record } = plan;
  const { library } = subject;
  const present = prepared(run, plan, subject);
  if (!plan.method || !library) {
    run.writer.remove(plan.path, present);
    if (record?.project) {
      hideLeftovers(plan.path, present);
      pruneEmpty(path.dirname(plan.path), record.project);
    }
    return undefined;
  }

  const { files, version } = library.scan;
  const rest = lasting(plan);
  // Only the daemon's own repairs count towards a fight. One that the user asks for ends it.
  if (isRepair(plan)) rest.repairs = run.request.timing ? [...(rest.repairs ?? []), Date.now()] : undefined;
  if (fillsWithLink(plan)) {
    run.writer.putLink(plan.path, library.skill.path, present);
    return { method: 'link', base: version, target: library.skill.path, ...rest };
  }
  const shape = present.kind === 'folder' ? mirrorShape(present.scan, library.scan, record) : copyShape(library.scan);
  const result = run.writer.putTree(plan.path, { files, shape }, present);
  const modeOf = modesOf(shape);
  const lostMode = ([file, { mode }]: [string, Stamped]): boolean =>
    (mode & 0o777) !== modeOf!(file, files.get(file)!.executable);
  const modeless = modeOf !== undefined && [...result.stats].some(lostMode);
  const found = plan.decision === 'update' && record?.found ? { found: record.found } : undefined;
  const written: SlotRecord = {
    method: 'mirror',
    base: version,
    stored: library.stored,
    shape: copyShape(library.scan),
    local: plan.decision === 'update' ? record?.local : undefined,
    ...found,
    ...rest,
    ...(modeless && { modeless }),
  };
  if (!plan.additions && (!run.request.timing || !run.request.scope))
    stampLater(run, plan.path, result, library.scan, written);
  return written;
}

/** Makes one skill's writes, and updates `record` as it goes. Says whether to look again. */
export function writeSlots(run: Run, plans: Plan[], subject: Subject, record: SkillRecord): boolean {
  for (const plan of plans) record.slots[plan.path] = intent(plan, subject);
  run.state.put({ ...record, slots: { ...record.slots } });

  const unserved = new Set<string>();
  let again = false;
  // Removals go last, so that a skill that moves between roots is never in neither.
  for (const plan of plans.toSorted((a, b) => Number(!a.method) - Number(!b.method))) {
    const readers = audienceOf(plan.root);
    if (!plan.method && plan.heard && readers.some((id) => unserved.has(id))) continue;
    try {
      const written = write(run, plan, subject);
      if (written) record.slots[plan.path] = written;
      else delete record.slots[plan.path];
      run.steps.push(stepOf(plan, subject));
      // What is left is a drift, which the next look reports.
      if (plan.additions) again = true;
    } catch (error) {
      const failed = failureReason(error);
      if (plan.method) for (const id of readers) unserved.add(id);
      if (error instanceof LinksUnsupported && plan.root) {
        run.state.remember({ linkless: { ...run.state.memory.linkless, [plan.root.real]: failed } });
        Object.assign(plan.root, { method: 'mirror', reason: failed });
      }
      if (error instanceof LinksUnsupported || error instanceof ChangedMeanwhile || error instanceof UnreadableTree)
        again = true;
      else record.slots[plan.path] = { ...record.slots[plan.path]!, failed };
    }
  }
  return again;
}

/** Renames our slots after a skill's name changed only in case or Unicode form, which some disks take for one name. */
export function respell(run: Run, record: SkillRecord, name: string): void {
  const slots = Object.entries(record.slots).map(([file, slot]) => {
    const renamed = path.join(path.dirname(file), name);
    const [old, taken] = [lstat(file), lstat(renamed)];
    if (slot.found || slot.project || (old && taken && taken.ino !== old.ino)) return [file, slot] as const;
    if (old) rename(file, renamed, run.host);
    return [renamed, slot] as const;
  });
  run.state.put({ ...record, name, slots: Object.fromEntries(slots) });
  run.listings = undefined;
}
