import path from 'node:path';
import type { Outcome, Step } from '../../../shared/status';
import { count } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { bold, dim, green, red, yellow, type Style, type Text } from '../text';
import { printFindings, tally } from './findings';

const STEP_STYLES: Record<Step['kind'], Style> = {
  link: green,
  mirror: green,
  update: yellow,
  write: yellow,
  remove: red,
};
/** More steps of one kind in one folder than this become one line. */
const STEPS_LISTED = 5;

export function stepRows(steps: readonly Step[], listAll = false): Text[][] {
  const groups = new Map<string, Step[]>();
  for (const step of steps) {
    const key = `${step.kind}\0${step.skill ? path.dirname(step.path) : step.path}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(step);
  }
  const row = ({ kind }: Step, what: Text, group: Step[]): Text[] => {
    const harnesses = [...new Set(group.flatMap((step) => step.harnesses))];
    return [STEP_STYLES[kind](kind), what, ...(harnesses.length > 0 ? [dim(harnesses.join(', '))] : [])];
  };
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    return first && !listAll && group.length > STEPS_LISTED
      ? [row(first, `${count(group.length, 'skill')} in ${path.dirname(first.path)}`, group)]
      : group.map((step) => row(step, step.path, [step]));
  });
}

/** What was done, what is left to decide, and what to run next. A dry run lists every step. */
export function printOutcome(out: Output, outcome: Outcome, ...hints: Hint[]): void {
  const wrote = outcome.undoable || outcome.steps.length > 0;
  out.gap();
  out.paragraph([outcome.dryRun ? yellow('Dry run: ') : wrote && green('Done: '), bold(outcome.summary)]);
  if (!wrote && !outcome.summary.startsWith('Nothing')) out.paragraph(dim('No file has to change.'), 2);
  out.table(stepRows(outcome.steps, outcome.dryRun), { indent: 2 });
  out.gap();
  for (const note of outcome.notes) out.paragraph(note);

  const errors = outcome.findings.filter(({ severity }) => severity === 'error');
  const others = outcome.findings.filter(({ severity, kind }) => severity !== 'error' && kind !== 'unmanaged');
  printFindings(out, errors, { perKind: 3 });
  out.next(
    ...hints,
    others.length > 0 && [['status'], `See ${tally(others)}`],
    outcome.undoable && !outcome.dryRun && [['undo'], 'Take this back'],
  );
}
