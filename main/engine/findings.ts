import path from 'node:path';
import { groupBy } from '../../shared/collections';
import { type Finding, SEVERITIES } from '../../shared/findings/finding';
import { held, stateDamaged } from '../../shared/findings/library';
import { writeFailed } from '../../shared/findings/slots';
import { byText } from '../../shared/text';
import type { Picture, Workshop } from './pass/run';

/** The pass's own findings. */
export function findingsOf(
  { places, state }: Workshop,
  { hold, layout, library, reports, closed, troubles }: Picture,
): Finding[] {
  if (hold?.cause === 'config') return [held(hold, places.config.path)];
  const findings = [
    ...(hold ? [held(hold, layout.library.path)] : []),
    ...layout.findings,
    ...library.findings,
    ...closed.values(),
    ...troubles,
  ];
  if (state.memory.damagedAt) findings.push(stateDamaged(state.files[0], state.memory.damagedAt));
  for (const report of reports.values()) findings.push(...report.findings);
  const failures = [...reports.values()].flatMap((report) => report.failures);
  for (const [folder, all] of groupBy(failures, (failure) => failure.folder)) {
    findings.push(writeFailed(folder, [...new Set(all.map(({ skill }) => skill))], all[0]!.reason, all[0]!.harnesses));
  }
  return findings;
}

/** A skill that cannot be read has one finding, and not one more for each effect of that in its slots. */
export function withoutEchoes(findings: Finding[], { library, reports }: Picture): Finding[] {
  const emptied = [...reports].flatMap(([key, report]) => (report.findings[0]?.kind === 'damaged' ? key : []));
  const slots = new Set(
    [...library.frozen.keys(), ...emptied].flatMap((key) => reports.get(key)?.slots.map((slot) => slot.path) ?? []),
  );
  const isInOne = (file: string): boolean =>
    slots.has(file) || (path.dirname(file) !== file && isInOne(path.dirname(file)));
  for (const key of emptied) slots.add(reports.get(key)!.findings[0]!.paths[0]!);
  return slots.size === 0 ? findings : findings.filter(({ paths }) => !paths.some(isInOne));
}

export function inOrder(findings: Finding[]): Finding[] {
  const rank = ({ severity, kind }: Finding): number => (kind === 'held' ? -1 : SEVERITIES.indexOf(severity));
  return findings.sort((a, b) => rank(a) - rank(b) || byText(a.skill ?? '', b.skill ?? '') || byText(a.id, b.id));
}
