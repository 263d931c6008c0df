// What a pass does for the parts of a skill that are not its text. None of it is on the path of a live edit.
import type { Report } from './run';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../../shared/findings/finding';
import { cloneUnstored } from '../../../shared/findings/library';
import { mirrorIncomplete } from '../../../shared/findings/slots';
import type { Step } from '../../../shared/status';
import { gitEntriesOf } from '../../disk/clone';
import { failureReason, lstat, stat, unlessFailing } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import { followLocalFiles } from '../../disk/local-copies';
import { confinedTo, listLocal, type LocalListing } from '../../disk/local-files';
import type { SkillRecord } from '../../disk/state';
import { isTracked } from '../../disk/working-tree';
import { captureClone, captureLocal, isCloneTooLarge } from './capture';
import { audienceOf } from './layout';
import { reportingFailure, type Run } from './run';
import type { Reading } from './subject';

function follow(run: Run, report: Report, { skill }: Reading, record: SkillRecord, local: LocalListing): boolean {
  const { host, mode, picture, request } = run;
  let changed = false;
  const slots = Object.entries(record.slots);
  for (const [slot, known] of slots) {
    const root = picture.layout.roots.get(path.dirname(slot));
    const isMirror = known.method === 'mirror' && !known.pending;
    if (!root || !isMirror || (!known.local && local.files.size + local.folders.size === 0)) continue;
    if (!unlessFailing(() => lstat(slot))?.isDirectory() || (root.project && isTracked(slot, host))) continue;
    const offered = root.project ? confinedTo(local, skill.real) : local;
    const step: Step = { kind: 'update', path: slot, skill: skill.name, harnesses: audienceOf(root) };
    const mirror = { path: slot, original: skill.real, copies: known.local };
    // A folder that stays a mirror only for the sake of its local files keeps them as its own.
    const manner = { writer: mode === 'write' ? run.writer : undefined, adopts: root.method === 'mirror' };
    try {
      const { copies, wrote } = followLocalFiles(mirror, offered, manner);
      const steps = mode === 'write' ? run.steps : report.due;
      // A log that is written all day would fill the daemon's own.
      const isNamed = steps.slice(-slots.length).some((other) => other.path === slot);
      if (wrote && !request.timing && !isNamed) steps.push(step);
      if (mode !== 'write' || isDeepStrictEqual(copies, known.local)) continue;
      record.slots[slot] = { ...known, local: copies };
      changed = true;
    } catch (error) {
      const reason = failureReason(error);
      report.failures.push({ folder: root.real, skill: skill.name, reason, harnesses: step.harnesses });
    }
  }
  return changed;
}

/** Mirrors that lack something which the skill needs, and which is never copied. */
function incomplete({ picture }: Run, name: string, { slots }: SkillRecord, uncopied: readonly string[]): Finding[] {
  const lacks = (slot: string): string[] =>
    uncopied.filter((entry) => !unlessFailing(() => stat(path.join(slot, entry))));
  const mirrors = Object.keys(slots).filter((slot) => slots[slot]!.method === 'mirror' && lacks(slot).length > 0);
  const readers = mirrors.flatMap((slot) => picture.layout.roots.get(path.dirname(slot))?.audience ?? []);
  return readers.length > 0 ? [mirrorIncomplete(name, mirrors, readers, [...new Set(mirrors.flatMap(lacks))])] : [];
}

/** Adds to the report, and says whether it changed the record. */
export function tendLocalFiles(run: Run, report: Report, library: Reading, record: SkillRecord): boolean {
  const { skill, scan, isInStep } = library;
  const hasCopies = Object.values(record.slots).some((slot) => slot.local);
  const isSupposed = run.request.supposed?.library.has(skill.path);
  // Deleting the last local file changes the skill's stamp, so one that is in step has none to account for.
  if (run.request.timing === 'eager' || isSupposed || (isInStep && !scan.leftovers && !hasCopies)) return false;

  const local = listLocal(skill.real, scan.local);
  const clones = gitEntriesOf(scan);
  const uncopied = [...scan.packages, ...local.uncopied];
  const at = (entry: string): string => path.resolve(skill.path, entry);
  const slow = [...(report.upkeep?.slow ?? []), ...scan.local.map(at)];
  report.upkeep = { slow, unwatched: uncopied.map(at), clones: clones.map(at) };
  if (run.mode !== 'look') {
    reportingFailure(run, report, skill.name, () => {
      if (scan.local.length > 0 || run.hasHistory(localHistoryName(skill.key)))
        captureLocal(run, report, library, local);
      if (clones.length > 0) captureClone(run, library, clones);
    });
  }
  if (clones.length > 0 && isCloneTooLarge(run, library, clones))
    report.findings.push(cloneUnstored(skill.name, skill.path));
  report.findings.push(...incomplete(run, skill.name, record, uncopied));
  return !run.picture.hold && follow(run, report, library, record, local);
}
