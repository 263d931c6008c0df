// Servers that a test starts on loopback, and that end with it.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempFolder, writeFiles } from '../support/files';

export const SSHD = '/usr/sbin/sshd';
export const PAGE = '<!DOCTYPE html>\n<html><body><form>Sign in</form></body></html>';

/** An add fails with this message, and writes nothing. */
export async function expectRefused(home, source, message) {
  const before = home.snapshot();
  await expect(home.run('sources.add', { source })).rejects.toThrow(message);
  expect(home.snapshot()).toEqual(before);
}

/** `open` holds the connections that the other side has not closed. */
async function listen(server) {
  const open = new Set();
  server.on('connection', (socket) => {
    open.add(socket);
    socket.on('close', () => open.delete(socket)).on('error', () => {});
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    for (const socket of open) socket.destroy();
    server.close();
  });
  return { host: `127.0.0.1:${server.address().port}`, open };
}

/** A key and a certificate for 127.0.0.1. `env` makes Node and git trust it in a new process. */
export function certificate() {
  const folder = tempFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test';
  const rest = '-addext subjectAltName=IP:127.0.0.1 -keyout key -out cert';
  execFileSync('openssl', `${request} ${rest}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => path.join(folder, name));
  return {
    key: fs.readFileSync(key),
    cert: fs.readFileSync(cert),
    env: { NODE_EXTRA_CA_CERTS: cert, GIT_SSL_CAINFO: cert },
  };
}

/** `routes` maps a path to a body or a handler, and may change. `*` takes the rest. `seen` lists the requests. */
export async function website(routes, { login, tls } = {}) {
  const seen = [];
  const handler = (request, response) => {
    const { authorization } = request.headers;
    seen.push({ url: request.url, login: authorization && atob(authorization.slice('Basic '.length)) });
    if (login && seen.at(-1).login !== login)
      return status(401, { 'WWW-Authenticate': 'Basic realm="test"' })(request, response);
    const route = routes[request.url] ?? routes[request.url.split('?')[0]] ?? routes['*'] ?? status(404);
    return typeof route === 'function' ? route(request, response) : response.end(route);
  };
  const server = await listen(tls ? https.createServer(tls, handler) : http.createServer(handler));
  const scheme = tls ? 'https' : 'http';
  return {
    ...server,
    routes,
    seen,
    url: `${scheme}://${server.host}`,
    as: (who) => `${scheme}://${who}@${server.host}`,
  };
}

export const status = (code, headers) => (_, response) => response.writeHead(code, headers).end();
export const redirect = (to) => status(302, { Location: to });
export const hang = () => {};

/** Promises all of a body, and sends half. Then it closes, or else stays silent. */
export const half =
  (body, closes = true) =>
  (_, response) => {
    response.writeHead(200, { 'Content-Length': body.length });
    response.write(body.subarray(0, body.length >> 1), () => closes && response.destroy());
  };

/** `git http-backend` for the repositories in a folder. `send` may stand in for the sending of a pack. */
export const gitBackend = (root, send) => (request, response) => {
  const [file, query = ''] = request.url.split('?');
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: file,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    REMOTE_USER: 'test',
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    GIT_PROTOCOL: request.headers['git-protocol'],
  };
  const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(child.stdin).on('error', () => {});
  void child.stdout.toArray().then((chunks) => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      output
        .toString('latin1', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    const body = output.subarray(end + 4);
    response.setHeaders(new Map(Object.entries(headers)));
    if (send && body.includes('PACK')) return send(body)(request, response);
    response.writeHead(Number.parseInt(Status)).end(body);
  });
};

/** Passes requests on to one server, and to no other. `seen` lists them. */
export async function proxyTo({ host: target }, login) {
  const seen = [];
  const refusal = ({ headers }, host) => {
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`) return 407;
    return host === target ? undefined : 403;
  };
  const server = http.createServer((request, response) => {
    const refused = refusal(request, URL.parse(request.url)?.host);
    if (refused) return response.writeHead(refused, { 'Proxy-Authenticate': 'Basic realm="test"' }).end();
    seen.push(request.url);
    const onward = http.request(
      request.url,
      { method: request.method, headers: request.headers, agent: false },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (request, socket) => {
    const refused = refusal(request, request.url);
    if (refused)
      return socket.end(
        `HTTP/1.1 ${refused} No\r\nProxy-Authenticate: Basic realm="test"\r\nConnection: close\r\n\r\n`,
      );
    seen.push(`CONNECT ${request.url}`);
    const onward = net.connect(Number(target.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    socket.pipe(onward).on('error', () => socket.destroy());
    onward.pipe(socket);
  });
  return { ...(await listen(server)), seen };
}

/** Accepts connections, and never says a word. */
export const silentServer = () => listen(net.createServer((socket) => socket.resume()));

/** Why a test cannot start an sshd here, if it cannot. */
export function whyNoSshd() {
  if (!fs.existsSync(SSHD) || spawnSync('ssh', ['-V']).error) return 'OpenSSH is not installed';
  return os.userInfo().uid === 0 && !fs.existsSync('/run/sshd')
    ? 'sshd needs /run/sshd when it runs as root'
    : undefined;
}

/**
 * A real sshd for each connection, with keys and a home of its own. `env(key)` makes git use a client that reads nothing of
 * the user's. `limit.bytes` cuts a connection that has sent so much.
 */
export async function sshServer() {
  const folder = tempFolder();
  const at = (name) => path.join(folder, name);
  for (const key of ['host', 'user', 'stranger'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', key, '-f', at(key)]);
  const settings = [
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('user.pub')}`,
    `SetEnv HOME=${folder} ZDOTDIR=${folder} GIT_CONFIG_NOSYSTEM=1`,
    'AuthenticationMethods publickey',
    'KexAlgorithms curve25519-sha256',
    'PermitUserRC no',
    'DisableForwarding yes',
    'StrictModes no',
    'UsePAM no',
  ];
  writeFiles(folder, { sshd_config: settings.join('\n') });
  const limit = { bytes: Infinity };
  const server = await listen(
    net.createServer((socket) => {
      const child = spawn(SSHD, ['-i', '-e', '-f', at('sshd_config')], { stdio: ['pipe', 'pipe', 'ignore'] });
      let sent = 0;
      child.stdout.on('data', (chunk) => (sent += chunk.length) > limit.bytes && socket.destroy());
      child.stdout.pipe(socket.setNoDelay());
      socket
        .on('close', () => child.kill())
        .pipe(child.stdin)
        .on('error', () => {});
    }),
  );
  writeFiles(folder, { known: `[127.0.0.1]:${server.host.split(':')[1]} ${fs.readFileSync(at('host.pub'))}` });
  const env = (key = 'user', known = at('known')) => ({
    GIT_SSH_COMMAND:
      `ssh -F none -i ${at(key)} -o IdentitiesOnly=yes -o IdentityAgent=none ` +
      `-o UserKnownHostsFile=${known} -o GlobalKnownHostsFile=none`,
  });
  return { ...server, url: `ssh://${os.userInfo().username}@${server.host}`, env, limit };
}
