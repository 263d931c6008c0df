import type { Comparison, DiffLine, FileDiff } from '../../../shared/diff';
import { count } from '../../../shared/text';
import type { Output } from '../output';
import { cyan, dim, green, red, yellow, type Text } from '../text';

const CHANGES: Record<FileDiff['change'], string> = {
  added: 'added',
  removed: 'removed',
  changed: 'changed',
  endings: 'line endings changed',
  mode: 'executable bit changed',
};

export function printComparison(out: Output, { left, right, files }: Comparison): void {
  out.gap();
  out.table([
    [red('--- ', left.label), dim(left.path)],
    [green('+++ ', right.label), dim(right.path)],
  ]);
  if (files.length === 0) {
    out.gap();
    out.line('The two are the same.');
  }
  for (const file of files) {
    const clashes = file.clashes.filter(({ auto }) => !auto).length;
    out.gap();
    out.line(
      cyan(file.path),
      dim(`  ${CHANGES[file.change]}`, file.opaque && ', binary or too large to show'),
      clashes > 0 && yellow(`  ${count(clashes, 'clash', 'clashes')} in a merge`),
    );
    for (const hunk of file.hunks) out.verbatim([dim(hunkHeader(hunk)), ...hunk.map(diffLine)]);
  }
}

function hunkHeader(hunk: readonly DiffLine[]): string {
  const range = (side: 'left' | 'right'): string => {
    const lines = hunk.filter((line) => line[side] !== undefined);
    return `${lines[0]?.[side] ?? 0},${lines.length}`;
  };
  return `@@ -${range('left')} +${range('right')} @@`;
}

function diffLine({ kind, text }: DiffLine): Text {
  return kind === 'added' ? green('+', text) : kind === 'removed' ? red('-', text) : [' ', text];
}
