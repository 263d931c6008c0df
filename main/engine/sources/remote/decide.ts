import path from 'node:path';
import type { Finding } from '../../../../shared/findings/finding';
import { abridged, nameKey } from '../../../../shared/text';
import { sortIncoming } from '../../../core/local';
import { mergeExactly } from '../../../core/merge';
import { parentsOf, sameBytes, type Tree, treeWhere, versionOf } from '../../../core/tree';
import { lstat, realPath, stat, unlessFailing } from '../../../disk/files';
import { type FoundSkill, placeInLibrary } from '../../../disk/library';
import { localRuleAt } from '../../../disk/local-rules';
import type { Agreed } from '../../../disk/source-records';
import type { Spill } from '../../../disk/spill';
import { isVacant } from '../../../disk/tree';
import type { Index } from '../../index';
import { versus, type Versus, withLocal } from '../versus';
import type { Agreement } from './agreement';
import type { Pull } from './incoming';
import { isKeptHere, type Objection, objectionsTo } from './outgoing';
import type { RemoteSide, RemoteSkill } from './sides';

/** `to` is absent for a removal. */
export interface Push {
  key: string;
  name: string;
  from?: string;
  /** `version` is the library's once the exchange is over. */
  to?: { path: string; tree: Tree; version: string; objections: Objection[] };
}

export interface RemoteConflict {
  key: string;
  name: string;
  other: Tree;
  base?: Tree;
  to: Agreed;
}

/** A skill that has changed on one side at least since the two last agreed. */
export interface Changed {
  key: string;
  name: string;
  skill?: FoundSkill;
  remote?: RemoteSkill;
  base?: Agreed;
  here: boolean;
  there: boolean;
  /** Its files in the remote, now and at the base. */
  other?: Tree;
  common?: Tree;
  /** What the remote has of it under its old name. */
  formerly?: Tree;
  /** Set when it does not have one name here, in the remote and at the base. */
  rename?: {
    keys: string[];
    /** Where it ends up. */
    place: string;
    /** It is merged under the name that it has here, and then given the one that it keeps. */
    asHere(tree: Tree): Tree;
    asAgreed(tree: Tree): Tree;
  };
}

/** What one skill needs, before anything has been held back. */
export interface Decided extends Changed {
  pull?: Pull;
  push?: Push;
  conflict?: RemoteConflict;
  /** Its next base. Null when it has none any more, and absent when that stays. */
  agreed?: Agreed | null;
  /** A clause: why neither side is touched. */
  obstacle?: string;
  /** Its text here. */
  ours?: Tree;
  notes: string[];
}

/** Windows has no executable bit, so a file there keeps the one that the remote has. */
function withModes(tree: Tree, remote: Tree | undefined): Tree {
  return new Map(
    [...tree].map(([file, entry]) => [file, { ...entry, executable: remote?.get(file)?.executable ?? false }]),
  );
}

/** The version that the library will have once it holds this tree. */
function versionHere({ host }: Index, tree: Tree): string {
  return versionOf(host.platform === 'win32' ? withModes(tree, undefined) : tree);
}

/** A dead link on the way, as to a disk that is not mounted, is not a deletion. Local files may stay behind. */
function isGone({ library, host }: Index, place: string): boolean {
  const folders = parentsOf(`${place}/`).map((folder) => path.join(library.real, folder));
  const isDeadLink = (folder: string): boolean => Boolean(lstat(folder) && !stat(folder));
  return unlessFailing(() => !folders.some(isDeadLink) && isVacant(realPath(folders.at(-1)!), host)) ?? false;
}

/** Sorts every skill into those that agree, with their new bases, those that changed, and those that cannot be read. */
export function changesSince(
  index: Index,
  findings: readonly Finding[],
  side: RemoteSide,
  bases: Agreement['skills'],
): { agreed: Map<string, Agreed>; changed: Changed[]; unusable: Decided[] } {
  const sorted: ReturnType<typeof changesSince> = { agreed: new Map(bases), changed: [], unusable: [] };
  const damaged = new Set(findings.flatMap(({ kind, skill }) => (kind === 'damaged' && skill ? [nameKey(skill)] : [])));
  for (const key of new Set([
    ...index.skills.keys(),
    ...side.skills.keys(),
    ...side.unusable.keys(),
    ...bases.keys(),
  ])) {
    const [skill, remote, base] = [index.skills.get(key), side.skills.get(key), bases.get(key)];
    const name = skill?.name ?? path.posix.basename((remote ?? base)?.path ?? key);
    const version = index.summary(key)?.version;
    const here = version !== base?.version || (skill && placeInLibrary(skill)) !== base?.path;
    const there = remote?.signature !== base?.signature || remote?.path !== base?.path;
    const change = { key, name, skill, remote, base, here, there };
    // Unreadable is not absent: a skill counts as deleted only once nothing is left of it to restore or to read.
    const unreadable = skill ? !version : base && (damaged.has(key) || !isGone(index, base.path));
    if (unreadable || side.unusable.has(key)) {
      sorted.unusable.push({ ...change, obstacle: side.unusable.get(key) ?? 'it cannot be read here', notes: [] });
    } else if (here || there) sorted.changed.push(change);
    else sorted.agreed.set(key, { ...base!, ...remote });
  }
  return sorted;
}

function pushOf(
  change: Changed,
  { scan, local }: Versus,
  merged: Tree,
  place: string,
  index: Index,
): Pick<Decided, 'push' | 'notes'> {
  const { key, name, skill, remote, other } = change;
  const { text } = sortIncoming(merged, scan.rule, scan.local);
  // A local file that the remote holds already stays there as it is, for as long as it exists here.
  const held = treeWhere(local, (file) => lstat(path.join(skill!.path, file)) !== undefined);
  const [tree, version] = [new Map([...held, ...text]), versionHere(index, text)];
  const objections = objectionsTo({ key, skill: skill!, scan, tree, version, before: other ?? change.formerly });
  const staying = scan.local.filter((entry) => !other?.has(entry));
  return {
    push: { key, name, from: remote?.path, to: { path: place, tree, version, objections } },
    notes: staying.length > 0 ? [`${name} keeps ${abridged(staying, 3, 3)} on this machine.`] : [],
  };
}

/** The remote does not have it. An edit beats a deletion. */
function onlyHere(index: Index, change: Changed): Decided {
  const { key, name, skill, base, common } = change;
  const place = placeInLibrary(skill!);
  const sides = versus(index, skill!.path, new Map(), common);
  const { ours, scan } = sides;
  const isUnedited = !change.here || (sides.base !== undefined && place === base?.path && sameBytes(ours, sides.base));
  if (isUnedited) return { ...change, ours, pull: { key, name, from: { path: place, scan } }, agreed: null, notes: [] };
  if (isKeptHere(index, skill!)) return { ...change, ours, obstacle: 'a .gitignore excludes it', notes: [] };
  const { push, notes } = pushOf(change, sides, ours, place, index);
  if (base) notes.push(`${name} was removed on another machine but edited here, so it stays.`);
  return { ...change, ours, push, agreed: null, notes };
}

/** The library does not have it. */
function onlyThere(index: Index, change: Changed, pull: number): Decided {
  const { key, name, remote, base, other } = change;
  if (!change.there) return { ...change, push: { key, name, from: remote!.path }, notes: [] };
  const { text } = sortIncoming(other!, localRuleAt(path.join(index.library.real, remote!.path), index.host), []);
  return {
    ...change,
    pull: { key, name, to: { path: remote!.path, tree: other! } },
    agreed: { ...remote!, version: versionHere(index, text), pull },
    notes: base ? [`${name} was removed here but edited on another machine, so it is back.`] : [],
  };
}

function onBothSides(index: Index, change: Changed, pull: number): Decided {
  const { key, name, skill, remote, base, here, there, rename } = change;
  const { asHere = (tree: Tree) => tree, asAgreed = (tree: Tree) => tree } = rename ?? {};
  const [other, common] = [asHere(change.other!), change.common && asHere(change.common)];
  const place = placeInLibrary(skill!);
  const sides = versus(index, skill!.path, other, common);
  const { scan, local } = sides;
  const theirs = asAgreed(sides.theirs);
  const ours = index.host.platform === 'win32' ? withModes(sides.ours, other) : sides.ours;
  if (here && isKeptHere(index, skill!)) return { ...change, ours, obstacle: 'a .gitignore excludes it', notes: [] };

  const agreed: Agreed = { ...remote!, version: versionHere(index, theirs), pull: base?.pull };
  const merged = !here ? theirs : !there ? ours : mergeExactly(ours, sides.theirs, sides.base).tree;
  if (!merged) {
    const conflict = { key: skill!.key, name: skill!.name, other, base: common, to: agreed };
    return { ...change, ours, conflict, notes: [] };
  }
  const text = asAgreed(merged);
  const destination = rename?.place ?? (base && place !== base.path ? place : remote!.path);
  const decided: Decided = { ...change, ours, agreed, notes: [] };
  const bringsLocal = there && [...local].some(([file, { digest }]) => common?.get(file)?.digest !== digest);
  if (destination !== place || bringsLocal || !sameBytes(text, ours)) {
    const to = { path: destination, tree: withLocal(sides, text), base: common };
    decided.pull = { key, name, from: { path: place, scan }, to };
    agreed.pull = pull;
  }
  const isPushed = destination !== remote!.path || !sameBytes(text, theirs);
  if (!isPushed && !decided.pull) agreed.version = scan.version;
  return isPushed ? { ...decided, ...pushOf(change, sides, text, destination, index) } : decided;
}

/** The same decision with none of its bytes in memory, since every skill's is kept until the exchange ends. */
export function spilled(spill: Spill, decided: Decided): Decided {
  const { pull, push, conflict, ours, obstacle } = decided;
  const from = pull?.from;
  if (from) from.scan = { ...from.scan, files: spill.hold(from.scan.files) };
  for (const to of [pull?.to, push?.to]) if (to) to.tree = spill.hold(to.tree);
  if (pull?.to?.base) pull.to.base = spill.hold(pull.to.base);
  if (conflict)
    [conflict.other, conflict.base] = [spill.hold(conflict.other), conflict.base && spill.hold(conflict.base)];
  // Only a skill that moves or waits is compared with another.
  decided.ours = ours && (pull || push || conflict || obstacle) ? spill.hold(ours) : undefined;
  return decided;
}

/** Decides one skill from three things: the library, the remote, and what they held when they last agreed. */
export function decide(index: Index, change: Changed, pull: number): Decided {
  if (!change.skill && !change.remote) return { ...change, agreed: null, notes: [] };
  if (!change.other)
    return change.skill ? onlyHere(index, change) : { ...change, obstacle: 'it cannot be read there', notes: [] };
  return change.skill ? onBothSides(index, change, pull) : onlyThere(index, change, pull);
}
