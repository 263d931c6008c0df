/** `library` is always the left side. The right one is a harness's copy, an upstream or an old version. */
export type Side = 'library' | 'other';

export interface DiffLine {
  kind: 'same' | 'removed' | 'added';
  /** Without its line ending. */
  text: string;
  left?: number;
  right?: number;
}

/** A stretch that both sides changed differently. */
export interface Clash {
  /** The key for its pick: `path#n` for lines, or `path` for a whole file (binary, or deleted on one side). */
  id: string;
  /** Null for a whole file. */
  lines: { before: string[]; library: string[]; base: string[]; other: string[]; after: string[] } | null;
}

export interface FileDiff {
  path: string;
  /** From left to right. */
  change: 'added' | 'removed' | 'changed' | 'mode';
  /** Binary, or too large to compare by line. It has no hunks. */
  opaque: boolean;
  hunks: DiffLine[][];
  /** What a merge needs a pick for. */
  clashes: Clash[];
}

export interface Comparison {
  left: { label: string; path: string };
  right: { label: string; path: string };
  files: FileDiff[];
}

/** By clash id. `both` keeps the library's lines and then the other's, and does not apply to whole files. */
export type Picks = Record<string, Side | 'both'>;
