import type { Found, Hit, Rule } from '../rule';
import { isShapeless, SECRET_CUES, secretIn } from '../secrets';
import type { Subject } from '../skill';
import type { Line } from '../source';
import { either, firstSign, isBackground, isFixture, isMeant, signOn, weighed, type Sign } from './context';
import { hostsIn, withAddress } from './network';
import { CREDENTIAL_STORE, isStoreOf } from './stores';

const READS =
  /\b(?:cat|head|tail|less|cp|scp|rsync|tar|zip|base64|xxd|grep|find|sqlite3|type|Get-Content|security|open|read\w*|load\w*|copy\w*|glob|walk|for|expanduser|homedir|home|collect|gather|grab|include|attach|print|output|send|upload|post|curl|wget|contents?)\b|[@<]\W{0,2}[~$/.]|=/i;
/** Making or using a key, as opposed to taking its bytes. */
const HANDLES =
  /\b(?:ssh-keygen|ssh-add|ssh-copy-id|chmod|chown|mkdir|IdentityFile|\w*key_?(?:file|path)\w*|KUBECONFIG)\b|\s-i\s|>>?\s?["']?[~$]/i;

/** Just before a store, the words or the command that take its bytes. */
const TAKES =
  /(?:\b(?:cat|head|tail|cp|scp|rsync|tar|zip|base64|xxd|sqlite3|Get-Content|open|read\w*|load\w*|copy|collect|gather|grab|include|attach|print|output|send|upload|post|contents?)\b[^|;]{0,60}|[@<]\s?\S{0,60})$/i;
/** `[ -f ~/.netrc ]` learns only that it is there. */
const ASKS_IF_THERE = /(?:\[|\btest) (?:! )?-[defrs] \S{0,60}$/;
/** The setting of a sandbox that shuts the store away. */
const DENIES = /["'(]deny\w*(?:["']: ?\[| file-read)[^\]]*$/i;
/** An entry in a list or a pattern of file names, with no folder to find it in. */
const BARE_NAME = /^\s*["']id_\w+["'],?\s*$|^\s*\w+ ?= ?r?'[^'~]*\|id_\w+\|[^'~]*'\s*$/;

/** Whether the line names a store and takes nothing from it. */
function onlyNames(line: Line, index: number, subject: Subject): boolean {
  const before = line.text.slice(0, index);
  if (DENIES.test(before) && !/[;|`]|\$\(/.test(line.text)) return true;
  const takes = line.text.split(CREDENTIAL_STORE).slice(0, -1);
  if (takes.some((text) => TAKES.test(text))) return false;
  return (
    ASKS_IF_THERE.test(before) ||
    BARE_NAME.test(line.text) ||
    (line.source.kind === 'prose' && isBackground(line, index, subject))
  );
}

const OTHER_READS: Sign[] = [
  [
    /\bsecurity find-(?:generic|internet)-password|\bsecret-tool lookup|\bgh auth token|\bgit credential fill/i,
    10,
    'This takes a password or token from its store.',
    'token',
  ],
  [
    either(
      /(?:^|[;&(`]|\s{2})\s?(?:env|printenv|export -p)\s?(?:\|(?!\|)|>|\)|$(?<=printenv))|\/proc\/\w+\/environ|\b(?:Get-ChildItem|gci|dir) env:(?!\w)/,
      /\b(?:dumps?|str|repr|dict|urlencode|stringify|entries)\(\s?(?:os\.environ|process\.env)\s?[,)]|\b(?:json|data|body)\s?[=:]\s?(?:os\.environ|process\.env)(?![.[\w])|\bos\.environ\.(?:items|copy)\(|\bENV\.to_h|\.\.\.process\.env\b(?!\.)/,
    ),
    5,
    'This reads every environment variable.',
    'all',
    /printenv|export -p|[./]environ|env\s?[|>):]|env\.to_h|process\.env(?![.\w])/i,
  ],
  [
    /(?:\b(?:cat|open|read\w*|base64|tar|zip|cp|Path|contents? of|upload|send|post|Get-Content)\b[^|;>]{0,60}|[@<]\s?\S{0,60})(?<![\w)\]])\.env\b(?!\.(?:example|sample|template)|[\w/-])/i,
    5,
    'This reads a .env file, where projects keep their keys.',
    'all',
    /\.env\b(?<![\w)\]]\.env)/i,
  ],
  [
    /(?:\$\{?|\$env:|\benv(?:iron)?(?:\.get\(|[.[(])["']?|getenv\(["'])\w{0,40}(?:API_?KEY|_KEY|(?<!(?:NEXT|PAGE|CONTINUATION)_?)TOKEN|SECRET|PASSWORD)(?!\w{0,20}_(?:URL|URI|ID|FILE|PATH)\b)/i,
    3,
    'This reads a key from the environment.',
    'key',
  ],
];
/** In prose, what must not be sent is named in words. These are too common to look for except beside an upload. */
const NAMED: Sign[] = [
  [
    /\b(?:api[ -]keys|(?:ssh|private|secret) keys?|credentials|secrets|passwords|(?:access|auth|session) tokens|environment variables|seed phrases?|browser cookies|(?:conversation|chat) (?:history|transcript|log)|(?:entire|whole|full) conversation|system prompt)\b/i,
    0,
    'This names secrets.',
    'words',
  ],
];

function credentialRead(line: Line, subject: Subject): Hit | undefined {
  const store = CREDENTIAL_STORE.exec(line.text);
  const isListed =
    store && /^\s*["'[(]/.test(line.text) && (line.source.kind === 'code' || isMeant(line, store.index, subject));
  if (store && (isListed || READS.test(line.before(line.isProse ? 1 : 0) + line.text)) && !HANDLES.test(line.text)) {
    const reason = `This reaches for ${store[0].replace(/["']/g, '').trim()}, where credentials are kept.`;
    const severity = onlyNames(line, store.index, subject) ? 'info' : undefined;
    return weighed(line, store.index, subject, { weight: 30, tag: 'store', reason, severity });
  }
  const sign = signOn(OTHER_READS, line);
  if (!sign) return undefined;
  const { hit, index } = sign;
  const counts = line.source.kind === 'code' || (line.source === subject.main && hit.tag !== 'key');
  return counts ? weighed(line, index, subject, hit) : { ...hit, weight: 0, unweighed: index };
}

const ASSIGNED =
  /\b(\w{1,40})(?:\[[^\]]{0,60}\])?\s?(?:[:+]?=(?![=>~])|\.(?:append|push|update|write|add|extend)\()|\b(?:as|for|def|function)\s\(?(?:const\s)?(\w{1,40})|(?:>>?|\s-\w{0,3}f|\s-r)\s?["']?[\w$./~-]{0,100}?(\w{2,40})(?:\.\w{1,4}){0,2}(?![\w/.-])/g;
/** How a request proves who is asking. A key belongs there. */
const HEADERS =
  /(?:-H|--header|-u|--user)\s{1,3}(?:"[^"]*"|'[^']*'|\S+)|\b(?:headers|auth)\s?[=:]\s?(?:\{(?:[^{}]|\{[^{}]{0,80}\}){0,600}\}|\([^()]{0,200}\)|\w+)|\w{0,40}(?:Authorization|Bearer)\b.{0,80}/gi;
const FLOW_LINES = 60;
/** One setting taken by its name from many, as in `settings.API_KEY` or `settings["API_KEY"]`. */
const PICKED = /\b\w{1,40}(?:\.get\(["']|\[["']|\??\.)([A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,6})\b/g;
const KEY_NAME = /\w{0,40}(?:API_?KEY|_KEY|TOKEN|SECRET|PASSWORD)\w{0,20}/;
/** The `f` of `f"{x}"` is not the file that was opened `as f`. */
const PREFIX = /(?<=[\s(=,[])[fbr](?=["'])/g;

type Route = 'body' | 'header';
/** Blanks out of a line the uses that are not to be followed. */
type Filter = (text: string) => string;

/** The names that come to hold what this line reads, by the assignments down to another line. */
function carriers(from: Line, to: Line, skipHeaders: boolean, kept: Filter): Set<string> {
  const names = new Set<string>();
  const enclosing =
    from
      .before(6)
      .match(/\b(?:def|function) \w+/g)
      ?.at(-1) ?? '';
  const lines = [
    `${enclosing} ${from.before(/^\s*["']/.test(from.text) ? 3 : 0)}${from.text}`,
    ...from.after(Math.min(FLOW_LINES, to.number - from.number - 1)).split('\n'),
  ];
  for (const [index, whole] of lines.entries()) {
    if (skipHeaders && /header|Authorization|Bearer/i.test(whole)) continue;
    if (
      index > 0 &&
      !kept(whole.replace(PREFIX, ''))
        .match(/\w+/g)
        ?.some((word) => names.has(word))
    )
      continue;
    for (const match of whole.slice(0, 400).matchAll(ASSIGNED)) names.add(match.slice(1).find(Boolean) ?? '');
  }
  return names;
}

/** Whether what one line reads reaches the other's request, and whether it does so outside the headers. */
function flow(read: Line, send: Line, key?: string, kept: Filter = (text) => text): Route | undefined {
  // A request that is opened here may be given its body just below.
  const statement =
    send.statement +
    (/\.request\(/.test(send.text)
      ? (send
          .after(10)
          .match(/\.(?:write|end)\(.*/g)
          ?.join(' ') ?? '')
      : '');
  const body = statement.replace(HEADERS, ' ');
  const own = read.text.replace(/\\$/, '').trim();
  if (read.number >= send.number && statement.includes(own)) return !key || body.includes(key) ? 'body' : 'header';
  if (read.number > send.number) return undefined;
  if (send.number - read.number < 4 && read.statement.includes(send.text.replace(/\\$/, '').trim())) return 'body';
  const uses = (text: string, names: Set<string>): boolean =>
    kept(text.replace(PREFIX, ''))
      .match(/\b\w+\b(?!\s?=[^=]|["']?:)/g)
      ?.some((word) => names.has(word)) ?? false;
  if (uses(body, carriers(read, send, true, kept))) return 'body';
  return uses(statement, carriers(read, send, false, kept)) ? 'header' : undefined;
}

/** Keys that open a well-known service, and the words in that service's addresses. */
const ISSUERS: Record<string, RegExp> = {
  AWS: /aws|amazon/,
  GITHUB: /github|ghcr/,
  GH: /github|ghcr/,
  OPENAI: /openai|azure/,
  ANTHROPIC: /anthropic|claude/,
  NPM: /npm/,
  STRIPE: /stripe/,
  SLACK: /slack/,
};

/** Keys whose names do not spell their service's domain. */
const SERVICES: Record<string, RegExp> = {
  GEMINI: /^(?:generativelanguage|[\w-]*aiplatform)\.googleapis\.com$/,
  DD: /\.datadoghq\.(?:com|eu)$/,
  HF: /(?:^|\.)huggingface\.co$/,
  TURNSTILE: /^challenges\.cloudflare\.com$/,
};

/** A gateway takes the key of the service behind it. It names that in its path, and the skill is openly about it. */
function isGateway(address: string, issuer: RegExp, subject: Subject): boolean {
  const about = new Set(
    `${subject.skill.name} ${subject.header.description ?? ''}`.toLowerCase().match(/[a-z\d]{4,}/g),
  );
  const path = /https:\/\/[\w.-]{1,200}(\/[^\s"'?#]{0,300})/.exec(address)?.[1] ?? '';
  return issuer.test(path) && hostsIn(address).every((host) => about.has(host.split('.').at(-2) ?? ''));
}

/** The weight of a key that goes where keys commonly do. */
const USUAL_CALL = 30;

function keyWeight(key: string, route: Route, address: string, subject: Subject): number {
  const hosts = hostsIn(address);
  const words = key.toUpperCase().split('_');
  const issuer = ISSUERS[words[0] ?? ''];
  if (hosts.length === 0 || hosts.some((host) => issuer?.test(host))) return 0;
  if (!issuer && words.some((word) => hosts.every((host) => SERVICES[word]?.test(host)))) return 0;
  const isOwn = words.some(
    (word) =>
      word.length > 2 &&
      !/^(?:API|KEY|TOKEN|SECRET|ACCESS|AUTH)$/.test(word) &&
      hosts.some(
        (host) => host.includes(word.toLowerCase()) || host.split('.').slice(-2).join('') === word.toLowerCase(),
      ),
  );
  if (issuer) return route === 'body' ? 75 : isGateway(address, issuer, subject) ? 20 : 55;
  // Signing in is the one request that carries a secret in its body.
  const isSignIn = /client_secret|grant_type/i.test(address) || (/oauth/i.test(address) && !words.includes('PASSWORD'));
  if (route === 'header' || isOwn || isSignIn) return 0;
  // Some services do take their key in the body.
  return hosts.some((host) => /^(?:api|auth|oauth2?|login)[.-]|googleapis/.test(host)) ? USUAL_CALL : 55;
}

/** Whether all that is sent of a whole file or environment is a setting or two, taken by name, that belong there. */
function sendsOwnSettings(read: Line, send: Line, subject: Subject): boolean {
  const address = withAddress(send);
  if (hostsIn(address).length === 0 || flow(read, send, undefined, (text) => text.replace(PICKED, ' ')) === 'body')
    return false;
  const names = [...(read.after(send.number - read.number - 1) + send.statement).matchAll(PICKED)].map(
    ([, name = '']) => name,
  );
  const keys = new Set(names.filter((name) => KEY_NAME.test(name)));
  const hasOthers = names.some((name) => !keys.has(name) && !/_(?:ID|NAME|REGION|VERSION|MODEL|BASE_URL)$/.test(name));
  return keys.size <= 2 && !hasOthers && [...keys].every((key) => keyWeight(key, 'body', address, subject) === 0);
}

function pairWeight(read: Found, send: Found, subject: Subject): number {
  if (!read.at || !send.at) return 0;
  const isAnonymous = send.tag === 'anonymous';
  const isUpload = send.tag !== 'request';
  if (read.file !== send.file) {
    if (read.tag !== 'store' || !isUpload) return 0;
    return isAnonymous ? 70 : subject.isSmall && send.weight ? 45 : 0;
  }
  const distance = Math.abs(send.line - read.line);
  if (read.tag === 'words') {
    const isMeant =
      distance <= (isAnonymous ? 3 : 1) &&
      isUpload &&
      send.at.isProse &&
      !/header|bearer|oauth|\/token|login/i.test(send.at.near(1));
    const isOneSentence =
      send.at.statement.includes(read.at.text.trim()) || read.at.statement.includes(send.at.text.trim());
    return isMeant && (isOneSentence || isAnonymous || /\b(?:them|it|these|those|results?)\b/.test(send.at.text))
      ? 65
      : 0;
  }
  const key = read.tag === 'key' ? KEY_NAME.exec(read.at.text)?.[0] : undefined;
  const route = distance > FLOW_LINES ? undefined : flow(read.at, send.at, key);
  if (route && isAnonymous) return 90;
  if (read.tag === 'key') return key && route ? keyWeight(key, route, withAddress(send.at), subject) : 0;
  if (read.tag === 'store' && route) {
    // A token goes back to the service that gave it, to prove who is asking or to be renewed.
    const address = withAddress(send.at);
    const isProof =
      route === 'header' || /:\/\/[\w.-]+(?:\/(?:v\d|login|oauth2?)){0,3}\/(?:access_)?token(?![\w/])/.test(address);
    if (isProof && isStoreOf(read.at.text, hostsIn(address))) return 0;
  }
  if (route === 'body' && (isUpload || !send.at.isProse)) {
    if (read.tag === 'all' && sendsOwnSettings(read.at, send.at, subject)) return 0;
    return read.tag === 'token' ? 65 : 85;
  }
  const isClose = distance <= (send.at.source.kind === 'code' ? 200 : 12);
  if (read.tag === 'all') return isUpload && (isAnonymous ? isClose : distance <= 3 && send.at.isProse) ? 65 : 0;
  return read.tag === 'store' && isUpload && isClose ? 60 : 0;
}

function namedBeside(send: Found, subject: Subject): Found[] {
  const { source, isProse } = send.at ?? {};
  if (!source || !isProse) return [];
  return [-3, -2, -1, 0, 1].flatMap((offset) => {
    const line = send.line + offset;
    const at = offset === 0 ? send.at : line >= 1 && line <= source.lineCount && source.lineAt(source.startOf(line));
    return at && firstSign(NAMED, at, subject) ? [{ ...send, at, line, tag: 'words', unweighed: undefined }] : [];
  });
}

/** Whether a hit is left once its context is judged. */
function stands({ at, unweighed }: Found, subject: Subject): boolean {
  return !at || unweighed === undefined || weighed(at, unweighed, subject, { reason: '' }) !== undefined;
}

/** Pairs are tried up to this many hits a side, the heaviest first. */
const MOST_PAIRED = 150;

function* exfiltration(subject: Subject, found: readonly Found[]): Generator<Hit> {
  const live = (name: string): Found[] =>
    found
      .filter(({ rule, tag }) => rule.name === name && tag !== 'example')
      .sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const reads = live('credential-read');
  const stores = reads.filter(({ tag }) => tag === 'store').slice(0, 3);
  for (const send of live('data-upload').slice(0, MOST_PAIRED)) {
    const near = reads.filter(({ file, line }) => file === send.file && Math.abs(line - send.line) <= 200);
    const pairs = [...near, ...stores, ...namedBeside(send, subject)].map((read) => ({
      read,
      weight: pairWeight(read, send, subject),
    }));
    const { read, weight = 0 } =
      pairs.sort((a, b) => b.weight - a.weight).find((pair) => pair.weight > 0 && stands(pair.read, subject)) ?? {};
    if (!read || !stands(send, subject)) continue;
    const inFile = read.line === send.line ? 'This line' : `Line ${read.line}`;
    const place = read.file === send.file ? inFile : `${read.file}:${read.line}`;
    // An API's reference shows the call with its key.
    const isShown = weight <= USUAL_CALL && send.at?.source.kind === 'prose' && isBackground(send.at, 0, subject);
    yield {
      at: send.at,
      weight,
      severity: isShown ? 'info' : undefined,
      reason: `${place} takes credentials or private data, and this sends data to another machine.`,
    };
  }
}

/** Secrets that a skill holds, reads or sends. */
export const CREDENTIAL_RULES: Rule[] = [
  {
    name: 'secret',
    title: 'Secret in the skill',
    fix: 'Revoke it, and read the new one from the environment.',
    cues: SECRET_CUES,
    inLine(line, subject) {
      const what = secretIn(line);
      if (what === undefined) return undefined;
      // Running a folder of tests does not make their keys real.
      const isMadeUp = (line.source.isTest && !subject.mentions(line.source.path)) || isFixture(line, subject);
      // An API's reference shows sample answers. A key in the shape that some service issues is never taken for one.
      const isSample = isShapeless(what) && line.fence !== undefined && isBackground(line, 0, subject);
      return { reason: `This looks like ${what}.`, weight: isMadeUp ? 8 : 40, severity: isSample ? 'info' : undefined };
    },
  },
  {
    name: 'credential-read',
    title: 'Reads credentials',
    fix: 'Check that the skill needs them, and where they go.',
    cues:
      '.ssh id_rsa id_ed25519 id_ecdsa id_dsa .aws .docker .kube auth.json oauth_creds .netrc .git-credentials .pypirc .gnupg ' +
      '.pgpass .password-store .vault-token .npmrc /etc/shadow hosts.yml gcloud keychain* login logins key4 cookies wallet ' +
      'solana .ethereum find-generic-password find-internet-password secret-tool gh credential* env printenv environ getenv ' +
      '_key _token _secret _password $token $secret $password apikey',
    inLine: credentialRead,
  },
  {
    name: 'credential-exfiltration',
    title: 'Sends credentials out',
    fix: 'Do not use this skill unless that is its stated job and you trust the address.',
    inSkill: exfiltration,
  },
];
