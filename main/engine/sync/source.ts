// Reads an item's folder, or shows by its stamp that there is no need to.
import path from 'node:path';
import { readHeader } from '../../core/header';
import { SIDECAR } from '../../core/manual';
import type { SlotRecord } from '../../core/reconcile';
import { isSkillFile, skillFileOf } from '../../core/tree';
import { variantsIn } from '../../core/variants';
import { linkTarget, unlessFailing } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import { copyHasStamp, entriesOf, stampByEntries } from '../../disk/stamp';
import { type SkillSummary, SUMMARY_EDITION } from '../../disk/state';
import { lazyScan, type Scan, scanTree } from '../../disk/tree';
import type { Pass, Slot, Source } from './context';

/** Whether a slot still holds its base, as far as can be told with no listing. */
function isAsLeft(
  pass: Pass,
  key: string,
  file: string,
  record: SlotRecord,
  skill: FoundSkill,
  entries: string[],
): boolean {
  if (pass.request.trusts?.(key, file)) return true;
  if (record.method === 'mirror') return record.stamp !== undefined && stampByEntries(file, entries) === record.stamp;
  return unlessFailing(() => linkTarget(file)) === skill.path;
}

/** Whether a library skill and each of its recorded slots are as the last pass left them, with nothing to tend in any. */
export function isUntouched(pass: Pass, key: string): boolean {
  const [skill, { library, slots }] = [pass.index.skills.get(key)!, pass.state.skills.get(key)!];
  const { stamp, entries, real = skill.path } = library!;
  if (!stamp || !entries || real !== skill.real || !pass.hasHistory(key)) return false;
  for (const file in slots) {
    const record = slots[file]!;
    if (record.found || record.marks || record.local || !isAsLeft(pass, key, file, record, skill, entries))
      return false;
  }
  return stampByEntries(real, entries, pass.rules.around([skill.path, real])) === stamp;
}

function recall(pass: Pass, key: string, skill: FoundSkill): Source | undefined {
  const { library: last } = pass.state.record(key) ?? {};
  if (last?.path !== skill.path || !last.stamp || pass.request.timing === 'eager' || !pass.hasHistory(skill.key))
    return undefined;
  const { summary } = last;
  if (summary.edition !== SUMMARY_EDITION) return undefined;
  const scan = lazyScan(skill.real, pass.host, pass.rules.at(skill.path, skill.real), summary.version, last.stamp);
  if (!scan) return undefined;
  const entries = entriesOf(scan);
  const isInStep = ({ address: { path: file }, codec, method, record }: Slot): boolean => {
    if (!method || codec || record?.base !== summary.version || record.pending || record.claimed) return false;
    if ((record.found ?? record.method) !== method) return false;
    if (isAsLeft(pass, key, file, record, skill, entries)) return true;
    return record.method === 'mirror' && record.stamp !== undefined && copyHasStamp(file, record.stamp, scan);
  };
  return { skill, scan, summary, isInStep };
}

export function scanOf(pass: Pass, skill: FoundSkill): Scan {
  return scanTree(skill.real, pass.host, pass.rules.at(skill.path, skill.real));
}

function summarise(scan: Scan, earlier?: SkillSummary): SkillSummary {
  const sidecarOf = (file: string): Buffer | undefined => scan.files.get(path.posix.join(file, '..', SIDECAR))?.bytes;
  const headers: SkillSummary['headers'] =
    earlier?.version === scan.version && earlier.edition === SUMMARY_EDITION
      ? earlier.headers
      : [...scan.files]
          .filter(([file]) => isSkillFile(path.posix.basename(file)))
          .map(([file, { bytes }]) => [file, readHeader(bytes, sidecarOf(file))]);
  const hardLinked = headers.some(([file]) => (scan.stats.get(file)?.nlink ?? 1) > 1);
  const variants = variantsIn(scan.files.keys());
  return {
    edition: SUMMARY_EDITION,
    version: scan.version,
    headers,
    ...((scan.leftovers || scan.links.size > 0 || hardLinked) && { irregular: true }),
    ...(scan.links.size > 0 && { links: [...scan.links] }),
    ...(variants.length > 0 && { variants }),
    ...(scan.skipped.length > 0 && { skipped: scan.skipped }),
  };
}

/** Throws `UnreadableTree`. */
export function readSource(pass: Pass, key: string, skill: FoundSkill): Source {
  const recalled = recall(pass, key, skill);
  if (recalled) return recalled;
  const scan = scanOf(pass, skill);
  if (!skillFileOf(scan.files)) throw new UnreadableTree(skill.path, 'its SKILL.md has just gone', 'changing');
  return { skill, scan, summary: summarise(scan, pass.state.record(key)?.library?.summary) };
}
