// What may arrive unasked: nothing that `add` would refuse, and nothing that writes outside the library.
import path from 'node:path';
import { abridged, nameKey } from '../../../../shared/text';
import { renameInLists } from '../../../core/config-edits';
import { isBehind, sameBytes, type Tree, type TreeFile, treeWhere } from '../../../core/tree';
import { lstat, realPath, realPlace } from '../../../disk/files';
import { isAtOrInside } from '../../../disk/host';
import { ruleForCopies, tryListing } from '../../../disk/listing';
import type { Scan } from '../../../disk/tree';
import type { Action } from '../../action/action';
import { writesBehindLinks } from '../../action/operations';
import type { Index } from '../../index';
import { moveSkill } from '../../library/relocate';
import { removeSkill } from '../library';
import { keepBaseAs } from '../rename';
import { addsHighRisk, assess, riskOf } from '../risk';

/** A skill arrives at `to`, leaves `from`, or both. Each is a folder below the library. */
export interface Pull {
  key: string;
  name: string;
  from?: { path: string; scan: Scan };
  /** `tree` is what to write, and `base` what the remote gave last time. */
  to?: { path: string; tree: Tree; base?: Tree };
}

/** The real paths outside the library that a pull would change. */
export function writesOutside({ library }: Index, { from, to }: Pull): string[] {
  const at = (place: string): string => path.join(library.real, place);
  const changed: string[] = [];
  if (from?.path !== to?.path) changed.push(...[from, to].flatMap((side) => (side ? realPlace(at(side.path)) : [])));
  if (to && !from) changed.push(realPath(at(to.path)));
  if (from && to) {
    const { scan } = from;
    const isNew = ([file, { digest }]: [string, TreeFile]): boolean =>
      (scan.files.get(file) ?? to.base?.get(file))?.digest !== digest;
    const text = treeWhere(to.tree, (file) => scan.files.has(file) || !scan.rule.covers(file));
    if (!sameBytes(scan.files, text) || [...to.tree].some(isNew)) changed.push(realPath(at(from.path)));
    changed.push(...writesBehindLinks(at(from.path), scan, text));
    // A file that is written where a dead link stands replaces the link, but a folder would be made behind it.
    const dead = scan.skipped.filter(({ path: link }) => [...text.keys()].some(isBehind(link)));
    changed.push(...dead.map((link) => realPath(path.join(at(from.path), link.path))));
  }
  return [...new Set(changed)].filter((real) => !isAtOrInside(real, library.real));
}

/** A clause, if the remote's version is high-risk in a way that the library's is not. */
export function newRisk(name: string, theirs: Tree, known: readonly (Tree | undefined)[]): string | undefined {
  const after = assess(name, name, theirs);
  if (!after.risk.high) return undefined;
  const isNew = known.every((tree) => addsHighRisk(tree && assess(name, name, tree), after));
  return isNew ? `it ${riskOf(after)}` : undefined;
}

/** What a pull takes away, a sentence each. */
export function lossesIn({ name, from, to }: Pull): string[] {
  if (!from || !to) return [];
  const old = path.posix.basename(from.path);
  const files = [...from.scan.files.keys()].filter((file) => !to.tree.has(file));
  return [
    ...(from.path === to.path ? [] : [old === name ? `${name} moves to ${to.path}.` : `${old} is renamed to ${name}.`]),
    ...(files.length > 0 ? [`${name} loses ${abridged(files, 20)}.`] : []),
  ];
}

/** What a mirror has made for itself goes to the mirror of the new name. */
function renameMirrors(action: Action, { name, from }: Pull): void {
  const old = nameKey(path.posix.basename(from!.path));
  for (const { path: slot, method } of old === nameKey(name) ? [] : action.index.slots(old)) {
    const renamed = path.join(path.dirname(slot), name);
    const listing = method === 'mirror' && !lstat(renamed) && tryListing(slot, ruleForCopies(from!.scan));
    if (listing) action.carry(slot, renamed, [...listing.local, ...listing.packages]);
  }
}

export function planPull(action: Action, pull: Pull): void {
  const { from, to } = pull;
  const at = (place: string): string => path.join(action.index.library.real, place);
  if (!to) removeSkill(action, at(from!.path));
  else if (from && from.path !== to.path) {
    moveSkill(action, at(from.path), at(to.path), from.scan, to.tree, to.base);
    renameMirrors(action, pull);
  } else action.putTree(at(to.path), to.tree, { base: to.base });
}

/** What does not travel follows a rename too: history, the base of the next update, and the lists of projects. */
export function followPulled(action: Action, pulls: readonly Pull[]): void {
  const renames = pulls.flatMap(({ key, name, from, to }): [string, string][] => {
    const old = from && to && path.posix.basename(from.path);
    return old && nameKey(old) !== key ? [[old, name]] : [];
  });
  if (renames.length === 0) return;
  action.renames.push(...renames);
  for (const [from, to] of renames) keepBaseAs(action.index, from, to);
  action.editConfig((document) => renameInLists(document, new Map(renames.map(([from, to]) => [nameKey(from), to]))));
}
