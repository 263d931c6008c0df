import { addTo } from '../../shared/collections';
import { skillBytes, type Tree } from './tree';

/** Local files follow a rename, so a wrong guess would hand them to another skill. */
export const SURELY_RENAMED = 0.5;

function linesIn(tree: Tree): Set<string> {
  const text = skillBytes(tree).toString();
  return new Set(text.split(/\r?\n/).filter((line) => !/^(---\s*|\s*|name:.*)$/.test(line)));
}

/**
 * Tells what share of each old skill's SKILL.md, from 0 to 1, another one has. Those of which it has nothing are left out.
 * Git knows a rename no better.
 */
export function resemblancesTo<Old>(olds: Iterable<readonly [Old, Tree]>): (other: Tree) => Map<Old, number> {
  const holders = new Map<string, Old[]>();
  const totals = new Map<Old, number>();
  for (const [old, tree] of olds) {
    for (const line of linesIn(tree)) {
      addTo(holders, line, old);
      totals.set(old, (totals.get(old) ?? 0) + line.length);
    }
  }
  return (other) => {
    const kept = new Map<Old, number>();
    for (const line of linesIn(other))
      for (const old of holders.get(line) ?? []) kept.set(old, (kept.get(old) ?? 0) + line.length);
    for (const [old, length] of kept) kept.set(old, length / totals.get(old)!);
    return kept;
  };
}

export function resemblance(old: Tree, other: Tree): number {
  return resemblancesTo([[old, old]])(other).get(old) ?? 0;
}

/** Pairs each skill that went with the one that came and is surely it, the closest pairs first. */
export function pairRenames<Gone, Come>(
  gone: ReadonlyMap<Gone, Tree>,
  come: Iterable<readonly [Come, Tree]>,
  mayBe: (from: Gone, to: Come) => boolean = () => true,
): Map<Come, Gone> {
  const resemblances = resemblancesTo(gone);
  const matches: { from: Gone; to: Come; share: number }[] = [];
  for (const [to, tree] of come)
    for (const [from, share] of resemblances(tree)) if (share > SURELY_RENAMED) matches.push({ from, to, share });
  const [pairs, taken] = [new Map<Come, Gone>(), new Set<Gone>()];
  for (const { from, to } of matches.sort((a, b) => b.share - a.share)) {
    if (taken.has(from) || pairs.has(to) || !mayBe(from, to)) continue;
    pairs.set(to, from);
    taken.add(from);
  }
  return pairs;
}
