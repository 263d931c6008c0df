// Edits JSON with comments by splicing. The parser's own `modify` reformats the lines around an edit.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, LENIENT);
  if (errors[0]) throw new Error(`${printParseErrorCode(errors[0].error)} at character ${errors[0].offset + 1}`);
  // The parser's objects have no prototype, which would make them unequal to any other.
  return structuredClone(data);
}

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);
const spaceBefore = (text: string, at: number): string => text.slice(text.slice(0, at).trimEnd().length, at);
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at) + 1))![0];

/** Where the comma after a value is, comments aside. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, item: Node): string {
  const { children: items = [] } = item.parent!;
  const before = items[items.indexOf(item) - 1];
  const [own, gap] = [commaAfter(text, item), spaceBefore(text, item.offset)];
  const rest = own === undefined ? text : splice(text, own, own + 1);
  const closing = items.length === 1 && gap.includes('\n') ? /^\s*(?=[\]}])/.exec(rest.slice(endOf(item)))?.[0] : '';
  // The line break before the item may be all that ends a comment.
  const isAlone = !gap.includes('\n') || /^[ \t]*\r?\n/.test(rest.slice(endOf(item)));
  const without = splice(
    rest,
    item.offset - (isAlone ? gap.length : 0),
    endOf(item) + (isAlone ? (closing?.length ?? 0) : 0),
  );
  const comma = own === undefined && before ? commaAfter(text, before) : undefined;
  return comma === undefined ? without : splice(without, comma, comma + 1);
}

/** Sets the value at a path whose parent is there. Undefined removes it. */
export function withJsonValue(text: string, path: readonly (string | number)[], value: unknown): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const root = parseTree(text, [], LENIENT);
  if (!root) return `${text}${JSON.stringify({ [path[0]!]: value }, null, unit)}\n`;
  const print = (gap: string): string =>
    gap.includes('\n')
      ? JSON.stringify(value, null, unit).replaceAll('\n', newline + gap.slice(gap.lastIndexOf('\n') + 1))
      : JSON.stringify(value);
  const node = findNodeAtLocation(root, [...path]);
  if (node) {
    const item = node.parent!.type === 'property' ? node.parent! : node;
    return value === undefined
      ? remove(text, item)
      : splice(text, node.offset, endOf(node), print(spaceBefore(text, item.offset)));
  }
  const parent = findNodeAtLocation(root, path.slice(0, -1))!;
  const name = parent.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : '';
  const last = parent.children!.at(-1);
  if (!last) {
    const outer = parent.length === 2 ? newline + indentAt(text, parent.offset) : '';
    const gap = outer && outer + unit;
    return splice(text, parent.offset + 1, parent.offset + 1, gap + name + print(gap) + outer);
  }
  const gap = spaceBefore(text, last.offset).replace(/^[^]*?(?=\r?\n[ \t]*$)/, '');
  const comma = commaAfter(text, last);
  const end = comma === undefined ? endOf(last) : comma + 1;
  // A comment at the end of the last line stays with what it is about.
  const at = end + (gap.includes('\n') ? (/^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(end))?.[0].length ?? 0) : 0);
  const added = splice(text, at, at, gap + name + print(gap) + (comma === undefined ? '' : ','));
  return comma === undefined ? splice(added, end, end, ',') : added;
}
