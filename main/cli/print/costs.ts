import type { CostChange } from '../../../shared/status';
import { withCommas } from '../../../shared/text';
import type { Output } from '../output';
import { red } from '../text';

/** Worth a line after any command: many skills came or went, or the catalog went over its budget. */
export function isNotable({ before, after, budget, skills }: CostChange): boolean {
  if (before === null || skills.before === null) return false;
  return Math.abs(skills.after - skills.before) > 1 || (budget !== null && before <= budget && after > budget);
}

function change(before: number | null, after: number): string {
  return before === null || before === after ? withCommas(after) : `${withCommas(before)} to ${withCommas(after)}`;
}

/** What each harness's catalog holds and costs, before and after. */
export function printCosts(out: Output, costs: readonly CostChange[], title = 'Catalog of'): void {
  out.gap();
  const rows = costs.map(({ harness, before, after, budget, skills }) => [
    harness,
    change(skills.before, skills.after),
    change(before, after),
    budget !== null &&
      (after > budget ? red(`over its budget of ${withCommas(budget)}`) : `within its budget of ${withCommas(budget)}`),
  ]);
  out.table(rows, { head: [title, 'Skills', 'Tokens', ''], right: [1, 2] });
}
