// All the slots of one name: plan each, write those that need it, and report.
import path from 'node:path';
import type { SlotRecord } from '../../core/reconcile';
import { contentOf } from '../../disk/slot';
import type { SkillRecord } from '../../disk/state';
import type { PlacedSlot } from '../world';
import { captureText, store } from './capture';
import { audienceOf } from './layout';
import { tendLocalFiles } from './local';
import { type Seat, seatsOf } from './placement';
import { agreed, isRepair, isWrite, type Plan, planSlot, stepOf } from './plan-slot';
import { type Report, reportingFailure, type Run } from './run';
import type { Reading, Subject } from './subject';
import { writeSlots } from './write';

export function placed(seat: Seat, { method, project }: SlotRecord, inStep: boolean): PlacedSlot {
  return { path: seat.path, method, harnesses: audienceOf(seat.root), inStep, project };
}

function addToReport(run: Run, report: Report, plan: Plan, subject: Subject, record: SlotRecord | undefined): void {
  const { finding, decision } = plan;
  const content = contentOf(plan.slot);
  if (finding) report.findings.push(finding);
  if (finding?.comparable && content) {
    report.shown.push({ path: plan.path, version: content.version });
    if (run.mode !== 'look')
      reportingFailure(run, report, subject.name, () =>
        store(
          run,
          report,
          subject.name,
          { version: content.version, files: content.files, shape: content.shape },
          plan.path,
        ),
      );
    const isPlainEdit = plan.slot.kind === 'folder' && !plan.slot.hasLinks && plan.record?.method === 'mirror';
    if (isPlainEdit && subject.library && decision !== 'collision') report.mergeable.push(finding.id);
  }
  const isDue = isWrite(plan) && (run.mode !== 'write' || record?.pending !== undefined);
  if (isDue) report.due.push(stepOf(plan, subject));
  if (isDue && record?.failed) {
    report.failures.push({
      folder: path.dirname(plan.path),
      skill: subject.name,
      reason: record.failed,
      harnesses: audienceOf(plan.root),
    });
  }
  const isThere = record !== undefined && !(isDue && decision === 'create');
  if (isThere && record.base)
    report.slots.push(placed(plan, record, decision === 'record' || (isWrite(plan) && !isDue)));
}

/** What is remembered of a slot before any write to it. */
function recordAfter(plan: Plan, { library }: Subject): SlotRecord | undefined {
  if (plan.decision === 'record') return agreed(plan, library!);
  const isGivenUp = plan.decision === 'forget' || (plan.decision === 'unmanaged' && plan.record?.found);
  return isGivenUp ? undefined : plan.record;
}

/** Stores the library's version if that is due. Says whether history has it now, or nothing was to be stored. */
function isCaptured(run: Run, report: Report, library: Reading): boolean {
  if (library.isInStep || run.mode === 'look') return true;
  const { name, path: folder } = library.skill;
  const isKept = reportingFailure(run, report, name, () => {
    const { busy } = captureText(run, report, library);
    if (busy.length > 0)
      report.upkeep = { slow: busy.map((file) => path.join(folder, file)), unwatched: [], clones: [] };
  });
  return isKept && library.stored === undefined;
}

/** Adds to the report. Returns nothing if the name should be looked at again. */
export function reconcileSlots(run: Run, key: string, subject: Subject, report: Report): Report | undefined {
  const { name, library } = subject;
  const record: SkillRecord = { name, slots: {} };
  const plans: Plan[] = [];
  const isStored = library !== undefined && isCaptured(run, report, library);
  for (const seat of seatsOf(run, key, library?.skill, library?.summary)) {
    const isInStep = library?.isInStep?.(seat);
    if (isInStep) report.slots.push(placed(seat, seat.record!, true));
    else plans.push(planSlot(run, seat, subject));
    const kept = isInStep ? seat.record : recordAfter(plans.at(-1)!, subject);
    if (kept) record.slots[seat.path] = kept;
  }
  record.library = library && {
    path: library.skill.path,
    stamp: isStored ? library.scan.stamp : undefined,
    summary: library.summary,
  };
  let again = false;
  if (run.mode === 'write' && !(library?.isInStep && plans.length === 0)) {
    const canWait = (plan: Plan): boolean =>
      run.request.timing === 'eager' && (plan.decision === 'remove' || isRepair(plan));
    const writes = plans.filter((plan) => isWrite(plan) && !canWait(plan));
    reportingFailure(run, report, name, () => {
      again = writes.length > 0 && writeSlots(run, writes, subject, record);
      run.state.put(record);
    });
  }
  if (again) return undefined;
  for (const plan of plans) addToReport(run, report, plan, subject, record.slots[plan.path]);
  const tended = { ...record, slots: { ...record.slots } };
  if (library && tendLocalFiles(run, report, library, tended)) {
    reportingFailure(run, report, name, () => run.state.put(tended));
  }
  return report;
}
