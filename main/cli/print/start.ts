import type { Candidate, LibrarySuggestion } from '../../../shared/commands/library';
import type { Outcome } from '../../../shared/status';
import { abridged, count } from '../../../shared/text';
import type { Hint, Output } from '../output';
import type { Start } from '../start';
import { red } from '../text';
import { isUnambiguous } from './candidates';
import { printCosts } from './costs';
import { printNext, printResult, repairHint } from './outcome';
import { printDaemon } from './status';

export const GUIDE_HINT: Hint = [['guide'], 'Add a skill that teaches agents to use Skillkeep'];

/** The two ways to import everything whose copies agree. */
export function sharingHints(candidates: readonly Candidate[]): Hint[] {
  const { length } = candidates.filter(isUnambiguous);
  return [
    length > 0 && [['import', '--all'], `Import ${count(length, 'skill')}, for every harness`],
    length > 0 && [['import', '--all', '--keep-reach'], 'The same, but keep each to the harnesses that load it now'],
  ];
}

export function libraryHint([first]: readonly LibrarySuggestion[]): Hint {
  return (
    first && [['init', '--library', first.path], `Make that folder of ${count(first.skills, 'skill')} the library`]
  );
}

function printFound(out: Output, { candidates, gains }: Start): void {
  if (candidates.length === 0) return;
  const undecided = candidates.filter((candidate) => !isUnambiguous(candidate)).length;
  out.gap();
  out.paragraph([
    `The harnesses hold ${count(candidates.length, 'skill')} that the library lacks`,
    undecided > 0 ? `, ${undecided} of them with copies that differ.` : '.',
  ]);
  const risky = candidates.filter(({ variants }) => variants.some(({ risk }) => risk === 'high'));
  if (risky.length > 0) out.paragraph([red('High risk: '), `${abridged(risky.map(({ name }) => name))}.`]);
  printCosts(out, gains, 'With all shared');
}

/** With `whole`, every error is spelt out, as for any sync. */
export function printStart(out: Output, outcome: Outcome, start: Start, { whole = false } = {}): void {
  const { candidates, libraries, hasGuide } = start;
  const { skills, pending } = outcome;
  printResult(out, outcome, skills > 0 ? outcome.costs : []);
  printFound(out, start);
  printNext(out, outcome, { whole }, [
    !outcome.harnesses.some(({ enabled }) => enabled) && [
      ['enable', 'HARNESS'],
      'Switch one on; `skillkeep harnesses` lists them',
    ],
    libraryHint(libraries),
    candidates.length > 0 && [['import'], 'List them, each with its risk'],
    ...sharingHints(candidates),
    candidates.length + skills === 0 && [['add', 'SOURCE'], 'Get skills from a git repository or a folder'],
    pending > 0 && [['sync'], 'Place the library’s skills in these harnesses'],
    repairHint(outcome.findings),
    !hasGuide && GUIDE_HINT,
  ]);
  out.gap();
  printDaemon(out, outcome);
}
