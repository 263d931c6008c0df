import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import { lstat, realPath, stat, unlessFailing } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { isPlugin } from '../../disk/slot';
import type { Index } from '../index';
import { emptyReport } from '../index/report';
import type { Pass, Slot } from '../sync/context';
import { planSlot } from '../sync/plan-slot';
import { librarySlotsOf } from './placement';

/** The skills at or below one entry of a root, less plugins and those that are the library's own by another path. */
export function skillsAt({ layout, listing }: Index, entry: string): string[] {
  const skills = unlessFailing(() => {
    if (!stat(entry)?.isDirectory() || isPlugin(entry)) return [];
    return isSkillFolder(entry) ? [entry] : findSkills(entry, isPlugin).skills.map((skill) => skill.path);
  });
  const isOurs = (real: string): boolean => listing.keys.has(real) || isAtOrInside(real, layout.library.real);
  return skills?.filter((folder) => !isOurs(realPath(folder))) ?? [];
}

/** Findings for a name that the library does not have and Skillkeep has never placed. */
export function unmanagedFindings(pass: Pass, key: string): Finding[] {
  const findingAt = (file: string, slot: Slot): Finding[] => {
    const item = { key, name: path.basename(file), slots: [], report: emptyReport() };
    const { finding } = planSlot(pass, item, { ...slot, address: { at: 'folder', path: file } });
    return finding ? [finding] : [];
  };
  return librarySlotsOf(pass, key).flatMap((slot) => {
    const entry = slot.address.path;
    if (unlessFailing(() => lstat(entry)) && !unlessFailing(() => stat(entry))) return findingAt(entry, slot);
    // One in a grouping folder that shares a library skill's name is the catalog's to report, if a harness loads it.
    const unknown = skillsAt(pass.index, entry).filter(
      (folder) => !pass.index.listing.skills.has(nameKey(path.basename(folder))),
    );
    return unknown.flatMap((folder) => findingAt(folder, slot));
  });
}
