import http from 'node:http';
import https from 'node:https';
import os from 'node:os';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import zlib from 'node:zlib';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { errorCode, errorMessage, UserError } from '../../shared/errors';
import { printable } from '../../shared/text';
import { megabytes, PACKED_LIMITS, TooLarge } from '../core/packed';
import { type Address, redact } from '../core/source-address';
import { type Access, limitMs, NoLogin, Offline, silenceMs } from './bare-repository';
import { git } from './git';
import { proxyFor } from './proxy';

/** The server answered, with something other than the file. */
export class Refused extends UserError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Limits {
  /** For this file, where it should be far smaller than the limit for all. */
  maxBytes?: number;
  /** `total` is 0 when the server does not say. */
  onData?(done: number, total: number): void;
}

const TOTAL_SECONDS = 600;
const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DECODERS = new Map<string, () => NodeJS.ReadWriteStream>([
  ['gzip', zlib.createGunzip],
  ['x-gzip', zlib.createGunzip],
  ['deflate', zlib.createInflate],
  ['br', zlib.createBrotliDecompress],
]);

export function shownUrl(url: URL): string {
  return printable(url.origin + url.pathname.slice(0, 300));
}

function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

function refusal(url: URL, status: number): UserError {
  const answer = `${status} ${http.STATUS_CODES[status] ?? ''}`.trim();
  if (status === 401) return new NoLogin(`Could not log in to ${shownUrl(url)} (${answer}). Check your login for it.`);
  const advice =
    status >= 500 || status === 429
      ? 'Try again later'
      : `Check the address${status === 403 ? ', and your login for it' : ''}`;
  return new Refused(`Cannot download ${shownUrl(url)}: the server answered ${answer}. ${advice}.`, status);
}

/** The requests for one source. They share its login, its time limit and its size limit. */
export class Downloads {
  private readonly origin: string;
  private readonly typedLogin?: string;
  private savedLogin?: Promise<string | undefined>;
  private received = 0;
  private readonly deadline: number;
  private readonly totalMs: number;
  private readonly running = new Set<AbortController>();
  /** By origin. Each later request would wait as long again. */
  private readonly timedOut = new Map<string, Offline>();
  private closed = false;
  private readonly agents = { http: new http.Agent({ keepAlive: true }), https: new https.Agent({ keepAlive: true }) };

  constructor(
    private readonly access: Access,
    private readonly address: Address,
  ) {
    const url = URL.parse(address.url);
    if (!url) throw new UserError(`${address.source} is not a valid URL.`);
    this.origin = url.origin;
    if (url.username || url.password) this.typedLogin = basic(unescape(url.username), unescape(url.password));
    this.totalMs = limitMs(access.host.env.SKILLKEEP_DOWNLOAD_TIMEOUT, TOTAL_SECONDS);
    this.deadline = Date.now() + this.totalMs;
  }

  /** Ends what is still under way. */
  close(): void {
    this.closed = true;
    for (const controller of this.running) controller.abort();
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  async get(first: URL, limits: Limits = {}): Promise<Buffer> {
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // A login goes to the origin that it was given for, wherever a redirect or an index points.
      const isOurs = url.origin === this.origin;
      const login = isOurs ? (this.typedLogin ?? (await this.savedLogin)) : undefined;
      let answer = await this.request(url, login, limits);
      if (answer.status === 401 && isOurs && !login) {
        const saved = await (this.savedLogin ??= this.askGit(url));
        if (saved) answer = await this.request(url, saved, limits);
      }
      if (answer.body) return answer.body;
      if (!REDIRECTS.has(answer.status) || !answer.location) throw refusal(url, answer.status);
      url = nextUrl(url, answer.location);
    }
    throw new UserError(`Cannot download ${shownUrl(first)}: it redirects over ${MAX_REDIRECTS} times.`);
  }

  /** The login that git's credential helpers hold for a server, so that updates need none typed. Nobody is asked. */
  private async askGit({ protocol, host }: URL): Promise<string | undefined> {
    const input = `protocol=${protocol.slice(0, -1)}\nhost=${host}\n\n`;
    const options = { host: this.access.host, signal: this.access.signal, cwd: os.tmpdir(), input };
    // Naming no repository keeps git from finding one, and its settings, above the temporary folder.
    const result = await git([`--git-dir=${os.devNull}`, 'credential', 'fill'], options).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
    });
    const field = (name: string): string => new RegExp(`^${name}=(.*)`, 'm').exec(String(result?.stdout))?.[1] ?? '';
    return result?.ok ? basic(field('username'), field('password')) : undefined;
  }

  private async request(
    url: URL,
    login: string | undefined,
    limits: Limits,
  ): Promise<{ status: number; location?: string; body?: Buffer }> {
    const { host, signal: cancelled } = this.access;
    cancelled?.throwIfAborted();
    const controller = new AbortController();
    const { signal } = controller;
    if (this.closed) throw new Offline(`The download of ${shownUrl(url)} was stopped.`);
    if (this.timedOut.has(url.origin)) throw this.timedOut.get(url.origin);
    const giveUp = (why: string) => () => {
      this.timedOut.set(url.origin, new Offline(`Cannot download from ${url.origin}: ${why}.`));
      controller.abort(this.timedOut.get(url.origin));
    };
    const silence = setTimeout(
      giveUp(`it timed out after ${silenceMs(host) / 1000} seconds of silence`),
      silenceMs(host),
    );
    const total = setTimeout(
      giveUp(`it timed out after ${this.totalMs / 1000} seconds in all`),
      Math.max(this.deadline - Date.now(), 1),
    );
    const cancel = (): void => controller.abort(cancelled?.reason);
    cancelled?.addEventListener('abort', cancel);
    this.running.add(controller);
    let proxy: URL | undefined;
    let response: http.IncomingMessage | undefined;
    try {
      proxy = proxyFor(url, host.env);
      response = await this.send(url, login, proxy, signal);
      silence.refresh();
      const { statusCode: status = 0, headers } = response;
      if (status === 407) throw new UserError('the proxy wants a login, or refused the one that it was given');
      if (status !== 200) return { status, location: headers.location };
      return { status, body: await this.read(url, response, limits, () => silence.refresh()) };
    } catch (error) {
      if (signal.aborted) throw signal.reason;
      throw failure(url, proxy, response !== undefined, error);
    } finally {
      clearTimeout(silence);
      clearTimeout(total);
      cancelled?.removeEventListener('abort', cancel);
      this.running.delete(controller);
      // A connection that gave its whole answer is kept for the next request.
      if (!response?.readableEnded) controller.abort();
    }
  }

  private send(
    url: URL,
    login: string | undefined,
    proxy: URL | undefined,
    signal: AbortSignal,
  ): Promise<http.IncomingMessage> {
    const secure = url.protocol === 'https:';
    const agent = proxy
      ? new (secure ? HttpsProxyAgent : HttpProxyAgent)(proxy, { signal })
      : this.agents[secure ? 'https' : 'http'];
    const headers = {
      'User-Agent': 'skillkeep',
      Accept: '*/*',
      'Accept-Encoding': 'identity',
      ...(login && { Authorization: login }),
    };
    // Through the proxy agent, the certificate of a server that is named by its IP address is checked against `localhost`.
    const checkServerIdentity: typeof tls.checkServerIdentity = (_, certificate) =>
      tls.checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ''), certificate);
    return new Promise((resolve, reject) => {
      const request = (secure ? https : http).get(
        url.origin + url.pathname + url.search,
        { agent, headers, signal, ...(proxy && { checkServerIdentity }) },
        resolve,
      );
      request.on('error', reject);
      // The agent would pass the proxy's refusal off as the server's answer.
      request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (![200, 407].includes(statusCode)) reject(new Error(`it answered ${statusCode}`));
      });
    });
  }

  private async read(url: URL, response: http.IncomingMessage, limits: Limits, onAlive: () => void): Promise<Buffer> {
    const { maxBytes = Infinity, onData } = limits;
    const check = (size: number, more: number): void => {
      if (size > maxBytes) throw new TooLarge(`${shownUrl(url)} is over ${megabytes(maxBytes)}, which is the limit.`);
      if (this.received + more > PACKED_LIMITS.packedBytes)
        throw new TooLarge(
          `${redact(this.address.source)} is over ${megabytes(PACKED_LIMITS.packedBytes)}, which is the limit.`,
        );
    };
    const stated = Number(response.headers['content-length']) || 0;
    check(stated, stated);
    // Static hosts send what they store, whatever was asked for.
    const decoder = DECODERS.get(response.headers['content-encoding']?.toLowerCase() ?? '');
    const body = decoder ? pipeline(response, decoder(), () => {}) : response;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      onAlive();
      size += chunk.length;
      this.received += chunk.length;
      check(size, 0);
      chunks.push(chunk);
      onData?.(size, decoder ? 0 : stated);
    }
    return Buffer.concat(chunks);
  }
}

/** Where a redirect or an index leads. It is never another protocol, nor a step down from https. */
export function nextUrl(from: URL, location: string): URL {
  const url = URL.parse(location, from.href);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(`${shownUrl(from)} leads to something that is not a web address.`);
  if (from.protocol === 'https:' && url.protocol === 'http:')
    throw new UserError(`${shownUrl(from)} leads to ${shownUrl(url)}, which is not https, so it was not followed.`);
  return url;
}

function failure(url: URL, proxy: URL | undefined, answered: boolean, error: unknown): UserError {
  if (error instanceof TooLarge) return error;
  const code = errorCode(error) ?? '';
  const cannot = `Cannot download ${shownUrl(url)}`;
  if (error instanceof UserError) return new Offline(`${cannot}: ${error.message}.`);
  if (answered) {
    const isDamaged = /^(Z_DATA|ERR__ERROR|HPE_)/.test(code);
    return new Offline(`${cannot}: the download ${isDamaged ? 'is damaged' : 'was cut short'}. Try again.`);
  }
  const reason = printable(
    redact(errorMessage(error) || code)
      .trim()
      .slice(0, 200),
  );
  if (/CERT|SIGNATURE|ISSUER/.test(code)) return new Offline(`${cannot}: its certificate is not trusted (${reason}).`);
  const through = proxy ? ` through the proxy ${proxy.host}` : '';
  return new Offline(`Cannot reach ${shownUrl(url)}${through}: ${reason}. Check the address and the connection.`);
}
