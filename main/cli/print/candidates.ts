import path from 'node:path';
import type { Candidate, Variant } from '../../../shared/commands/library';
import { abridged, count, listed } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, yellow, type Text } from '../text';
import { localTime } from './time';

export function isUnambiguous({ taken, variants }: Candidate): boolean {
  return !taken && variants.length === 1;
}

/** One line for each skill, with the roots that hold its identical copies. */
export function printUnambiguous(out: Output, candidates: readonly Candidate[]): void {
  if (candidates.length === 0) return;
  out.heading(`${count(candidates.length, 'skill')} ready to import`);
  const rows = candidates.map(({ name, variants }): Text[] => {
    const roots = variants.flatMap(({ copies }) => copies.map((copy) => path.dirname(copy.path)));
    return [name, [roots.length > 1 && dim('identical in '), listed(roots)]];
  });
  out.table(rows, { indent: 2 });
}

function variantRows({ copies, files, modified, differs }: Variant, index: number): Text[][] {
  const how = index === 0 ? 'newest' : `differs in ${abridged(differs)}`;
  return copies.map((copy, position) =>
    position === 0
      ? [copy.path, dim(localTime(modified)), dim(count(files, 'file')), index === 0 ? dim(how) : yellow(how)]
      : [copy.path, dim('the same')],
  );
}

export function printUndecided(out: Output, candidates: readonly Candidate[]): void {
  if (candidates.length === 0) return;
  out.heading(`${count(candidates.length, 'skill')} to decide`);
  for (const { name, taken, variants } of candidates) {
    const why = taken ? 'the library has a different skill of this name' : `${variants.length} different versions`;
    out.paragraph([bold(name), dim(`: ${why}`)], 2);
    out.table(variants.flatMap(variantRows), { indent: 4 });
  }
}
