import { groupBy } from '../../../shared/collections';
import { type Finding, safeRepairs, tally } from '../../../shared/findings/finding';
import { switchesText } from '../../../shared/findings/rules';
import { countNames, entryOf, placeOf } from '../../../shared/item-text';
import type { CostChange, Outcome, Step } from '../../../shared/status';
import { count, nameKey } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { bold, dim, green, red, yellow, type Style, type Text } from '../text';
import { isNotable, printCosts } from './costs';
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
const ROWS_LISTED = 12;
const ERRORS_LISTED = 3;

export function stepRows(steps: readonly Step[], listAll = false): Text[][] {
  const groups = groupBy(steps, (step) => `${step.kind}\0${placeOf(step)}`);
  const row = ({ kind }: Step, what: Text, group: Step[]): Text[] => {
    const harnesses = [...new Set(group.flatMap((step) => step.harnesses))];
    const keepers = harnesses.filter((id) => group.every(({ keptBy }) => keptBy?.includes(id)));
    const whom = harnesses.map((id) => (keepers.includes(id) ? `${id} (loses nothing)` : id));
    return [STEP_STYLES[kind](kind), what, ...(whom.length > 0 ? [dim(whom.join(', '))] : [])];
  };
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    return first && !listAll && group.length > STEPS_LISTED
      ? [row(first, `${countNames(group.map(({ skill = '' }) => skill))} in ${placeOf(first)}`, group)]
      : group.map((step) => {
          const part = step.switches ? switchesText(step) : entryOf(step);
          return row(step, [step.path, part !== undefined && dim(` (${part})`)], [step]);
        });
  });
}

function printSteps(out: Output, steps: readonly Step[]): void {
  const rows = stepRows(steps, out.listing === true);
  const shown = out.listing === true ? rows : rows.slice(0, ROWS_LISTED);
  out.table(shown, { indent: 2 });
  if (shown.length < rows.length) out.line(`  And ${count(rows.length - shown.length, 'more line')} like these.`);
  if (typeof out.listing === 'string' && shown.length < steps.length)
    out.line(dim(`  Add ${out.listing} to list all ${count(steps.length, 'write')}.`));
}

export function repairHint(findings: readonly Finding[]): Hint {
  const { length } = safeRepairs(findings);
  return length > 0 && [['resolve', '--safe'], `Make ${count(length, 'safe repair')}`];
}

/** What was done, what is left to decide, and what to run next. */
export function printOutcome(out: Output, outcome: Outcome, ...hints: Hint[]): void {
  printResult(out, outcome);
  printNext(out, outcome, {}, hints);
}

/** For a command whose errors are part of its result, even where it wrote nothing. */
export function printWholeOutcome(out: Output, outcome: Outcome, ...hints: Hint[]): void {
  printResult(out, outcome);
  printNext(out, outcome, { whole: true }, hints);
}

/** What was done. Unless `costs` are given, it shows the notable ones, and all in a dry run. */
export function printResult(out: Output, outcome: Outcome, costs?: readonly CostChange[]): void {
  const wrote = outcome.undoable || outcome.steps.length > 0;
  out.gap();
  const verdict =
    outcome.unmet.length > 0
      ? yellow(outcome.dryRun ? 'Would fall short: ' : 'Falls short: ')
      : wrote && !outcome.dryRun && green('Done: ');
  out.paragraph([outcome.dryRun && yellow('Dry run: '), verdict, bold(outcome.summary)]);
  for (const sentence of outcome.unmet) out.paragraph(sentence, 2);
  if (!wrote && !outcome.summary.startsWith('Nothing')) out.paragraph(dim('No file here has to change.'), 2);
  printSteps(out, outcome.steps);
  printCosts(out, costs ?? outcome.costs.filter((cost) => outcome.dryRun || isNotable(cost)));
  out.gap();
  for (const note of outcome.notes) out.paragraph(note);
}

/**
 * The open errors, and what to run next. Unless `whole`, an error about a skill that the command did not write gets one
 * line, so that it does not bury every result.
 */
export function printNext(
  out: Output,
  { steps, findings, action }: Outcome,
  { whole }: { whole?: boolean },
  hints: Hint[],
): void {
  const written = new Set(steps.flatMap(({ skill }) => (skill === undefined ? [] : nameKey(skill))));
  const isRelevant = ({ skill }: Finding): boolean => whole || skill === undefined || written.has(nameKey(skill));
  const errors = findings.filter(({ severity }) => severity === 'error');
  const aside = errors.filter((error) => !isRelevant(error));
  const others = [...aside, ...findings.filter(({ severity }) => severity === 'warning')];
  printFindings(out, errors.filter(isRelevant), { perKind: ERRORS_LISTED });
  out.gap();
  for (const error of aside.slice(0, ERRORS_LISTED)) printTitle(out, error);
  out.next(
    ...hints,
    others.length > 0 && [['status'], `See ${tally(others)}`],
    action && (action.isUndo ? [['undo', action.id], 'Redo it'] : [['undo'], 'Take this back']),
  );
}
