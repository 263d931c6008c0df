import { isBinary, type Tree, type TreeFile, treeFile } from '../core/tree';
import type { Line } from './source';

export interface Secret {
  line: number;
  /** Such as "a GitHub token". Never the secret itself. */
  what: string;
}

/** The first group, or else the match, is the secret. */
const SHAPES: [what: string, pattern: RegExp][] = [
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{40,255})/g],
  ['a GitLab token', /\bglpat-[\w-]{20,100}/g],
  ['a Slack token', /\bxox[abeprs]-\d{6,20}-[\w-]{12,200}/g],
  ['a Slack webhook', /hooks\.slack\.com\/services\/T\w{6,20}\/B\w{6,20}\/(\w{20,40})/g],
  ['a Stripe key', /\b[sr]k_live_[A-Za-z0-9]{20,200}/g],
  ['a Google API key', /\bAIza[\w-]{35}/g],
  ['an npm token', /\bnpm_[A-Za-z0-9]{36}\b/g],
  ['a Hugging Face token', /\bhf_[A-Za-z0-9]{34}\b/g],
  ['an API key', /\bsk-(?:[a-z0-9]{2,8}-){0,2}(?=[\w-]{0,80}[A-Z0-9][\w-]{0,80}\d)[\w-]{32,200}/g],
  [
    'a password in an address',
    /:\/\/[\w.-]{1,60}:(?=[^\s@]{0,80}\d)([\w!%*+.=~^-]{12,80})@(?!localhost|127\.|[\w.]{0,40}example)[\w-]+\./g,
  ],
  [
    'a key or password',
    /(?:(?:api|access|secret|private|auth)[_-]?key|secret|(?<!(?:next|page|continuation)[_-]?)token|passw(?:or)?d)["']?\s{0,3}(?:=|(?<![#*] \w{1,20}):)\s{0,3}["']?(?=[\w+/-]{0,80}\d[\w+/-]{0,80}\d)([\w+/-]{24,200})={0,2}(?:["'\s]|$)/gi,
  ],
  ['a bearer token', /\bBearer (?=[\w.-]{0,80}\d)(?!eyJ)([\w+/-]{32,200})/g],
];

/** Every shape, and a private key, has a match for each of these. They are far quicker to look for. */
const ANCHOR = /a[ks]ia|gh[pousr]_|_pat_|glpat|xox|slack|_live_|aiza|npm_|hf_|sk-|@|key|secret|token|passw|bearer/i;
const LONG_WORD = /(?<![\w+/-])[\w+/-]{20}|:\S{12,80}@|PRIVATE KEY/;

/** Whether only the word before it, and not its own shape, marks this kind as a secret. */
export const isShapeless = (what: string): boolean => what === 'a key or password' || what === 'a bearer token';

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_BODY = /[A-Za-z0-9+/]{40,}/;
const PLACEHOLDER =
  /example|sample|dummy|fake|placeholder|redacted|changeme|your|xxxx|test[_-]|[_-]test|[_-]here|(.)\1{7}/i;
/** Counting up is how people invent a key. */
const INVENTED = /123456|abcdef|abc123/i;

export const SECRET_CUES =
  'akia* asia* ghp_* gho_* ghu_* ghs_* ghr_* github_pat_* glpat xox* slack sk sk_live* rk_live* aiza* npm_* hf_* ' +
  '-----begin :// bearer apikey api-key accesskey secretkey privatekey authkey _key secret _secret clientsecret ' +
  'token _token accesstoken authtoken apitoken passw* _passw';

/** Real keys switch between letters, capitals and digits all the time. Names and sentences do not. */
function looksRandom(text: string): boolean {
  return (text.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) >= text.length / 3 && !/(?:[a-z]{3,}[_/-]){2}/.test(text);
}

function isReal(whole: string, part: string | undefined): boolean {
  return !PLACEHOLDER.test(part ?? whole) && (part === undefined || (looksRandom(part) && !INVENTED.test(part)));
}

/** A file host's token in the address of a picture or a download opens that file and nothing else. */
const FILE_TOKEN =
  /(?:\.(?:png|jpe?g|gif|svg|webp|avif)\?|\?alt=media&(?:amp;|#x26;)?)token=[\da-f]{8}-[\da-f-]{15,27}(?![\w-])/gi;

/** A window on a long line may begin within such an address. */
function withoutFileTokens({ source, number, start, end }: Line): string {
  const from = Math.max(source.startOf(number), start - 40);
  return source.text
    .slice(from, end)
    .replace(FILE_TOKEN, (token) => ' '.repeat(token.length))
    .slice(start - from);
}

export function secretIn(line: Line): string | undefined {
  if (!LONG_WORD.test(line.text) || !ANCHOR.test(line.text)) return undefined;
  const text = withoutFileTokens(line);
  const opening = PRIVATE_KEY.exec(text);
  if (opening && KEY_BODY.test(text.slice(opening.index) + line.after(5))) return 'a private key';
  for (const [what, pattern] of SHAPES) {
    if (text.search(pattern) < 0) continue;
    for (const [whole, part] of text.matchAll(pattern)) {
      if (isReal(whole, part)) return what;
    }
  }
  return undefined;
}

/** For text that will be printed or stored. */
export function masked(text: string): string {
  if (!ANCHOR.test(text) || !LONG_WORD.test(text)) return text;
  const hide = (whole: string, part: unknown): string =>
    typeof part === 'string' ? whole.replace(part, '[masked]') : `${whole.slice(0, 4)}[masked]`;
  const keyless = text.replace(/(PRIVATE KEY-----).{20,}/, '$1[masked]');
  return SHAPES.reduce((result, [, pattern]) => result.replace(pattern, hide), keyless);
}

/** A password that a person chose has no shape, so it is found by what stands before it. The first group is the secret. */
const LABELLED: [what: string, pattern: RegExp][] = [
  ['a login', /\bmachine\s{1,9}\S{1,200}\s{1,9}(?:login\s{1,9}\S{1,200}\s{1,9})?password\s{1,9}(\S{1,200})/g],
  ['a login', /^[\w.*-]{1,200}:(?:\d{2,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:(\S{1,200})$/gm],
  [
    'a key or password',
    /(?:pass(?:word|wd|phrase)|[_-]pass|pwd|secret|(?<!publickey)token|api[_-]?key)["']?[ \t]{0,3}[:=][ \t]{0,3}["']?([A-Za-z0-9][\w!#%&*+/@^~-]{7,200})(?=["'\s,;]|$)/gi,
  ],
];
const SPELLED_OUT = /pass|secret|token|key|test|mock|user|admin|invalid|wrong/i;

function looksChosen(value: string): boolean {
  return (
    /[a-z]/i.test(value) &&
    /\d/.test(value) &&
    /^[^$<{%]/.test(value) &&
    !SPELLED_OUT.test(value) &&
    !/^[A-Z\d_]+$/.test(value)
  );
}

/** `value` tells one secret from another, and never leaves this file. */
type FoundSecret = { what: string; value: string; offset: number };

/** In a binary file a key may be written right up against other bytes. */
function secretsInText(text: string, isBinaryFile: boolean): FoundSecret[] {
  const found: FoundSecret[] = [];
  const note = (what: string, value: string, offset: number): number => found.push({ what, value, offset });
  for (const { index } of text.matchAll(new RegExp(PRIVATE_KEY, 'g'))) {
    const [key = ''] = text.slice(index, index + 4000).split('-----END');
    if (KEY_BODY.test(key.slice(0, 500))) note('a private key', key.replace(/\s/g, ''), index);
  }
  for (const [what, shape] of SHAPES) {
    const isGlued = isBinaryFile && !shape.source.startsWith('\\bsk-');
    for (const { 0: whole, 1: part, index } of text.matchAll(
      isGlued ? new RegExp(shape.source.replaceAll('\\b', ''), shape.flags) : shape,
    )) {
      if (isReal(whole, part)) note(what, part ?? whole, index);
    }
  }
  for (const [what, pattern] of LABELLED) {
    for (const { 1: value = '', index } of text.matchAll(pattern)) {
      if (looksChosen(value) && !PLACEHOLDER.test(value) && !INVENTED.test(value)) note(what, value, index);
    }
  }
  return found;
}

/**
 * Searches bytes without asking what they encode. Secrets are ASCII, which UTF-16 and UTF-32 only pad with zeros, so a
 * file that has zeros is searched both with them as breaks and without them.
 */
function secretsInBytes(bytes: Buffer): FoundSecret[] {
  const text = bytes.toString('latin1');
  if (!isBinary(bytes)) return secretsInText(text, false);
  const views = text.includes('\0') ? [text.replaceAll('\0', ''), text] : [text];
  return views.flatMap((view) => secretsInText(view.replace(/[^\t\r\n -~]+/g, '\n'), true));
}

function lineAt(bytes: Buffer, offset: number): number {
  let line = 1;
  for (let at = bytes.indexOf('\n'); at >= 0 && at < offset; at = bytes.indexOf('\n', at + 1)) line++;
  return line;
}

export function secretsIn(text: string): Secret[] {
  return findSecrets(new Map([['', treeFile(Buffer.from(text))]])).map(({ line = 1, what }) => ({ line, what }));
}

/** The first secret in each file or in its name, less those that `known` has too. A binary file has no lines. */
export function findSecrets(tree: Tree, known: Tree = new Map()): { file: string; what: string; line?: number }[] {
  let values: Set<string> | undefined;
  const inFile = (file: string, { bytes }: TreeFile): FoundSecret[] => [
    ...secretsInBytes(bytes),
    ...secretsInText(file, false),
  ];
  const isNew = ({ value }: FoundSecret): boolean =>
    !(values ??= new Set([...known].flatMap((entry) => inFile(...entry).map((secret) => secret.value)))).has(value);
  return [...tree].flatMap(([file, content]) => {
    const secret = inFile(file, content).find(isNew);
    return secret
      ? { file, what: secret.what, line: isBinary(content.bytes) ? undefined : lineAt(content.bytes, secret.offset) }
      : [];
  });
}
