/** `library` is always the left side. The right one is a harness's copy, an upstream or an old version. */
export type Side = 'library' | 'other';

export interface DiffLine {
  kind: 'same' | 'removed' | 'added';
  /** Without its line ending. */
  text: string;
  left?: number;
  right?: number;
}

/** A stretch in which the sides differ. */
export interface Clash {
  /** The key for its pick: `path#n` for lines, or `path` for a whole file (binary, or deleted on one side). */
  id: string;
  /** Set where only this side changed it, so a merge takes it without a pick. */
  auto?: Side;
  /** It cannot take `both`, which would write a frontmatter key twice. */
  oneSide?: boolean;
  /** Null for a whole file. `at` is the stretch's first line on each side. */
  lines: {
    at: Record<Side, number>;
    before: string[];
    library: string[];
    base: string[];
    other: string[];
    after: string[];
  } | null;
}

export interface FileDiff {
  path: string;
  /** From left to right. */
  change: 'added' | 'removed' | 'changed' | 'mode' | 'endings';
  /** Binary, or too large to compare by line. It has no hunks. */
  opaque: boolean;
  hunks: DiffLine[][];
  /** Every stretch that a merge can take a pick for. Those without `auto` need one. */
  clashes: Clash[];
}

export interface Comparison {
  left: { label: string; path: string };
  right: { label: string; path: string };
  files: FileDiff[];
}

/** By clash id. `both` keeps the library's lines and then the other's, and does not apply to whole files. */
export type Picks = Record<string, Side | 'both'>;
