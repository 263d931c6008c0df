// Some harnesses save every server with its variables' values in place of the references. Such a value is a secret
// whatever it looks like, and no edit.
import { isRecord } from '../../../shared/collections';
import { type Fields, mapValues } from './server';
import { withBraces, withPlainDollars } from './variables';

const REFERENCE = /\$\{[A-Za-z_]\w*(?::-[^}]*)?\}/g;

const referencesIn = (text: string): string[] => text.match(REFERENCE) ?? [];

/** Whether `text` is `template` with something in place of a reference, other than another reference. */
function fills(text: string, template: string): boolean {
  const [first, ...others] = template.split(REFERENCE);
  const last = others.pop();
  if (last === undefined || !text.startsWith(first!) || !text.slice(first!.length).endsWith(last)) return false;
  const inner = text.slice(first!.length, text.length - last.length);
  let at = 0;
  for (const part of others) {
    if (!inner.includes(part, at)) return false;
    at = inner.indexOf(part, at) + part.length;
  }
  return referencesIn(text).length < referencesIn(template).length;
}

function isFilledIn(text: unknown, template: unknown): template is string {
  if (typeof text !== 'string' || typeof template !== 'string' || text === template) return false;
  // A first save turns an escaped dollar sign into a reference, and a second fills that in.
  const worn = withBraces(withPlainDollars(template));
  if (withPlainDollars(template) !== template) return fills(text, template) || fills(text, worn);
  return withBraces(text) !== template && !/^\$[A-Z_]+$/.test(text) && fills(text, template);
}

/** `edited`, with each reference of `written` that has been filled in put back. `note` hears of each. */
export function unfilled(edited: Fields, written: Fields, note: (reference: string) => void): Fields {
  function restored(value: unknown, template: unknown): unknown {
    if (isFilledIn(value, template)) {
      for (const reference of referencesIn(template)) note(reference);
      return template;
    }
    if (isRecord(value) && isRecord(template)) return mapValues(value, (inner, key) => restored(inner, template[key]));
    if (!Array.isArray(value) || !Array.isArray(template)) return value;
    if (
      value.length === template.length &&
      template.every((one, at) => one === value[at] || isFilledIn(value[at], one))
    )
      return value.map((inner, at) => restored(inner, template[at]));
    // The list was edited too, so a value is looked for after the member that led it, and failing that anywhere.
    const list: unknown[] = [...value];
    for (const [place, one] of template.entries()) {
      if (value.includes(one)) continue;
      const fitting = [...list.keys()].filter((at) => !template.includes(list[at]) && isFilledIn(list[at], one));
      const at = fitting.find((index) => list[index - 1] === template[place - 1]) ?? fitting[0];
      if (at !== undefined) list[at] = restored(list[at], one);
    }
    return list;
  }
  return restored(edited, written) as Fields;
}
