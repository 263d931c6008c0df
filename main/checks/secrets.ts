import type { Tree } from '../core/tree';
import { Sieve } from './sieve';
import { Source, type Line } from './source';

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
    /(?:(?:api|access|secret|private|auth)[_-]?key|secret|token|passw(?:or)?d)["']?\s{0,3}(?:=|(?<![#*] \w{1,20}):)\s{0,3}["']?(?=[\w+/-]{0,80}\d[\w+/-]{0,80}\d)([\w+/-]{24,200})={0,2}(?:["'\s]|$)/gi,
  ],
  ['a bearer token', /\bBearer (?=[\w.-]{0,80}\d)(?!eyJ)([\w+/-]{32,200})/g],
];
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

export function secretIn(line: Line): string | undefined {
  const { text } = line;
  const opening = PRIVATE_KEY.exec(text);
  if (opening && KEY_BODY.test(text.slice(opening.index) + line.after(5))) return 'a private key';
  if (!/\w{12}|[\w+/-]{24}|:\S{12,80}@/.test(text)) return undefined;
  for (const [what, pattern] of SHAPES) {
    if (text.search(pattern) < 0) continue;
    for (const [whole, part] of text.matchAll(pattern)) {
      if (PLACEHOLDER.test(part ?? whole)) continue;
      if (part === undefined || (looksRandom(part) && !INVENTED.test(part))) return what;
    }
  }
  return undefined;
}

/** For text that will be printed or stored. */
export function masked(text: string): string {
  const hide = (whole: string, part: unknown): string =>
    typeof part === 'string' ? whole.replace(part, '[masked]') : `${whole.slice(0, 4)}[masked]`;
  const keyless = text.replace(/(PRIVATE KEY-----).{20,}/, '$1[masked]');
  return SHAPES.reduce((result, [, pattern]) => result.replace(pattern, hide), keyless);
}

let sieve: Sieve<{ cues: string }> | undefined;

function secretsOf(source: Source): Secret[] {
  const found = new Map<number, string>();
  for (const [, line] of (sieve ??= new Sieve([{ cues: SECRET_CUES }])).lines(source)) {
    const what = secretIn(line);
    if (what) found.set(line.number, what);
  }
  return [...found].map(([line, what]) => ({ line, what }));
}

export function secretsIn(text: string): Secret[] {
  return secretsOf(new Source('', text, 'data'));
}

export function findSecrets(tree: Tree): (Secret & { file: string })[] {
  return [...tree].flatMap(([file, { bytes, executable }]) => {
    const source = Source.of(file, bytes, executable);
    return source ? secretsOf(source).map((secret) => ({ file, ...secret })) : [];
  });
}
