import { addTo } from '../../shared/collections';
import { skillFileOf, type Tree } from './tree';

/** Local files follow a rename, so a wrong guess would hand them to another skill. */
export const SURELY_RENAMED = 0.5;

function linesIn(tree: Tree): Set<string> {
  const text = tree.get(skillFileOf(tree) ?? '')?.bytes.toString() ?? '';
  return new Set(text.split(/\r?\n/).filter((line) => !/^(---\s*|\s*|name:.*)$/.test(line)));
}

/** Tells what share of a skill's SKILL.md, from 0 to 1, another one has. Git knows a rename no better. */
export function resemblanceTo(old: Tree): (other: Tree) => number {
  const lines = [...linesIn(old)];
  const length = (some: string[]): number => some.reduce((sum, line) => sum + line.length, 0);
  return (other) => {
    const kept = linesIn(other);
    return length(lines.filter((line) => kept.has(line))) / Math.max(1, length(lines));
  };
}

/** Pairs each skill that went with the one that came and is surely it, the closest pairs first. */
export function pairRenames<Gone, Come>(
  gone: ReadonlyMap<Gone, Tree>,
  come: ReadonlyMap<Come, Tree>,
  mayBe: (from: Gone, to: Come) => boolean = () => true,
): Map<Come, Gone> {
  const holders = new Map<string, Come[]>();
  for (const [to, tree] of come) for (const line of linesIn(tree)) addTo(holders, line, to);
  const matches = [...gone].flatMap(([from, tree]) => {
    const kept = new Map<Come, number>();
    let total = 0;
    for (const line of linesIn(tree)) {
      total += line.length;
      for (const to of holders.get(line) ?? []) kept.set(to, (kept.get(to) ?? 0) + line.length);
    }
    return [...kept].flatMap(([to, length]) =>
      length / total > SURELY_RENAMED ? { from, to, share: length / total } : [],
    );
  });
  const [pairs, taken] = [new Map<Come, Gone>(), new Set<Gone>()];
  for (const { from, to } of matches.sort((a, b) => b.share - a.share)) {
    if (taken.has(from) || pairs.has(to) || !mayBe(from, to)) continue;
    pairs.set(to, from);
    taken.add(from);
  }
  return pairs;
}
