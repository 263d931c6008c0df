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
