// Edits TOML by splicing whole statements, written as `[tables]` so that the file's owner can add its own beside them.
// The library restyles the lines around what it changes, so it is given only the inside of a list or an inline table.
import { parse, patch } from '@decimalturn/toml-patch';
import { isRecord } from '../../../shared/collections';
import { type Change, type Container, isContainer, newlineOf, type Path, type Splice, spliced } from './change';
import { matchAt, type Statement, statementsOf } from './toml-statements';
import { commentsIn, inline, tomlKey } from './toml-text';

/** Comments that follow a table's last key, unless they lead straight to the next header. */
const TRAILING_COMMENTS = /(?:(?:\r?\n[ \t]*#[^\r\n]*)+(?=\r?\n[ \t]*(?:\r?\n|$)|$))?/y;

const isTables = (value: unknown): value is Container[] =>
  Array.isArray(value) && value.length > 0 && value.every(isRecord);
const isAtOrUnder = (path: Path, above: Path): boolean => above.every((step, depth) => path[depth] === step);
const valueAt = (data: unknown, path: Path): unknown => path.reduce((at, step) => Object(at)[step], data);

function keyOf(path: Path): string {
  const names = path.filter((step) => typeof step === 'string');
  return names.map(tomlKey).join('.');
}

/** Each header has a blank line before it. A table that only holds tables needs none. */
function tablesOf(path: Path, value: Container | Container[]): string {
  if (Array.isArray(value)) return value.map((member, at) => tablesOf([...path, at], member)).join('');
  const entries = Object.entries(value);
  const tables = entries.filter(([, inner]) => isRecord(inner) || isTables(inner));
  const keys = entries
    .filter((entry) => !tables.includes(entry))
    .map(([key, inner]) => `\n${keyOf([key])} = ${inline(inner)}`);
  const isMember = typeof path.at(-1) === 'number';
  const header = isMember
    ? `\n\n[[${keyOf(path)}]]`
    : keys.length > 0 || tables.length === 0
      ? `\n\n[${keyOf(path)}]`
      : '';
  return header + keys.join('') + tables.map(([key, inner]) => tablesOf([...path, key], inner as Container)).join('');
}

/** A statement leaves with the line break before it, and a header with a blank line too. Every comment stays. */
function removal(text: string, { start, end, value }: Statement): Splice {
  const comments = commentsIn(text.slice(start, end));
  if (comments.length > 0) return [start, end, comments.join(newlineOf(text))];
  const breaks = (value ? /(?:\r?\n)?$/ : /(?:\r?\n){0,2}$/).exec(text.slice(Math.max(0, start - 4), start))![0];
  return [start - breaks.length, end];
}

function without(text: string, paths: readonly Path[]): string {
  if (paths.length === 0) return text;
  const gone = statementsOf(text).filter(({ path }) => paths.some((above) => isAtOrUnder(path, above)));
  const rest = spliced(
    text,
    gone.map((statement) => removal(text, statement)),
  );
  const [first] = gone;
  return first?.start === 0 ? rest.replace(first.value ? /^\r?\n/ : /^(?:\r?\n){1,2}/, '') : rest;
}

function additions(text: string, changes: readonly Change[]): Splice[] {
  const statements = statementsOf(text);
  const newline = newlineOf(text);
  const insert = (at: number, lines: string): Splice => [at, at, lines.replaceAll('\n', newline)];
  const [keys, tables, headed]: [Splice[], Splice[], Set<string>] = [[], [], new Set()];
  const endOfFile = text.replace(/\r?\n$/, '').length;
  const afterTablesOf = (parent: Path): number => {
    const last = parent.length > 0 && statements.findLast(({ table }) => isAtOrUnder(table, parent));
    return last ? last.end + matchAt(TRAILING_COMMENTS, text, last.end)[0].length : endOfFile;
  };
  const isWhole = ({ value }: Change): boolean => isRecord(value) || isTables(value);
  for (const { path, value } of changes.filter((change) => !isWhole(change))) {
    const parent = path.slice(0, -1);
    // The parent's own header, or a key that spells the way to it with dots.
    const last = statements.findLast((one) => one.table.length <= parent.length && isAtOrUnder(one.path, parent));
    const line = `${keyOf(path.slice((last?.table ?? parent).length))} = ${inline(value)}`;
    if (last) keys.push(insert(last.end, `\n${line}`));
    else if (parent.length === 0) keys.push(insert(0, `${line}\n`));
    else {
      tables.push(
        insert(afterTablesOf(parent), `${headed.has(keyOf(parent)) ? '' : `\n\n[${keyOf(parent)}]`}\n${line}`),
      );
      headed.add(keyOf(parent));
    }
  }
  // Where several end at one place, a table's own tables come before its neighbours.
  for (const { path, value } of changes.filter(isWhole).toSorted((a, b) => b.path.length - a.path.length))
    tables.push(insert(afterTablesOf(path.slice(0, -1)), tablesOf(path, value as Container)));
  return [...keys, ...tables];
}

function withValue(text: string, [from, to]: [number, number], value: unknown, isInside: boolean): Splice {
  if (!isInside) return [from, to, inline(value)];
  const newline = newlineOf(text);
  return [
    from,
    to,
    patch(`v = ${text.slice(from, to)}${newline}`, { v: value })
      .slice('v = '.length)
      .trimEnd(),
  ];
}

export const parseToml = (text: string): unknown => parse(text, { integersAsBigInt: false });

export function editToml(text: string, changes: readonly Change[], data: unknown): string {
  const statements = statementsOf(text);
  const keys = statements.filter(({ value }) => value);
  const inPlace = new Map<Statement, Splice>();
  const [added, reshaped, removed]: [Change[], Path[], Path[]] = [[], [], []];
  for (const { path, value } of changes) {
    const key = keys.find((one) => isAtOrUnder(path, one.path));
    const isInside = key !== undefined && key.path.length < path.length;
    if (key && (isInside || value !== undefined)) {
      if (!inPlace.has(key)) inPlace.set(key, withValue(text, key.value!, valueAt(data, key.path), isInside));
    } else if (value === undefined) removed.push(path);
    else {
      added.push({ path, value });
      if (statements.some((one) => isAtOrUnder(one.path, path))) reshaped.push(path);
    }
  }
  // A table with no header of its own would go with its last key.
  for (const path of new Map(removed.map((one) => [JSON.stringify(one.slice(0, -1)), one.slice(0, -1)])).values()) {
    const value = valueAt(data, path);
    const isEmptied = path.length > 0 && isContainer(value) && Object.keys(value).length === 0;
    if (isEmptied && !statements.some((one) => one.path.length === path.length && isAtOrUnder(one.path, path)))
      added.push({ path, value });
  }
  // Removals go last, since they alone move the members of a list.
  const changed = without(spliced(text, [...inPlace.values()]), reshaped);
  const grown = added.length > 0 ? spliced(changed, additions(changed, added)) : changed;
  return without(changed === '' && grown !== '' ? grown.trim() + newlineOf(text) : grown, removed);
}
