import { type ChildProcess, spawnSync, type StdioOptions } from 'node:child_process';
import spawn from 'cross-spawn';
import { errorCode, errorMessage } from '../../../shared/errors';
import { count } from '../../../shared/text';
import type { Host } from '../host';
import { onInterrupt } from './scratch';

/** The client gave no usable answer. The message continues a sentence that starts with its name. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';
}

export interface Launch {
  program: string;
  args: string[];
  dir: string;
  env: Host['env'];
  seconds: number;
  stdio: StdioOptions;
}

export interface Running {
  child: ChildProcess;
  /** Gives the end of its standard error once it has exited. Rejects unless it succeeded. */
  exited: Promise<string>;
}

/** How long a dead client's pipes may stay open, held by something that it started. */
const DRAIN_MS = 500;

function endTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    // Windows reuses the id of an ended process at once.
    if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    // macOS answers EPERM for a group that has only zombies left.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}

/** Starts a client in a process group of its own, and ends the whole group however `listen` turns out. */
export async function withClient<T>(launch: Launch, listen: (running: Running) => Promise<T>): Promise<T> {
  const { program, args, dir, env, seconds, stdio } = launch;
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, { cwd: dir, env: { ...env, PWD: dir }, stdio, detached, windowsHide: true });
  const forget = onInterrupt(() => endTree(child));

  let complaint = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-2000)));
  const gone = new Promise<void>((resolve, reject) => {
    child.on('error', (error) => reject(new NoAnswer(`could not be started (${errorMessage(error)})`)));
    child.on('close', () => resolve()).on('exit', () => setTimeout(resolve, DRAIN_MS).unref());
  });
  const exited = gone.then(() => {
    if (child.exitCode === 0) return complaint;
    const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with status ${child.exitCode}`;
    const said = complaint.trim().replace(/\s+/g, ' ').slice(-300);
    throw new NoAnswer(said ? `${how} (${said})` : how);
  });

  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new NoAnswer(`gave no answer in ${count(seconds, 'second')}`)), seconds * 1000);
  });
  try {
    return await Promise.race([listen({ child, exited }), late]);
  } finally {
    clearTimeout(timer);
    endTree(child);
    await exited.catch(() => {});
    for (const stream of child.stdio) stream?.destroy();
    forget();
  }
}
