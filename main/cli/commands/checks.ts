import type { Report } from '../../../shared/commands/checks';
import { UserError } from '../../../shared/errors';
import { command, wholeNumber, type Parent } from '../command';
import type { Context } from '../context';
import { printScan, printReport, printValidation } from '../print/checks';

interface Options {
  sarif?: boolean;
  strict?: boolean;
  fix?: boolean;
  maxRiskScore?: number;
}

const PATHS: [string, string] = [
  '[path...]',
  "a skill, any folder of skills, or a skill's name; by default, the library",
];
const STRICT: [string, string] = ['--strict', 'fail on warnings too'];
const SARIF: [string, string] = ['--sarif', 'print SARIF 2.1.0, for code scanning'];

function failed<Result extends Report>({ passed, findings }: Result, _paths: string[], { strict }: Options): boolean {
  return !passed || (strict === true && findings.some(({ severity }) => severity === 'warning'));
}

/** Prints SARIF when asked to, in place of the report for people. */
async function withSarif<Result extends Report>(
  context: Context,
  { sarif }: Options,
  run: () => Promise<Result>,
): Promise<Result> {
  if (!sarif) return run();
  if (context.json) throw new UserError('Give --sarif or --json, not both.');
  const [report, { sarifOf }] = await Promise.all([run(), import('../print/sarif')]);
  context.out.json(sarifOf(report, context.absolute('.')), 2);
  return report;
}

export function register(program: Parent): void {
  command(program, 'validate', {
    group: 'Checks',
    summary: 'Check skills against the specification',
    details: 'Also checks links, size, and the other skills that a skill needs. A path needs no config.',
    writes: true,
    arguments: [PATHS],
    options: [
      ['--fix', 'add a missing name, quote a colon or a hint, drop a byte order mark, correct the case of SKILL.md'],
      STRICT,
      SARIF,
    ],
    examples: ['validate', 'validate ./skills --fix --dry-run'],
    run: (context, paths: string[], options: Options) =>
      withSarif(context, options, () =>
        context.run('checks.validate', {
          paths,
          cwd: context.absolute('.'),
          fix: options.fix,
          dryRun: context.dryRun,
        }),
      ),
    print: (out, report, paths, { sarif }) => sarif || printValidation(out, report, paths),
    failed,
  });

  command(program, 'lint', {
    group: 'Checks',
    summary: 'Find what ties skills to one harness',
    details:
      'To keep a line, add "portability-ok" and a reason to it; for a file, "portability-scan: intentional" and a reason.',
    arguments: [PATHS],
    options: [STRICT, SARIF],
    examples: ['lint', 'lint pdf', 'lint ./skills --strict'],
    run: (context, paths: string[], options: Options) =>
      withSarif(context, options, () => context.run('checks.lint', { paths, cwd: context.absolute('.') })),
    print: (out, report, _paths, { sarif }) => sarif || printReport(out, report),
    failed,
  });

  command(program, 'scan', {
    group: 'Checks',
    summary: 'Score the risk of skills from 0 to 100',
    details: 'It reads a skill and runs none of it, so a low score is no proof that the skill is harmless.',
    arguments: [PATHS],
    options: [wholeNumber('--max-risk-score <n>', 'fail when a skill scores over this (default: 50)', 0, 100), SARIF],
    examples: ['scan', 'scan ./skills --max-risk-score 30', 'scan ./skills --sarif'],
    run: (context, paths: string[], options: Options) =>
      withSarif(context, options, () =>
        context.run('checks.scan', { paths, cwd: context.absolute('.'), maxRiskScore: options.maxRiskScore }),
      ),
    print: (out, report, _paths, { sarif }) => sarif || printScan(out, report),
    failed,
  });
}
