import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface Stub {
  url: string;
  /** Emits `request` with each JSON body. */
  requests: EventEmitter<{ request: [unknown] }>;
  /** Names the stub as the proxy, which keeps a client that honours proxies off the network. */
  env: Record<string, string>;
}

/** A loopback server that refuses everything, for as long as one client runs. It passes nothing on. */
export async function withStub<T>(work: (stub: Stub) => Promise<T>): Promise<T> {
  const requests: Stub['requests'] = new EventEmitter();
  const server = http.createServer((request, response) => {
    const refuse = (): void =>
      void response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":{"message":"No model"}}');
    json(request).then((body) => {
      requests.emit('request', body);
      refuse();
    }, refuse);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxies = Object.entries({ HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: '127.0.0.1' });
  const env = Object.fromEntries([...proxies, ...proxies.map(([name, value]) => [name.toLowerCase(), value])]);
  try {
    return await work({ url, requests, env });
  } finally {
    server.close().closeAllConnections();
  }
}
