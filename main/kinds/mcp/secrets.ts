// Finds the literal secrets in a server's entry, in any harness's shape, and puts references in their places.
import { isRecord, stringsIn } from '../../../shared/collections';
import {
  callsItselfSecret,
  surelyNamesSecret,
  hasKnownShape,
  isOpaque,
  isPath,
  isPlain,
  isSwitch,
  literalOf,
  namesSecret,
  wordsOf,
} from './literals';
import { type Fields, mapValues } from './server';

export interface Secret {
  /** The entry's field that holds it. */
  field: string;
  /** Such as "the header Authorization". It has no value in it. */
  place: string;
  variable: string;
  /** Its name or its shape leaves no doubt. */
  isCertain: boolean;
}

/** Gives the reference that stands for a secret. `label` is what the entry calls it. */
type Hide = (secret: string, label: string, isCertain: boolean) => string;

/** Whether another server gives this variable another value, so that the two cannot take it from one environment. */
export type Contested = (server: string, variable: string, value: unknown) => boolean;

type Suspicion = (literal: string, label: string) => boolean;

const ENVIRONMENTS = ['env', 'environment'];
const HEADERS = ['headers', 'http_headers'];
/** These hold the names of variables or of tools. */
const NAMES = /^(?:type|env_vars|env_http_headers|bearer_token_env_var|(?:\w+T|\w+_t|t)ools|autoApprove|alwaysAllow)$/;
const SCHEME = /^(?:Bearer|Basic|Token|ApiKey|Api-Key|Key|Sentry-Bearer)\s+/i;
const ADDRESS = /[a-z][a-z\d+.-]{0,30}:\/\/(?:[^\s"'@/:]{0,200}:[^\s"]{0,300}@)?[^\s"']*/gi;
/** Short flags that commonly take a secret, but also a port or a transport. */
const SHORT_FLAG = /^-[pktuas]$/;

const isStated = (text: string): boolean => /[\p{L}\d]/u.test(literalOf(text));

/** Whether a value under this name is a secret as a whole. `isSuspect` judges one whose name says nothing. */
function verdictOn(text: string, label: string, isSuspect: Suspicion): 'certain' | 'likely' | undefined {
  const literal = literalOf(text);
  if (hasKnownShape(literal)) return 'certain';
  // A vault's address and a shell's command only say where to get one.
  if (!isStated(text) || isSwitch(literal) || /^(?:op:\/\/|\$\(|`)/.test(literal)) return undefined;
  if (!namesSecret(label)) return !isPath(literal) && isSuspect(literal, label) ? 'likely' : undefined;
  const isFile = isPath(literal) && /.[/\\.]/.test(literal) && !isOpaque(literal.replace(/.*[/\\]/, ''));
  return isFile ? undefined : surelyNamesSecret(label) ? 'certain' : 'likely';
}

const isOdd: Suspicion = (literal, label) => !isPlain(literal) || callsItselfSecret(literal, label);

/** For a word that may as well be a package. A digest or a commit only pins a version. */
const isToken: Suspicion = (literal, label) =>
  isOpaque(literal.replace(/(?:@sha256:|[@#])[\da-f]{7,64}$/, '')) ||
  (/^[^-].*\d/.test(literal) && callsItselfSecret(literal, label));

function inValue(text: string, label: string, hide: Hide, isSuspect = isOdd): string {
  const scheme = SCHEME.exec(text)?.[0] ?? '';
  const value = text.slice(scheme.length);
  const verdict = verdictOn(value, /^Bearer/i.test(scheme) ? 'token' : label, isSuspect);
  return verdict
    ? scheme + hide(value, scheme || /^authorization$/i.test(label) ? 'token' : label, verdict === 'certain')
    : text;
}

/** A password may hold an `@` before a slash. Then a later `@` has a port after it, or the first has no likely host. */
const IN_PASSWORD = /@(?:(?!localhost)[^.:/?#]*[/?#].*@|[^/?#]*[/?#].*@[\w.-]+:\d)/.source;
const ADDRESS_PARTS = new RegExp(
  `^(.*?://)?(?:([^/?#:]*(?::[^/?#]*(?!${IN_PASSWORD}))?|[\\w+/=-]{16,}|[^/?#:]*:(?!\\d+[/?#]).*)@)?(.*)$`,
  's',
);

function inAddress(address: string, hide: Hide): string {
  const [, scheme = '', login, rest = ''] = ADDRESS_PARTS.exec(address)!;
  const [, user = '', password] = /^((?:\$\{[^}]{0,200}\}|\{env:[^}]*\}|[^:])*)(?::(.*))?$/s.exec(login ?? '')!;
  const account =
    password === undefined
      ? inValue(user, /^(?:https?|wss?):/i.test(scheme) ? 'token' : 'user', hide)
      : `${inValue(user, 'user', hide, isOpaque)}:${isStated(password) ? hide(password, 'password', true) : password}`;
  const [, host = '', route = '', query = ''] = /^([^/?#;]*)([^?#;]*)(.*)$/s.exec(rest)!;
  const isLong: Suspicion = (part, label) =>
    isToken(part, label) ||
    (part.length >= 16 && !isPlain(part)) ||
    (/^(?:https?|wss?):/i.test(scheme) && /^(?=.*\d)[\w-]{20,}$|^[\w-]{32,}$/.test(part));
  const isLocal = /^(?:file|sqlite)/i.test(scheme);
  return (
    scheme +
    (login === undefined ? '' : `${account}@`) +
    host.replace(/[^.]{24,}/g, (part) => inValue(part, 'host', hide, isOpaque)) +
    route.replace(/(?:\$?\{[^}]{0,200}\}|[^/])+/g, (part, at: number) => {
      const isNamed = /\/(?:token|key|secret|api[-_]?key)\/$/i.test(route.slice(0, at));
      return isLocal || /@[\da-f]{7,40}$/.test(part) ? part : inValue(part, isNamed ? 'key' : 'id', hide, isLong);
    }) +
    query.replace(/([?#&;])(?:([^=&;#]*)=)?([^&;#]*)/g, (_, sign: string, key: string | undefined, value: string) => {
      const isSuspect: Suspicion = (literal, label) => isOdd(literal.replace(/%[\dA-F]{2}/gi, ' '), label);
      return `${sign}${key === undefined ? '' : `${key}=`}${inValue(value, key === 'code' ? 'key' : (key ?? 'id'), hide, isSuspect)}`;
    })
  );
}

const QUOTED = `"(?:[^"\\\\]|\\\\.)*"|'[^']*'`;
/** In a command line, a connection string or JSON: an address, a name with its value, or any other word. */
const PIECE = new RegExp(
  `(${ADDRESS.source})|(?<![\\w$\\{/\\\\@.-])((--?[a-z][\\w.-]{0,60})[ \\t]+(?!-)|([\\w.-]{1,60})(?:=|["']?:[ \\t]+|["']:)|(Bearer)[ \\t]+)` +
    `(${QUOTED}|(?:(?:Bearer|Basic|Token) )?(?:\\$?\\{[^}"]{0,200}\\}|[^\\s;"'{])+)|(?:\\$?\\{[^}"]{0,200}\\}|[^\\s;"',{}])+`,
  'gi',
);

/** Text that has parts of its own. */
function inText(text: string, hide: Hide): string {
  if (text.includes('PRIVATE KEY-')) return hide(text, 'key', true);
  if (text.includes('\\"')) return inEscaped(text, hide);
  return text.replace(
    PIECE,
    (whole, address?: string, lead?: string, flag?: string, key?: string, bearer?: string, value = '') => {
      if (address) return inAddress(address, hide);
      // The padding of Base64 is no assignment.
      if (!lead || isOpaque(key ?? '') || value === '=') return inArgument(whole, '', hide, 0);
      const quote = /^["']/.exec(value)?.[0] ?? '';
      const inner: string = quote ? value.slice(1, -1) : value;
      return (
        (isOpaque(flag ?? '') ? lead.replace(flag!, () => hide(flag!, '', false)) : lead) +
        quote +
        inArgument(inner, bearer ? 'token' : (flag ?? key!), hide) +
        quote
      );
    },
  );
}

/** JSON within quotes is searched as it would be without them. */
function inEscaped(text: string, hide: Hide): string {
  let result = text;
  inText(text.replace(/(?<!\\)\\+"/g, '"').replace(/^"(.*)"$/s, '$1'), (secret, label, isCertain) => {
    const found = result.includes(secret) ? secret : result;
    result = result.replaceAll(found, () => hide(found, label, isCertain));
    return secret;
  });
  return result;
}

/** `label` is the flag or the name that stands before it. `depth` is how often it may still be taken apart. */
function inArgument(text: string, label: string, hide: Hide, depth = 3): string {
  const hasAddress = text.search(ADDRESS) >= 0;
  if (namesSecret(label) && !hasAddress) return inValue(text, label, hide);
  if (depth > 0) {
    const [, lead, name, value] = /^(([\w.-]{1,60})(?:=|:(?!\/\/|\\)\s*))([^;]*)$/s.exec(text) ?? [];
    if (
      lead &&
      (namesSecret(name!) ||
        /^-H$|^--header/.test(label) ||
        (lead.endsWith('=') && !/\s/.test(value!) && /[^=]/.test(value!) && !isOpaque(name!)))
    )
      return lead + inArgument(value!, name!, hide, depth - 1);
    if (hasAddress || /[\s;"']/.test(text)) return inText(text, hide);
  }
  if (/^(?:-u|--user)$/.test(label) && /^(?!\d+:\d+$)[^:]+:./.test(text)) return inValue(text, 'password', hide);
  const login = /^([\w.-]+[:/])(.+)(@(?:tcp\(|[\w.-]+[:/]).*)$/.exec(text);
  if (login && !/@(?:sha256|npm):/.test(text) && isStated(login[2]!))
    return login[1] + hide(login[2]!, 'password', false) + login[3];
  const listed = text.replace(/(?<=[?,&|]([\w.-]{1,60})=)[^,&|]+/g, (value, key: string) =>
    namesSecret(key) ? inValue(value, key, hide) : value,
  );
  const isNamed = SHORT_FLAG.test(label) || (label !== '' && !label.startsWith('-'));
  return inValue(listed, label || 'argument', hide, isNamed ? isOdd : isToken);
}

/** A variable's or a header's value goes as a whole, which every harness can state. */
function inSetting(text: string, label: string, hide: Hide): string {
  let [isFound, isCertain] = [false, false];
  const hasParts = text.search(ADDRESS) >= 0 || /[\s=;"']/.test(text.replace(SCHEME, ''));
  const isAddress = /^https?:\/\/\S*$/.test(text);
  if (!hasParts || (namesSecret(label) && !isAddress)) {
    const hidden = inValue(text, label, hide);
    if (hidden !== text || hasParts) return hidden;
  }
  inArgument(text, '', (secret, _, certain) => {
    [isFound, isCertain] = [true, isCertain || certain];
    return secret;
  });
  const isOneOddWord = !/[\s{]|:\/\//.test(text) && verdictOn(text, label, isOdd) !== undefined;
  return isFound || isOneOddWord ? hide(text, label, isCertain) : text;
}

function inList(list: unknown[], label: string, hide: Hide): unknown[] {
  return list.map((member, at) => {
    const before = list[at - 1];
    const flag = typeof before === 'string' && /^--?[\w.-]+$/.test(before) ? before : label;
    if (typeof member !== 'string' && typeof member !== 'number') return inField(member, label, hide);
    const hidden = inArgument(String(member), /^--?[a-z][a-z-]*(?:=|$)/.test(String(member)) ? '' : flag, hide);
    return hidden === String(member) ? member : hidden;
  });
}

function inField(value: unknown, label: string, hide: Hide): unknown {
  if (Array.isArray(value)) return inList(value, namesSecret(label) ? label : '', hide);
  if (isRecord(value)) return mapValues(value, (inner, key) => inField(inner, key, hide));
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const text = String(value);
  // In a sentence, what follows "API key:" is no key.
  if (label === 'description') return text.replace(/\S+/g, (word) => inArgument(word, '', hide));
  if (/^client_?id$/i.test(label) || (typeof value === 'number' && !namesSecret(label))) return value;
  const hidden = /url$/i.test(label) ? inAddress(text, hide) : inArgument(text, label === 'command' ? '' : label, hide);
  return hidden === text ? value : hidden;
}

const variableOf = (...names: string[]): string =>
  [...new Set(names.flatMap(wordsOf))]
    .join('_')
    .toUpperCase()
    .replace(/^(?=\d|$)/, '_');

/**
 * `refer` spells a reference. With `known`, a text that the library's entry has itself is no secret of the harness's,
 * and a value gives way to the reference that the library has in its place.
 */
export function withoutSecrets(
  entry: Fields,
  name: string,
  refer: (variable: string) => string,
  known?: { source: Fields; fields: Fields },
  isContested?: Contested,
): { fields: Fields; secrets: Secret[] } {
  const secrets: Secret[] = [];
  const values = new Map<string, string>();
  const stated = stringsIn(known);
  const hider =
    (field: string, place: string, own?: () => string | undefined): Hide =>
    (secret, label, isCertain) => {
      if (!isCertain && stated.some((text) => text.includes(secret))) return secret;
      // A label comes from the entry, and so may be a secret itself.
      const stem = own?.() ?? variableOf(name, isPlain(label) && label.length > 2 ? label : 'secret');
      let variable = stem;
      for (let count = 2; (values.get(variable) ?? secret) !== secret; count++) variable = `${stem}_${count}`;
      values.set(variable, secret);
      secrets.push({ field, place, variable, isCertain });
      return refer(variable);
    };

  const fields = mapValues(entry, (value, field) => {
    if (
      NAMES.test(field) &&
      !stringsIn(value).some((text) => hasKnownShape(text) || (field !== 'tools' && isOpaque(text)))
    )
      return value;
    const isEnvironment = ENVIRONMENTS.includes(field);
    if (!isRecord(value) || !(isEnvironment || HEADERS.includes(field)))
      return inField(value, field, hider(field, `"${field}"`));
    return mapValues(value, (inner, key) => {
      const shared = known?.source[isEnvironment ? 'env' : 'headers'];
      const [, inUse] = /^(?:\w+ )?\$\{(\w+)\}$/.exec(String(isRecord(shared) && shared[key])) ?? [];
      const own = (): string | undefined =>
        inUse ?? (isEnvironment && /^[A-Za-z_]\w*$/.test(key) && !isContested?.(name, key, inner) ? key : undefined);
      const hide = hider(field, `the ${isEnvironment ? 'variable' : 'header'} ${key}`, own);
      if (typeof inner === 'object') return inField(inner, key, hide);
      const hidden = inSetting(String(inner), key, hide);
      return hidden === String(inner) ? inner : hidden;
    });
  });
  return { fields, secrets };
}
