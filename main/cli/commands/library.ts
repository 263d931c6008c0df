import type { Output as Result } from '../../../shared/commands';
import type { Candidate } from '../../../shared/commands/library';
import type { Comparison, Picks } from '../../../shared/diff';
import { UserError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { command, oneOf, type Parent, repeatable, wholeNumber } from '../command';
import type { Context } from '../context';
import { idToCompare, refuseSkillName } from '../finding-argument';
import type { Hint, Output } from '../output';
import { clashesOf, printClash, settlePicks, SIDES, typedPicks } from '../picks';
import { isUnambiguous, printUnambiguous, printUndecided } from '../print/candidates';
import { printComparison } from '../print/comparison';
import { printChoices, printFinding } from '../print/findings';
import { printActions, printHistory } from '../print/history';
import { printOutcome } from '../print/outcome';
import { yellow } from '../text';

const RECENT_VERSIONS = 20;

type Import = Result<'library.import'> & { candidates?: Candidate[]; comparisons?: Comparison[] };

async function compareVariants({ run }: Context, candidates: readonly Candidate[]): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const { variants } of candidates) {
    const [left, ...others] = variants.flatMap(({ copies }) => copies[0]?.path ?? []);
    for (const right of others) if (left) comparisons.push(await run('library.compare', { left, right }));
  }
  return comparisons;
}

function printImport(out: Output, result: Import): void {
  const { candidates, comparisons, left } = result;
  const ready = candidates?.filter(isUnambiguous) ?? [];
  if (candidates?.length === 0) return out.line('No harness holds a skill that the library lacks.');
  printUnambiguous(out, ready);
  printUndecided(out, left);
  for (const comparison of comparisons ?? []) printComparison(out, comparison);

  const example = left.find(({ taken }) => !taken)?.variants[0]?.copies[0]?.path;
  const hints: Hint[] = [
    ready.length > 0 && [['import', '--all'], `Import ${count(ready.length, 'skill')}`],
    example !== undefined && !comparisons && [['import', '--diff'], 'See how the versions differ'],
    example !== undefined && [['import', example], 'Take that version; the others are kept'],
  ];
  if (candidates) out.next(...hints, left.some(({ taken }) => taken) && [['status'], 'Settle a name that is taken']);
  else printOutcome(out, result, ...hints);
}

export function register(program: Parent): void {
  command(program, 'import', {
    group: 'Library',
    summary: 'Bring skills from harness roots into the library',
    details:
      'With no path and no `--all` it only lists them, with identical copies grouped. Where copies differ, name the one to take: the others stay where they are, as findings.',
    arguments: [['[path...]', 'a skill, or a folder of skills']],
    options: [
      ['--all', 'take every skill whose copies agree'],
      ['--diff', 'show how diverged copies differ, line by line'],
    ],
    examples: ['import', 'import --all', 'import ~/.claude/skills/review'],
    writes: true,
    async run(context, paths: string[], { all, diff }: { all?: boolean; diff?: boolean }): Promise<Import> {
      const { run, dryRun, absolute } = context;
      const named = paths.length > 0 ? paths.map((typed) => absolute(typed)) : undefined;
      const result = await run('library.import', { dryRun, all, paths: named });
      const listing = all || named ? {} : await run('library.candidates', {});
      return { ...result, ...listing, comparisons: diff ? await compareVariants(context, result.left) : undefined };
    },
    print: printImport,
  });

  command(program, 'diff', {
    group: 'Library',
    summary: 'Show the two sides of a finding',
    details: 'Clashes, which a merge needs a pick for, are listed by the name that `resolve --pick` takes.',
    arguments: [['<finding>', 'its id, from `status`, or the name of its skill']],
    run: async (context, typed: string) => context.run('library.diff', { id: await idToCompare(context, typed) }),
    print(out, comparison) {
      const { finding } = comparison;
      printFinding(out, finding, false);
      printComparison(out, comparison);
      for (const clash of clashesOf(comparison).filter(({ auto }) => !auto)) {
        out.heading(yellow('clash '), clash.id);
        printClash(out, clash);
      }
      out.gap();
      printChoices(out, { ...finding, comparable: false }, 2);
    },
  });

  command(program, 'resolve', {
    group: 'Library',
    summary: 'Settle a finding',
    details:
      'The choice is refused if either side has changed since the id was shown. On a terminal, `merge` asks about each clash that no option settles.',
    arguments: [
      ['<finding>', 'its id, from `status`'],
      ['<choice>', 'one that it lists, such as keep-library, adopt, merge, keep-both or dismiss'],
    ],
    options: [
      ['--name <name>', 'for keep-both: the name of the new skill'],
      repeatable('--pick <clash=side>', 'for merge: the side for one clash, as SKILL.md#1=other, or for a file'),
      oneOf('--take <side>', 'for merge: the side for every other clash', SIDES),
    ],
    writes: true,
    async run(context, id: string, choice: string, options: { name?: string; pick?: string[]; take?: Picks[string] }) {
      const { run, dryRun } = context;
      const typed = typedPicks(options.pick ?? [], options.take);
      if (choice !== 'merge' && Object.keys(typed).length > 0) throw new UserError('--pick and --take are for merge.');
      await refuseSkillName(context, id);
      const comparison = choice === 'merge' ? await run('library.diff', { id }) : undefined;
      const mergeable = comparison?.finding.choices.includes(choice) ? comparison : undefined;
      const picks = mergeable && (await settlePicks(context, mergeable, typed));
      // The id that was shown, so that a change made while the questions were open is not merged unseen.
      return run('library.resolve', { dryRun, id: comparison?.finding.id ?? id, choice, name: options.name, picks });
    },
    print: (out, outcome) => printOutcome(out, outcome),
  });

  registerHistory(program);
}

function registerHistory(program: Parent): void {
  command(program, 'history', {
    group: 'Library',
    summary: 'List stored versions, or compare one with the library',
    arguments: [
      ['[skill]', 'list only this skill'],
      ['[version]', 'show how this version differs'],
    ],
    options: [wholeNumber('--limit <count>', `list at most this many; ${RECENT_VERSIONS} for all skills together`, 1)],
    examples: ['history', 'history notes'],
    run: (
      { run },
      skill: string | undefined,
      version: string | undefined,
      { limit }: { limit?: number },
    ): Promise<Comparison | Result<'library.history'>> =>
      skill && version
        ? run('library.version', { skill, version })
        : run('library.history', { skill, limit: limit ?? (skill ? undefined : RECENT_VERSIONS) }),
    print(out, result, skill, version) {
      if ('versions' in result) return printHistory(out, result, skill);
      printComparison(out, result);
      if (skill && version && result.files.length > 0) out.next([['restore', skill, version], 'Put it in the library']);
    },
  });

  command(program, 'restore', {
    group: 'Library',
    summary: 'Bring back a stored version of a skill',
    details:
      'It works for a deleted or damaged skill too. The version that it replaces is stored first. A project’s own skill goes back to its project.',
    arguments: [
      ['<skill>', 'its name'],
      ['[version]', 'from `history`; by default the one before the present one, or before the damage began'],
    ],
    examples: ['restore notes'],
    writes: true,
    run: ({ run, dryRun }, skill: string, version: string | undefined) =>
      run('library.restore', { dryRun, skill, version }),
    print: (out, outcome) => printOutcome(out, outcome),
  });

  command(program, 'undo', {
    group: 'Library',
    summary: 'Take back an action, everywhere it wrote',
    details:
      'Any listed action can be taken back, unless something has changed its files since. An undo is an action too, so taking it back is a redo.',
    arguments: [['[id]', 'from --list; by default the newest action that is not an undo']],
    options: [['--list', 'list the actions, newest first']],
    examples: ['undo', 'undo --list', 'undo 4f2a9c'],
    writes: true,
    async run({ run, dryRun }, id: string | undefined, { list }: { list?: boolean }) {
      if (list && id !== undefined) throw new UserError('Give an id or --list, not both.');
      return list ? run('library.actions', {}) : run('library.undo', { dryRun, id });
    },
    print: (out, result) => ('actions' in result ? printActions(out, result.actions) : printOutcome(out, result)),
  });

  command(program, 'forget', {
    group: 'Library',
    summary: 'Erase the stored versions of a skill',
    details: 'Use it when a secret was saved in one. It cannot be undone, so on a terminal it asks first.',
    arguments: [['<skill>', 'its name']],
    options: [['-y, --yes', 'do not ask']],
    examples: ['forget notes --dry-run'],
    writes: true,
    async run({ run, dryRun, interactive, ask }, skill: string, { yes }: { yes?: boolean }) {
      if (interactive && !dryRun && !yes) {
        const { versions } = await run('library.forget', { dryRun: true, skill });
        const question = `Erase ${count(versions, 'stored version')} of ${skill} for good? [y/N]`;
        if (versions > 0 && !/^y(es)?$/i.test(await ask(question)))
          throw new UserError('Cancelled. Nothing was changed.');
      }
      return run('library.forget', { dryRun, skill });
    },
    print(out, { dryRun, skill, versions, bytes, notes }) {
      const what = `${count(versions, 'stored version')} of ${skill} (${count(bytes, 'byte')})`;
      out.line(dryRun ? [yellow('Dry run: '), `Would erase ${what}.`] : `Erased ${what}.`);
      for (const note of notes) out.paragraph(note);
    },
  });
}
