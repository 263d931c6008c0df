import path from 'node:path';
import type { Run } from '../../shared/commands/index';
import { UserError } from '../../shared/errors';
import { expandPath, type Host } from '../engine/system/host';
import { Output } from './output';
import { ProgressLine } from './progress';
import type { Terminal } from './terminal';

/** What a command is given to work with. Its functions can be destructured. */
export interface Context {
  host: Host;
  /** Runs an engine command in this process, with progress on a terminal. */
  run: Run;
  json: boolean;
  dryRun: boolean;
  /** A person is there to answer: both ends are a terminal, and `--json` is off. */
  interactive: boolean;
  /** For what cannot wait for `print`, such as the text before a question. Check `json` first. */
  out: Output;
  /** Standard error. */
  err: Output;
  /** A typed path made absolute, `~` included. */
  absolute: <Typed extends string | undefined>(typed: Typed) => string | Extract<Typed, undefined>;
  /** One trimmed line from the person. Check `interactive` first. */
  ask(question: string): Promise<string>;
  untilStopped: Terminal['untilStopped'];
  buildThread?: string;
}

/** What the options that commands share come to. */
export interface Flags {
  json?: boolean;
  dryRun?: boolean;
  listing?: Output['listing'];
}

export function createContext(terminal: Terminal, host: Host, flags: Flags): Context {
  const { json = false, dryRun = false, listing } = flags;
  const progress = new ProgressLine(terminal.stderr);
  const isInteractive = (): boolean => !json && Boolean(terminal.stdout.isTTY && terminal.stdin.isTTY);
  let engine: { run: Run } | undefined;

  function absolute(typed: string | undefined): string | undefined {
    if (typed === '') throw new UserError('A path is empty. Use . for the current folder.');
    return typed && expandPath(typed, host, path.isAbsolute(typed) ? typed : terminal.cwd);
  }

  return {
    host,
    json,
    dryRun,
    out: new Output(terminal.stdout, host, { listing }),
    err: new Output(terminal.stderr, host),
    get interactive() {
      return isInteractive();
    },
    absolute: absolute as Context['absolute'],
    untilStopped: () => terminal.untilStopped(),
    buildThread: terminal.buildThread,
    async run(name, input) {
      const { createEngine } = await import('../engine/engine');
      engine ??= createEngine({
        host,
        buildThread: terminal.buildThread,
        whileWriting: terminal.onInterrupt,
        onProgress: (report) => progress.show(report),
      });
      try {
        return await engine.run(name, input);
      } finally {
        progress.clear();
      }
    },
    async ask(question) {
      if (!isInteractive()) throw new UserError(`There is no terminal to ask: ${question}`);
      const { ask } = await import('./ask');
      return ask(terminal, question);
    },
  };
}
