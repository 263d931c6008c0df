import { groupBy } from '../../../shared/collections';
import type { BaseFinding, Severity } from '../../../shared/findings/finding';
import { abridged, listed } from '../../../shared/text';
import type { Output } from '../output';
import { bold, cyan, dim, red, yellow, type Style } from '../text';

export const SEVERITY_STYLES: Record<Severity, Style> = { error: red, warning: yellow, info: cyan };

interface FindingsOptions {
  /** Show how to settle each one. Turn it off where `resolve` does not know them, as for a path that was checked. */
  resolvable?: boolean;
  /** Show at most this many of each kind, and count the rest. */
  perKind?: number;
}

export function printTitle(out: Output, { severity, title, kind }: BaseFinding): void {
  out.paragraph([SEVERITY_STYLES[severity](severity, ':'), ' ', bold(title), ' ', dim(`[${kind}]`)]);
}

export function printFinding(out: Output, finding: BaseFinding, resolvable = true): void {
  out.gap();
  printTitle(out, finding);
  out.paragraph(finding.message, 2);
  if (resolvable) printChoices(out, finding, 4);
}

/** The commands that settle a finding. */
export function printChoices(out: Output, { id, choices, labels, comparable }: BaseFinding, indent: number): void {
  const rows = choices.map((choice) => [out.command('resolve', id, choice), dim(labels[choice])]);
  if (comparable) rows.unshift([out.command('diff', id), dim('Compare')]);
  out.table(rows, { indent });
}

export function printFindings(out: Output, findings: readonly BaseFinding[], options: FindingsOptions = {}): void {
  const { resolvable = true, perKind = Infinity } = options;
  const seen = new Map<string, number>();
  for (const finding of findings) {
    const earlier = seen.get(finding.kind) ?? 0;
    seen.set(finding.kind, earlier + 1);
    if (earlier < perKind) printFinding(out, finding, resolvable);
  }
  const hidden = [...seen].filter(([, total]) => total > perKind);
  if (hidden.length === 0) return;
  out.gap();
  out.paragraph(`And ${listed(hidden.map(([kind, total]) => `${total - perKind} more ${kind}`))}.`);
  out.next([['status', '--all'], 'List every finding']);
}

/** A line each for the first few, and a count of the rest by kind. */
export function printFindingLines(out: Output, findings: readonly BaseFinding[], most: number): void {
  const shown = findings.length > most ? findings.slice(0, most - 1) : findings;
  const rest = groupBy(findings.slice(shown.length), ({ kind }) => kind);
  out.gap();
  out.table(
    shown.map(({ severity, id, title, choices }) => [
      SEVERITY_STYLES[severity](severity),
      choices.length > 0 && dim(id),
      title,
    ]),
    { cut: true },
  );
  const kinds = [...rest].map(([kind, some]) => `${some.length} ${kind}`);
  if (kinds.length > 0)
    out.table([[`And ${findings.length - shown.length} more: ${abridged(kinds, 5)}.`]], { cut: true });
}
