// Stores what a pass sees in history: a skill's text, its small local files, and its `.git` if it is a clone.
import path from 'node:path';
import { nameKey } from '../../../shared/text';
import { LOCAL_RATE, TEXT_RATE } from '../../core/pace';
import { parentsOf, versionOf } from '../../core/tree';
import { listClone, readClone, refsStamp } from '../../disk/clone';
import { isAbsence, linkTarget, lstat, unlessFailing } from '../../disk/files';
import { gitHistoryName, type Kept, LIBRARY_ORIGIN, localHistoryName, type Storing } from '../../disk/history';
import { type FoundSkill, placeInLibrary } from '../../disk/library';
import { type Link, linksIn, UnreadableTree } from '../../disk/listing';
import { type LocalListing, readLocal, smallOf } from '../../disk/local-files';
import { contentOf, readSlot } from '../../disk/slot';
import { stampOf, trustworthyFrom } from '../../disk/stamp';
import type { ItemRecord } from '../../disk/state';
import type { Report } from '../index/report';
import type { Item, Pass, Source } from './context';
import { ruleForSlots } from './rules';

/** The daemon sees every write, so it paces them. A command stores what it was asked to look at. */
export function store(
  pass: Pass,
  report: Report,
  name: string,
  content: Storing,
  origin: string,
  rate = TEXT_RATE,
): Kept {
  if (!pass.request.timing) {
    pass.history.keep(name, content, origin);
    return { version: content.version, busy: [] };
  }
  const kept = pass.history.keepPaced(name, content, origin, rate);
  if (kept.until) report.revisitAt = Math.min(report.revisitAt ?? Infinity, kept.until);
  return kept;
}

/** The outermost link between the library and a skill. */
function linkTo(library: string, skill: FoundSkill): Link | undefined {
  if (skill.path === skill.real) return undefined;
  const link = parentsOf(`${placeInLibrary(skill)}/`).find((part) => lstat(path.join(library, part))?.isSymbolicLink());
  return link === undefined ? undefined : [link, linkTarget(path.join(library, link))];
}

export function captureText(pass: Pass, item: Pick<Item, 'key' | 'origin' | 'report'>, source: Source): Kept {
  const { history, state, request } = pass;
  const { skill, scan } = source;
  // An update needs the base synced to disk. That is nearly free before new bytes are added to the archive, and again
  // once the edit has been carried, which readies the next.
  const { slots = {} } = state.record(item.key) ?? {};
  const isLiveEdit = request.timing !== undefined && request.scope?.size === 1;
  if (isLiveEdit && Object.values(slots).some(({ method }) => method === 'mirror')) history.of(skill.name).sync();

  const { version, files, shape } = scan;
  const where = item.origin === LIBRARY_ORIGIN && {
    place: placeInLibrary(skill),
    via: linkTo(pass.index.library.real, skill),
  };
  const content = { version, files, shape, links: linksIn(skill.real, scan), ...where };
  const kept = store(pass, item.report, skill.name, content, item.origin!);
  if (kept.version !== version) source.stored = kept.version;
  return kept;
}

/** Once a skill is damaged or gone, only a mirror still has the last bytes of a file that was too busy to store. */
export function captureHeldBack(pass: Pass, { name, slots }: ItemRecord): void {
  for (const [slot, { base, stored }] of Object.entries(slots)) {
    const latest = stored && pass.history.of(name).latest(LIBRARY_ORIGIN);
    if (!latest || latest.version !== stored) continue;
    const content = contentOf(
      readSlot({ at: 'folder', path: slot }, pass.host, ruleForSlots(pass.index, nameKey(name), name, slot)),
    );
    if (content && content.version === base)
      pass.history.keep(name, { ...latest, version: base, files: content.files }, LIBRARY_ORIGIN);
  }
}

export function captureLocal(pass: Pass, report: Report, { skill }: Source, local: LocalListing): void {
  const name = localHistoryName(skill.name);
  const small = smallOf(local);
  const latest = pass.history.of(name).latest(LIBRARY_ORIGIN);
  const stamp = stampOf({ stats: small.files, folders: small.folders });
  if (latest ? latest.stamp === stamp : small.files.size + small.folders.size === 0) return;
  const { files, shape } = readLocal(skill.real, small, pass.host);
  // A second write within one tick of the clock would leave the stamp as it is.
  const isTrusted = Date.now() > trustworthyFrom(small.files.values());
  const content = { version: versionOf(files), files, shape, stamp: isTrusted ? stamp : undefined };
  store(pass, report, name, content, LIBRARY_ORIGIN, LOCAL_RATE);
}

export function captureClone({ history, host }: Pass, { skill }: Source, gitEntries: readonly string[]): void {
  const archive = history.of(gitHistoryName(skill.name));
  const latest = archive.latest(LIBRARY_ORIGIN);
  const stamp = refsStamp(skill.real, gitEntries);
  if (latest?.stamp === stamp) return;
  try {
    const clone = readClone(skill.real, gitEntries, latest && archive.manifest(latest.version), host);
    if (clone) history.keep(archive.name, { ...clone, version: versionOf(clone.files), stamp }, LIBRARY_ORIGIN);
  } catch (error) {
    // Git is at work, and its next change brings another pass.
    if (!(error instanceof UnreadableTree) && !isAbsence(error)) throw error;
  }
}

export function isCloneTooLarge({ history }: Pass, { skill }: Source, gitEntries: readonly string[]): boolean {
  const isStored = (): boolean =>
    history.of(gitHistoryName(skill.name)).latest(LIBRARY_ORIGIN)?.stamp === refsStamp(skill.real, gitEntries);
  return unlessFailing(() => !isStored() && !listClone(skill.real, gitEntries)) ?? false;
}
