import { CommanderError } from 'commander';
import { errorCode, errorMessage, UserError } from '../../shared/errors';
import { currentHost, type Host } from '../engine/system/host';
import { createContext, type Context } from './context';
import { hasColour } from './output';
import { createProgram } from './program';
import { processTerminal, type Terminal } from './terminal';
import { dim, red } from './text';

const COULD_NOT_RUN = 2;

/** Runs one command line, and answers its exit status. */
export async function main(
  argv: readonly string[],
  terminal: Terminal = processTerminal(),
  host: Host = currentHost(),
): Promise<number> {
  // Read by hand, since an error must be JSON even when the line cannot be parsed.
  const json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  let status = 0;
  let usage = 'skillkeep';

  const program = createProgram(
    async (flags, work) => {
      status = await work(createContext(terminal, host, flags));
    },
    (root) =>
      root
        .configureHelp({ styleTitle: (title) => `\x1b[1m${title}\x1b[0m`, subcommandTerm: (node) => node.name() })
        .configureOutput({
          writeOut: (text) => terminal.stdout.write(text),
          writeErr: (text) => terminal.stderr.write(text),
          getOutHasColors: () => hasColour(terminal.stdout, host),
          getErrHasColors: () => hasColour(terminal.stderr, host),
          // Reported below, like every other error.
          outputError: () => {},
        })
        .hook('preSubcommand', (_, chosen) => void (usage = `skillkeep ${chosen.name()}`)),
  );

  try {
    await program.parseAsync(argv.length > 0 ? argv : ['--help'], { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    report(createContext(terminal, host, { json }), error, usage);
    return COULD_NOT_RUN;
  }
}

function report({ json, out, err }: Context, error: unknown, usage: string): void {
  const { kind, message } = explain(error);
  if (json) return out.json({ error: { kind, message } }, 2);
  const [first, ...rest] = message.split('\n');
  err.paragraph([red('error: '), first]);
  for (const line of rest) err.line(line);
  if (kind === 'usage') err.line(dim(`See \`${usage} --help\`.`));
  if (kind === 'bug') {
    for (const frame of (error as Error | undefined)?.stack?.match(/^ +at .*/gm) ?? []) err.line(dim(frame));
    err.paragraph('This is a fault in Skillkeep. Please report it, with the output of `skillkeep doctor`.');
  }
}

function explain(error: unknown): { kind: 'usage' | 'refused' | 'system' | 'bug'; message: string } {
  const message = errorMessage(error);
  if (error instanceof CommanderError) {
    const incomplete = error.code === 'commander.help';
    return { kind: 'usage', message: incomplete ? 'a subcommand is missing' : message.replace(/^error: /, '') };
  }
  if (error instanceof UserError)
    return { kind: 'refused', message: error.advice ? `${message} ${error.advice}` : message };
  return { kind: /^E[A-Z]+$/.test(errorCode(error) ?? '') ? 'system' : 'bug', message };
}
