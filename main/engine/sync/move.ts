// Moves the library's folder, and repoints every link that leads into it or out of it.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey, someSkills } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { lstat, realPath, realPlace, stat } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { namesIn } from '../../disk/programs';
import type { Carry } from '../../disk/transfer';
import { isTracked } from '../../disk/working-tree';
import { Draft } from '../action/draft';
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

function refuseUnfit({ picture, findings }: Draft, from: string, to: string, entries: readonly string[]): void {
  const unsettled = findings.find(
    ({ kind, skill }) => kind === 'held' || (skill && picture.library.frozen.has(nameKey(skill))),
  );
  if (unsettled) throw new UserError(`The library cannot be moved yet. ${unsettled.message}`);
  if (isAtOrInside(to, from) || isInside(from, to)) {
    throw new UserError(`The library ${from} cannot move to ${to}: one lies inside the other.`);
  }
  const root = [...picture.layout.roots.keys()].find(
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

export function planMove(action: Draft, folder: string): void {
  const { world, picture } = action;
  const moved = { from: world.library.real, to: realPath(folder) };
  const { from, to } = moved;
  const roots = [...picture.layout.roots.values()].filter(({ role }) => role === 'library');
  const entries = fs.readdirSync(from).filter((name) => !roots.some((root) => root.isOwned(name)));
  refuseUnfit(action, from, to, entries);

  const relinks = linksBelow(from, entries).flatMap((entry): NonNullable<Carry['relinks']> => {
    const before = fs.readlinkSync(path.join(from, entry));
    const after = retarget(path.join(from, entry), path.join(to, entry), before, moved);
    return after === before ? [] : [[entry, before, after]];
  });
  action.transfers.push({ op: 'carry', from, to, entries, relinks, earlier: namesIn(to) });
  action.library = to;
  action.notes.push(`Everything in ${from} moves to ${to} as it is.`);

  const slots = [...world.skills.keys()].flatMap((key) => world.slots(key));
  const ways = [
    ...slots.filter((slot) => !slot.project || !isTracked(slot.path, world.host)).map((slot) => slot.path),
    ...roots.flatMap(({ readers }) => readers.map(({ fact }) => fact.path)),
    world.library.path,
  ];
  for (const link of ways.filter((way) => lstat(way)?.isSymbolicLink() && realPlace(way) !== realPlace(folder))) {
    const target = retarget(realPlace(link), realPlace(link), fs.readlinkSync(link), moved);
    if (target !== fs.readlinkSync(link)) action.putLink(link, target);
  }

  const bound = [...world.skills.values()].filter(
    ({ key, path: at, real }) =>
      at === real && picture.reports.get(key)?.upkeep?.unwatched.some((entry) => stat(path.join(entry, 'pyvenv.cfg'))),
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
