// Edits JSON by splicing, so that comments and layout stay. It reads JSON5, which covers every dialect of the harnesses.
import { type ArrayNode, evaluate, type Node, type ObjectNode, parse, type ValueNode } from '@humanwhocodes/momoa';
import { getOrCreate, groupBy } from '../../../shared/collections';
import { type Change, newlineOf, type Path, type Splice, spliced } from './change';

const BLANK = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
const LINE_END = /^(?:[ \t]|\/\*(?:(?!\*\/).)*\*\/)*(?:\/\/.*)?(?=\r?\n)/;

function skipBlank(text: string, from: number): number {
  BLANK.lastIndex = from;
  return from + BLANK.exec(text)![0].length;
}

function treeOf(text: string): ValueNode | undefined {
  try {
    return skipBlank(text, 0) === text.length ? undefined : parse(text, { mode: 'json5' }).body;
  } catch (cause) {
    // The parser's own message quotes the text, which may hold a token.
    throw new Error(`there is a mistake on line ${(cause as { line?: number }).line ?? 1}`, { cause });
  }
}

export function parseJson5(text: string): unknown {
  const tree = treeOf(text);
  return tree && evaluate(tree);
}

type Parent = ObjectNode | ArrayNode;
type Item = Node & { value: ValueNode };

const startOf = ({ loc }: Node): number => loc.start.offset;
const endOf = ({ loc }: Node): number => loc.end.offset;
const itemsOf = (parent: Parent): Item[] => (parent.type === 'Array' ? parent.elements : parent.members);
const spaceBefore = (text: string, at: number): string => text.slice(text.slice(0, at).trimEnd().length, at);
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at) + 1))![0];

function byStep(parent: Parent): Map<string | number, Item> {
  if (parent.type === 'Array') return new Map(parent.elements.entries());
  return new Map(parent.members.map((one) => [one.name.type === 'String' ? one.name.value : one.name.name, one]));
}

/** Where the comma after a value is, comments aside. */
function commaAfter(text: string, item: Item): number | undefined {
  const at = skipBlank(text, endOf(item));
  return text[at] === ',' ? at : undefined;
}

function removals(text: string, parent: Parent, changes: readonly Change[]): Splice[] {
  const [items, steps] = [itemsOf(parent), byStep(parent)];
  const gone = new Set(changes.map(({ path }) => steps.get(path.at(-1)!)!));
  const splices = [...gone].flatMap((item): Splice[] => {
    const [comma, gap] = [commaAfter(text, item), spaceBefore(text, startOf(item))];
    const end = comma === endOf(item) ? comma + 1 : endOf(item);
    const isOnOwnLine = gap.includes('\n');
    // The line break before the item may be all that ends a comment.
    const isAlone = !isOnOwnLine || /^[ \t]*\r?\n/.test(text.slice(end));
    const closes = isAlone && isOnOwnLine && gone.size === items.length;
    const closing = closes ? (/^\s*(?=[\]}])/.exec(text.slice(end))?.[0].length ?? 0) : 0;
    const own: Splice = [startOf(item) - (isAlone ? gap.length : 0), end + closing];
    return comma === undefined || comma < end ? [own] : [own, [comma, comma + 1]];
  });
  const [last, lastLeft] = [items.at(-1)!, items.findLast((item) => !gone.has(item))];
  const spare = gone.has(last) && commaAfter(text, last) === undefined && lastLeft && commaAfter(text, lastLeft);
  return typeof spare === 'number' ? [...splices, [spare, spare + 1]] : splices;
}

function additions(text: string, parent: Parent, changes: readonly Change[], unit: string): Splice[] {
  const newline = newlineOf(text);
  const print = (value: unknown, gap: string): string =>
    gap.includes('\n')
      ? JSON.stringify(value, null, unit).replaceAll('\n', newline + gap.slice(gap.lastIndexOf('\n') + 1))
      : JSON.stringify(value);
  const steps = byStep(parent);
  const replaced = changes.flatMap(({ path, value }): Splice[] => {
    const item = steps.get(path.at(-1)!);
    return item ? [[startOf(item.value), endOf(item), print(value, spaceBefore(text, startOf(item)))]] : [];
  });
  const added = changes.filter(({ path }) => !steps.has(path.at(-1)!));
  if (added.length === 0) return replaced;
  const nameOf = (path: Path): string => (parent.type === 'Object' ? `${JSON.stringify(path.at(-1))}: ` : '');
  const printed = (gap: string): string =>
    added.map(({ path, value }) => gap + nameOf(path) + print(value, gap)).join();

  const last = itemsOf(parent).at(-1);
  if (!last) {
    const inside = startOf(parent) + 1;
    const outer = endOf(parent) === inside + 1 ? newline + indentAt(text, startOf(parent)) : '';
    return [[inside, inside, printed(outer && outer + unit) + outer]];
  }
  const gap = spaceBefore(text, startOf(last)).replace(/^[^]*?(?=\r?\n[ \t]*$)/, '');
  const comma = commaAfter(text, last);
  const end = comma === undefined ? endOf(last) : comma + 1;
  // A comment at the end of the last line stays with what it is about.
  const at = end + (gap.includes('\n') ? (LINE_END.exec(text.slice(end))?.[0].length ?? 0) : 0);
  if (comma !== undefined) return [...replaced, [at, at, `${printed(gap)},`]];
  return [...replaced, [end, end, ','], [at, at, printed(gap)]];
}

function applied(
  text: string,
  changes: readonly Change[],
  splicesIn: (text: string, parent: Parent, changes: readonly Change[]) => Splice[],
): string {
  const root = changes.length > 0 ? (treeOf(text) as Parent) : undefined;
  const known = new Map<Parent, ReturnType<typeof byStep>>();
  const into = (parent: Parent, step: string | number): Parent =>
    getOrCreate(known, parent, () => byStep(parent)).get(step)!.value as Parent;
  const siblings = [...groupBy(changes, ({ path }) => JSON.stringify(path.slice(0, -1))).values()];
  return spliced(
    text,
    siblings.flatMap((some) => splicesIn(text, some[0]!.path.slice(0, -1).reduce(into, root!), some)),
  );
}

export function editJson(text: string, changes: readonly Change[], data: unknown): string {
  const unit = /^[ \t]+(?=["\w])/m.exec(text)?.[0] ?? '  ';
  if (skipBlank(text, 0) === text.length) return `${text}${JSON.stringify(data, null, unit)}\n`;
  // Removals go last, since they alone move the members of a list.
  const grown = applied(
    text,
    changes.filter(({ value }) => value !== undefined),
    (...where) => additions(...where, unit),
  );
  return applied(
    grown,
    changes.filter(({ value }) => value === undefined),
    removals,
  );
}
