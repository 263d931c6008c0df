// The one reconciler. For any item: store its source, plan each slot, write those that need it, and report.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../../shared/findings/finding';
import { kindOf } from '../../../shared/kinds';
import { idOf } from '../../core/address';
import { isLibraryKey } from '../../core/item-keys';
import type { SlotRecord } from '../../core/reconcile';
import type { Versioned } from '../../core/tree';
import { PartReader } from '../../disk/containers/part';
import { entriesOf } from '../../disk/stamp';
import type { ItemRecord } from '../../disk/state';
import { audienceOf } from '../index/layout';
import type { PlacedSlot, Report } from '../index/report';
import { captureText, store } from './capture';
import { type Item, originOf, type Pass, reportingFailure, type Slot, type SlotPlan, type Source } from './context';
import { tendLocalFiles } from './local';
import { isRepair, isWrite, planSlot, stepOf } from './plan-slot';
import { textIn } from './slot-findings';
import { recordAfterLook } from './slot-records';
import { joinSpellings } from './spelling';
import { historyNameOf } from './transaction';
import { writeSlots } from './write-slots';

export function placed(
  { address, readers, root }: Slot,
  { method, project, marks }: SlotRecord,
  inStep: boolean,
): PlacedSlot {
  return {
    path: address.path,
    method,
    root: root?.real ?? path.dirname(address.path),
    harnesses: root ? audienceOf(root) : readers.map(({ id }) => id),
    inStep,
    project,
    ...(marks && { marks }),
  };
}

/** Git and installers overwrite a copy without a word, so an edit is stored as soon as it is seen. */
function addDispute(
  pass: Pass,
  item: Item,
  plan: SlotPlan,
  finding: Finding,
  { version, files, shape }: Versioned,
): void {
  const { address, codec, observed, record, readers } = plan;
  const isPlainEdit =
    record?.method === 'mirror' && observed.kind !== 'link' && !('hasLinks' in observed && observed.hasLinks);
  const mergeable = isPlainEdit && finding.kind !== 'collision' && finding.choices.includes('adopt') && originOf(item);
  item.report.disputes.push({
    name: item.name,
    source: originOf(item)?.path,
    address,
    codec,
    version,
    readers,
    mergeable: mergeable ? finding.id : undefined,
  });
  if (pass.mode === 'plan') return;
  const name = historyNameOf(address, item.name);
  reportingFailure(pass, item, () => store(pass, item.report, name, { version, files, shape }, address.path));
}

function addToReport(pass: Pass, item: Item, plan: SlotPlan, record: SlotRecord | undefined, isWritten: boolean): void {
  const { report } = item;
  const { finding, decision, address } = plan;
  // Generated output has a name, but is no skill.
  const isOfSkill = item.folder || isLibraryKey(item.key) || kindOf(item.key) || plan.remembers?.skill;
  if (finding) report.findings.push(isOfSkill ? finding : { ...finding, skill: undefined });
  if (finding?.cause === 'slot') addDispute(pass, item, plan, finding, textIn(plan)!);
  const isDue = isWrite(plan) && (!isWritten || record?.pending !== undefined);
  if (isDue) report.due.push(stepOf(item, plan));
  if (isDue && record?.failed) {
    const { harnesses } = stepOf(item, plan);
    report.failures.push({
      folder: path.dirname(address.path),
      skill: item.name,
      reason: record.failed,
      harnesses,
      word: item.wordFailure,
    });
  }
  const isThere = address.at === 'folder' && record?.base !== undefined && !(isDue && decision === 'create');
  if (isThere) report.slots.push(placed(plan, record, decision === 'record' || (isWrite(plan) && !isDue)));
}

/** Stores the source's version if that is due. Says whether history has it now, or nothing was to be stored. */
function isCaptured(pass: Pass, item: Item, source: Source): boolean {
  if (source.isInStep || pass.mode === 'plan' || !item.origin) return true;
  const isKept = reportingFailure(pass, item, () => {
    const slow = captureText(pass, item, source).busy.map((file) => path.join(source.skill.path, file));
    if (slow.length > 0) item.report.watching = { slow, unwatched: [], clones: [] };
  });
  return isKept && source.stored === undefined;
}

function recordOf(pass: Pass, item: Item): ItemRecord {
  const { key, name, folder, source } = item;
  const record: ItemRecord = { name, slots: {}, dirty: pass.state.record(key)?.dirty };
  if (!isLibraryKey(key)) Object.assign(record, { key, folder });
  if (!source) return record;
  const { skill, scan, summary } = source;
  const stamp = isCaptured(pass, item, source) ? scan.stamp : undefined;
  const link = skill.real !== skill.path && { real: skill.real, via: skill.via };
  const entries = stamp && !summary.irregular && isLibraryKey(key) ? entriesOf(scan) : undefined;
  return { ...record, library: { path: skill.path, stamp, ...(entries && { entries }), summary, ...link } };
}

/** Fills in the item's report. Says false if something changed meanwhile, and the item should be made again. */
export function reconcileItem(pass: Pass, item: Item): boolean {
  const { source, report } = item;
  const { timing, postpones, onDisplace } = pass.request;
  const record = recordOf(pass, item);
  const plans: SlotPlan[] = [];
  const { parts = new PartReader(), document } = item;
  report.summary = source?.summary;
  report.document = document && { path: document.address.path, name: item.name, version: document.content.version };
  if (document && pass.mode !== 'plan')
    reportingFailure(pass, item, () => store(pass, report, item.name, document.content, item.origin!));
  item.slots = joinSpellings(item.slots);
  for (const slot of item.slots) {
    const isInStep = source?.isInStep?.(slot);
    if (isInStep) report.slots.push(placed(slot, slot.record!, true));
    else plans.push(planSlot(pass, item, slot, parts));
    const kept = isInStep ? slot.record : recordAfterLook(item, plans.at(-1)!);
    if (kept) record.slots[idOf(slot.address)] = kept;
    if (!kept !== !slot.record && pass.mode === 'apply') onDisplace?.(item, plans.at(-1)!);
  }

  const waits = (plan: SlotPlan): boolean =>
    (timing === 'eager' && (plan.decision === 'remove' || isRepair(plan))) || postpones?.(stepOf(item, plan)) === true;
  const writes = pass.mode === 'apply' ? plans.filter((plan) => isWrite(plan) && !waits(plan)) : [];
  const earlier = pass.state.record(item.key);
  const isAsRecorded = source?.isInStep && plans.length === 0 && isDeepStrictEqual(earlier?.library, record.library);
  let again = false;
  if (pass.mode === 'apply' && !isAsRecorded) {
    reportingFailure(pass, item, () => {
      again = writes.length > 0 && writeSlots(pass, item, writes, record);
      pass.state.put(record);
    });
  }
  if (again) return false;
  for (const plan of plans) addToReport(pass, item, plan, record.slots[idOf(plan.address)], writes.includes(plan));
  const tended = { ...record, slots: { ...record.slots } };
  if (source && tendLocalFiles(pass, item, source, tended)) reportingFailure(pass, item, () => pass.state.put(tended));
  return true;
}

/** The report of an item whose slots stay as they are. */
export function frozenReport(pass: Pass, key: string, report: Report): Report {
  const recorded = Object.entries(pass.state.record(key)?.slots ?? {}).filter(([, { address }]) => !address);
  const slots = recorded.map(([file, record]) => {
    const readers = pass.index.layout.roots.get(path.dirname(file))?.audience ?? [];
    return placed({ address: { at: 'folder', path: file }, readers }, record, false);
  });
  return { ...report, slots };
}
