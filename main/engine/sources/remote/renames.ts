// A skill that was renamed on one machine and changed on another is still one skill, and is merged as one.
import { renamed } from '../../../core/names';
import { pairRenames } from '../../../core/resemblance';
import { sameBytes, type Tree } from '../../../core/tree';
import { placeInLibrary } from '../../../disk/library';
import { readTree } from '../../../disk/tree';
import type { Index } from '../../index';
import type { Changed } from './decide';

/** Gives other trees the skill's name, if this one has it in its frontmatter. The `name` lines then never clash. */
function naming(tree: Tree, name: string): (other: Tree) => Tree {
  return sameBytes(renamed(tree, name), tree) ? (other) => renamed(other, name) : (other) => other;
}

/** `ours` has the skill here and `theirs` in the remote. Of two new names, this machine's is kept. */
function joined(index: Index, old: Changed, ours: Changed, theirs: Changed): Changed {
  const { skill } = ours;
  const { remote, other } = theirs;
  const isOurs = ours !== old;
  const { key, name } = isOurs ? ours : theirs;
  const here = naming(readTree(skill!.path, index.host), skill!.name);
  const there = naming(other!, name);
  // If only its folder was renamed there, whatever its `name` says is an ordinary edit.
  const asHere = (tree: Tree): Tree => (isOurs || there(other!) !== other ? here(tree) : tree);
  const rename = {
    keys: [old.key, ours.key, theirs.key],
    place: isOurs ? placeInLibrary(skill!) : remote!.path,
    asHere,
    asAgreed: isOurs ? (tree: Tree) => tree : there,
  };
  return { key, name, skill, remote, base: old.base, here: true, there: true, other, common: old.common, rename };
}

/** Each is read only when its turn comes. */
function* withTrees(some: readonly Changed[], read: (one: Changed) => Tree | undefined): Generator<[Changed, Tree]> {
  for (const one of some) {
    const tree = read(one);
    if (tree) yield [one, tree];
  }
}

/** Joins the halves of each such rename. A rename that meets no other change stays a removal and an arrival. */
export function withRenames(index: Index, all: readonly Changed[]): Changed[] {
  const baseOf = ({ there, common, other }: Changed): Tree | undefined => (there ? common : other);
  const newNames = (
    isGone: (one: Changed) => boolean,
    treeOf: (one: Changed) => Tree | undefined,
  ): Map<Changed, Changed> => {
    const gone = new Map(
      withTrees(
        all.filter((one) => one.base && isGone(one)),
        baseOf,
      ),
    );
    const pairs =
      gone.size > 0
        ? pairRenames(
            gone,
            withTrees(
              all.filter(({ base }) => !base),
              treeOf,
            ),
          )
        : [];
    return new Map([...pairs].map(([to, from]) => [from, to]));
  };
  const here = newNames(
    ({ skill }) => !skill,
    ({ skill }) => skill && readTree(skill.path, index.host),
  );
  const there = newNames(
    ({ remote }) => !remote,
    ({ other }) => other,
  );

  const result = new Set(all);
  for (const old of new Set([...here.keys(), ...there.keys()])) {
    const [ours, theirs] = [old.skill ? old : here.get(old), old.remote ? old : there.get(old)];
    if (!ours || !theirs?.other || !result.has(ours) || !result.has(theirs)) continue;
    // Two skills already have the new name, one on each side.
    if (ours !== theirs && ((ours !== old && ours.remote) || (theirs !== old && theirs.skill))) continue;
    if (!old.there) ours.formerly = old.other;
    if (!old.there || !old.here) continue;
    for (const half of [old, ours, theirs]) result.delete(half);
    result.add(joined(index, old, ours, theirs));
  }
  return [...result];
}
