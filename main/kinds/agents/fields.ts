// Plain data from frontmatter or TOML, and how it is printed so that every client's parser reads it alike.
import { filtered, isRecord } from '../../../shared/collections';
import { escaped, quoted } from '../../core/parts/toml-text';

export type Fields = Record<string, unknown>;

export const mapOf = (value: unknown): Fields => (isRecord(value) ? value : {});

/** Names come from files, so `constructor` must find nothing. */
export function lookUp<T>(table: Record<string, T> | undefined, key: unknown): T | undefined {
  return table && typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** The order of keys counts: where they are rules, the last one wins. */
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const stated = (fields: Fields): Fields => filtered(fields, (value) => value !== undefined && value !== null);

const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;
const WORD = /^\p{L}[\p{L}\p{N}_./-]*$/u;
const PHRASE = /^\p{L}(?:[^\p{C}\p{Z}:#]|:(?=\S)| (?=\S))*$/u;

function yamlText(text: string, plain: RegExp): string {
  if (plain.test(text) && !KEYWORD.test(text) && !text.includes('---')) return text;
  // Claude Code ends the frontmatter at any three hyphens, and would miss the fields after them.
  return quoted(text).replace(/(?<=-)-(?=-)/g, escaped);
}

function inFlow(value: unknown): string {
  if (typeof value === 'string') return yamlText(value, WORD);
  if (Array.isArray(value)) return `[${value.map(inFlow).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${inFlow(key)}: ${inFlow(inner)}`);
  return `{${pairs.join(', ')}}`;
}

/** The lines of one field, without a final line ending. */
export function yamlField(key: string, value: unknown, indent = ''): string {
  const start = `${indent}${inFlow(key)}:`;
  const inner = Object.entries(mapOf(value)).map((pair) => yamlField(...pair, `${indent}  `));
  if (inner.length > 0) return [start, ...inner].join('\n');
  return `${start} ${typeof value === 'string' ? yamlText(value, PHRASE) : inFlow(value)}`;
}

/** Keeps its lines, so that it can be read and edited. A literal string needs no escapes, and is used where it can be. */
export function tomlProse(text: string): string {
  if (!/'''|[^\P{Cc}\t\n]/u.test(text)) return `'''\n${text}\n'''`;
  const lines = text.split('\n').map((line) => quoted(line).slice(1, -1));
  return `"""\n${lines.join('\n')}\n"""`;
}

/** TOML has no null. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((inner) => inner !== null).map(withoutNulls);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(stated(value)).map(([key, inner]) => [key, withoutNulls(inner)]));
}
