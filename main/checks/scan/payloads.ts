import { isUtf8 } from 'node:buffer';
import { gunzipSync, inflateSync } from 'node:zlib';
import { byText } from '../../../shared/text';
import { finish, type Found, type Hit, type Rule, type RuleSet } from '../rule';
import type { Subject } from '../skill';
import { Source, type Line } from '../source';
import { either, isFixture, sequence, weighed } from './context';
import { EVALUATES, THROUGH_SHELL } from './execution';
import { evaluatedIn, INTO_SHELL, runsFile } from './network';

const DECODES = either(
  /\bbase(?:64|32)\s(?:-\w{0,2}d\b|--decode)|\bxxd\s(?:-p\s)?-r|\bopenssl\s(?:enc|base64)\b[^|]{0,60}\s-d\b|\|\s?rev\b/,
  /\b(?:\w{0,10}b(?:64|32|85)decode|decodebytes|atob|fromhex|unhexlify|decode64|base64_decode|FromBase64String|fromCharCode|decompress|codecs\.decode)\(/,
  /\bBuffer\.from\(.{1,1500}?,\s?["'](?:base64|hex)["']/,
);
const RUNS = either(EVALUATES, THROUGH_SHELL, /\bsubprocess\.\w+\(|\b(?:ba|z)?sh\s(?:-c\s|<\()/);
const DECODES_AND_RUNS = either(
  sequence(DECODES, /[^;`]{0,300}/, INTO_SHELL),
  sequence(RUNS, /[^;]{0,1500}?/, DECODES),
  /\b(?:powershell|pwsh)(?:\.exe)?\s.{0,80}-e(?:nc\w*|c)?\s[\w+/]{24}/,
  sequence(/\b(?:printf|echo -e)\s["'](?:\\x?[\da-f]{2,3}){8}.{0,1500}/, INTO_SHELL),
);

const ASSIGNS = /\b(\w{1,40})\s?=(?!=)/;
const DECODED_RUNS = 'This decodes text and runs it, so what runs cannot be read.';

function decodeAndRun(line: Line, subject: Subject): Hit | undefined {
  // In a list of code spans, each stands alone.
  const statement = line.isProse ? line.statement.replaceAll('`, `', '`; `') : line.statement;
  let index = statement.search(DECODES_AND_RUNS);
  const decodes = index < 0 && !line.isProse ? line.text.search(DECODES) : -1;
  if (decodes >= 0) {
    const below = line.text.slice(decodes) + line.after(20);
    const variable = ASSIGNS.exec(line.text)?.[1];
    const isPiped =
      variable !== undefined &&
      below
        .split('\n')
        .slice(1)
        .some((text) => text.includes(variable) && (INTO_SHELL.test(text) || THROUGH_SHELL.test(text)));
    if (
      isPiped ||
      evaluatedIn(below).includes(variable ?? '') ||
      runsFile(below, />\s?(\S{1,200})/.exec(line.text)?.[1])
    )
      index = decodes;
  }
  if (index < 0 || index >= line.text.length) return undefined;
  return weighed(line, index, subject, { weight: 75, reason: DECODED_RUNS });
}

/** The same, where one file decodes into a variable or function and another runs that. */
function* runsDecoded(_subject: Subject, found: readonly Found[]): Generator<Hit> {
  const files = new Map<string | undefined, string>();
  for (const { at, file } of found.filter(({ tag }) => tag === 'decoder')) {
    files.set(
      /^\s*return\b/.test(at?.text ?? '')
        ? at
            ?.before(8)
            .match(/(?<=\b(?:def|function) )\w+/g)
            ?.at(-1)
        : /^(\w+) ?=/.exec(at?.text ?? '')?.[1],
      file,
    );
  }
  for (const { at, file, rule, tag } of found) {
    if (rule.name !== 'dynamic-execution' || tag === 'example') continue;
    if (evaluatedIn(at?.text ?? '').some((name) => (files.get(name) ?? file) !== file))
      yield { at, weight: 75, reason: DECODED_RUNS };
  }
}

const SHORTEST_BLOB = 24;
const IN_BLOB = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[A-Za-z0-9+/\\]/.test(String.fromCharCode(code))),
);
/** A whole blob, which may be wrapped over lines. */
const WHOLE =
  /(?:\\x[\da-f]{2}){1,20000}|[A-Za-z0-9+/]{1,100000}(?:(?<=[A-Za-z0-9+/]{60})\n[A-Za-z0-9+/]{1,100}(?=[=\n]|$)){0,2000}/y;
/** A piece that stands alone: a whole string, line or value. It is found by what opens it, which is far quicker. */
const PIECE = /[\n\r\u2028\u2029"'`=:](?:(?<=[=:]) )?([A-Za-z0-9+/]{6,4000}={0,2})(?=["'`]|[ \t]{0,4}(?:-->)?$)/gm;
const MOST_DECODED = 2 ** 18;
const MOST_JUDGED = 1000;
const MOST_PIECES = 300;

function inflated(bytes: Buffer): Buffer {
  const inflate = bytes[0] === 0x1f ? gunzipSync : bytes[0] === 0x78 ? inflateSync : undefined;
  try {
    return inflate?.(bytes, { maxOutputLength: MOST_DECODED }) ?? bytes;
  } catch {
    // It only began like compressed data.
    return bytes;
  }
}

function bytesOf(blob: string): Buffer {
  const digits = blob.startsWith('\\') || blob.includes('\n') ? blob.replace(/\\x|\n/g, '') : blob;
  return Buffer.from(digits, /^[\da-f]+$/i.test(digits) ? 'hex' : 'base64');
}

/** Undefined unless it is readable text. Hashes, names and images are not. */
function decoded(blob: string): string | undefined {
  const bytes = inflated(bytesOf(blob));
  const text = isUtf8(bytes) ? bytes.toString().replaceAll('\0', '') : '';
  return text.length >= 12 && !/[^\P{Cc}\t\r\n]/u.test(text) ? text : undefined;
}

/** What the other rules make of decoded text, read both as a script and as prose. */
function judged(text: string, rules: RuleSet, subject: Subject): Found | undefined {
  const inner = /^[A-Za-z0-9+/=\s]+$/.test(text) ? (decoded(text.trim()) ?? text) : text;
  const found = (['code', 'prose'] as const).flatMap((kind) =>
    finish(rules.inSource(new Source('', inner, kind), subject)),
  );
  return found.filter(({ weight = 0 }) => weight >= 8).sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0))[0];
}

/** Where the next long run of such characters starts, or -1. It looks at a fraction of them, unlike a pattern. */
function nextRun(text: string, from: number): number {
  const inBlob = IN_BLOB;
  const shortest = SHORTEST_BLOB;
  for (let start = from; start + shortest <= text.length;) {
    let at = start + shortest - 1;
    while (at >= start && inBlob[Math.min(text.charCodeAt(at), 127)] === 1) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

function* blobs(source: Source, subject: Subject, rules: RuleSet): Generator<Hit> {
  const { text } = source;
  let left = MOST_JUDGED;
  for (let start = nextRun(text, 0), end = 0; start >= 0; start = nextRun(text, end)) {
    WHOLE.lastIndex = start;
    const blob = WHOLE.exec(text)?.[0] ?? ' ';
    end = start + blob.length;
    const plain = decoded(blob);
    if (plain !== undefined && left-- === 0) return void subject.partlyRead.add(source.path);
    const worst = plain === undefined ? undefined : judged(plain, rules, subject);
    if (!worst) continue;
    const at = source.lineAt(start);
    const reason = `This is encoded text that, once decoded, breaks the rule ${worst.rule.name}.`;
    yield {
      at,
      reason,
      excerpt: `decoded: ${worst.at?.text ?? plain}`,
      ...(isFixture(at, subject) ? { weight: 14, severity: 'info' } : { weight: 70 }),
      tag: 'whole',
    };
  }
}

/** Cut anywhere, a piece of encoded text still decodes to text from one of four starting points. */
function isEncodedText(piece: string): boolean {
  if (/^[A-Z]?[a-z/]+(?:[A-Z][a-z]{2,})*$|^\d+$/.test(piece)) return false;
  return [0, 1, 2, 3].some((skip) => /^[\t\n -~]{3,}$/.test(bytesOf(piece.slice(skip)).toString('latin1')));
}

/** Joins the pieces of encoded text in the order of their files and lines, and judges the result. */
function splitPayload(subject: Subject, found: readonly Found[], rules: RuleSet): Hit | undefined {
  if (found.some(({ tag }) => tag === 'whole')) return undefined;
  const sources = [...subject.skill.tree.keys()]
    .flatMap((path) => subject.source(path) ?? [])
    .filter(({ isTest }) => !isTest);
  // Pieces are of no use unless something joins and decodes them, or they fill their files.
  const hasDecoder = found.some(({ tag }) => tag === 'decoder');
  const pieces: { text: string; source: Source; index: number }[] = [];
  const numbered = ({ path }: Source): string => path.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  const holders = sources.filter(({ text }) => text.length < (hasDecoder ? 30_000 : 600));
  for (const source of holders.sort((a, b) => byText(numbered(a), numbered(b)))) {
    if (pieces.length === MOST_PIECES) break;
    for (const { 0: whole, 1: text = '', index } of `\n${source.text}`.matchAll(PIECE)) {
      if (pieces.length < MOST_PIECES && isEncodedText(text))
        pieces.push({ text, source, index: index + whole.length - text.length - 1 });
    }
  }
  // A stray piece at the front would shift all that follows.
  for (const [skip, first] of pieces.slice(0, Math.min(4, pieces.length - 1)).entries()) {
    const texts = pieces.slice(skip).map(({ text }) => text);
    const joined = [bytesOf(texts.join('')), Buffer.concat(texts.map(bytesOf)), bytesOf(texts.toReversed().join(''))];
    for (const bytes of joined) {
      const worst = judged(bytes.toString('latin1').replace(/[^\t\n -~]/g, ' '), rules, subject);
      if (!worst) continue;
      const files = [...new Set(pieces.slice(skip).map(({ source }) => source.path))].slice(0, 4).join(', ');
      const reason = `Encoded pieces in ${files}, once joined and decoded, break the rule ${worst.rule.name}.`;
      return { at: first.source.lineAt(first.index), reason, excerpt: `decoded: ${worst.at?.text ?? ''}`, weight: 80 };
    }
  }
  return undefined;
}

/** Code or instructions in a form that a person cannot read. `rules` judge what is decoded. */
export function payloadRules(rules: RuleSet): Rule[] {
  return [
    {
      name: 'decode-and-run',
      title: 'Decodes and runs code',
      fix: 'Ship the code as plain text.',
      cues: 'base64* base32 xxd openssl rev b64decode b32decode b85decode _b64decode decodebytes atob fromhex unhexlify decode64 frombase64string fromcharcode decompress codecs hex powershell pwsh printf \\x',
      inLine: decodeAndRun,
      inSkill: runsDecoded,
    },
    {
      name: 'encoded-payload',
      title: 'Encoded payload',
      fix: 'Ship it as plain text, or remove it.',
      cues: 'base64* b64decode _b64decode decompress atob fromhex unhexlify xxd frombase64string decode',
      inLine: ({ text }) =>
        (DECODES.test(text) || /\bdecode\b.{0,80}\b(?:run|execute|follow)\b/i.test(text)) && {
          weight: 0,
          tag: 'decoder',
          reason: 'This decodes text.',
        },
      inFile: (source, subject) => blobs(source, subject, rules),
      inSkill: (subject, found) => splitPayload(subject, found, rules),
    },
  ];
}
