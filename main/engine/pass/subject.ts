// The library's side of one name.
import path from 'node:path';
import { ruleWith } from '../../core/local';
import { hasInstructions, skillFileOf, type Tree, type TreeFile, versionOf } from '../../core/tree';
import { linkTarget, realPath, unlessFailing } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { FoundSkill } from '../../disk/library';
import { emptyListing, UnreadableTree } from '../../disk/listing';
import { copyCheck } from '../../disk/stamp';
import type { SkillSummary } from '../../disk/state';
import { lazyScan, type Scan, scanTree } from '../../disk/tree';
import { isUnmerged } from '../../disk/working-tree';
import { summarise } from './library';
import type { Seat } from './placement';
import type { Run } from './run';

export interface Reading {
  skill: FoundSkill;
  scan: Scan;
  summary: SkillSummary;
  /** Set when the skill is untouched since the last pass. Tells, with no file read, whether a slot is too. */
  isInStep?(seat: Seat): boolean;
  /** The version that history has in its place, while a file changes too fast to store. */
  stored?: string;
}

/** One name in a pass, and the library's skill if it has one. */
export interface Subject {
  name: string;
  library?: Reading;
}

export function scanOf(run: Run, skill: FoundSkill): Scan {
  const supposed = run.request.supposed?.library.get(skill.path);
  const rule = run.rules.at(skill.path, skill.real);
  if (!supposed || typeof supposed === 'string') return scanTree(skill.real, run.host, rule);
  const { files, shape = {} } = supposed;
  return { ...emptyListing(ruleWith(rule, files)), files, shape, version: versionOf(files), stamp: undefined };
}

function recall(run: Run, skill: FoundSkill): Reading | undefined {
  const { library } = run.records.get(skill.key) ?? {};
  const { timing, supposed, trusts } = run.request;
  if (library?.path !== skill.path || !library.stamp || timing === 'eager') return undefined;
  if (!run.hasHistory(skill.key) || supposed?.library.has(skill.path)) return undefined;
  const { summary } = library;
  const scan = lazyScan(skill.real, run.host, run.rules.at(skill.path, skill.real), summary.version, library.stamp);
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
  const archive = run.history.of(name);
  const before =
    version && (archive.manifest(version) ?? archive.manifest(archive.latest(LIBRARY_ORIGIN)?.version ?? ''));
  if (!before) return files.get(skillFileOf(files)!)!.size === 0;
  // A buffered writer stops at a whole number of blocks, none included.
  const isCut = (now: number, was: number): boolean => now !== was && now % 4096 === 0;
  return [...before].some(([file, { size }]) => !files.has(file) || isCut(files.get(file)!.size, size));
}

/** Someone emptied a SKILL.md that used to say something. A new, blank one is a skill being written. */
export function isEmptiedSkill({ history }: Run, { skill, scan, isInStep }: Reading): boolean {
  if (isInStep || hasInstructions(scan.files)) return false;
  const archive = history.of(skill.name);
  return archive.entries.some(({ origin, version }) => origin === LIBRARY_ORIGIN && archive.isSkill(version));
}

const hasMarkers = ({ bytes }: TreeFile): boolean =>
  bytes.includes('\n>>>>>>> ') && /^<{7} /m.test(bytes.toString('latin1'));

/** Files that git has left with conflict markers, as `git stash pop` does with no operation under way. */
export function unmergedIn({ host }: Run, { skill, scan, isInStep }: Reading): string[] {
  if (isInStep) return [];
  // Git is asked only about a file that looks the part, which a skill about git may hold on purpose.
  const marked = [...scan.files].filter(([, file]) => hasMarkers(file)).map(([file]) => file);
  return marked.filter((file) => isUnmerged(realPath(path.join(skill.real, file)), host));
}
