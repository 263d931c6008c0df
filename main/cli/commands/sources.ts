import { hasErrors } from '../../../shared/findings/finding';
import { blockedBy } from '../../../shared/findings/sources';
import { command, family, type Parent, repeatable } from '../command';
import type { Context } from '../context';
import { printAdd } from '../print/add';
import { printOutcome } from '../print/outcome';
import { printLock, printProblems, printSources, printUpdate } from '../print/sources';
import { registerRemote } from './remote';
import { registerSets } from './sets';
import { ALLOW_RISKY, sourceFrom } from './source-argument';

const group = 'Sources';
const PROJECT: [string, string] = ['--project <dir>', "use this project's lockfile and skills, not the library's"];

interface AddOptions {
  skill?: string[];
  except?: string[];
  plugin?: string[];
  new?: boolean;
  qualify?: boolean;
  harness?: string[];
  project?: string;
  ref?: string;
  path?: string;
  as?: string;
  allowRisky?: boolean;
  replace?: boolean;
}

function withProject<Options extends { project?: string }>({ absolute, dryRun }: Context, options: Options): Options {
  return { ...options, dryRun, project: options.project === undefined ? undefined : absolute(options.project) };
}

export function register(program: Parent): void {
  command(program, 'add', {
    group,
    summary: 'Add skills from a repository, folder, archive or site',
    details:
      'It takes what the author publishes, and checks each skill first. One that cannot be added waits, and the rest are added.',
    writes: true,
    heavy: true,
    arguments: [
      [
        '<source>',
        'owner/repo, a git URL with an optional #ref or #ref:folder, a folder, a .skill, .zip or .tar.gz file or its URL, or a site with a skill index',
      ],
    ],
    options: [
      repeatable('--skill <name>', 'take only this skill, by name or folder'),
      repeatable('--except <name>', 'leave this skill out'),
      repeatable('--plugin <name>', 'take only the skills of this plugin'),
      ['--new', 'take only the skills that the source has gained since you added from it'],
      repeatable('--harness <harness>', 'give them only to this harness, or to all'),
      ['--project <dir>', 'give them only to this project'],
      ['--ref <ref>', 'the branch, tag or commit to take'],
      ['--path <folder>', 'look only in this folder of the source'],
      ['--as <name>', 'give one skill another name'],
      ['--qualify', "take different skills of one name, each with its plugin's or folder's name in front"],
      ['--replace', 'replace a library skill of the same name'],
      ALLOW_RISKY,
    ],
    examples: ['add anthropics/skills --dry-run', 'add anthropics/skills --skill pdf --harness codex'],
    run: (context, source: string, { skill, plugin, new: onlyNew, harness, ...options }: AddOptions) =>
      context.run('sources.add', {
        ...withProject(context, options),
        source: sourceFrom(context, source),
        skills: skill,
        plugins: plugin,
        onlyNew,
        harnesses: harness,
      }),
    print: printAdd,
    failed: ({ blockers, findings }) => blockers.length > 0 || hasErrors(findings),
  });

  command(program, 'update', {
    group,
    summary: 'Fetch newer versions and merge them with your edits',
    details: 'It follows renames, and names the skills that a source has gained.',
    writes: true,
    heavy: true,
    arguments: [['[skill...]', 'these skills, or those of these sources; or else all that are not pinned']],
    options: [
      ['--ref <ref>', 'follow this branch, tag or commit from now on'],
      ['--skip-new', 'stop offering the skills that their sources have gained so far'],
      ALLOW_RISKY,
    ],
    examples: ['update --dry-run', 'update pdf', 'update anthropics/skills'],
    run(
      { run, absolute, dryRun },
      names: string[],
      options: { ref?: string; skipNew?: boolean; allowRisky?: boolean },
    ) {
      const skills = names.map((name) => (/^\.{1,2}([/\\]|$)/.test(name) ? absolute(name) : name));
      return run('sources.update', { ...options, dryRun, skills });
    },
    print: printUpdate,
    failed: ({ updates, findings }) =>
      hasErrors(findings) || updates.some(({ state }) => ['conflict', 'risky', 'failed'].includes(state)),
  });

  for (const pinned of [true, false]) {
    command(program, pinned ? 'pin' : 'unpin', {
      group,
      summary: pinned ? 'Keep skills at their present version' : 'Let pinned skills be updated again',
      writes: true,
      arguments: [['<skill...>', 'skills that were added from a source']],
      run: ({ run, dryRun }, skills: string[]) => run('sources.pin', { dryRun, skills, pinned }),
      print: (out, outcome) => printOutcome(out, outcome),
    });
  }

  command(program, 'remove', {
    group,
    summary: 'Remove skills from the library and every harness',
    details: 'They stay in history, and undo brings them back.',
    writes: true,
    arguments: [['<skill...>', 'library skills, or items such as agents/reviewer']],
    examples: ['remove pdf --dry-run'],
    run: ({ run, dryRun }, skills: string[]) => run('sources.remove', { dryRun, skills }),
    print: (out, outcome) => printOutcome(out, outcome),
  });

  const sources = family(program, 'source', { group, summary: 'List sources, and look for updates in the background' });
  command(sources, 'list', {
    summary: 'List added skills by source',
    run: ({ run }) => run('sources.list', {}),
    print: printSources,
  });
  command(sources, 'auto-check', {
    summary: 'Let the daemon look for updates once a day',
    details: 'It tells you of them and never applies one.',
    writes: true,
    options: [['--off', 'stop looking']],
    run: ({ run, dryRun }, { off }: { off?: boolean }) => run('sources.configure', { dryRun, checkUpdates: !off }),
    print: (out, outcome) => printOutcome(out, outcome),
  });

  command(program, 'lock', {
    group,
    summary: 'Write or check skillkeep.lock',
    writes: true,
    heavy: true,
    options: [['--check', 'write nothing, and fail if the lockfile is stale or a copy differs from it'], PROJECT],
    examples: ['lock', 'lock --project . --check'],
    run: (context, options: { check?: boolean; project?: string }) =>
      context.run('sources.lock', withProject(context, options)),
    print: printLock,
    failed: ({ problems }) => problems.length > 0,
  });

  command(program, 'install', {
    group,
    summary: 'Rebuild the skills that skillkeep.lock pins',
    writes: true,
    heavy: true,
    options: [PROJECT, ['--replace', 'overwrite skills that differ from the lockfile'], ALLOW_RISKY],
    examples: ['install', 'install --project .'],
    async run(context, options: { project?: string; replace?: boolean; allowRisky?: boolean }) {
      const result = await context.run('sources.install', withProject(context, options));
      // A dry run is refused as the real one would be.
      if (result.obstacles.length > 0) throw blockedBy(result.summary, result.obstacles);
      return result;
    },
    print(out, result) {
      printProblems(out, result.problems);
      printOutcome(out, result);
    },
    failed: ({ problems, findings }) => problems.length > 0 || hasErrors(findings),
  });

  registerSets(program);
  registerRemote(program);
}
