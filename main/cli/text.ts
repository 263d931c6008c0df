const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

/** Styles are data, never escape codes, so that every string can be made printable on its way out. */
export type Text = string | number | false | null | undefined | { code: number; text: Text } | readonly Text[];
export type Style = (...text: Text[]) => Text;

function style(name: keyof typeof CODES): Style {
  return (...text) => ({ code: CODES[name], text });
}

export const bold = style('bold');
export const dim = style('dim');
export const red = style('red');
export const green = style('green');
export const yellow = style('yellow');
export const cyan = style('cyan');

export interface Span {
  text: string;
  codes: number[];
}

export function spansOf(text: Text, codes: number[] = []): Span[] {
  if (text === false || text === null || text === undefined) return [];
  if (typeof text !== 'object') return [{ text: String(text), codes }];
  return 'code' in text ? spansOf(text.text, [...codes, text.code]) : text.flatMap((part) => spansOf(part, codes));
}

/** Loaded only for text that needs it, since it starts `Intl`, which takes longer than printing does. */
function stringWidth(text: string): number {
  return (require('string-width') as typeof import('string-width')).default(text);
}

/** In terminal columns. */
export function widthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { text }) => sum + (/^[ -~‘-”…]*$/.test(text) ? text.length : stringWidth(text)), 0);
}

/** Cuts what does not fit, and ends it with an ellipsis. */
export function clip(spans: readonly Span[], width: number): Span[] {
  if (width === Infinity || widthOf(spans) <= width) return [...spans];
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of spans) {
    let text = '';
    for (const character of span.text) {
      room -= widthOf([{ ...span, text: character }]);
      if (room < 0) return width < 1 ? [] : [...kept, { ...span, text: `${text.trimEnd()}…` }];
      text += character;
    }
    kept.push(span);
  }
  return kept;
}

/** For text that may have been written on several lines, such as a description. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Breaks at spaces. A longer word, such as a path, stays whole so that it can be copied. */
export function wrap(spans: readonly Span[], width: number): Span[][] {
  if (width === Infinity || widthOf(spans) <= width) return [[...spans]];
  const words: Span[][] = [[]];
  for (const span of spans) {
    for (const text of span.text.split(/(?<= )/)) {
      words.at(-1)?.push({ ...span, text });
      if (text.endsWith(' ')) words.push([]);
    }
  }
  const lines: Span[][] = [[]];
  let used = 0;
  for (const word of words) {
    const size = widthOf(word);
    if (used > 0 && size > 0 && used + size > width) {
      lines.push([]);
      used = 0;
    }
    lines.at(-1)?.push(...word);
    used += size;
  }
  return lines;
}
