import { diff3MergeRegions, diffComm, diffIndices } from 'node-diff3';
import { groupBy } from '../../shared/collections';
import type { Clash, Picks, Side } from '../../shared/diff';
import { linesOf, withoutEnding } from './lines';
import {
  allPaths,
  type FileEntry,
  isBinary,
  isSkillFile,
  parentsOf,
  sameFile,
  type Tree,
  type TreeFile,
  treeFile,
} from './tree';

type Stretch = Clash & { path: string };

export interface Merge {
  /** Absent while any clash lacks a pick, so markers and half-merged files cannot reach a skill. */
  tree?: Tree;
  /** Everything that takes a pick. */
  stretches: Stretch[];
  /** Those that need one and have none. */
  clashes: Stretch[];
}

interface Region {
  library: string[];
  base: string[];
  other: string[];
}

const CONTEXT_LINES = 3;

/** No frontmatter is longer, which spares a long body the look at each stretch. */
const FRONTMATTER_LINES = 500;

/** Of the frontmatter's top-level keys. The text may end inside it. */
function repeatsKey(text: string): boolean {
  const [, frontmatter = ''] = /^\uFEFF?---[ \t]*(\n[^]*?)(?:\n---|$)/.exec(text) ?? [];
  const keys = frontmatter.match(/^[\w-]+(?=:)/gm) ?? [];
  return new Set(keys).size < keys.length;
}

const sameLines = (a: string[], b: string[]): boolean => a.length === b.length && a.every((line, at) => line === b[at]);

function twoWay(library: string[], other: string[]): Region[] {
  return diffComm(library, other).map(({ common, buffer1 = [], buffer2 = [] }) =>
    common ? { library: common, base: common, other: common } : { library: buffer1, base: [], other: buffer2 },
  );
}

/** diff3 leaves out what a change by one side replaced, which a person needs in order to refuse that change. */
function threeWay(library: string[], base: string[], other: string[]): Region[] {
  const changesAt = (lines: string[]): Map<number, string[]> =>
    new Map(diffIndices(base, lines).map(({ buffer1: [start], buffer2Content }) => [start, buffer2Content]));
  const [ours, theirs] = [changesAt(library), changesAt(other)];
  const regions: Region[] = [];
  let done = 0;
  const addOneSided = (end: number): void => {
    const replaced = base.slice(done, end);
    const [left, right] = [ours.get(done), theirs.get(done)];
    if (left || right) regions.push({ library: left ?? replaced, base: replaced, other: right ?? replaced });
  };
  const add = (region: Region, start: number): void => {
    regions.push(region);
    done = start + region.base.length;
  };
  for (const region of diff3MergeRegions(library, base, other)) {
    if (!region.stable) {
      add({ library: region.aContent, base: region.oContent, other: region.bContent }, region.oStart);
      for (const changes of [ours, theirs]) changes.delete(done);
    } else if (region.buffer === 'o') {
      const lines = region.bufferContent;
      addOneSided(region.bufferStart);
      add({ library: lines, base: lines, other: lines }, region.bufferStart);
    }
  }
  addOneSided(base.length);
  return regions;
}

/** The side that changed, if only one did. */
function changedSide<T>(same: (a: T, b: T) => boolean, library: T, base: T, other: T): Side | undefined {
  return same(other, base) ? 'library' : same(library, base) ? 'other' : undefined;
}

/**
 * Three ways, by file and then by line. Without a base, a file that only one side has is kept, and every stretch in
 * which they differ is a clash. The pick `*` stands for every clash that has none of its own.
 */
export function mergeTrees(library: Tree, other: Tree, base: Tree | undefined, picks: Picks = {}): Merge {
  const tree = new Map<string, TreeFile>();
  const merge: Merge = { stretches: [], clashes: [] };

  const pick = (stretch: Stretch): Picks[string] => {
    const picked = Object.hasOwn(picks, stretch.id) ? picks[stretch.id] : (stretch.auto ?? picks['*']);
    merge.stretches.push(stretch);
    if (!picked || (picked === 'both' && (!stretch.lines || stretch.oneSide))) merge.clashes.push(stretch);
    return picked ?? 'library';
  };

  const mergeLines = (path: string, regions: Region[], hasBase: boolean): string => {
    const next = { library: 1, other: 1 };
    let number = 0;
    const text = regions.map((region, index) => {
      const at = { ...next };
      next.library += region.library.length;
      next.other += region.other.length;
      if (sameLines(region.library, region.other)) return region.library.join('');
      const lines = {
        at,
        before: regions[index - 1]?.library.slice(-CONTEXT_LINES).map(withoutEnding) ?? [],
        library: region.library.map(withoutEnding),
        base: region.base.map(withoutEnding),
        other: region.other.map(withoutEnding),
        after: regions[index + 1]?.library.slice(0, CONTEXT_LINES).map(withoutEnding) ?? [],
      };
      const auto = hasBase ? changedSide(sameLines, region.library, region.base, region.other) : undefined;
      const both = (): string =>
        [...regions.slice(0, index), region].flatMap((one) => one.library).join('') + region.other.join('');
      const oneSide = isSkillFile(path) && at.library < FRONTMATTER_LINES && repeatsKey(both());
      const side = pick({ id: `${path}#${++number}`, path, auto, lines, ...(oneSide && { oneSide }) });
      if (side !== 'both') return region[side].join('');
      return region.library.join('').replace(/(?<=[^\n])$/, '\n') + region.other.join('');
    });
    return text.join('');
  };

  const mergeFile = (path: string): TreeFile | undefined => {
    const [ours, theirs, common] = [library.get(path), other.get(path), base?.get(path)];
    if (sameFile(ours, theirs)) return ours;
    const whole = (auto?: Side): TreeFile | undefined =>
      pick({ id: path, path, auto, lines: null }) === 'other' ? theirs : ours;
    if (!ours || !theirs) return whole(changedSide(sameFile, ours, common, theirs));
    const executable = ours.executable === (common?.executable ?? false) ? theirs.executable : ours.executable;
    const modes = { executable, secret: ours.secret || theirs.secret };
    if (ours.textDigest === theirs.textDigest) return whole(executable === ours.executable ? 'library' : 'other');
    const [left, right, middle] = [linesOf(ours), linesOf(theirs), linesOf(common)];
    if (!left || !right || !middle) {
      return { ...whole(changedSide(Object.is, ours.textDigest, common?.textDigest, theirs.textDigest))!, ...modes };
    }
    const text = mergeLines(path, common ? threeWay(left, middle, right) : twoWay(left, right), common !== undefined);
    // Each side may have added the same key at another line.
    const isUndecided = merge.clashes.some((clash) => clash.path === path);
    if (isSkillFile(path) && !isUndecided && repeatsKey(text) && ![left, right].some((one) => repeatsKey(one.join(''))))
      return whole();
    // A result that is one side's text keeps that side's bytes, mixed line endings included.
    const unmixed = text === left.join('') ? ours : text === right.join('') ? theirs : undefined;
    const usesCrlf = ours.digest !== ours.textDigest;
    return { ...(unmixed ?? treeFile(Buffer.from(usesCrlf ? text.replaceAll('\n', '\r\n') : text))), ...modes };
  };

  // Where one side has a file and the other a folder, one pick decides the path and all that is below it.
  const paths = allPaths(library, other);
  const folders = new Set(paths.flatMap(parentsOf));
  const topOf = (path: string): string =>
    parentsOf(path).find((above) => library.has(above) || other.has(above)) ?? path;
  for (const [top, members] of groupBy(paths, topOf)) {
    const isAlike = (a: Tree | undefined, b: Tree | undefined): boolean =>
      members.every((path) => sameFile(a?.get(path), b?.get(path)));
    const stretch = { id: `${top}/`, path: top, lines: null };
    const side = folders.has(top) && pick({ ...stretch, auto: changedSide(isAlike, library, base, other) });
    for (const path of members) {
      const file = side ? (side === 'other' ? other : library).get(path) : mergeFile(path);
      if (file) tree.set(path, file);
    }
  }
  return merge.clashes.length > 0 ? merge : { ...merge, tree };
}

const hasCrlf = (file: FileEntry): boolean => file.digest !== file.textDigest;

/** The merged file with the line endings of the side that changed them. With no base, those that a script can run with. */
function withEndings(merged: TreeFile, ours: TreeFile, theirs: TreeFile, base: TreeFile | undefined): TreeFile {
  if (ours.digest === base?.digest && merged.textDigest === theirs.textDigest)
    return { ...merged, ...treeFile(theirs.bytes, merged.executable) };
  const followsTheirs = base ? hasCrlf(ours) === hasCrlf(base) : hasCrlf(ours);
  const crlf = hasCrlf(followsTheirs ? theirs : ours);
  if (crlf === hasCrlf(merged) || isBinary(merged.bytes)) return merged;
  const text = merged.bytes.toString().replace(/\r?\n/g, crlf ? '\r\n' : '\n');
  return { ...merged, ...treeFile(Buffer.from(text), merged.executable) };
}

/** `mergeTrees`, where a change of line endings is a change. Between a library and a mirror it is only an editor's habit. */
export function mergeExactly(library: Tree, other: Tree, base: Tree | undefined, picks?: Picks): Merge {
  const merge = mergeTrees(library, other, base, picks);
  if (!merge.tree) return merge;
  const tree = new Map(merge.tree);
  for (const [path, merged] of merge.tree) {
    const [ours, theirs] = [library.get(path), other.get(path)];
    if (ours && theirs && ours.digest !== theirs.digest)
      tree.set(path, withEndings(merged, ours, theirs, base?.get(path)));
  }
  return { ...merge, tree };
}
