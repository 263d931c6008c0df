import { groupBy } from '../../../shared/collections';
import type { CheckFinding, Outputs, Report } from '../../../shared/commands/checks';
import { riskText } from '../../../shared/findings/checks';
import { count, listed } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, type Text } from '../text';
import { SEVERITY_STYLES } from './findings';

const SKIPPED_SHOWN = 10;

function printFindings(out: Output, findings: readonly CheckFinding[], about?: (folder: string) => Text): void {
  const bySkill = groupBy(findings, ({ file, paths: [whole = ''] }) =>
    file === '' ? whole : whole.slice(0, -file.length - 1),
  );
  for (const [folder, own] of bySkill) {
    out.gap();
    out.line(bold(own[0]?.skill), '  ', dim(folder), about?.(folder));
    for (const [index, { severity, file, line, kind, reason, fix, excerpt }] of own.entries()) {
      const above = own[index - 1];
      out.line('  ', SEVERITY_STYLES[severity](severity), ' ', file && `${file}:${line} `, dim(`[${kind}]`));
      if (excerpt) out.verbatim([dim(['    > ', excerpt])]);
      const text = [reason !== above?.reason && reason, fix !== above?.fix && fix].filter(Boolean).join(' ');
      if (text) out.paragraph(text, 4);
    }
  }
}

function printEnd(out: Output, { skipped, summary }: Report): void {
  if (skipped.length > 0) {
    out.heading(`Not read (${skipped.length})`);
    out.table(
      skipped.slice(0, SKIPPED_SHOWN).map(({ path, reason }) => [path, dim(reason)]),
      { indent: 2 },
    );
    if (skipped.length > SKIPPED_SHOWN)
      out.paragraph(`And ${skipped.length - SKIPPED_SHOWN} more, which --json lists.`, 2);
  }
  out.gap();
  out.paragraph(summary);
}

export function printReport(out: Output, report: Report): void {
  printFindings(out, report.findings);
  printEnd(out, report);
}

export function printValidation(out: Output, report: Outputs['checks.validate'], paths: readonly string[]): void {
  const { findings, repaired, dryRun } = report;
  printFindings(out, findings);
  if (repaired.length > 0) out.heading(dryRun ? 'Would repair' : 'Repaired');
  out.table(
    repaired.map(({ path, repairs }) => [path, listed(repairs)]),
    { indent: 2 },
  );
  printEnd(out, report);
  const fixable = findings.filter((finding) => finding.fixable).length;
  out.next(
    fixable > 0 && [['validate', ...paths, '--fix'], `Repair ${count(fixable, 'finding')}`],
    repaired.length > 0 && !dryRun && [['undo'], 'Take the repairs back'],
  );
}

export function printScan(out: Output, report: Outputs['checks.scan']): void {
  const risks = new Map(report.skills.map((skill) => [skill.path, skill]));
  printFindings(out, report.findings, (folder) => {
    const risk = risks.get(folder);
    return risk && ['  ', risk.risk === 'high' ? SEVERITY_STYLES.error(riskText(risk)) : riskText(risk)];
  });
  printEnd(out, report);
}
