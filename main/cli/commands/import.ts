import fs from 'node:fs';
import type { Output as Result } from '../../../shared/commands';
import type { Candidate, LibrarySuggestion } from '../../../shared/commands/library';
import type { Comparison } from '../../../shared/diff';
import { UserError } from '../../../shared/errors';
import { candidateNamed, isBareName, onlyCopy } from '../candidate-argument';
import { command, type Parent } from '../command';
import type { Context } from '../context';
import type { Hint, Output } from '../output';
import { isUnambiguous, printUnambiguous, printUndecided } from '../print/candidates';
import { printComparison } from '../print/comparison';
import { printCosts } from '../print/costs';
import { printNext, printResult, repairHint } from '../print/outcome';
import { GUIDE_HINT, libraryHint, sharingHints } from '../print/start';
import { printDaemon } from '../print/status';
import { hasGuide } from '../start';

interface Options {
  all?: boolean;
  diff?: boolean;
  keepReach?: boolean;
  replaceOthers?: boolean;
}

type Import = Result<'library.import'> & {
  /** Only when it lists, and takes nothing. */
  candidates?: Candidate[];
  libraries?: LibrarySuggestion[];
  comparisons?: Comparison[];
  hasGuide: boolean;
};

async function compareVariants({ run }: Context, candidates: readonly Candidate[]): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const { variants } of candidates) {
    const [left, ...others] = variants.flatMap(({ copies }) => copies[0]?.path ?? []);
    for (const right of others) if (left) comparisons.push(await run('library.compare', { left, right }));
  }
  return comparisons;
}

/** A word that is no path here may be the name of a skill in a harness's root. */
async function pathsOf({ run, absolute }: Context, words: readonly string[]): Promise<string[]> {
  const isName = (word: string): boolean => isBareName(word) && !fs.existsSync(absolute(word));
  const { candidates } = words.some(isName) ? await run('library.candidates', {}) : { candidates: [] };
  return words.map((word) => {
    const candidate = isName(word) ? candidateNamed(candidates, word) : undefined;
    return candidate ? onlyCopy(candidate) : absolute(word);
  });
}

function printImport(out: Output, result: Import, _paths: string[], { keepReach }: Options): void {
  const { candidates, libraries = [], comparisons, left } = result;
  if (candidates?.length === 0) out.line('No harness holds a skill that the library lacks.');
  if (candidates) printUnambiguous(out, candidates.filter(isUnambiguous));
  else printResult(out, result, result.costs);
  printUndecided(out, left);
  for (const comparison of comparisons ?? []) printComparison(out, comparison);

  const example = left.find(({ taken }) => !taken)?.variants[0]?.copies[0]?.path;
  const reach = keepReach ? ['--keep-reach'] : [];
  const isFirst = result.skills === result.imported.length;
  const hints: Hint[] = [
    example !== undefined && !comparisons && [['import', '--diff'], 'See how the versions differ'],
    example !== undefined && [
      ['import', 'PATH', ...reach, '--replace-others'],
      'Take one version; history keeps the others',
    ],
    repairHint(result.findings),
    isFirst && !result.hasGuide && GUIDE_HINT,
  ];
  if (candidates) {
    printCosts(out, result.costs, keepReach ? 'With reach kept' : 'With all shared');
    out.next(
      libraryHint(libraries),
      candidates.length > 0 && [['show', 'NAME'], 'Read one first'],
      ...sharingHints(candidates),
      ...hints,
      left.some(({ taken }) => taken) && [['status'], 'Settle a name that is taken'],
    );
  } else printNext(out, result, {}, hints);
  out.gap();
  printDaemon(out, result);
}

export function registerImport(program: Parent): void {
  command(program, 'import', {
    group: 'Library',
    summary: 'Bring skills from harness roots into the library',
    details:
      'With no path and no `--all` it only lists them, each with its risk, and what each harness would gain. Where copies differ, name the one to take: the others stay where they are, as findings.',
    arguments: [['[path...]', 'a skill, a folder of skills, or the name of a listed skill']],
    options: [
      ['--all', 'take every skill whose copies agree'],
      ['--keep-reach', 'give each skill only to the harnesses that load it now'],
      ['--replace-others', 'replace the copies that differ from the one taken; history keeps them'],
      ['--diff', 'show how diverged copies differ, line by line'],
    ],
    examples: [
      'import',
      'import --all',
      'import --all --keep-reach',
      'import ~/.claude/skills/review --replace-others',
    ],
    writes: true,
    async run(context, words: string[], { all, diff, keepReach, replaceOthers }: Options): Promise<Import> {
      const { run, dryRun } = context;
      if (replaceOthers && words.length === 0)
        throw new UserError('--replace-others needs the path of the copy to take.');
      const paths = words.length > 0 ? await pathsOf(context, words) : undefined;
      const result = await run('library.import', { dryRun, all, paths, keepReach, replaceOthers });
      const listing = all || paths ? {} : await run('library.candidates', {});
      const comparisons = diff ? await compareVariants(context, result.left) : undefined;
      return { ...result, ...listing, comparisons, hasGuide: await hasGuide(context, result) };
    },
    print: printImport,
  });
}
