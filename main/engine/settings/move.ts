// Moves the library's folder, and repoints every link that leads into it or out of it.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey, someSkills } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { IGNORE_FILE, ignoring, LocalRule, type OuterRules } from '../../core/local';
import { listFolder, lstat, namesIn, readLink, realPath, realPlace, stat } from '../../disk/files';
import { isAtOrInside, isInside, relativePath } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { tryListing } from '../../disk/listing';
import { LocalRules } from '../../disk/local-rules';
import type { Carry } from '../../disk/transfer';
import { isTracked } from '../../disk/working-tree';
import { HARNESSES } from '../../harnesses/registry';
import { userRoots } from '../../harnesses/roots';
import { type Action, keptLocalNote } from '../action/action';
import type { Index } from '../index';
import { retarget } from '../library/relocate';

/** The links at or below these entries, by their paths in the library. Packages keep theirs, which are their own. */
function linksBelow(library: string, entries: readonly string[]): string[] {
  return entries.flatMap((entry) => {
    const stats = isIgnored(path.basename(entry)) ? undefined : lstat(path.join(library, entry));
    if (!stats?.isDirectory()) return stats?.isSymbolicLink() ? entry : [];
    return linksBelow(
      library,
      namesIn(path.join(library, entry)).map((name) => path.join(entry, name)),
    );
  });
}

function refuseUnfit({ index, findings }: Action, from: string, to: string, entries: readonly string[]): void {
  const unsettled = findings.find(
    ({ kind, skill }) => kind === 'held' || (skill && index.listing.frozen.has(nameKey(skill))),
  );
  if (unsettled) throw new UserError(`The library cannot be moved yet. ${unsettled.message}`);
  if (isAtOrInside(to, from) || isInside(from, to)) {
    throw new UserError(`The library ${from} cannot move to ${to}: one lies inside the other.`);
  }
  const root = [...index.layout.roots.keys()].find(
    (real) => real !== from && (isAtOrInside(to, real) || isInside(real, to)),
  );
  if (root)
    throw new UserError(`The library cannot move to ${to}, since a harness reads ${root}. Choose another folder.`);
  const taken = entries.find((entry) => lstat(path.join(to, entry)));
  const skill = stat(to) && (isSkillFolder(to) ? to : findSkills(to).skills[0]?.path);
  if (taken || skill) {
    throw new UserError(
      `The library cannot move to ${to}, which has ${skill ?? path.join(to, taken!)} already. Choose an empty folder.`,
    );
  }
}

/** Local entries that only a `.gitignore` above the library makes so, and that none would in its new place. */
function exposedBy({ index: { host, skills } }: Action, { from, to }: { from: string; to: string }): string[] {
  const rules = new LocalRules(host);
  if (lstat(path.join(from, '.git')) || rules.above(from).length === 0) return [];
  return [...skills.values()].flatMap(({ path: at, real }) => {
    const place = relativePath(from, at);
    const isInLibrary = ({ lead }: OuterRules): boolean => lead.length <= place.length + 1;
    const afterwards = new LocalRule([
      ...rules.above(at).filter(isInLibrary),
      ...rules.above(path.join(to, place)).filter((outer) => !isInLibrary(outer)),
    ]);
    const local = tryListing(real, rules.at(at, real))?.local ?? [];
    const rule = local.length > 0 ? (tryListing(real, afterwards)?.rule ?? afterwards) : afterwards;
    return local.filter((entry) => !rule.covers(entry)).map((entry) => `${place}/${entry}`);
  });
}

/** Every entry of every known harness's roots, since the user may have linked a skill there by hand. */
function entriesOfRoots({ host }: Index, library: string): string[] {
  const roots = new Set(HARNESSES.flatMap((harness) => userRoots(harness, host).map((root) => realPath(root.path))));
  return [...roots]
    .filter((root) => !isAtOrInside(root, library))
    .flatMap((root) => namesIn(root).map((name) => path.join(root, name)));
}

export function planMove(action: Action, folder: string): void {
  const { index } = action;
  const moved = { from: index.library.real, to: realPath(folder) };
  const { from, to } = moved;
  const roots = [...index.layout.roots.values()].filter(({ role }) => role === 'library');
  const entries = listFolder(from).filter((name) => !roots.some((root) => root.isOwned(name)));
  refuseUnfit(action, from, to, entries);

  const relinks = linksBelow(from, entries).flatMap((entry): NonNullable<Carry['relinks']> => {
    const before = readLink(path.join(from, entry));
    const after = retarget(path.join(from, entry), path.join(to, entry), before, moved);
    return after === before ? [] : [[entry, before, after]];
  });
  const carry = { op: 'carry' as const, from, to, entries, relinks, earlier: namesIn(to) };
  const exposed = exposedBy(action, moved);
  if (exposed.length > 0) {
    // The library's .gitignore is written anew in place of being carried.
    carry.entries = entries.filter((entry) => entry !== IGNORE_FILE);
    carry.earlier.push(IGNORE_FILE);
    action.putFile(
      path.join(to, IGNORE_FILE),
      ignoring(exposed, action.readFile(path.join(from, IGNORE_FILE)) ?? action.readFile(path.join(to, IGNORE_FILE))),
    );
    action.putFile(path.join(from, IGNORE_FILE), null);
    action.notes.push(keptLocalNote('the library', exposed));
  }
  action.transfers.push(carry);
  action.prunes.push(from);
  action.library = to;
  action.notes.push(
    `Everything in ${from} moves to ${to}. Links in harnesses follow; repoint any that you made elsewhere.`,
  );

  const slots = [...index.skills.keys()].flatMap((key) => index.slots(key));
  const ways = [
    ...slots.filter((slot) => !slot.project || !isTracked(slot.path, index.host)).map((slot) => slot.path),
    ...roots.flatMap(({ readers }) => readers.map(({ fact }) => fact.path)),
    ...entriesOfRoots(index, from),
    index.library.path,
  ];
  for (const link of ways.filter((way) => lstat(way)?.isSymbolicLink() && realPlace(way) !== realPlace(folder))) {
    const target = retarget(realPlace(link), realPlace(link), readLink(link), moved);
    if (target !== readLink(link)) action.putLink(link, target);
  }

  const bound = [...index.skills.values()].filter(
    ({ key, path: at, real }) =>
      at === real && index.reports.get(key)?.watching?.unwatched.some((entry) => stat(path.join(entry, 'pyvenv.cfg'))),
  );
  if (bound.length > 0) {
    action.notes.push(
      `A virtual environment holds its own path. Make those of ${someSkills(
        bound.map(({ name }) => name),
        10,
      )} again.`,
    );
  }
}
