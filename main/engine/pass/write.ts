import fs from 'node:fs';
import path from 'node:path';
import type { SlotRecord } from '../../core/reconcile';
import { EMPTY_VERSION } from '../../core/tree';
import { ChangedMeanwhile, LinksUnsupported, type Written } from '../../disk/apply';
import { failureReason, lstat, rename, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import { UnreadableTree } from '../../disk/listing';
import { presentOf } from '../../disk/slot';
import { hasSameFiles, stampOf, trustworthyFrom, tryListing } from '../../disk/stamp';
import type { SkillRecord } from '../../disk/state';
import { audienceOf } from './layout';
import { type Plan, fillsWithLink, isRepair, lasting, stepOf } from './plan-slot';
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
function statsAfter(folder: string, { stats, folders }: Written): Required<Written> | undefined {
  if (folders) return { stats, folders };
  const listing = tryListing(folder);
  return listing && hasSameFiles(listing, stats) ? listing : undefined;
}

function stampLater(run: Run, folder: string, written: Written, record: SlotRecord): void {
  const seen = statsAfter(folder, written);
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

/** Returns the slot's new record, or nothing once it is gone. */
function write(run: Run, plan: Plan, { name, library }: Subject): SlotRecord | undefined {
  const { slot, record } = plan;
  if (slot.kind === 'folder' && slot.content.files.size > 0) run.history.secure(name, slot.content, plan.path);
  if (!plan.method || !library) {
    run.writer.remove(plan.path, presentOf(slot));
    if (record?.project) pruneEmpty(path.dirname(plan.path), record.project);
    return undefined;
  }

  const { files, version } = library.scan;
  const rest = lasting(plan);
  // Only the daemon's own repairs count towards a fight. One that the user asks for ends it.
  if (isRepair(plan)) rest.repairs = run.request.timing ? [...(rest.repairs ?? []), Date.now()] : undefined;
  if (fillsWithLink(plan)) {
    run.writer.putLink(plan.path, library.skill.path, presentOf(slot));
    return { method: 'link', base: version, target: library.skill.path, ...rest };
  }
  const result = run.writer.putTree(plan.path, files, presentOf(slot));
  const lostMode = (file: string, mode: number): boolean =>
    files.get(file)!.executable !== ((mode & 0o100) !== 0) ||
    (files.get(file)!.secret === true && (mode & 0o077) !== 0);
  const modeless = run.host.platform !== 'win32' && [...result.stats].some(([file, { mode }]) => lostMode(file, mode));
  const found = plan.decision === 'update' && record?.found ? { found: record.found } : undefined;
  const written: SlotRecord = { method: 'mirror', base: version, ...found, ...rest, ...(modeless && { modeless }) };
  if (!run.request.timing || !run.request.scope) stampLater(run, plan.path, result, written);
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
