import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { type Finding, tally } from '../../../shared/findings/finding';
import { costText, switchesText } from '../../../shared/findings/rules';
import type { Outcome, Step } from '../../../shared/status';
import { count, nameKey } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { bold, dim, green, red, yellow, type Style, type Text } from '../text';
import { printFindings, printTitle } from './findings';

const STEP_STYLES: Record<Step['kind'], Style> = {
  link: green,
  mirror: green,
  update: yellow,
  write: yellow,
  remove: red,
};
/** More steps of one kind in one folder than this become one line. */
const STEPS_LISTED = 5;
const ERRORS_LISTED = 3;

export function stepRows(steps: readonly Step[], listAll = false): Text[][] {
  const groups = groupBy(steps, (step) => `${step.kind}\0${step.skill ? path.dirname(step.path) : step.path}`);
  const row = ({ kind }: Step, what: Text, group: Step[]): Text[] => {
    const harnesses = [...new Set(group.flatMap((step) => step.harnesses))];
    return [STEP_STYLES[kind](kind), what, ...(harnesses.length > 0 ? [dim(harnesses.join(', '))] : [])];
  };
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    return first && !listAll && group.length > STEPS_LISTED
      ? [row(first, `${count(group.length, 'skill')} in ${path.dirname(first.path)}`, group)]
      : group.map((step) =>
          row(step, step.switches ? [step.path, dim(` (${switchesText(step)})`)] : step.path, [step]),
        );
  });
}

/** An error about a skill that the command did not write gets one line, so that it does not bury every result. */
export function printOutcome(out: Output, outcome: Outcome, ...hints: Hint[]): void {
  const written = new Set(outcome.steps.flatMap(({ skill }) => (skill === undefined ? [] : nameKey(skill))));
  print(out, outcome, hints, ({ skill }) => skill === undefined || written.has(nameKey(skill)));
}

/** For a command whose errors are part of its result, even where it wrote nothing. */
export function printWholeOutcome(out: Output, outcome: Outcome, ...hints: Hint[]): void {
  print(out, outcome, hints, () => true);
}

/** What was done, what is left to decide, and what to run next. A dry run lists every step. */
function print(out: Output, outcome: Outcome, hints: Hint[], isRelevant: (error: Finding) => boolean): void {
  const { action } = outcome;
  const wrote = outcome.undoable || outcome.steps.length > 0;
  out.gap();
  const verdict =
    outcome.unmet.length > 0
      ? yellow(outcome.dryRun ? 'Would fall short: ' : 'Falls short: ')
      : wrote && !outcome.dryRun && green('Done: ');
  out.paragraph([outcome.dryRun && yellow('Dry run: '), verdict, bold(outcome.summary)]);
  for (const sentence of outcome.unmet) out.paragraph(sentence, 2);
  if (!wrote && !outcome.summary.startsWith('Nothing')) out.paragraph(dim('No file has to change.'), 2);
  out.table(stepRows(outcome.steps, outcome.dryRun), { indent: 2 });
  out.gap();
  const costs = outcome.costs.filter(({ after, budget }) => outcome.dryRun || after > (budget ?? Infinity));
  out.table(costs.map((cost) => [dim(`Catalog of ${cost.harness}`), costText(cost)]));
  out.gap();
  for (const note of outcome.notes) out.paragraph(note);

  const errors = outcome.findings.filter(({ severity }) => severity === 'error');
  const aside = errors.filter((error) => !isRelevant(error));
  const others = [
    ...aside,
    ...outcome.findings.filter(({ severity, kind }) => severity !== 'error' && kind !== 'unmanaged'),
  ];
  printFindings(out, errors.filter(isRelevant), { perKind: ERRORS_LISTED });
  out.gap();
  for (const error of aside.slice(0, ERRORS_LISTED)) printTitle(out, error);
  out.next(
    ...hints,
    others.length > 0 && [['status'], `See ${tally(others)}`],
    action && (action.isUndo ? [['undo', action.id], 'Redo it'] : [['undo'], 'Take this back']),
  );
}
