import path from 'node:path';
import { damaged, leftOut, sameName, tooLarge, unreadable } from '../../../shared/findings/library';
import type { SlotRecord } from '../../core/reconcile';
import { type Tree, skillFileOf, versionOf } from '../../core/tree';
import { linkTarget, unlessFailing } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { FoundSkill } from '../../disk/library';
import { contentOf } from '../../disk/slot';
import type { SkillRecord, SkillSummary } from '../../disk/state';
import { copyCheck, stampOf, tryListing } from '../../disk/stamp';
import { type Listing, UnreadableTree, emptyListing } from '../../disk/listing';
import { type Scan, scanTree } from '../../disk/tree';
import type { PlacedSlot } from '../world';
import { summarise } from './library';
import { type Seat, seatsOf } from './placement';
import { type Report, type Run, emptyReport } from './run';
import { type Plan, type Subject, agreed, harnessesOf, isRepair, isWrite, planSlot, stepOf } from './slot';
import { strangers } from './strangers';
import { failureReason, respell, writeSlots } from './write';

function placed(seat: Seat, { method, project }: SlotRecord, inStep: boolean): PlacedSlot {
  return { path: seat.path, method, harnesses: harnessesOf(seat), inStep, project };
}

function reportOn(skill: FoundSkill, summary: SkillSummary): Report {
  return {
    ...emptyReport(),
    summary,
    findings: summary.skipped ? [leftOut(skill.name, skill.path, summary.skipped)] : [],
  };
}

/** Tells, with no file read, whether a slot still holds the library's skill. Absent if the skill itself has been touched. */
function inStepCheck(
  run: Run,
  skill: FoundSkill,
  listing: Listing,
  stamp: string | undefined,
): ((seat: Seat) => boolean) | undefined {
  const { library } = run.records.get(skill.key) ?? {};
  if (library?.path !== skill.path || !stamp || library.stamp !== stamp) return undefined;
  const hasStamp = copyCheck(listing);
  return ({ path: file, method, record }) => {
    if (!method || record?.base !== library.summary.version || record.pending || record.claimed) return false;
    if (record.found ? record.found !== method : record.method !== method) return false;
    if (run.request.trusts?.(skill.key, file)) return true;
    if (record.method === 'mirror') return record.stamp !== undefined && hasStamp(file, record.stamp);
    return unlessFailing(() => linkTarget(file)) === skill.path;
  };
}

/** The report for a skill whose stamps and links are all as recorded. */
function unchanged(run: Run, skill: FoundSkill): Report | undefined {
  const { library } = run.records.get(skill.key) ?? {};
  if (!library?.stamp || !run.hasHistory(skill.key)) return undefined;
  if (run.picture.library.rivals.has(skill.key) || run.request.supposed?.library.has(skill.path)) return undefined;
  const seats = seatsOf(run, skill.key, skill, library.summary);
  const listing = seats.every(({ method, record }) => method && record) ? tryListing(skill.real) : undefined;
  const isInStep = listing && inStepCheck(run, skill, listing, stampOf(listing));
  if (!isInStep || !seats.every(isInStep)) return undefined;
  return { ...reportOn(skill, library.summary), slots: seats.map((seat) => placed(seat, seat.record!, true)) };
}

function read(run: Run, skill: FoundSkill): Scan {
  const files = run.request.supposed?.library.get(skill.path);
  if (!(files instanceof Map)) return scanTree(skill.real, run.host);
  return { ...emptyListing(), files, version: versionOf(files), stamp: undefined };
}

/** Editors truncate and then write, or delete and then create. Such a state is not passed on until it has lasted. */
function mayBeMidSave(run: Run, { name }: FoundSkill, files: Tree, earlier?: SkillSummary): boolean {
  const before = earlier && run.history.of(name).manifest(earlier.version);
  if (!before) return files.get(skillFileOf(files)!)!.size === 0;
  // A buffered writer stops at a whole number of blocks, none included.
  const isCut = (now: number, was: number): boolean => now !== was && now % 4096 === 0;
  return [...before].some(([file, { size }]) => !files.has(file) || isCut(files.get(file)!.size, size));
}

/** A skill that cannot be read keeps its slots as they are. */
function frozen(run: Run, key: string, findings: Report['findings']): Report {
  const slots = Object.entries(run.records.get(key)?.slots ?? {}).map(([file, record]) =>
    placed({ path: file, root: run.picture.layout.roots.get(path.dirname(file)), heard: false }, record, false),
  );
  return { ...emptyReport(), slots, findings };
}

/** Tries something that must not stop the skill, and reports its failure. */
function attempt(run: Run, report: Report, skill: string, work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    report.failures.push({ folder: run.places.state.path, skill, reason: failureReason(error), harnesses: [] });
    return false;
  }
}

function describe(run: Run, report: Report, plan: Plan, subject: Subject, record: SlotRecord | undefined): void {
  const { finding, decision } = plan;
  const content = contentOf(plan.slot);
  if (finding) report.findings.push(finding);
  if (finding?.comparable && content) {
    report.shown.push({ path: plan.path, version: content.version });
    if (run.mode !== 'look')
      attempt(run, report, subject.name, () => run.history.keep(subject.name, content, plan.path));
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
      harnesses: harnessesOf(plan),
    });
  }
  const isThere = record !== undefined && !(isDue && decision === 'create');
  if (isThere && record.base)
    report.slots.push(placed(plan, record, decision === 'record' || (isWrite(plan) && !isDue)));
}

function capture({ history, records, request }: Run, key: string, scan: Scan, name: string): void {
  // An update needs the base synced to disk. That is nearly free before new bytes are added to the archive, and again
  // once the edit has been carried, which readies the next.
  const { slots = {} } = records.get(key) ?? {};
  const isLiveEdit = request.timing !== undefined && request.scope?.size === 1;
  if (isLiveEdit && Object.values(slots).some(({ method }) => method === 'mirror')) history.of(name).sync();
  history.keep(name, scan, LIBRARY_ORIGIN);
}

/** Reconciles every slot of one name. Returns nothing if it should be looked at again. */
function reconcileSlots(run: Run, key: string, subject: Subject, report: Report): Report | undefined {
  const { name, library } = subject;
  const { summary } = report;
  const captured =
    !library || run.mode === 'look' || attempt(run, report, name, () => capture(run, key, library.scan, name));
  const isInStep = library && inStepCheck(run, library.skill, library.scan, library.scan.stamp);
  const record: SkillRecord = { name, slots: {} };
  const plans = seatsOf(run, key, library?.skill, summary).flatMap((seat) => {
    if (!isInStep?.(seat)) return planSlot(run, seat, subject);
    record.slots[seat.path] = seat.record!;
    report.slots.push(placed(seat, seat.record!, true));
    return [];
  });

  if (library)
    record.library = { path: library.skill.path, stamp: captured ? library.scan.stamp : undefined, summary: summary! };
  for (const plan of plans) {
    const kept =
      plan.decision === 'record'
        ? agreed(plan, library!.scan.version)
        : plan.decision === 'forget' || (plan.decision === 'unmanaged' && plan.record?.found)
          ? undefined
          : plan.record;
    if (kept) record.slots[plan.path] = kept;
  }

  let again = false;
  if (run.mode === 'write') {
    const canWait = (plan: Plan): boolean =>
      run.request.timing === 'eager' && (plan.decision === 'remove' || isRepair(plan));
    const writes = plans.filter((plan) => isWrite(plan) && !canWait(plan));
    attempt(run, report, name, () => {
      again = writes.length > 0 && writeSlots(run, writes, subject, record);
      run.state.put(record);
    });
  }
  if (again) return undefined;
  for (const plan of plans) describe(run, report, plan, subject, record.slots[plan.path]);
  return report;
}

function passLibrarySkill(run: Run, skill: FoundSkill): Report | undefined {
  const { key, name } = skill;
  const record = run.records.get(key);
  const eager = run.request.timing === 'eager';
  try {
    const scan = read(run, skill);
    if (!skillFileOf(scan.files)) throw new UnreadableTree(skill.path, 'its SKILL.md has just gone', 'changing');
    if (eager && mayBeMidSave(run, skill, scan.files, record?.library?.summary)) return emptyReport();
    const report = reportOn(skill, summarise(scan, record?.library?.summary));
    for (const rival of run.picture.library.rivals.get(key) ?? []) {
      report.findings.push(sameName(name, skill.path, rival.path, [scan.version, read(run, rival).version]));
    }
    if (record && record.name !== name && run.mode === 'write')
      attempt(run, report, name, () => respell(run, record, name));
    return reconcileSlots(run, key, { name, library: { skill, scan } }, report);
  } catch (error) {
    if (!(error instanceof UnreadableTree)) throw error;
    if (error.why === 'changing') return undefined;
    return frozen(run, key, [(error.why === 'limit' ? tooLarge : unreadable)(name, error.folder, error.reason)]);
  }
}

function passOnce(run: Run, key: string): Report | undefined {
  const { library, hold } = run.picture;
  const { timing } = run.request;
  const skill = library.skills.get(key);
  if (skill) return (timing !== 'eager' && unchanged(run, skill)) || passLibrarySkill(run, skill);

  const record = run.records.get(key);
  if (!record) return timing === 'eager' ? emptyReport() : { ...emptyReport(), findings: strangers(run, key) };
  const { name, library: last } = record;
  if (last && library.frozen.get(key) === 'damaged')
    return frozen(run, key, [damaged(name, last.path, last.summary.version)]);
  if (library.frozen.has(key) || (last && (hold || timing === 'settled')) || timing === 'eager')
    return frozen(run, key, []);
  return reconcileSlots(run, key, { name }, emptyReport());
}

/** Brings one name into step, or says why not. */
export function passSkill(run: Run, key: string): Report {
  // Enough for each root to turn out not to take links, and for a save to land in the middle.
  for (let tries = 0; tries < 4; tries++) {
    const report = passOnce(run, key);
    if (report) return report;
  }
  const { name, path: folder } = run.picture.library.skills.get(key) ?? {
    name: key,
    path: run.picture.layout.library.real,
  };
  return frozen(run, key, [
    unreadable(name, folder, 'its files keep changing, or one has a name that is not valid UTF-8'),
  ]);
}
