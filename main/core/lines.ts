import { type TreeFile, isBinary } from './tree';

/** Past these, a file is compared and merged whole: line matching costs up to the square of its length. */
const MOST_BYTES = 4 * 2 ** 20;
const MOST_LINES = 20_000;

/** Its lines with LF endings, so that joining them gives the text back. Undefined if it is binary or too large. */
export function linesOf(file: TreeFile | undefined): string[] | undefined {
  if (!file) return [];
  if (file.size > MOST_BYTES || isBinary(file.bytes)) return undefined;
  const lines =
    file.bytes
      .toString()
      .replaceAll('\r\n', '\n')
      .match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.length > MOST_LINES ? undefined : lines;
}

export function withoutEnding(line: string): string {
  return line.endsWith('\n') ? line.slice(0, -1) : line;
}
