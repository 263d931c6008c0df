// The library's side of one name.
import { type Tree, skillFileOf, versionOf } from '../../core/tree';
import { linkTarget, unlessFailing } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree, emptyListing } from '../../disk/listing';
import { copyCheck } from '../../disk/stamp';
import type { SkillSummary } from '../../disk/state';
import { type Scan, lazyScan, scanTree } from '../../disk/tree';
import { summarise } from './library';
import type { Seat } from './placement';
import type { Run } from './run';

export interface Reading {
  skill: FoundSkill;
  scan: Scan;
  summary: SkillSummary;
  /** Set when the skill is untouched since the last pass. Tells, with no file read, whether a slot is too. */
  isInStep?(seat: Seat): boolean;
}

/** One name in a pass, and the library's skill if it has one. */
export interface Subject {
  name: string;
  library?: Reading;
}

export function scanOf(run: Run, skill: FoundSkill): Scan {
  const files = run.request.supposed?.library.get(skill.path);
  if (!(files instanceof Map)) return scanTree(skill.real, run.host);
  return { ...emptyListing(), files, version: versionOf(files), stamp: undefined };
}

function recall(run: Run, skill: FoundSkill): Reading | undefined {
  const { library } = run.records.get(skill.key) ?? {};
  const { timing, supposed, trusts } = run.request;
  if (library?.path !== skill.path || !library.stamp || timing === 'eager') return undefined;
  if (!run.hasHistory(skill.key) || supposed?.library.has(skill.path)) return undefined;
  const { summary } = library;
  const scan = lazyScan(skill.real, run.host, summary.version, library.stamp);
  if (!scan) return undefined;
  const hasStamp = copyCheck(scan);
  const isInStep = ({ path: file, method, record }: Seat): boolean => {
    if (!method || record?.base !== summary.version || record.pending || record.claimed) return false;
    if ((record.found ?? record.method) !== method) return false;
    if (trusts?.(skill.key, file)) return true;
    if (record.method === 'mirror') return record.stamp !== undefined && hasStamp(file, record.stamp);
    return unlessFailing(() => linkTarget(file)) === skill.path;
  };
  return { skill, scan, summary, isInStep };
}

/** Reads a skill, unless its stamp is as recorded. Throws `UnreadableTree`. */
export function readSkill(run: Run, skill: FoundSkill): Reading {
  const recalled = recall(run, skill);
  if (recalled) return recalled;
  const scan = scanOf(run, skill);
  if (!skillFileOf(scan.files)) throw new UnreadableTree(skill.path, 'its SKILL.md has just gone', 'changing');
  return { skill, scan, summary: summarise(scan, run.records.get(skill.key)?.library?.summary) };
}

/** Editors truncate and then write, or delete and then create. Such a state is not passed on until it has lasted. */
export function mayBeMidSave(run: Run, { key, name }: FoundSkill, files: Tree): boolean {
  const version = run.records.get(key)?.library?.summary.version;
  const before = version && run.history.of(name).manifest(version);
  if (!before) return files.get(skillFileOf(files)!)!.size === 0;
  // A buffered writer stops at a whole number of blocks, none included.
  const isCut = (now: number, was: number): boolean => now !== was && now % 4096 === 0;
  return [...before].some(([file, { size }]) => !files.has(file) || isCut(files.get(file)!.size, size));
}

export function capture({ history, records, request }: Run, { skill: { key, name }, scan }: Reading): void {
  // An update needs the base synced to disk. That is nearly free before new bytes are added to the archive, and again
  // once the edit has been carried, which readies the next.
  const { slots = {} } = records.get(key) ?? {};
  const isLiveEdit = request.timing !== undefined && request.scope?.size === 1;
  if (isLiveEdit && Object.values(slots).some(({ method }) => method === 'mirror')) history.of(name).sync();
  history.keep(name, scan, LIBRARY_ORIGIN);
}
