import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { count } from '../../../shared/text';
import { command, family, repeatable, type Parent } from '../command';
import type { Context } from '../context';
import { printOutcome } from '../print/outcome';
import { printProjects, printRepositories } from '../print/projects';

interface AddOptions {
  under?: string[];
  share?: boolean;
  skill?: string[];
  set?: string[];
}

interface ConfigureOptions extends Omit<AddOptions, 'under'> {
  under?: string;
  exclude?: boolean;
  dropSkill?: string[];
  dropSet?: string[];
}

const SHARE = "make the project's own skills visible to every enabled harness";
const HERE = 'by default, the project that holds the current folder';

/** A folder such as `~/src` was most likely meant as the repositories in it. */
async function meansRepositories({ run, out, ask }: Context, folder: string): Promise<boolean> {
  const found = await run('projects.find', { folder });
  const fresh = found.repositories.filter(({ registered }) => !registered);
  if (fresh.length === 0 || found.repositories.some(({ path }) => path === folder)) return false;
  printRepositories(out, { ...found, repositories: fresh });
  const answer = await ask(
    `Register ${count(fresh.length, 'repository', 'repositories')} instead, and any that follow? [Y/n]`,
  );
  return /^(y|yes|)$/i.test(answer);
}

async function add(context: Context, dirs: string[], options: AddOptions): Promise<Outcome> {
  const { run, absolute, dryRun } = context;
  const { share, skill: skills, set: sets } = options;
  const under = (options.under ?? []).map(absolute);
  const upward = dirs.length + under.length === 0;
  const paths = upward ? [absolute('.')] : [];
  for (const dir of dirs.map(absolute))
    (context.interactive && (await meansRepositories(context, dir)) ? under : paths).push(dir);
  return run('projects.add', { dryRun, paths, under, upward, share, skills, sets });
}

export function register(program: Parent): void {
  const project = family(program, 'project', {
    group: 'Projects',
    summary: 'Watch repositories, and place skills in them',
    details: 'A registered project is watched and diagnosed. It is written to only after you opt in.',
  });

  command(project, 'add', {
    summary: 'Register a project',
    details:
      'It may be a repository, a worktree, a folder of a monorepo or a plain folder. Its worktrees are picked up, and take its settings.',
    writes: true,
    arguments: [['[dir...]', 'by default, the repository that holds the current folder']],
    options: [
      repeatable('--under <dir>', 'every repository under this folder, now or later'),
      ['--share', SHARE],
      repeatable('--skill <skill>', 'place this library skill there'),
      repeatable('--set <set>', 'place the skills of this set there'),
    ],
    examples: ['project add ~/src/shop', 'project add --under ~/src'],
    run: add,
    print: (out, outcome) => printOutcome(out, outcome, !outcome.dryRun && [['project', 'list'], 'See the projects']),
  });

  command(project, 'remove', {
    summary: 'Unregister a project, or leave out one that was picked up',
    details: 'The links and unedited mirrors that Skillkeep placed there are removed. Nothing else is.',
    writes: true,
    arguments: [['[dir...]', HERE]],
    options: [repeatable('--under <dir>', 'stop following this folder')],
    examples: ['project remove ~/src/shop', 'project remove --under ~/src'],
    run({ run, absolute, dryRun }, dirs: string[], { under = [] }: Pick<AddOptions, 'under'>) {
      const upward = dirs.length + under.length === 0;
      return run('projects.remove', {
        dryRun,
        paths: (upward ? ['.'] : dirs).map(absolute),
        under: under.map(absolute),
        upward,
      });
    },
    print: (out, outcome) => printOutcome(out, outcome),
  });

  command(project, 'list', {
    summary: 'List the projects, registered or picked up',
    run: ({ run }) => run('projects.list', {}),
    print: printProjects,
  });

  command(project, 'find', {
    summary: 'List the repositories under a folder',
    arguments: [['[dir]', 'by default, the current folder']],
    examples: ['project find ~/src'],
    run: ({ run, absolute }, dir: string | undefined) => run('projects.find', { folder: absolute(dir ?? '.') }),
    print(out, found) {
      printRepositories(out, found);
      const hasFresh = found.repositories.some(({ registered }) => !registered);
      out.next(hasFresh && [['project', 'add', '--under', found.folder], 'Register them all']);
    },
  });

  command(project, 'configure', {
    summary: 'Choose what Skillkeep places in a project',
    writes: true,
    arguments: [['[dir]', HERE]],
    options: [
      ['--under <dir>', 'for the repositories under this followed folder'],
      ['--share', SHARE],
      ['--no-share', 'stop that, and remove the links and mirrors'],
      repeatable('--skill <skill>', 'place this library skill there'),
      repeatable('--drop-skill <skill>', 'stop placing it'),
      repeatable('--set <set>', 'place the skills of this set there'),
      repeatable('--drop-set <set>', 'stop placing them'),
      ['--exclude', 'keep what is placed out of git status (the default)'],
      ['--no-exclude', 'let git see it, so that it can be committed'],
    ],
    examples: ['project configure ~/src/shop --share', 'project configure ~/src/shop --skill notes'],
    run({ run, absolute, dryRun }, dir: string | undefined, options: ConfigureOptions) {
      if (dir !== undefined && options.under !== undefined) throw new UserError('Give a folder or --under, not both.');
      return run('projects.configure', {
        dryRun,
        path: absolute(dir ?? options.under ?? '.'),
        under: options.under !== undefined,
        upward: (dir ?? options.under) === undefined,
        share: options.share,
        exclude: options.exclude,
        add: { skills: options.skill, sets: options.set },
        drop: { skills: options.dropSkill, sets: options.dropSet },
      });
    },
    print: (out, outcome) => printOutcome(out, outcome),
  });
}
