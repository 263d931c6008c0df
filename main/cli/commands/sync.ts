import type { Mode, Outcome, Status } from '../../../shared/status';
import { count } from '../../../shared/text';
import { command, oneOf, repeatable, type Parent } from '../command';
import type { Hint, Output } from '../output';
import { printFindings } from '../print/findings';
import { printOutcome, printWholeOutcome } from '../print/outcome';
import { printHarnesses, printLocations, verdict } from '../print/status';
import { dim } from '../text';
import { MODES, registerSwitches } from './switches';

/** After this long, the last action is no longer offered for undoing. */
const RECENT_MS = 24 * 3600_000;

function importHint({ findings }: Status): Hint {
  const found = new Set(findings.filter(({ kind }) => kind === 'unmanaged').map(({ skill }) => skill)).size;
  return found > 0 && [['import'], `Look at ${count(found, 'skill')} outside the library`];
}

function startHint(status: Status): Hint {
  return (
    importHint(status) || (status.skills === 0 && [['add', 'SOURCE'], 'Get skills from a git repository or a folder'])
  );
}

function printStatus(out: Output, status: Status, all: boolean): void {
  out.paragraph(verdict(status));
  printLocations(out, status);
  printHarnesses(out, status, all);
  // One hint stands for all the skills that could be imported.
  const findings = status.findings.filter(({ kind }) => all || kind !== 'unmanaged');
  printFindings(out, findings, { perKind: all ? Infinity : 3 });
  const { configured, paused, pending, lastAction } = status;
  out.next(
    !configured && [['init'], 'Detect harnesses and write the config'],
    configured && pending > 0 && [['sync'], `Make ${count(pending, 'waiting change')}`],
    paused && [['resume'], 'Let the daemon write again'],
    configured && startHint(status),
    lastAction && Date.now() - Date.parse(lastAction.at) < RECENT_MS && [['undo'], `Take back “${lastAction.label}”`],
  );
}

function printInit(out: Output, outcome: Outcome): void {
  printLocations(out, outcome);
  printHarnesses(out, outcome);
  printOutcome(
    out,
    outcome,
    startHint(outcome),
    outcome.pending > 0 && [['sync'], 'Place the library’s skills in these harnesses'],
  );
}

export function register(program: Parent): void {
  command(program, 'sync', {
    group: 'Sync',
    summary: 'Bring every harness in step with the library',
    details:
      'Runs one pass. With no config it does `init` first. It never overwrites an edit or a skill that it did not place.',
    writes: true,
    run: ({ run, dryRun }) => run('sync.run', { dryRun }),
    print(out, outcome) {
      const isQuiet = outcome.steps.length === 0 && !outcome.dryRun;
      const summary = isQuiet ? `${outcome.summary}. ${outcome.verdict}` : outcome.summary;
      printWholeOutcome(out, { ...outcome, summary }, startHint(outcome));
    },
  });

  command(program, 'status', {
    group: 'Sync',
    summary: 'Show harnesses, roots, methods and open findings',
    details: 'Each location says what chose it: a variable, the config or the default.',
    options: [['--all', 'list every finding, and the reason for each method']],
    run: ({ run }, _options: { all?: boolean }) => run('sync.status', {}),
    print: (out, status, { all = false }) => printStatus(out, status, all),
  });

  command(program, 'watch', {
    group: 'Sync',
    summary: 'Run the daemon without a tray',
    details:
      'It runs until interrupted. With `--json` it prints one event a line, and `{"event":"ready"}` once it is watching and in step.',
    run: async (context) => (await import('../watch')).watch(context),
  });

  for (const paused of [true, false]) {
    command(program, paused ? 'pause' : 'resume', {
      group: 'Sync',
      summary: paused ? 'Stop the daemon’s own writes' : 'Let the daemon write again',
      details: paused ? 'Commands still run.' : undefined,
      writes: true,
      run: async ({ run, dryRun }) => ({
        ...(await (dryRun ? run('sync.status', {}) : run('sync.pause', { paused }))),
        dryRun,
      }),
      print(out, { dryRun }) {
        if (dryRun) return out.line(`Dry run: would ${paused ? 'pause' : 'resume'} the daemon.`);
        out.line(paused ? 'Paused. ' : 'Resumed.', paused && dim('The daemon writes nothing; commands still run.'));
        out.next(paused && [['resume'], 'Let it write again']);
      },
      failed: () => false,
    });
  }

  command(program, 'init', {
    group: 'Sync',
    summary: 'Detect harnesses and write the config',
    details: 'Reports the skills found in their roots, and changes none of them.',
    options: [
      ['--library <dir>', 'the folder of skills to use'],
      repeatable('--harness <harness>', 'use this harness in place of the detected ones'),
    ],
    examples: ['init --library ~/dotfiles/skills'],
    writes: true,
    run: ({ run, dryRun, absolute }, { library, harness }: { library?: string; harness?: string[] }) =>
      run('sync.init', { dryRun, library: absolute(library), harnesses: harness }),
    print: printInit,
  });

  command(program, 'configure', {
    group: 'Sync',
    summary: 'Change a setting, then sync',
    details: 'Comments in the config are kept. With no option it shows the settings.',
    options: [
      ['--library <dir>', 'use another folder as the library'],
      ['--move', 'with --library: move the present library there, and repoint its links in every harness'],
      oneOf('--mode <mode>', 'how skills are placed', MODES),
      oneOf('--on-drift <action>', 'what happens to an edit made in a harness', ['ask', 'merge']),
      oneOf('--notifications <state>', 'whether the daemon notifies', ['on', 'off']),
    ],
    examples: ['configure --on-drift merge', 'configure --library ~/dotfiles/skills --move'],
    writes: true,
    run(
      { run, dryRun, absolute },
      options: { library?: string; move?: boolean; mode?: Mode; onDrift?: 'ask' | 'merge'; notifications?: string },
    ): Promise<Outcome | Status> {
      const { mode, onDrift, notifications } = options;
      const changes = {
        library: absolute(options.library),
        move: options.move,
        mode,
        onDrift,
        notifications: notifications === undefined ? undefined : notifications === 'on',
      };
      const asked = Object.values(changes).some((value) => value !== undefined);
      return asked ? run('sync.configure', { dryRun, ...changes }) : run('sync.status', {});
    },
    print(out, result) {
      if ('steps' in result) return printOutcome(out, result);
      const { mode, onDrift, notifications } = result.settings;
      out.table([
        [dim('--library'), result.library.path],
        [dim('--mode'), mode],
        [dim('--on-drift'), onDrift],
        [dim('--notifications'), notifications ? 'on' : 'off'],
      ]);
    },
  });

  registerSwitches(program);
}
