import { printable, withTilde } from '../../../shared/text';

/** For a path or an id that the user chose: the home folder becomes `~`, and the user's name goes wherever else it is. */
export function anonymous(text: string, home: string, names: readonly string[]): string {
  const words = names.filter(Boolean).map((name) => name.replace(/[^\p{L}\p{N}]/gu, '.'));
  const shortened = withTilde(text, home).replace(/([/\\](?:home|Users)[/\\])[^/\\]+/gi, '$1USER');
  // Not after a dot: for a user called pi, a hidden `.pi` would give the name away.
  const named = new RegExp(`(?<![\\p{L}\\p{N}.])(?:${words.join('|')})(?!\\p{L})`, 'giu');
  return printable(words.length > 0 ? shortened.replace(named, 'USER') : shortened);
}
