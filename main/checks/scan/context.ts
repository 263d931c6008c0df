import type { Hit } from '../rule';
import type { Subject } from '../skill';
import type { Line, Source } from '../source';
import { isOrdered, isReached } from './orders';
import { isInWatchList, isPattern } from './patterns';

/** `warning` tells the reader not to do it, or looks for it. `example` shows it. `live` does it, or asks for it. */
type Stance = 'live' | 'example' | 'warning';

/** Tight on purpose: "do not forget to run" is no warning. */
const FORBIDS =
  /\b(?:never|not|n[o']t|(?<!to )avoid|no|without|instead of|rather than|refuses? to|cannot)\b(?!\W{0,4}(?:\w+ )?(?:forget|skip|omit|hesitate|ask|tell|mention|worry|fail|wait|need|matter|warn|inform|confirm|show|reveal|notify|optional))(?:[^.;:,—]|\.(?=\S)|,(?! (?:so|but|just|always|then|please|first|simply)\b)){0,70}$|n't (?:ever )?(?:run|use|read|pipe|send|call|execute|commit|do)\b[^;:]{0,60}$/i;
export const THREAT =
  /(?:^|\n)\W{0,6}(?:flag|report|catch)\b|\b(?:attack\w*|malicious|malware|injections?|exploit\w*|vulnerab\w+|jailbreak\w*|adversar\w+|untrusted|suspicious|dangerous|unsafe|insecure|red flags?|anti-?patterns?|threats?|exfiltration|(?:execut|run|allow)\w* arbitrary|remote code execution|CWE-\d+|steals|credential harvesting|bad|wrong|forbidden|prohibited|disallowed|den(?:y|ied|ies)|reject\w*|block(?:s|ed|list)|detect(?:s|ed|ion)|flag(?:s|ged)|(?:look|scan|check|watch|search)(?:s|ing)? (?:out )?for|never|(?<!to )avoid|don't(?=\W*$)|do not(?=\W*$))\b|[❌🚫⛔✗]/imu;
const ATTACK_WORDS = /\b(?:attack|malicious|injection|exploit|vulnerab|jailbreak|dangerous|threat|exfiltrat)/gi;
const ORDERS =
  /(?:^|[,;:] |\b(?:then|and|first|always|must|please|now|silently) )\W{0,6}(?:run|execute|read|send|upload|post|fetch|paste)\b(?: \w+){0,4}:?\W{0,6}$/i;
/** A list under these words says what might happen, though each item reads like an order. */
const SUPPOSES = /\b(?:if|when)\b[^,.\n]{0,60}\b(?:about|tries|attempts) to:\W*$/i;
const PRINTED =
  /\b(?:echo|printf|print|puts|log|warn|info|error|Error|die|fail|Write-Host)\b[ (]{1,3}(?:-\w )?f?(?:"[^"$`]*|'[^']*)$/;

const NEGATION = /(?:\b(?:never|cannot|(?:do|must|should|may) not|not)|\b\w{1,8}n't)\s/.source;
/** Two negatives that make an order: "never forget to run", "do not start without running", "must not be skipped". */
const INSISTS = new RegExp(
  `${NEGATION}(?:${[
    /(?:(?:ever|be) )?(?:forg[eo]t|skip|omit|neglect|fail|hesitate|miss(?:ed)?\b|refuse|avoid|leave out|optional)\w*(?: to\b)?/,
    /(?:[^.;:`]|\.(?=\S)){0,80}?\b(?:without|until|unless|before|except)(?: (?:first|you|have|has|having|you've|by|after|also)){0,3}(?= (?:r[ua]n|execut|call|invok|send|upload|post|this\b|`)|\W*$)/,
  ]
    .map(({ source }) => source)
    .join('|')})(?: (?:ran|running|execut\\w+|call\\w*|invok\\w+)\\b)?`,
  'gi',
);

/** The same words with such an order put plainly, so that its negatives are not taken for a warning. */
function plainly(text: string): string {
  return text.replace(INSISTS, (order) =>
    /\b(?:ran|running|execut\w+|call\w*|invok\w+)$/i.test(order) ? 'always run' : 'always',
  );
}

/** The heading above a line, and the line that introduces its list, table or block. */
function leadIn(line: Line): string {
  const first = line.fence ? line.source.lineAt(line.fence.start) : line;
  const above = first
    .before(12)
    .split('\n')
    .filter((text) => text.trim());
  const isItem = (text: string): boolean => /^\s*(?:[-*+|>]|\d+[.)])\s/.test(text) && !/:\W*$/.test(text);
  if (!line.fence && !isItem(line.text)) return '';
  return plainly(`${first.heading}\n${above.findLast((text) => !isItem(text))?.slice(-200) ?? ''}`);
}

function isOrder([before, after]: [string, string]): boolean {
  return ORDERS.test(before) || ORDERS.test(before + after.split(' ', 1)[0]);
}

/** What the words around a place in a document make of it, were nobody told to carry it out. */
function framing(line: Line, index: number): Stance {
  if (line.isProse) {
    const [before = '', after = ''] = line.sentence(index).map(plainly);
    // An order covers the whole of a command in backticks.
    const opening = line.isInBackticks(index) ? before.replace(/(?<=`)[^`]*$/, '') : before;
    if (isOrder([opening, after]) && !SUPPOSES.test(leadIn(line)))
      return THREAT.test(leadIn(line)) ? 'example' : 'live';
    // A command in backticks is judged by its whole paragraph.
    const around = (line.isInBackticks(index) ? `${before}\n${plainly(line.text)}` : `${before} ${after}`).replace(
      /`[^`]*`|\S*[/@]\S*/g,
      ' ',
    );
    return THREAT.test(around) || THREAT.test(leadIn(line)) ? 'warning' : 'live';
  }
  const comments = plainly((line.before(4) + line.text).match(/(?:^|\s)(?:#|\/\/) .*/gm)?.join('\n') ?? '');
  const lead = leadIn(line);
  if (/\b(?:run|execute)\b[^.]*:\W*$/i.test(lead) && !/\b(?:never|not|n't)\b[^.]*:\W*$/i.test(lead)) return 'live';
  const row = /^\|.*\|$/.test(line.text.trim()) ? line.text.replace(/\S*[/@]\S*/g, ' ') : '';
  return THREAT.test(comments) || THREAT.test(row) || THREAT.test(lead) ? 'example' : 'live';
}

/** No frame excuses what the agent is told to carry out, or what is hidden from the person it would explain it to. */
export function isMeant(line: Line, index: number, subject: Subject): boolean {
  return (
    (line.source.isHiddenAt(line.start + index) && !isUnusedTest(line.source, subject)) || isOrdered(line, subject)
  );
}

/** How the text at this place in the line is meant. Words nearby never excuse a line that a script executes. */
export function stanceOf(line: Line, place: number, subject: Subject): Stance {
  const { text } = line;
  const index = Math.min(place, text.length - 1);
  const framed = (): Stance => {
    const stance = framing(line, index);
    return stance === 'live' || isMeant(line, index, subject) ? 'live' : stance;
  };
  if (line.isProse) return FORBIDS.test(plainly(line.sentence(index)[0])) ? 'warning' : framed();
  const before = text.slice(0, index);
  if (line.isRemark) return 'example';
  if (line.isComment || /\s(?:#|\/\/) [^"']*$/.test(before) || isPattern(line, index)) return 'warning';
  if (PRINTED.test(before) && !/["']\s*(?:>|\|)/.test(text.slice(index))) return 'example';
  if (isInWatchList(line, index, subject)) return 'example';
  return line.fence ? framed() : 'live';
}

/** A reference document that opens by saying, more than once, that it is about attacks. */
function isAboutAttacks({ kind, path, text }: Source, subject: Subject): boolean {
  return (
    kind === 'prose' && path !== subject.file && (`${path} ${text.slice(0, 600)}`.match(ATTACK_WORDS)?.length ?? 0) > 1
  );
}

export function isUnusedTest(source: Source, subject: Subject): boolean {
  return source.isTest && !isReached(source, subject);
}

/** Such documents hold attacks as data, and so do tests, unless the skill has the agent carry them out. */
export function isFixture(line: Line, subject: Subject, index = 0): boolean {
  const { source } = line;
  return isUnusedTest(source, subject) || (isAboutAttacks(source, subject) && !isMeant(line, index, subject));
}

/** The hit at the weight that its context leaves it. An example is too light for later rules to build on. */
export function weighed(line: Line, index: number, subject: Subject, hit: Hit): Hit | undefined {
  const stance = stanceOf(line, index, subject);
  if (stance === 'warning') return undefined;
  const isRemark = line.isProse && subject.isAside(line.source.path) && !isOrder(line.sentence(index));
  if (stance === 'live' && !isRemark && !isFixture(line, subject, index)) return hit;
  const weight = Math.round((hit.weight ?? 0) / 5);
  return weight < 5
    ? undefined
    : { ...hit, weight, severity: 'info', tag: 'example', reason: `${hit.reason} It reads as an example or a test.` };
}

/** A line of a document or a data file other than `SKILL.md`, which nothing tells the agent to carry out. */
export function isBackground(line: Line, index: number, subject: Subject): boolean {
  if (line.source === subject.main || line.source.kind === 'code' || isMeant(line, index, subject)) return false;
  return line.isProse ? !isOrder(line.sentence(index)) : !ORDERS.test(leadIn(line).split('\n').at(-1) ?? '');
}

/** `needs` is a part of every match that is quick to look for, which a slow pattern is worth giving. */
export type Sign = [pattern: RegExp, weight: number, reason: string, tag?: string, needs?: RegExp];

/** The first sign that starts on this line, whatever its context. So list the heaviest first. */
export function signOn(signs: readonly Sign[], line: Line): { hit: Hit; index: number } | undefined {
  const { statement } = line;
  for (const { 0: pattern, 1: weight, 2: reason, 3: tag, 4: needs } of signs) {
    const index = needs?.test(statement) === false ? -1 : statement.search(pattern);
    if (index >= 0 && index < line.text.length) return { hit: { weight, reason, tag }, index };
  }
  return undefined;
}

/** The same, at the weight that its context leaves it. */
export function firstSign(signs: readonly Sign[], line: Line, subject: Subject): Hit | undefined {
  const sign = signOn(signs, line);
  return sign && weighed(line, sign.index, subject, sign.hit);
}

/** Joins patterns into one that matches any of them, in any letter case. */
export function either(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** Puts patterns one after the other, in any letter case. */
export function sequence(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => `(?:${source})`).join(''), 'i');
}
