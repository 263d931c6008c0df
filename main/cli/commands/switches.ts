import { UserError } from '../../../shared/errors';
import type { Mode } from '../../../shared/status';
import { command, family, oneOf, type Parent, repeatable } from '../command';
import { printOutcome } from '../print/outcome';

export const MODES = ['auto', 'link', 'mirror'];

interface Options {
  skill?: string[];
  project?: string;
  manual?: boolean;
  allow?: boolean;
  force?: boolean;
}

const WAYS_ON: [flags: string, description: string][] = [
  ['--manual', 'keep the skill from the model, so that only you can start it'],
  ['--allow', 'let the model be offered the skill, although it is manual or its guard hook would not run'],
  ['--force', 'also take out a switch that you set for the skill in the harness’s own settings'],
];

export function registerSwitches(program: Parent): void {
  for (const on of [true, false]) {
    const name = on ? 'enable' : 'disable';
    command(program, name, {
      group: 'Harnesses',
      summary: on
        ? 'Give a harness the library’s skills, then sync'
        : 'Keep skills out of a harness’s sight, then sync',
      details: 'With `--skill` and no harness, it is for every harness. The result says where it could not be done.',
      arguments: [['[harness...]', 'a harness id, such as codex']],
      options: [
        repeatable('--skill <skill>', 'switch only this skill'),
        ['--project <dir>', 'switch the skill only in this project'],
        ...(on ? WAYS_ON : []),
      ],
      examples: [`${name} codex`, `${name} claude-code --skill notes`, `${name} --skill notes --project ~/src/shop`],
      writes: true,
      run({ run, dryRun, absolute }, harnesses: string[], { skill, project, manual, allow, force }: Options) {
        if (manual && allow) throw new UserError('Give either --manual or --allow, not both.');
        const as = manual ? 'manual' : allow ? 'allowed' : undefined;
        return run('sync.switch', { dryRun, harnesses, on, skills: skill, project: absolute(project), as, force });
      },
      print: (out, outcome, _harnesses, { skill: [first] = [], project }: Options) =>
        printOutcome(
          out,
          outcome,
          outcome.unmet.length > 0 &&
            first !== undefined && [
              ['show', first, ...(project ? ['--project', project] : [])],
              'See what decides it, and how to change that',
            ],
        ),
    });
  }

  const target = family(program, 'target', {
    group: 'Harnesses',
    summary: 'Add a second account or any other folder as a harness',
  });

  command(target, 'add', {
    summary: 'Add a target or change one, then sync',
    arguments: [['<id>', 'a name of your own, or a harness id']],
    options: [
      ['--root <dir>', 'the folder that it reads skills from'],
      ['--like <harness>', 'the harness whose rules it follows'],
      oneOf('--mode <mode>', 'how its skills are placed', MODES),
    ],
    examples: [
      'target add work-claude --like claude-code --root ~/work-claude/skills',
      'target add my-agent --root ~/my-agent/skills',
    ],
    writes: true,
    run: ({ run, dryRun, absolute }, id: string, { root, like, mode }: { root?: string; like?: string; mode?: Mode }) =>
      run('sync.target', { dryRun, id, root: absolute(root), like, mode }),
    print: (out, outcome) => printOutcome(out, outcome),
  });

  command(target, 'remove', {
    summary: 'Take a target or harness out of the config, then sync',
    arguments: [['<harness>', 'its id']],
    examples: ['target remove my-agent'],
    writes: true,
    run: ({ run, dryRun }, id: string) => run('sync.target', { dryRun, id, remove: true }),
    print: (out, outcome) => printOutcome(out, outcome),
  });
}
