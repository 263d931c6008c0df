// One harness's spelling of a server: writing it, reading it, and telling apart what differs only in spelling.
import { isDeepStrictEqual } from 'node:util';
import { filtered, isRecord } from '../../../shared/collections';
import type { ServerFacts } from '../../harnesses/kinds/mcp';
import {
  coreFields,
  type Fields,
  fieldsOf,
  isBlank,
  isScalar,
  mapValues,
  type Server,
  serverIn,
  spellingFor,
  spellingIn,
  type Texts,
  transportOf,
  withTexts,
} from './server';
import { braced, obstacleIn, soleVariable, toHarness, toLibrary } from './variables';

export interface Written {
  fields: Fields;
  /** By field: a sentence on why the harness would not understand it as the library means it. */
  obstacles: Map<string, string>;
}

const PLACES = { args: 'An argument', env: 'A value in its environment', headers: 'A header' };

/** Moves each reference that the harness can state by a variable's name alone into the field for that. */
function forwarded(server: Server, { forwards }: ServerFacts): { rest: Server; fields: Fields } {
  if (!forwards) return { rest: server, fields: {} };
  const passed = Object.keys(server.env).filter((key) => soleVariable(server.env[key]!) === key);
  const { Authorization = '' } = server.headers;
  const bearer = Authorization.startsWith('Bearer ') ? soleVariable(Authorization.slice('Bearer '.length)) : undefined;
  const headers = filtered(server.headers, (_, key) => !bearer || key !== 'Authorization');
  return {
    rest: {
      ...server,
      env: filtered(server.env, (_, key) => !passed.includes(key)),
      headers: filtered(headers, (text) => !soleVariable(text)),
    },
    fields: {
      [forwards.env]: passed,
      [forwards.bearer]: bearer,
      [forwards.headers]: filtered(mapValues(headers, soleVariable), (name) => name !== undefined),
    },
  };
}

export function write(server: Server, facts: ServerFacts): Written {
  const obstacles = new Map<string, string>();
  const spelling = spellingFor(server.transport, facts);
  const target = (spelling ?? spellingFor('http', facts)!)[1];
  if (!spelling) obstacles.set(target, `${facts.name} cannot reach a server over ${server.transport.toUpperCase()}.`);
  const { rest, fields } = forwarded(server, facts);
  const translated = withTexts(rest, (text, part) => {
    const obstacle = obstacleIn(text, facts);
    const field =
      part === 'env' || part === 'headers' ? facts[part] : part === 'args' && !facts.joinsCommand ? part : target;
    const place =
      part in PLACES ? PLACES[part as 'args'] : server.transport === 'stdio' ? 'Its command' : 'Its address';
    if (obstacle && !obstacles.has(field)) obstacles.set(field, `${place} ${obstacle}.`);
    return toHarness(text, facts, part === 'env' || part === 'headers');
  });
  return { fields: tidy({ ...fieldsOf(translated, facts), ...fields }, facts), obstacles };
}

/** Of tidy fields. Throws a `UserError` with a clause. */
export function read(fields: Fields, facts: ServerFacts): Server {
  const server = withTexts(serverIn(fields, facts), (text) => toLibrary(text, facts));
  if (!facts.forwards) return server;
  const { env, headers, bearer } = mapValues(facts.forwards, (field) => fields[field]);
  const references = (names: Fields): Texts =>
    mapValues(
      filtered(names, (name) => typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name)),
      (name) => `\${${name}}`,
    );
  if (server.transport === 'stdio') {
    const passed = references(Object.fromEntries((Array.isArray(env) ? env : []).map((name) => [name, name])));
    return { ...server, env: { ...passed, ...server.env } };
  }
  const token = mapValues(references({ Authorization: bearer }), (reference) => `Bearer ${reference}`);
  return { ...server, headers: { ...server.headers, ...references(isRecord(headers) ? headers : {}), ...token } };
}

/** The one spelling of all those that mean the same to the harness. */
export function tidy(entry: Fields, facts: ServerFacts): Fields {
  const core = coreFields(facts);
  const text = (value: unknown): unknown => (isScalar(value) ? braced(String(value), facts) : value);
  const fields = mapValues(
    filtered(entry, (value, key) => {
      if (core.includes(key)) return !isBlank(value);
      return value !== null && value !== undefined && !isDeepStrictEqual(value, facts.implied?.[key]);
    }),
    (value, key) => {
      if (!core.includes(key)) return value;
      if (Array.isArray(value))
        return key === facts.forwards?.env && value.every(isScalar) ? [...new Set(value)].sort() : value.map(text);
      return isRecord(value) ? mapValues(value, text) : typeof value === 'string' ? text(value) : value;
    },
  );
  const spelling = spellingIn(fields, facts);
  if (!spelling) return fields;
  const [, field, type] = spellingFor(transportOf(spelling, fields), facts)!;
  const { type: _, [spelling[1]]: target, ...rest } = fields;
  return field in rest ? fields : { ...(type && { type }), [field]: target, ...rest };
}
