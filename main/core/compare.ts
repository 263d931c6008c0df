import { structuredPatch } from 'diff';
import { addTo } from '../../shared/collections';
import type { Clash, DiffLine, FileDiff } from '../../shared/diff';
import { linesOf } from './lines';
import { mergeTrees } from './merge';
import { differingPaths, type FileEntry, sameFile, type Tree } from './tree';

/** The diff's cost is the square of this. Files that differ in more lines are shown as replaced whole. */
const MOST_EDITS = 2000;

function hunksOf(left: string[], right: string[]): DiffLine[][] {
  const patch = structuredPatch('', '', left.join(''), right.join(''), '', '', {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  const replaced = (): string[] => [...left.map((line) => `-${line}`), ...right.map((line) => `+${line}`)];
  return (patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: replaced() }]).map(({ oldStart, newStart, lines }) =>
    lines
      .filter((line) => !line.startsWith('\\'))
      .map((line): DiffLine => {
        const text = line.slice(1).replace(/\n$/, '');
        if (line.startsWith('-')) return { kind: 'removed', text, left: oldStart++ };
        if (line.startsWith('+')) return { kind: 'added', text, right: newStart++ };
        return { kind: 'same', text, left: oldStart++, right: newStart++ };
      }),
  );
}

function changeOf(before: FileEntry | undefined, after: FileEntry | undefined): FileDiff['change'] {
  if (!before) return 'added';
  if (!after) return 'removed';
  return before.textDigest === after.textDigest ? 'mode' : 'changed';
}

/** How two trees differ, line endings aside. With `merge`, also what a merge from that base takes picks for. */
export function compareTrees(left: Tree, right: Tree, merge?: { base: Tree | undefined }): FileDiff[] {
  const clashes = new Map<string, Clash[]>();
  for (const { path, ...clash } of merge ? mergeTrees(left, right, merge.base).stretches : []) {
    addTo(clashes, path, clash);
  }
  return differingPaths(left, right).map((path) => {
    const [before, after] = [left.get(path), right.get(path)];
    const [leftLines, rightLines] = [linesOf(before), linesOf(after)];
    return {
      path,
      change: changeOf(before, after),
      opaque: !leftLines || !rightLines,
      hunks: leftLines && rightLines ? hunksOf(leftLines, rightLines) : [],
      clashes: clashes.get(path) ?? [],
    };
  });
}

/** `compareTrees`, and then the files that differ in nothing but their line endings. */
export function compareExactly(left: Tree, right: Tree): FileDiff[] {
  const endings = [...right].filter(
    ([path, file]) => sameFile(file, left.get(path)) && file.digest !== left.get(path)!.digest,
  );
  const rest = endings.map(([path]): FileDiff => ({ path, change: 'endings', opaque: false, hunks: [], clashes: [] }));
  return [...compareTrees(left, right), ...rest];
}
