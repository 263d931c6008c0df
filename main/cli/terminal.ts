import { errorCode } from '../../shared/errors';

export interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** What a command line runs in. Tests pass their own. */
export interface Terminal {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: Stream;
  stderr: Stream;
  cwd: string;
}

export function processTerminal(): Terminal {
  // A reader such as `head` may leave early. The command still finishes its writes and keeps its exit status.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (errorCode(error) !== 'EPIPE') process.exitCode = 2;
    });
  }
  return {
    stdout: process.stdout,
    stderr: process.stderr,
    // Opening standard input takes time, and the working folder may be gone. Most commands need neither.
    get stdin() {
      return process.stdin;
    },
    get cwd() {
      return process.cwd();
    },
  };
}
