// All the slots of one name: plan each, write those that need it, and report.
import path from 'node:path';
import type { SlotRecord } from '../../core/reconcile';
import { failureReason } from '../../disk/files';
import { contentOf } from '../../disk/slot';
import type { SkillRecord } from '../../disk/state';
import type { PlacedSlot } from '../world';
import { audienceOf } from './layout';
import { type Seat, seatsOf } from './placement';
import { type Plan, agreed, isRepair, isWrite, planSlot, stepOf } from './plan-slot';
import type { Report, Run } from './run';
import { type Subject, capture } from './subject';
import { writeSlots } from './write';

export function placed(seat: Seat, { method, project }: SlotRecord, inStep: boolean): PlacedSlot {
  return { path: seat.path, method, harnesses: audienceOf(seat.root), inStep, project };
}

/** Tries something that must not stop the skill, and reports its failure. */
export function reportingFailure(run: Run, report: Report, skill: string, work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    report.failures.push({ folder: run.places.state.path, skill, reason: failureReason(error), harnesses: [] });
    return false;
  }
}

function addToReport(run: Run, report: Report, plan: Plan, subject: Subject, record: SlotRecord | undefined): void {
  const { finding, decision } = plan;
  const content = contentOf(plan.slot);
  if (finding) report.findings.push(finding);
  if (finding?.comparable && content) {
    report.shown.push({ path: plan.path, version: content.version });
    if (run.mode !== 'look')
      reportingFailure(run, report, subject.name, () => run.history.keep(subject.name, content, plan.path));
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
  if (plan.decision === 'record') return agreed(plan, library!.scan.version);
  const isGivenUp = plan.decision === 'forget' || (plan.decision === 'unmanaged' && plan.record?.found);
  return isGivenUp ? undefined : plan.record;
}

/** Adds to the report. Returns nothing if the name should be looked at again. */
export function reconcileSlots(run: Run, key: string, subject: Subject, report: Report): Report | undefined {
  const { name, library } = subject;
  const record: SkillRecord = { name, slots: {} };
  const plans: Plan[] = [];
  for (const seat of seatsOf(run, key, library?.skill, library?.summary)) {
    const isInStep = library?.isInStep?.(seat);
    if (isInStep) report.slots.push(placed(seat, seat.record!, true));
    else plans.push(planSlot(run, seat, subject));
    const kept = isInStep ? seat.record : recordAfter(plans.at(-1)!, subject);
    if (kept) record.slots[seat.path] = kept;
  }
  if (library?.isInStep && plans.length === 0) return report;

  if (library) {
    const isStored =
      library.isInStep || run.mode === 'look' || reportingFailure(run, report, name, () => capture(run, library));
    record.library = {
      path: library.skill.path,
      stamp: isStored ? library.scan.stamp : undefined,
      summary: library.summary,
    };
  }
  let again = false;
  if (run.mode === 'write') {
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
  return report;
}
