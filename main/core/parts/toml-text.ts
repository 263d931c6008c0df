// How TOML spells keys, values and comments.
import { isRecord } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';

export const STRING = `"""(?:\\\\[^]|[^\\\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\\\]|\\\\.)*"|'[^']*'`;

/** Of valid TOML. A `#` in a string starts none. */
export function commentsIn(text: string): string[] {
  return (text.match(new RegExp(`${STRING}|#.*`, 'g')) ?? []).filter((one) => one.startsWith('#'));
}

export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Valid in YAML too. */
export const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);

export const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : quoted(key));

export const tomlField = (key: string, value: unknown): string => `${tomlKey(key)} = ${inline(value)}`;

export function inline(value: unknown): string {
  if (value === null) throw new UserError('TOML cannot hold a null');
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isRecord(value)) return typeof value === 'string' ? quoted(value) : String(value);
  const pairs = Object.entries(value).map((pair) => tomlField(...pair));
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}
