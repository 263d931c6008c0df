// Edits TOML. The library writes a new list of tables inline, and a `[[table]]` that its owner then added would break
// the file. So whole `[[tables]]` are spliced here, and the library makes every other change.
import { patch, stringify } from '@decimalturn/toml-patch';
import { escapeRegExp } from '../../../shared/text';
import { type Change, isContainer, newlineOf, type Path, type Splice, spliced } from './change';

const isFlatTable = (value: unknown): boolean =>
  isContainer(value) && !Array.isArray(value) && !Object.values(value).some(isContainer);

/** The members of one list of flat tables that a change adds or removes, if that is all that it does. */
function membersIn(
  { path, value }: Change,
  before: unknown,
): { key: Path; added: unknown[]; gone: number[] } | undefined {
  const key = [...path];
  let inner = value ?? path.reduce((at, step) => Object(at)[step], before);
  while (isContainer(inner) && !Array.isArray(inner) && !isFlatTable(inner) && Object.keys(inner).length === 1) {
    key.push(Object.keys(inner)[0]!);
    inner = Object.values(inner)[0];
  }
  const at = typeof key.at(-1) === 'number' ? (key.pop() as number) : undefined;
  const members = at === undefined ? inner : [inner];
  if (!Array.isArray(members) || members.length === 0 || !members.every(isFlatTable)) return undefined;
  if (!key.every((step) => /^[a-z][\w-]*$/i.test(String(step)))) return undefined;
  return value ? { key, added: members, gone: [] } : { key, added: [], gone: members.map((_, index) => at ?? index) };
}

/** Each `[[table]]` of a key: its header and its keys, with the blank line before it. */
function tablesOf(text: string, key: Path): Splice[] {
  const header = `(?:\\r?\\n){0,2}^[ \\t]*\\[\\[ *${escapeRegExp(key.join('.'))} *\\]\\].*`;
  const tables = [...text.matchAll(new RegExp(`${header}(?:\\r?\\n[ \\t]*[^\\s#[].*)*`, 'gm'))];
  return tables.map(({ index, 0: table }) => [index, index + table.length]);
}

export function editToml(text: string, changes: readonly Change[], data: unknown, before: unknown): string {
  const lists = changes.map((change) => membersIn(change, before));
  const key = lists[0]?.key ?? [];
  const tables = tablesOf(text, key);
  const members = key.reduce((at, step) => Object(at)[step], before) as unknown[] | undefined;
  const isOneList = lists.every((list) => list?.key.join() === key.join());
  if (!isOneList || (members ? tables.length === 0 || tables.length !== members.length : tables.length > 0))
    return patch(text, data);

  const newline = newlineOf(text);
  const gone = lists.flatMap((list) => list!.gone);
  const rest = spliced(
    text,
    gone.map((at) => tables[at]!),
  );
  const left = gone.includes(0) && tables[0]![0] === 0 ? rest.replace(/^(\r?\n){1,2}/, '') : rest;
  const added = lists
    .flatMap((list) => list!.added)
    .map((member) => `\n\n[[${key.join('.')}]]\n${stringify(member).trimEnd()}`.replaceAll('\n', newline))
    .join('');
  if (left === '') return added && added.trimStart() + newline;
  const end = left.endsWith(newline) ? left.length - newline.length : left.length;
  return spliced(left, [[end, end, added]]);
}
