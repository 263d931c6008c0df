// Keeps an edit to a YAML document from changing anything that it was not meant to.
import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { type Alias, type Document, isNode, type Node, visit } from 'yaml';

/**
 * Puts a copy in the place of each alias, so that an edit to one use of an anchor leaves the others alone. Returns what
 * turns the copies that still equal their anchor back into aliases.
 */
export function expandAliases(document: Document): () => void {
  const aliases = new Map<Node, Alias>();
  const copyOf = (alias: Alias): Node => {
    const copy = document.createNode(alias.toJS(document), { flow: true, aliasDuplicateObjects: false });
    return Object.assign(copy, {
      comment: alias.comment,
      commentBefore: alias.commentBefore,
      spaceBefore: alias.spaceBefore,
    });
  };
  visit(document, {
    Alias(_, alias) {
      const copy = copyOf(alias);
      aliases.set(copy, alias);
      return copy;
    },
  });
  return () => {
    const anchors = new Map<string, Node>();
    visit(document, (_, node) => {
      if (!isNode(node)) return undefined;
      const alias = aliases.get(node);
      const anchor = alias && anchors.get(alias.source);
      if (anchor && isDeepStrictEqual(anchor.toJS(document), node.toJS(document))) return alias;
      if (node.anchor) anchors.set(node.anchor, node);
      return undefined;
    });
  };
}

const indentOf = (line: string): string => /^ */.exec(line)![0];

/** Past this, the diff would cost more than the look of the file is worth. */
const MOST_CHANGED_LINES = 1000;

/** Each line that says something, with the blank lines before it. */
function linesOf(text: string): { gap: string; line: string }[] {
  let gap = '';
  return text.split('\n').flatMap((line) => {
    const before = gap;
    gap = line.trim() === '' ? `${gap}${line}\n` : '';
    return gap ? [] : { gap: before, line };
  });
}

/**
 * The library prints a whole document in its own style. This takes the change from `before` to `after`, both printed by
 * it, and makes it in the text as it was typed. Undefined where their lines do not pair up.
 */
export function asTyped(typed: string, before: string, after: string): string | undefined {
  const own = linesOf(typed);
  const [old, next] = [before, after].map((text) => linesOf(text).map(({ line }) => line)) as [string[], string[]];
  const changes = own.length === old.length && diffArrays(old, next, { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return undefined;
  const indents = new Map(old.map((line, index) => [indentOf(line), indentOf(own[index]!.line)]));
  const indented = (line: string): string => {
    const known =
      [...indents.keys()]
        .filter((indent) => line.startsWith(indent))
        .sort()
        .at(-1) ?? '';
    return (indents.get(known) ?? '') + line.slice(known.length);
  };
  let [at, text] = [0, ''];
  for (const { added, removed, value } of changes) {
    if (added) text += value.map((line) => `${indented(line)}\n`).join('');
    else for (const { gap, line } of own.slice(at, (at += value.length))) text += removed ? gap : `${gap}${line}\n`;
  }
  return text;
}
