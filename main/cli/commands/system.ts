import { Argument } from 'commander';
import { hasErrors } from '../../../shared/findings/finding';
import type { ServiceChange } from '../../engine/system/service';
import { command, family, wholeNumber, type Parent } from '../command';
import type { Output } from '../output';
import { SEVERITY_STYLES } from '../print/findings';
import { printOutcome } from '../print/outcome';
import { localTime } from '../print/time';
import { cyan, dim, yellow } from '../text';

function printService(out: Output, { dryRun, manager, path, changed, next }: ServiceChange, install: boolean): void {
  const what = manager === 'systemd' ? 'systemd user unit' : 'launchd agent';
  if (!changed) out.line(install ? `The ${what} is already installed: ${path}` : `No ${what} is installed.`);
  else if (dryRun) out.line(yellow('Dry run: '), `Would ${install ? 'write' : 'remove'} ${path}`);
  else out.line(`${install ? 'Wrote' : 'Removed'} the ${what} ${path}`);
  if (dryRun || !next) return;
  printShellCommand(
    out,
    install ? 'It starts at each login. To start it now:' : 'If it is still running, stop it with:',
    next,
  );
}

function printShellCommand(out: Output, purpose: string, line: string): void {
  out.gap();
  out.line(purpose);
  out.verbatim([['  ', cyan(line)]]);
}

export function register(program: Parent): void {
  const service = family(program, 'service', { group: 'System', summary: 'Run the daemon at login, without a tray' });

  command(service, 'install', {
    summary: 'Write a systemd user unit or launchd agent that runs `skillkeep watch`',
    details: 'It names this copy of Node and of Skillkeep, so run it again after moving either.',
    writes: true,
    async run(context) {
      const { installService } = await import('../../engine/system/service');
      const script = process.argv[1] ?? '';
      return installService(context, { runtime: process.execPath, script, electron: 'electron' in process.versions });
    },
    print: (out, change) => printService(out, change, true),
  });

  command(service, 'uninstall', {
    summary: 'Remove the unit or agent',
    writes: true,
    run: async (context) => (await import('../../engine/system/service')).uninstallService(context),
    print: (out, change) => printService(out, change, false),
  });

  command(program, 'log', {
    group: 'System',
    summary: 'Show what the daemon did',
    details: 'The log is in the state folder. It names paths, and holds no skill text.',
    options: [wholeNumber('-n, --lines <count>', 'how many of the last entries', 1).default(40)],
    run: ({ run }, { lines }: { lines: number }) => run('system.log', { lines }),
    print(out, { path, entries }) {
      if (entries.length === 0) out.line(`The daemon has written nothing to ${path} yet.`);
      out.table(
        entries.map(({ at, level, message }) => [dim(localTime(at, true)), SEVERITY_STYLES[level](level), message]),
      );
    },
  });

  command(program, 'doctor', {
    group: 'System',
    summary: 'Check the installation, and print a report for a bug',
    details:
      'The report holds no skill names or text, no URLs and no user name. It exits with 1 if it finds a problem.',
    run: ({ run }) => run('system.doctor', {}),
    print(out, { report, problems }) {
      out.verbatim(report.split('\n'));
      out.next(problems.length > 0 && [['status'], 'See the cause, which this report leaves out']);
    },
    failed: ({ problems }) => problems.length > 0,
  });

  command(program, 'eject', {
    group: 'System',
    summary: 'Turn links into real copies, before uninstalling',
    details:
      'It also removes the login item and the service, and sets `mode: mirror` so that nothing is linked again. `undo` takes it back.',
    writes: true,
    async run({ run, dryRun, host }) {
      const next = (await import('../../engine/system/service')).stopCommand(host);
      return { ...(await run('system.eject', { dryRun })), next };
    },
    print(out, outcome) {
      printOutcome(out, outcome);
      if (outcome.next && !outcome.dryRun) printShellCommand(out, 'To stop the service now:', outcome.next);
    },
    failed: ({ remaining, findings }) => remaining.length > 0 || hasErrors(findings),
  });

  command(program, 'completion', {
    group: 'System',
    summary: 'Print the completion script for a shell',
    details: 'It completes commands, options, skills, harnesses, findings and their choices.',
    arguments: [new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish'])],
    examples: [
      'completion bash >> ~/.bashrc',
      'completion zsh >> ~/.zshrc  # after compinit',
      'completion fish > ~/.config/fish/completions/skillkeep.fish',
    ],
    run: async (_context, shell: 'bash' | 'zsh' | 'fish') => ({
      shell,
      script: (await import('../completion/scripts'))[shell],
    }),
    print: (out, { script }) => out.verbatim(script.trimEnd().split('\n')),
  });

  program.node
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action((words: string[]) =>
      program.execute({}, async (context) => {
        const { complete } = await import('../completion/complete');
        context.out.verbatim(await complete(program.node, words, context));
        return 0;
      }),
    );
}
