import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import type { Progress } from '../../shared/status';
import type { Address } from '../core/source-address';
import type { Entry } from '../core/source-listing';
import { onInterrupt } from './clients/scratch';
import { git, gitOutput, gitReason, type GitOptions, type GitResult } from './git';
import type { Host } from './host';

/** A bare repository of our own. Nothing is ever checked out, so no filter, hook or link of a source takes effect. */
export interface Repository extends Pick<GitOptions, 'host' | 'prompt' | 'signal'> {
  folder: string;
  /** A transfer reports the fraction that is done, of a total of 1. */
  progress?(progress: Progress): void;
}

export type Access = Omit<Repository, 'folder'>;

/** The server did not answer, as opposed to refusing. */
export class Offline extends UserError {}

/** A server may say this of a repository that does not exist, too. */
export class NoLogin extends UserError {}

/** An address is not of the kind that it was tried as, and may be of another. `telling` says that it came close. */
export class NotThere extends UserError {
  constructor(
    message: string,
    readonly telling = false,
  ) {
    super(message);
  }
}

const SILENCE_SECONDS = 30;
const MAX_REDIRECTS = 10;
const MAX_ENTRIES = 1_000_000;

function optionsOf({ folder, ...rest }: Repository, input?: GitOptions['input']): GitOptions {
  return { ...rest, cwd: folder, input };
}

export function run(repository: Repository, args: string[], input?: GitOptions['input']): Promise<Buffer> {
  return gitOutput(['--git-dir=.', ...args], optionsOf(repository, input));
}

/** For a command whose failure is an answer. */
export function tryRun(repository: Repository, args: string[]): Promise<GitResult> {
  return git(['--git-dir=.', ...args], optionsOf(repository));
}

export async function initialise(repository: Repository): Promise<void> {
  fs.mkdirSync(repository.folder, { recursive: true, mode: 0o700 });
  // The user's defaults for new repositories do not suit this one: it must match servers, and its ref locks are cleared by name.
  const formats = ['-c', 'init.defaultObjectFormat=sha1', '-c', 'init.defaultRefFormat=files'];
  await gitOutput([...formats, 'init', '--quiet', '--bare', '--template=', '.'], optionsOf(repository));
}

export async function inTemporaryRepository<T>(
  settings: Access,
  work: (repository: Repository) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  const signal = settings.signal ? AbortSignal.any([settings.signal, stopper.signal]) : stopper.signal;
  const repository = { ...settings, signal, folder: fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-fetch-')) };
  const remove = (): void => fs.rmSync(repository.folder, { recursive: true, force: true, maxRetries: 3 });
  // The daemon and the app hear signals themselves, and stop their work through `signal`.
  const isCommandLine = settings.prompt && !('type' in process);
  const forget = isCommandLine
    ? onInterrupt(() => {
        stopper.abort();
        remove();
      })
    : undefined;
  try {
    await initialise(repository);
    return await work(repository);
  } finally {
    forget?.();
    remove();
  }
}

/** From a variable that gives seconds. */
export function limitMs(given: string | undefined, usualSeconds: number): number {
  return 1000 * (Number(given) > 0 ? Math.min(Number(given), 86_400) : usualSeconds);
}

export function silenceMs(host: Host): number {
  return limitMs(host.env.SKILLKEEP_GIT_TIMEOUT, SILENCE_SECONDS);
}

function settingsFor(url: string): string[] {
  const login = /^https?:\/\/([^/]*)@/.exec(url)?.[1];
  return [
    // `user` allows http where the user's own settings lead to it, and not where a server does.
    url.startsWith('https:') && 'protocol.http.allow=user',
    // A helper would store a typed password, or erase the one that it has when the typed one is wrong.
    login?.includes(':') && 'credential.helper=',
    // Git carries a login on to wherever it was redirected.
    login && 'http.followRedirects=false',
  ].flatMap((setting) => (setting ? ['-c', setting] : []));
}

function notHttps(source: string): Offline {
  return new Offline(`${source} redirects to an address that is not https, so it was not followed.`);
}

/** Where a repository has moved to, from git's trace of its request. The login goes along only within its origin. */
function movedTo({ url, source }: Address, trace: string): string | undefined {
  const location = /Recv header: location: *(\S+)/i.exec(trace)?.[1];
  const from = URL.parse(`${url.replace(/\/$/, '')}/info/refs`);
  const to = from && location && URL.parse(location, from.href);
  if (!to || !/^https?:$/.test(to.protocol) || !to.pathname.endsWith('/info/refs')) return undefined;
  if (from.protocol === 'https:' && to.protocol !== 'https:') throw notHttps(source);
  const login = to.origin === from.origin ? `${from.username}${from.password && `:${from.password}`}@` : '';
  return `${to.protocol}//${login}${to.host}${to.pathname.slice(0, -'/info/refs'.length)}`;
}

/** Runs `git COMMAND -- URL REFS`, and gives up on a server that has gone silent. */
export async function contact(
  repository: Repository,
  address: Address,
  command: string[],
  refs: string[],
  redirects = 0,
): Promise<GitResult> {
  const { host, progress, signal } = repository;
  const onStderr = (text: string): void => {
    const percent = /.*Receiving objects: +(\d+)%/s.exec(text)?.[1];
    if (percent) progress?.({ label: `Fetching ${address.source}`, done: Number(percent) / 100, total: 1 });
  };
  const settings = ['--git-dir=.', ...settingsFor(address.url)];
  const ask = (args: string[], env = {}): Promise<GitResult> => {
    const options = { ...optionsOf(repository), host: { ...host, env: { ...host.env, ...env } } };
    return git([...settings, ...args], { ...options, timeoutMs: silenceMs(host), onStderr }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error instanceof UserError ? new Offline(`Cannot reach ${address.source}. ${error.message}`) : error;
    });
  };
  const result = await ask([...command, '--', address.url, ...refs]);
  const isOursToFollow = settings.includes('http.followRedirects=false') && /error: 30[12378]/.test(result.stderr);
  if (result.ok || !isOursToFollow || redirects === MAX_REDIRECTS) return result;
  const traced = await ask(['ls-remote', '--', address.url, 'HEAD'], {
    GIT_TRACE_CURL: '1',
    GIT_TRACE_CURL_NO_DATA: '1',
  });
  const url = movedTo(address, traced.stderr);
  return url ? contact(repository, { ...address, url }, command, refs, redirects + 1) : result;
}

export function unreachable({ source }: Address, result: GitResult): UserError {
  const cut = /early EOF|unexpected disconnect|transfer closed|bytes of body are still expected/i;
  const login = /authenticat|could not read (username|password)|permission denied \(|error: 40[13]/i;
  const silent =
    /could not resolve|failed to connect|unable to (connect|look up)|connect to host|timed out|connection reset/i;
  const reason = gitReason(result);
  if (cut.test(result.stderr)) return new Offline(`The transfer from ${source} was cut short. Try again.`);
  if (/Protocol "?http"? (is )?(not supported|disabled)/i.test(result.stderr)) return notHttps(source);
  if (/(error:|code|response) 407/.test(result.stderr))
    return new Offline(`Cannot reach ${source}: the proxy wants a login, or refused the one that it was given.`);
  if (/Host key verification failed/.test(result.stderr)) {
    return new NoLogin(
      `Ssh does not trust the host key of ${source}: it is new, or has changed. Connect with ssh to check it.`,
    );
  }
  if (login.test(result.stderr)) {
    return new NoLogin(`Git could not log in to ${source}: ${reason}. Check the address, and your git login for it.`);
  }
  return silent.test(result.stderr)
    ? new Offline(`Cannot reach ${source}: ${reason}. Check the address and the connection.`)
    : new UserError(`Cannot read ${source}: ${reason}. Check the address.`);
}

/** `--keep` and `--progress` make git report as data arrives, which tells a slow server from a silent one. */
export function fetch(
  repository: Repository,
  address: Address,
  refs: string[],
  ...flags: string[]
): Promise<GitResult> {
  const command = ['fetch', '--progress', '--keep', '--no-tags', '--no-recurse-submodules', ...flags];
  return contact(repository, address, command, refs);
}

export function isMissingRef({ stderr }: GitResult): boolean {
  return /couldn't find remote ref|not our ref|unadvertised object/i.test(stderr);
}

export async function commitOf(repository: Repository, name: string): Promise<string | undefined> {
  const { ok, stdout } = await tryRun(repository, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
  return ok ? stdout.toString().trim() : undefined;
}

/** The commit that a branch, tag or commit name stands for. Only that one is fetched, unless `history` is set. */
export async function fetchCommit(
  repository: Repository,
  address: Address,
  ref = 'HEAD',
  history = false,
): Promise<string> {
  const isCommit = /^[0-9a-f]{7,64}$/i.test(ref);
  let result = await fetch(repository, address, [ref], ...(history ? [] : ['--depth=1']));
  if (/does not support shallow/i.test(result.stderr)) result = await fetch(repository, address, [ref]);
  let commit = result.ok ? await commitOf(repository, 'FETCH_HEAD') : undefined;
  // A short name, or a server that only gives out branches and tags.
  if (isCommit && isMissingRef(result)) {
    result = await fetch(repository, address, ['+refs/heads/*:refs/all/heads/*', '+refs/tags/*:refs/all/tags/*']);
    commit = await commitOf(repository, ref);
  }
  if (commit) return commit;
  if (!result.ok && !isMissingRef(result)) throw unreachable(address, result);
  if (ref !== 'HEAD') throw new UserError(`${address.source} has no branch, tag or commit called ${ref}.`);
  throw new UserError(`${address.source} is empty, or has no default branch.`, { advice: 'Name one with --ref.' });
}

/** In the order asked for. */
export async function readBlobs(repository: Repository, ids: readonly string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const output = await run(repository, ['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`);
  let offset = 0;
  return ids.map((id) => {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new UserError(`The repository lacks the object ${id}.`);
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** Splits what `ls-tree -z --long` printed. Each string is a copy, since a slice would keep all of the text alive. */
function* rowsOf(output: Buffer): Generator<{ file: string; mode: string; id: string; size: number }> {
  for (let start = 0, count = 1; start < output.length; count++) {
    if (count > MAX_ENTRIES) throw new UserError('The repository has over a million files.');
    const [tab, end] = [output.indexOf(9, start), output.indexOf(0, start)];
    const idAt = output.indexOf(32, start + 7) + 1;
    const sizeAt = output.indexOf(32, idAt);
    yield {
      file: output.toString('utf8', tab + 1, end),
      mode: output.toString('latin1', start, start + 6),
      id: output.toString('latin1', idAt, sizeAt),
      size: Number(output.toString('latin1', sizeAt, tab)),
    };
    start = end + 1;
  }
}

/** Every file, link and submodule of a commit, made one at a time. */
export async function listCommit(repository: Repository, commit: string): Promise<Iterable<[string, Entry]>> {
  const output = await run(repository, ['ls-tree', '-r', '-z', '--long', commit]);
  const links: string[] = [];
  for (const { mode, id, size } of rowsOf(output)) if (mode === '120000' && size <= 4096) links.push(id);
  const targets = new Map((await readBlobs(repository, links)).map((bytes, at) => [links[at], bytes.toString()]));
  return (function* (): Generator<[string, Entry]> {
    for (const { file, mode, id, size } of rowsOf(output)) {
      if (mode === '160000') yield [file, { kind: 'submodule' }];
      else if (mode === '120000') yield [file, { kind: 'link', target: targets.get(id) ?? '/' }];
      else yield [file, { kind: 'file', id, size, executable: mode === '100755' }];
    }
  })();
}
