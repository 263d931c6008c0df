import net from 'node:net';
import { UserError } from '../../shared/errors';
import type { Host } from './host';

type Env = Host['env'];

function variable(env: Env, name: string): string {
  return env[name.toLowerCase()]?.trim() || env[name]?.trim() || '';
}

function isInRange(host: string, range: string): boolean {
  const [address = '', bits = ''] = range.split('/');
  const version = net.isIP(address);
  if (!version || net.isIP(host) !== version || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128))
    return false;
  const [list, family] = [new net.BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
  list.addSubnet(address, Number(bits), family);
  return list.check(host, family);
}

/** As curl and git read it: `*`, a name with all below it, or an address or a range. A port may follow. */
function isExempt(url: URL, rule: string): boolean {
  const bare = (name: string): string => name.replace(/^\[|\]$|^\*?\.|\.$/g, '');
  const host = bare(url.hostname);
  if (rule.includes('/')) return isInRange(host, rule);
  const [, name = rule, port] = /^([^:]+|\[.+\]):(\d+)$/.exec(rule) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return name === '*' || host === bare(name) || (!net.isIP(host) && host.endsWith(`.${bare(name)}`));
}

/** The proxy for a URL, by `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. The lower-case spelling goes first. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = variable(env, name);
  const rules =
    variable(env, 'NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!value || rules.some((rule) => isExempt(url, rule))) return undefined;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  // The value may hold a password, so it is not repeated.
  if (!proxy || !/^https?:$/.test(proxy.protocol))
    throw new UserError(`${name} is not the address of an http or https proxy`);
  return proxy;
}
