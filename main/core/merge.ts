import { diff3Merge, diffComm } from 'node-diff3';
import type { Clash, Picks } from '../../shared/diff';
import { linesOf, withoutEnding } from './lines';
import { type Tree, type TreeFile, allPaths, sameFile, treeFile } from './tree';

export interface Merge {
  /** Absent while any clash lacks a pick, so markers and half-merged files cannot reach a skill. */
  tree?: Tree;
  /** Those without a pick. */
  clashes: (Clash & { path: string })[];
}

type Region = { agreed: string[] } | { library: string[]; base: string[]; other: string[] };

const CONTEXT_LINES = 3;

function regionsOf(library: string[], base: string[] | undefined, other: string[]): Region[] {
  if (base) {
    return diff3Merge(library, base, other).map(({ ok, conflict }) =>
      conflict ? { library: conflict.a, base: conflict.o, other: conflict.b } : { agreed: ok ?? [] },
    );
  }
  return diffComm(library, other).map((part) =>
    'common' in part ? { agreed: part.common } : { library: part.buffer1, base: [], other: part.buffer2 },
  );
}

function shown(regions: Region[], index: number): Clash['lines'] {
  const agreed = (region?: Region): string[] => (region && 'agreed' in region ? region.agreed : []);
  const { library, base, other } = regions[index] as Exclude<Region, { agreed: string[] }>;
  return {
    before: agreed(regions[index - 1]).slice(-CONTEXT_LINES).map(withoutEnding),
    library: library.map(withoutEnding),
    base: base.map(withoutEnding),
    other: other.map(withoutEnding),
    after: agreed(regions[index + 1]).slice(0, CONTEXT_LINES).map(withoutEnding),
  };
}

/**
 * Three ways, by file and then by line. Without a base, a file that only one side has is kept, and every stretch in
 * which they differ is a clash. The pick `*` stands for every clash that has none of its own.
 */
export function mergeTrees(library: Tree, other: Tree, base: Tree | undefined, picks: Picks = {}): Merge {
  const tree = new Map<string, TreeFile>();
  const clashes: Merge['clashes'] = [];
  const pickFor = (id: string): Picks[string] | undefined => (Object.hasOwn(picks, id) ? picks[id] : picks['*']);

  const pickSide = (path: string): 'library' | 'other' | undefined => {
    const pick = pickFor(path);
    if (pick === 'library' || pick === 'other') return pick;
    clashes.push({ id: path, path, lines: null });
    return undefined;
  };

  const mergeLines = (path: string, regions: Region[]): string => {
    let number = 0;
    const text = regions.map((region, index) => {
      if ('agreed' in region) return region.agreed.join('');
      const id = `${path}#${++number}`;
      const pick = pickFor(id);
      if (pick === 'both') return region.library.join('').replace(/(?<=[^\n])$/, '\n') + region.other.join('');
      if (!pick) clashes.push({ id, path, lines: shown(regions, index) });
      return pick ? region[pick].join('') : '';
    });
    return text.join('');
  };

  const mergeFile = (path: string): TreeFile | undefined => {
    const [ours, theirs, common] = [library.get(path), other.get(path), base?.get(path)];
    if (sameFile(ours, theirs) || sameFile(theirs, common)) return ours;
    if (sameFile(ours, common)) return theirs;
    if (!ours || !theirs) return pickSide(path) === 'other' ? theirs : ours;
    const executable = ours.executable === (common?.executable ?? false) ? theirs.executable : ours.executable;
    const modes = { executable, secret: ours.secret || theirs.secret };
    if (theirs.textDigest === ours.textDigest || theirs.textDigest === common?.textDigest) return { ...ours, ...modes };
    if (ours.textDigest === common?.textDigest) return { ...theirs, ...modes };
    const [left, right, middle] = [linesOf(ours), linesOf(theirs), linesOf(common)];
    if (!left || !right || !middle) return pickSide(path) === 'other' ? theirs : ours;
    const text = mergeLines(path, regionsOf(left, common && middle, right));
    const usesCrlf = ours.digest !== ours.textDigest;
    return { ...treeFile(Buffer.from(usesCrlf ? text.replaceAll('\n', '\r\n') : text)), ...modes };
  };

  for (const path of allPaths(library, other)) {
    const file = mergeFile(path);
    if (file) tree.set(path, file);
  }

  // One side made a file where the other made a folder. The pick on the file's path decides between them.
  const paths = [...tree.keys()];
  const folders = new Set(paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))));
  for (const path of paths.filter((file) => folders.has(file))) {
    const keepsFile = (pickSide(path) === 'other' ? other : library).has(path);
    for (const lost of keepsFile ? paths.filter((inner) => inner.startsWith(`${path}/`)) : [path]) tree.delete(lost);
  }
  return clashes.length > 0 ? { clashes } : { tree, clashes };
}
