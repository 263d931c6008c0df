import { spawn, spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import which from 'which';
import { errorCode, UserError } from '../../shared/errors';
import { printable } from '../../shared/text';
import { redact } from '../core/source-address';
import { exists, realPath } from './files';
import type { Host } from './host';

export interface GitOptions {
  host: Host;
  cwd: string;
  /** Pieces are asked for only as git takes them. */
  input?: Buffer | string | Generator<Buffer>;
  /** For `git`, how long it may stay silent. For `gitSync`, how long it may take. */
  timeoutMs?: number;
  /** Git and ssh may ask for a login, if there is a terminal. */
  prompt?: boolean;
  signal?: AbortSignal;
  /** Hears of each piece of standard error as it comes, logins and all. */
  onStderr?(text: string): void;
}

/** A failed git is a result, since many commands answer by their exit code. Not finding or finishing is a `UserError`. */
export interface GitResult {
  ok: boolean;
  code: number | null;
  stdout: Buffer;
  /** Free of credentials. */
  stderr: string;
}

const TIMEOUT_MS = 60_000;
/** Time for a person to answer a login prompt. */
const TYPING_MS = 90_000;
const MAX_OUTPUT = 2 ** 30;

/** Set when we are started from a git hook. They would aim every command at that hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|REPLACE_REF_BASE|QUARANTINE_PATH|CONFIG|DEFAULT_HASH|DEFAULT_REF_FORMAT)$/i;

const SETTINGS = [
  `core.hooksPath=${os.devNull}`,
  'core.fsmonitor=false',
  'protocol.ext.allow=never',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

/** A login item's PATH lacks these. Git's credential helpers live there too. */
function usualFolders({ platform, home, env }: Host): string[] {
  if (platform === 'win32') {
    const programs = [env.ProgramFiles ?? 'C:\\Program Files', path.join(home, 'AppData/Local/Programs')];
    return [...programs.map((folder) => path.join(folder, 'Git/cmd')), path.join(home, 'scoop/shims')];
  }
  const nix = [path.join(home, '.nix-profile/bin'), '/run/current-system/sw/bin'];
  return ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', ...nix, '/usr/bin', '/bin'];
}

const APPLE_GIT = '/usr/bin/git';
/** By `xcode-select`: the git that it last led to. Asking costs a process. */
const developerGits = new Map<string, string>();

/** Without the developer tools, Apple's git only opens a dialog that offers to install them. */
function hasDeveloperTools(select: string): boolean {
  if (exists(developerGits.get(select) ?? '')) return true;
  const { status, stdout } = spawnSync(select, ['--print-path'], { encoding: 'utf8', timeout: TIMEOUT_MS });
  // It goes on naming a folder that has been deleted.
  const real = status === 0 ? path.join(stdout.trim(), APPLE_GIT) : '';
  developerGits.set(select, real);
  return exists(real);
}

function findGit({ platform }: Host, folders: readonly string[]): string | undefined {
  // By full path, since on Windows `which` would try the current folder first.
  const find = (name: string, fits = (_file: string): boolean => true): string | undefined =>
    folders.map((folder) => path.join(folder, name)).find((file) => which.sync(file, { nothrow: true }) && fits(file));
  const name = process.platform === 'win32' ? 'git.exe' : 'git';
  if (platform !== 'darwin') return find(name);
  const other = find(name, (file) => realPath(file) !== APPLE_GIT);
  if (other) return other;
  const select = find('xcode-select');
  return !select || hasDeveloperTools(select) ? find(name) : undefined;
}

function launch({ host, prompt }: GitOptions): { program: string; env: NodeJS.ProcessEnv; asks: boolean } {
  const inherited = Object.entries(host.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const isPath = ([name]: [string, unknown]): boolean => name.toUpperCase() === 'PATH';
  const given = inherited.find(isPath)?.[1]?.split(path.delimiter) ?? [];
  const folders = [...given, ...usualFolders(host)].filter((folder) => path.isAbsolute(folder));
  const program = findGit(host, folders);
  if (!program) {
    const how = host.platform === 'darwin' ? "Apple's command line tools, or Homebrew's git," : 'it';
    throw new UserError(`Git is not installed. Install ${how} and try again. Searched ${folders.join(', ')}.`);
  }
  const asks = Boolean(prompt && process.stdin?.isTTY && process.stderr.isTTY);
  const env = {
    ...Object.fromEntries(inherited.filter((entry) => !isPath(entry))),
    PATH: folders.join(path.delimiter),
    LC_ALL: 'C',
    // Of the proxy variables, curl takes this one only in lower case.
    ...(host.env.HTTP_PROXY && !host.env.http_proxy && { http_proxy: host.env.HTTP_PROXY }),
    GIT_OPTIONAL_LOCKS: '0',
    ...(!asks && { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never' }),
  };
  return { program, env, asks };
}

function tooSlow(timeoutMs: number): UserError {
  return new UserError(`Git timed out after ${timeoutMs / 1000} seconds.`);
}

export function gitSync(args: string[], options: GitOptions & { input?: Buffer | string }): GitResult {
  const { cwd, input, timeoutMs = TIMEOUT_MS } = options;
  const { program, env } = launch({ ...options, prompt: false });
  const settings = { cwd, env, input, timeout: timeoutMs, maxBuffer: MAX_OUTPUT, windowsHide: true };
  const { error, status, stdout, stderr } = spawnSync(program, [...SETTINGS, ...args], settings);
  if (errorCode(error) === 'ETIMEDOUT') throw tooSlow(timeoutMs);
  // EPIPE: git ended without reading its input, and its exit code says why.
  if (error && errorCode(error) !== 'EPIPE') throw new UserError(`Cannot run git in ${cwd} (${errorCode(error)}).`);
  return { ok: status === 0, code: status, stdout, stderr: redact(stderr.toString()) };
}

export async function git(args: string[], options: GitOptions): Promise<GitResult> {
  const { cwd, input, signal } = options;
  const { program, env, asks } = launch(options);
  const timeoutMs = (options.timeoutMs ?? TIMEOUT_MS) + (asks ? TYPING_MS : 0);
  signal?.throwIfAborted();
  // A session of its own has no terminal for ssh to ask on, and can be ended together with git's helpers.
  const detached = !asks && process.platform !== 'win32';
  const child = spawn(program, [...SETTINGS, ...args], { cwd, env, detached, windowsHide: true });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  let release = (): void => {};
  return new Promise<GitResult>((resolve, reject) => {
    const stop = (reason: unknown): void => {
      reject(reason);
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid);
      } catch (error) {
        if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
      }
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const abort = (): void => stop(signal?.reason);
    const timer = setTimeout(() => stop(tooSlow(timeoutMs)), timeoutMs);
    signal?.addEventListener('abort', abort);
    release = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    };
    let size = 0;
    const into = (chunks: Buffer[]) => (chunk: Buffer) => {
      timer.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_OUTPUT) stop(new UserError('Git gave more than 1 GB of output, which is over the limit.'));
    };
    child.on('error', (error) => reject(new UserError(`Cannot run git in ${cwd} (${errorCode(error)}).`)));
    child.on('close', (code) =>
      resolve({
        ok: code === 0,
        code,
        stdout: Buffer.concat(stdout),
        stderr: redact(Buffer.concat(stderr).toString()),
      }),
    );
    child.stdout.on('data', into(stdout));
    child.stderr.on('data', into(stderr));
    child.stderr.on('data', (chunk: Buffer) => options.onStderr?.(chunk.toString()));
    // Git may end without reading its input, and its exit code says why.
    child.stdin.on('error', () => {});
    if (input === undefined || typeof input === 'string' || Buffer.isBuffer(input)) return void child.stdin.end(input);
    const pieces = Readable.from(input, { objectMode: false });
    pieces
      .on('error', stop)
      .on('data', () => timer.refresh())
      .pipe(child.stdin);
  }).finally(release);
}

const CHATTER = /^(hint:|warning:|To |From |Delta compression|(remote: )?(Total \d|[A-Z][\w ]+: +\d+[%,]))/;

/** Git's own reason for a failure, on one line. A server can put text in it. */
export function gitReason({ stderr, code }: GitResult): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() && !CHATTER.test(line));
  const reason = lines.slice(0, 2).map((line) => line.replace(/^(fatal|error): /, '').replace(/\.?\s*$/, ''));
  return printable(reason.join('; ').slice(0, 400)) || `git ended with status ${code}`;
}

/** The output of a command that has to succeed. */
export async function gitOutput(args: string[], options: GitOptions): Promise<Buffer> {
  const result = await git(args, options);
  if (!result.ok) throw new UserError(`Git failed in ${options.cwd}: ${gitReason(result)}.`);
  return result.stdout;
}
