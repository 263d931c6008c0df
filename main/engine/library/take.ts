// Brings chosen skills into the library whole, and hands the copies in the roots over to the pass.
import path from 'node:path';
import { addTo } from '../../../shared/collections';
import { abridged, nameKey } from '../../../shared/text';
import { Dependence } from '../../core/neighbours';
import { gitEntriesOf } from '../../disk/clone';
import { hasSameBytes, lstat } from '../../disk/files';
import { localContent } from '../../disk/local-files';
import { readTree } from '../../disk/tree';
import { isTracked } from '../../disk/working-tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { type Arriving, type Home, homeFor, isReliedOn } from './in-place';

export interface Taken {
  name: string;
  destination: string;
  /** Of equal text. The first gives the modes and empty folders. */
  copies: Arriving[];
  /** Copies with another text, which the user has chosen against. */
  replaced: Arriving[];
}

const isSlot = ({ path: folder, root }: Arriving): boolean =>
  path.dirname(folder) === root?.real && root.audience.length > 0;
const isLink = ({ path: folder }: Arriving): boolean => lstat(folder)?.isSymbolicLink() === true;

function isTwin(a: string, b: string): boolean {
  return Boolean(lstat(a)?.isFile() && lstat(a)!.mode === lstat(b)?.mode && hasSameBytes(a, b));
}

/** Local files move out of the folders that become slots. Where two differ, the second stays where it is. */
function copyIn(action: Action, { destination, copies }: Taken): void {
  const [first] = copies as [Arriving];
  const leaving = copies.filter((copy) => isSlot(copy) && !isLink(copy));
  const local = (leaving.length > 0 ? leaving : [first]).flatMap(({ scan }) => scan.local);
  action.putTree(destination, first.scan.files, { shape: first.scan.shape, local });
  if (leaving.length === 0) return action.supply(destination, localContent(first.path, first.scan, action.index.host));

  const givers = new Map<string, string>();
  for (const { path: folder, scan } of leaving) {
    const isGiven = (entry: string): boolean => givers.has(entry) || lstat(path.join(destination, entry)) !== undefined;
    const twins = scan.local.filter(
      (entry) => givers.has(entry) && isTwin(path.join(folder, entry), givers.get(entry)!),
    );
    const entries = scan.local.filter((entry) => !isGiven(entry));
    const staying = scan.local.filter((entry) => isGiven(entry) && !twins.includes(entry));
    if (staying.length > 0) action.notes.push(`${folder} keeps its own ${abridged(staying)}.`);
    action.carry(folder, destination, entries, twins);
    for (const entry of entries) givers.set(entry, path.join(folder, entry));
  }
}

/** A clone has commits that history would not hold, and a copy in a grouping folder is no slot. */
function replace(action: Action, copy: Arriving): void {
  if (isSlot(copy) && (isLink(copy) || gitEntriesOf(copy.scan).length === 0))
    return action.claim({ at: 'folder', path: copy.path }, copy.scan);
  action.leaves.add(copy.path);
  action.notes.push(
    `${copy.path} stays as it is, since it ${isSlot(copy) ? 'is a clone' : 'is not where the library’s would go'}.`,
  );
}

function noteHomes({ notes }: Action, homes: ReadonlyMap<string, Home>): void {
  const why = 'each is a link, is in git or needs what lies around it';
  if (homes.size > 3) notes.push(`The library links to ${abridged([...homes.keys()])} in place, since ${why}.`);
  else for (const [name, home] of homes) notes.push(`The library links to ${name} in place, since ${home.why}.`);
}

export function takeAll(action: Action, index: Index, taken: readonly Taken[]): void {
  const { host } = action.index;
  const keys = new Set(taken.map(({ name }) => nameKey(name)));
  const comesAlong = (name: string): boolean => keys.has(nameKey(name)) || index.listing.skills.has(nameKey(name));
  const homes = new Map(
    taken.flatMap(({ copies }) => copies.map((copy) => [copy, homeFor(copy, index, host, comesAlong)])),
  );
  // The skills that stay in each folder, and may reach their neighbours there.
  const staying = new Map<string, Dependence[]>();
  for (const [{ scan }, home] of homes) if (home) addTo(staying, path.dirname(home.real), new Dependence(scan.files));
  for (const { path: link, real, key } of taken.length > 0 ? index.listing.skills.values() : []) {
    if (link === real || !index.layout.roots.has(path.dirname(real)) || !index.reports.get(key)?.summary) continue;
    addTo(staying, path.dirname(real), new Dependence(readTree(link, host)));
  }

  const linked = new Map<string, Home>();
  for (const one of taken) {
    const home = one.copies.map((copy) => homes.get(copy)).find(Boolean);
    if (home) {
      linked.set(one.name, home);
      action.putLink(one.destination, home.real);
    } else copyIn(action, one);
    for (const copy of one.copies) {
      action.keepPrivate(copy.path, one.destination);
      const stays = homes.get(copy) !== undefined && (!isLink(copy) || isTracked(copy.path, host));
      if (isSlot(copy) && !stays)
        action.claim({ at: 'folder', path: copy.path }, copy.scan, {
          hub: isReliedOn(copy, staying.get(copy.root!.real) ?? []),
        });
    }
    for (const copy of one.replaced) replace(action, copy);
  }
  noteHomes(action, linked);
}
