// Where each header and each key of a valid TOML text lies. The parser gives values, but no places.
import { parse } from '@decimalturn/toml-patch';
import type { Path } from './change';
import { STRING } from './toml-text';

export interface Statement {
  /** In full, with the index of each `[[table]]` on the way. */
  path: Path;
  /** The path of the header that it stands under, or is. */
  table: Path;
  /** From the start of its first line to the end of its last, with a comment there but without the line break. */
  start: number;
  end: number;
  /** Absent for a header. */
  value?: [from: number, to: number];
}

const STEP = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s."'=[\]]+/g;
const KEY = `(?:${STEP.source})(?:[ \\t]*\\.[ \\t]*(?:${STEP.source}))*`;
const OPENING = new RegExp(`[ \\t]*(?:(\\[\\[?)[ \\t]*(${KEY})[ \\t]*\\]+|(${KEY})[ \\t]*=[ \\t]*)`, 'y');
const BLANK_LINES = /(?:[ \t]*(?:#[^\n]*)?(?:\r?\n|$))*/y;
const TOKEN = new RegExp(`${STRING}|#[^\\n]*|[^]`, 'y');
const REST_OF_LINE = /[^\r\n]*/y;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray {
  pattern.lastIndex = at;
  return pattern.exec(text)!;
}

function stepsOf(key: string): string[] {
  return key.match(STEP)!.map((step) => {
    if (step.includes('\\')) return parse(`step = ${step}`).step as string;
    return /^["']/.test(step) ? step.slice(1, -1) : step;
  });
}

function endOfValue(text: string, from: number): number {
  let [depth, end] = [0, from];
  for (let at = from; at < text.length;) {
    const [token] = matchAt(TOKEN, text, at);
    if (depth === 0 && /^[#\r\n]/.test(token)) break;
    at += token.length;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (token.trim()) end = at;
  }
  return end;
}

export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  /** By list of tables: the index of its last so far. */
  const lasts = new Map<string, number>();
  const past = (pattern: RegExp, at: number): number => at + matchAt(pattern, text, at)[0].length;
  let table: Path = [];
  for (let start = past(BLANK_LINES, 0); start < text.length; start = past(BLANK_LINES, statements.at(-1)!.end)) {
    const [opening, brackets, header, key] = matchAt(OPENING, text, start);
    const from = start + opening.length;
    if (key !== undefined) {
      const to = endOfValue(text, from);
      statements.push({
        path: [...table, ...stepsOf(key)],
        table,
        start,
        end: past(REST_OF_LINE, to),
        value: [from, to],
      });
      continue;
    }
    table = stepsOf(header!).reduce<Path>((above, step, depth, steps) => {
      const id = JSON.stringify([...above, step]);
      if (brackets === '[[' && depth === steps.length - 1) lasts.set(id, (lasts.get(id) ?? -1) + 1);
      return lasts.has(id) ? [...above, step, lasts.get(id)!] : [...above, step];
    }, []);
    statements.push({ path: table, table, start, end: past(REST_OF_LINE, from) });
  }
  return statements;
}
