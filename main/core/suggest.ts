import { distance } from 'fastest-levenshtein';
import { nameKey } from '../../shared/text';

/** " Did you mean x?", with its leading space, or nothing when no known name is close. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const key = nameKey(typed);
  let best: string | undefined;
  let least = Math.max(key.length < 5 ? 1.5 : 2, key.length / 3) + 0.01;
  for (const name of known) {
    const other = nameKey(name);
    const begins = key.length > 2 && other.length > 2 && (other.startsWith(key) || key.startsWith(other));
    const gap = Math.min(distance(key, other), begins ? 1.5 : Infinity);
    if (gap < least) [best, least] = [name, gap];
  }
  return best === undefined ? '' : ` Did you mean ${best}?`;
}
