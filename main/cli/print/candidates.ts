import path from 'node:path';
import type { Risk } from '../../../shared/commands/checks';
import type { Candidate, Variant } from '../../../shared/commands/library';
import { riskText } from '../../../shared/findings/checks';
import { abridged, count, listed } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, red, yellow, type Text } from '../text';
import { localTime } from './time';

export function isUnambiguous({ taken, variants }: Candidate): boolean {
  return !taken && variants.length === 1;
}

export function riskCell(risk: Risk): Text {
  return { none: dim, low: dim, medium: yellow, high: red }[risk.risk](riskText(risk));
}

/** One line for each skill, with its risk and the roots that hold its identical copies. The riskiest come last, to stay in sight. */
export function printUnambiguous(out: Output, candidates: readonly Candidate[]): void {
  if (candidates.length === 0) return;
  out.heading(`${count(candidates.length, 'skill')} ready to import`);
  const byRisk = candidates.toSorted((a, b) => a.variants[0]!.riskScore - b.variants[0]!.riskScore);
  const rows = byRisk.map(({ name, variants }): Text[] => {
    const roots = variants.flatMap(({ copies }) => copies.map((copy) => path.dirname(copy.path)));
    return [name, riskCell(variants[0]!), [roots.length > 1 && dim('identical in '), listed(roots)]];
  });
  out.table(rows, { indent: 2 });
}

function variantRows(variant: Variant, index: number): Text[][] {
  const { copies, modified, differs } = variant;
  const how = index === 0 ? 'newest' : `differs in ${abridged(differs)}`;
  return copies.map((copy, position) =>
    position === 0
      ? [copy.path, dim(localTime(modified)), riskCell(variant), index === 0 ? dim(how) : yellow(how)]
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
