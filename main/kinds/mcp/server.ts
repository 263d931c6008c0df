// A server as the library states it, and the plain data that every harness's entry is made of.
import { filtered, isRecord } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { SERVER_FACTS, type ServerFacts, type Spelling, type Transport } from '../../harnesses/kinds/mcp';

export type Fields = Record<string, unknown>;
export type Texts = Record<string, string>;

/** What every harness can be told. Its texts refer to variables as the library does. */
export interface Server {
  transport: Transport;
  /** The command, or the address. */
  target: string;
  args: string[];
  env: Texts;
  headers: Texts;
}

export const LIBRARY_SHAPE = SERVER_FACTS['claude-code']!;

export const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((one) => typeof one === 'string');
export const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

export const mapValues = <A, B>(map: Record<string, A>, change: (value: A, key: string) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));

export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** Each text in a value, however deep. */
export function parseFields(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a token.
    throw new UserError('it is not valid JSON');
  }
  if (!isRecord(value)) throw new UserError('it is not a map of fields');
  return value;
}

/** The sections of a library's entry that are for one harness each. */
export const sectionsOf = (entry: Fields): Record<string, Fields> => (entry.harnesses ?? {}) as Record<string, Fields>;

export const isSwitchedOff = (entry: Fields): boolean => entry.disabled === true || entry.enabled === false;

/** The fields in which a harness states what a `Server` holds. */
export function coreFields({ spellings, joinsCommand, env, headers, forwards }: ServerFacts): string[] {
  const targets = spellings.map(([, field]) => field);
  return [
    ...new Set(['type', ...targets, ...(joinsCommand ? [] : ['args']), env, headers, ...Object.values(forwards ?? {})]),
  ];
}

/** How an entry says what kind of server it is. A `type` that the harness never reads does not count. */
export function spellingIn(entry: Fields, { spellings }: ServerFacts): Spelling | undefined {
  const readsType = spellings.some(([, , type]) => type);
  return spellings.find(([, field, type]) => entry[field] !== undefined && (!readsType || type === entry.type));
}

/** An entry that leaves the choice to the harness is taken for SSE only if its address says so. */
export function transportOf([transport, field]: Spelling, entry: Fields): Transport {
  if (transport !== 'either') return transport;
  return /\/sse\/?(?:[?#]|$)/.test(String(entry[field])) ? 'sse' : 'http';
}

export function spellingFor(transport: Transport, { spellings }: ServerFacts): Spelling | undefined {
  return spellings.find(([one]) => one === transport || (one === 'either' && ['http', 'sse'].includes(transport)));
}

/** Reads the fields alone, and leaves their texts as they are. Throws a `UserError` with a clause that quotes no value. */
export function serverIn(entry: Fields, facts: ServerFacts): Server {
  const spelling = spellingIn(entry, facts);
  if (!spelling) {
    const hasTarget = facts.spellings.some(([, field]) => entry[field] !== undefined);
    throw new UserError(hasTarget ? 'its "type" does not fit its other fields' : 'it has no command and no address');
  }
  const listAt = (field: string): string[] => {
    const value = entry[field] ?? [];
    if (!Array.isArray(value) || !value.every(isScalar)) throw new UserError(`its "${field}" is not a list of texts`);
    return value.map(String);
  };
  const mapAt = (field: string): Texts => {
    const value = entry[field] ?? {};
    if (!isRecord(value) || !Object.values(value).every(isScalar))
      throw new UserError(`its "${field}" is not a map of texts`);
    return mapValues(value, String);
  };
  const [transport, field] = [transportOf(spelling, entry), spelling[1]];
  const isLocal = transport === 'stdio';
  const [target, ...args] =
    isLocal && facts.joinsCommand ? listAt(field) : [entry[field], ...(isLocal ? listAt('args') : [])];
  if (typeof target !== 'string' || target.trim() === '') throw new UserError(`its "${field}" is empty or not a text`);
  return {
    transport,
    target,
    args: args as string[],
    env: isLocal ? mapAt(facts.env) : {},
    headers: isLocal ? {} : mapAt(facts.headers),
  };
}

/** The inverse of `serverIn`. A transport that the harness lacks is spelled as HTTP. */
export function fieldsOf({ transport, target, args, env, headers }: Server, facts: ServerFacts): Fields {
  const [, field, type] = spellingFor(transport, facts) ?? spellingFor('http', facts)!;
  const program =
    transport === 'stdio' && facts.joinsCommand ? { [field]: [target, ...args] } : { [field]: target, args };
  return filtered({ type, ...program, [facts.env]: env, [facts.headers]: headers }, (value) => !isBlank(value));
}

/** The server with each of its texts changed. `part` says where the text stands. */
export function withTexts(server: Server, change: (text: string, part: keyof Server) => string): Server {
  return {
    transport: server.transport,
    target: change(server.target, 'target'),
    args: server.args.map((text) => change(text, 'args')),
    env: mapValues(server.env, (text) => change(text, 'env')),
    headers: mapValues(server.headers, (text) => change(text, 'headers')),
  };
}
