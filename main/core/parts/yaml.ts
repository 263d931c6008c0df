// Edits YAML by splicing. Printing a parsed document would restyle the lines around an edit.
import { isCollection, isPair, type Node, parseDocument, stringify } from 'yaml';
import { UserError } from '../../../shared/errors';
import { type Change, newlineOf } from './change';

const STYLE = { blockQuote: false, lineWidth: 0, doubleQuotedAsJSON: true };

function withChange(text: string, { path, value }: Change): string {
  const newline = newlineOf(text);
  const step = path.at(-1)!;
  const asBlock = (indent: string): string =>
    stringify(typeof step === 'number' ? [value] : { [step]: value }, STYLE)
      .trimEnd()
      .replaceAll('\n', newline + indent);
  const document = parseDocument(text);
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  if (path.length === 1 && !isCollection(parent))
    return text + (/[^\n]$/.test(text) ? newline : '') + asBlock('') + newline;
  if (!isCollection(parent))
    throw new UserError(`${path.slice(0, -1).join('.')} is an alias, which other keys may share`);

  const spans = parent.items.map((item) => {
    const [first, last] = (isPair(item) ? [item.key, item.value ?? item.key] : [item, item]) as [Node, Node];
    const start = isPair(item) || parent.flow ? first.range![0] : text.lastIndexOf('-', first.range![0] - 1);
    return { start, end: text.slice(0, last.range![1]).trimEnd().length };
  });
  const at =
    typeof step === 'number' ? step : parent.items.findIndex((item) => isPair(item) && String(item.key) === step);
  const [own, last] = [spans[at], spans.at(-1)];
  const splice = (from: number, to: number, insert = ''): string => text.slice(0, from) + insert + text.slice(to);

  if (parent.flow) {
    const item = (typeof step === 'number' ? '' : `${JSON.stringify(step)}: `) + JSON.stringify(value);
    if (!own)
      return last ? splice(last.end, last.end, `, ${item}`) : splice(parent.range![0] + 1, parent.range![0] + 1, item);
    if (value !== undefined) return splice(own.start, own.end, item);
    return at > 0 ? splice(spans[at - 1]!.end, own.end) : splice(own.start, spans[1]?.start ?? own.end);
  }
  const lineStart = (offset: number): number => text.lastIndexOf('\n', offset) + 1;
  const lineEnd = (offset: number): number => offset + /^[^\r\n]*/.exec(text.slice(offset))![0].length;
  const indent = ' '.repeat(last!.start - lineStart(last!.start));
  if (!own) return splice(lineEnd(last!.end), lineEnd(last!.end), newline + indent + asBlock(indent));
  if (value !== undefined) return splice(own.start, own.end, asBlock(indent));
  const [from, to] = [lineStart(own.start), lineEnd(own.end)];
  return from === 0 ? splice(0, to + newline.length) : splice(from - newline.length, to);
}

export function editYaml(text: string, changes: readonly Change[]): string {
  // Removals go last and from the end, since they alone move the members of a list.
  const removals = changes.filter(({ value }) => value === undefined).reverse();
  return [...changes.filter(({ value }) => value !== undefined), ...removals].reduce(withChange, text);
}
