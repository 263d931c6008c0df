import { diffWordsWithSpace } from 'diff';
import type { DiffLine } from '../../shared/diff';

/** One row of a side-by-side view. An unchanged line is on both sides. */
export interface SideBySide {
  left?: DiffLine;
  right?: DiffLine;
}

/** Puts each run of removed lines beside the added lines that follow it. */
export function sideBySide(lines: readonly DiffLine[]): SideBySide[] {
  const rows: SideBySide[] = [];
  let unpaired = 0;
  for (const line of lines) {
    if (line.kind === 'same') unpaired = rows.push({ left: line, right: line });
    else if (line.kind === 'removed') rows.push({ left: line });
    else if (unpaired < rows.length) rows[unpaired++]!.right = line;
    else unpaired = rows.push({ right: line });
  }
  return rows;
}

export interface Piece {
  text: string;
  changed: boolean;
}

const LONGEST_COMPARED = 4000;

/** Each line cut into changed and unchanged words. Null when they share too little for marks to help. */
export function changedWords(left: string, right: string): { left: Piece[]; right: Piece[] } | null {
  if (left.length + right.length > LONGEST_COMPARED) return null;
  const parts = diffWordsWithSpace(left, right, { maxEditLength: 120 });
  if (!parts) return null;
  const shared = parts.reduce(
    (sum, { added, removed, value }) => sum + (added || removed ? 0 : value.trim().length),
    0,
  );
  if (shared * 4 < Math.min(left.length, right.length)) return null;

  const pieces = (own: 'added' | 'removed', other: 'added' | 'removed'): Piece[] =>
    parts
      .filter((part) => !part[other])
      .map((part, index, side) => ({
        text: part.value,
        // A space between two changed words is marked too, so that a phrase reads as one change.
        changed: part[own] || (part.value === ' ' && Boolean(side[index - 1]?.[own] && side[index + 1]?.[own])),
      }));
  return { left: pieces('removed', 'added'), right: pieces('added', 'removed') };
}
