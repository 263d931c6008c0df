// What a pass does for the parts of a skill that are not its text. None of it is on the path of a live edit.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../../shared/findings/finding';
import { cloneUnstored } from '../../../shared/findings/library';
import { mirrorIncomplete } from '../../../shared/findings/slots';
import type { Step } from '../../../shared/status';
import { isLibraryKey } from '../../core/item-keys';
import { gitEntriesOf } from '../../disk/clone';
import { failureReason, lstat, stat, unlessFailing } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import { followLocalFiles } from '../../disk/local-copies';
import { confinedTo, listLocal, type LocalListing } from '../../disk/local-files';
import type { ItemRecord } from '../../disk/state';
import { isTracked } from '../../disk/working-tree';
import { captureClone, captureLocal, isCloneTooLarge } from './capture';
import { type Item, type Pass, reportingFailure, type Source } from './context';
import { Transaction } from './transaction';

function follow(pass: Pass, item: Item, { skill }: Source, record: ItemRecord, local: LocalListing): boolean {
  const { host, mode, request } = pass;
  const { report } = item;
  let changed = false;
  for (const { address, readers, root, method, project } of item.slots) {
    const { path: folder } = address;
    const known = address.at === 'folder' && (root || method) ? record.slots[folder] : undefined;
    if (known?.method !== 'mirror' || known.pending || (!known.local && local.files.size + local.folders.size === 0))
      continue;
    if (!unlessFailing(() => lstat(folder))?.isDirectory() || (project && isTracked(folder, host))) continue;
    const offered = project ? confinedTo(local, item.bounds ?? skill.real) : local;
    const step: Step = { kind: 'update', path: folder, skill: skill.name, harnesses: readers.map(({ id }) => id) };
    const mirror = { path: folder, original: skill.real, copies: known.local };
    // A folder that stays a mirror only for the sake of its local files keeps them as its own.
    const adopts = (root?.method ?? method) === 'mirror';
    const writes = mode === 'apply' && !request.postpones?.(step);
    try {
      const { copies, wrote } = writes
        ? new Transaction(pass).follow(mirror, offered, adopts)
        : followLocalFiles(mirror, offered, { adopts });
      const steps = writes ? pass.steps : report.due;
      const isNamed = steps.slice(-item.slots.length).some((other) => other.path === folder);
      // A log that is written all day would fill the daemon's own.
      if (wrote && !request.timing && !isNamed) steps.push(step);
      if (!writes || isDeepStrictEqual(copies, known.local)) continue;
      record.slots[folder] = { ...known, local: copies };
      changed = true;
    } catch (error) {
      const failure = { folder: path.dirname(folder), skill: skill.name, reason: failureReason(error) };
      report.failures.push({ ...failure, harnesses: step.harnesses, word: item.wordFailure });
    }
  }
  return changed;
}

/** Mirrors that lack something which the skill needs, and which is never copied. */
function incomplete({ index }: Pass, name: string, { slots }: ItemRecord, uncopied: readonly string[]): Finding[] {
  const lacks = (slot: string): string[] =>
    uncopied.filter((entry) => !unlessFailing(() => stat(path.join(slot, entry))));
  const mirrors = Object.keys(slots).filter((slot) => slots[slot]!.method === 'mirror' && lacks(slot).length > 0);
  const readers = mirrors.flatMap((slot) => index.layout.roots.get(path.dirname(slot))?.audience ?? []);
  return readers.length > 0 ? [mirrorIncomplete(name, mirrors, readers, [...new Set(mirrors.flatMap(lacks))])] : [];
}

/** Adds to the report, and says whether it changed the record. */
export function tendLocalFiles(pass: Pass, item: Item, source: Source, record: ItemRecord): boolean {
  const { report } = item;
  const { skill, scan, isInStep } = source;
  const hasCopies = Object.values(record.slots).some((slot) => slot.local);
  // Deleting the last local file changes the skill's stamp, so one that is in step has none to account for.
  if (pass.request.timing === 'eager' || (isInStep && !scan.leftovers && !hasCopies)) return false;
  const local = listLocal(skill.real, scan.local);
  if (isLibraryKey(item.key)) {
    const clones = gitEntriesOf(scan);
    const uncopied = [...scan.packages, ...local.uncopied];
    const at = (entry: string): string => path.resolve(skill.path, entry);
    const slow = [...(report.watching?.slow ?? []), ...scan.local.map(at)];
    if (slow.length + uncopied.length + clones.length > 0)
      report.watching = { slow, unwatched: uncopied.map(at), clones: clones.map(at) };
    if (pass.mode !== 'plan') {
      reportingFailure(pass, item, () => {
        if (scan.local.length > 0 || pass.hasHistory(localHistoryName(skill.key)))
          captureLocal(pass, report, source, local);
        if (clones.length > 0) captureClone(pass, source, clones);
      });
    }
    if (clones.length > 0 && isCloneTooLarge(pass, source, clones))
      report.findings.push(cloneUnstored(skill.name, skill.path));
    report.findings.push(...incomplete(pass, skill.name, record, uncopied));
  }
  return !pass.index.hold && follow(pass, item, source, record, local);
}
