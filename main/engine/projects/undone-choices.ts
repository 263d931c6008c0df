// Undo puts files back, but not bases. Without this, an edit that was adopted and taken back would pass for an
// unedited mirror, and be overwritten.
import { lstat, unlessFailing } from '../../disk/files';
import { type Host, isAtOrInside } from '../../disk/host';
import { UnreadableTree } from '../../disk/listing';
import { copyAt, ruleForShared } from './copies';
import type { ProjectData, ProjectMemory } from './memory';

const CHOICES_KEPT = 50;

function versionsAt(slot: string, source: string, host: Host): string | undefined {
  try {
    const isFolder = unlessFailing(() => lstat(slot))?.isDirectory();
    return isFolder
      ? `${copyAt(slot, host, ruleForShared(source, host)).version} ${copyAt(source, host).version}`
      : undefined;
  } catch (error) {
    if (!(error instanceof UnreadableTree)) throw error;
    return undefined;
  }
}

/** Call it under the lock, before the choice is written. */
export function rememberChoice(memory: ProjectMemory, slot: string, source: string, host: Host): void {
  const { data } = memory;
  reopenUndone(data, slot, host);
  const versions = versionsAt(slot, source, host);
  if (versions === undefined) return;
  data.choices = [...data.choices, { slot, source, versions, record: data.slots[slot] }].slice(-CHOICES_KEPT);
  memory.save();
}

/** Gives each slot at or below `folder` the record that it had when both sides last looked as they do now. */
export function reopenUndone(data: ProjectData, folder: string, host: Host): void {
  for (const { slot, source, versions, record } of data.choices) {
    if (!isAtOrInside(slot, folder) || versionsAt(slot, source, host) !== versions) continue;
    if (record) data.slots[slot] = { ...record };
    else delete data.slots[slot];
  }
}
