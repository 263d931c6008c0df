import type { Outcome } from '../../../shared/status';
import { command, family, repeatable, type Parent } from '../command';
import type { Output } from '../output';
import { printOutcome } from '../print/outcome';
import { printSets } from '../print/sources';

const SET: [string, string] = ['<set>', "the set's name"];
const writing = { writes: true, print: (out: Output, outcome: Outcome): void => printOutcome(out, outcome) };

export function registerSets(program: Parent): void {
  const sets = family(program, 'set', { group: 'Library', summary: 'List, switch and assign groups of skills' });

  command(sets, 'list', {
    summary: 'List sets with their context cost',
    run: ({ run }) => run('sources.sets', {}),
    print: printSets,
  });

  command(sets, 'add', {
    ...writing,
    summary: 'Put skills in a set, making it if need be',
    arguments: [SET, ['<skill...>', 'library skills']],
    examples: ['set add documents pdf docx'],
    run: ({ run, dryRun }, name: string, add: string[]) => run('sources.defineSet', { dryRun, name, add }),
  });

  command(sets, 'remove', {
    ...writing,
    summary: 'Take skills out of a set, or delete the set',
    details: 'The skills stay in the library.',
    arguments: [SET, ['[skill...]', 'these skills, or else the whole set']],
    run: ({ run, dryRun }, name: string, drop: string[]) =>
      run('sources.defineSet', { dryRun, name, drop, remove: drop.length === 0 }),
  });

  for (const on of [true, false]) {
    command(sets, on ? 'on' : 'off', {
      ...writing,
      summary: `Switch a set ${on ? 'on' : 'off'}`,
      arguments: [SET],
      options: [repeatable('--harness <harness>', 'only for this harness')],
      run: ({ run, dryRun }, name: string, { harness }: { harness?: string[] }) =>
        run('sources.switchSet', { dryRun, name, on, harnesses: harness }),
    });
  }

  for (const on of [true, false]) {
    command(sets, on ? 'assign' : 'unassign', {
      ...writing,
      summary: on ? 'Give a set to a harness or a project' : 'Take a set from a harness or a project',
      details: 'A harness that has sets gets only those.',
      arguments: [SET],
      options: [repeatable('--harness <harness>', 'a harness'), ['--project <dir>', 'a project']],
      run: ({ run, dryRun, absolute }, name: string, { harness, project }: { harness?: string[]; project?: string }) =>
        run('sources.assignSet', { dryRun, name, on, harnesses: harness, project: project && absolute(project) }),
    });
  }
}
