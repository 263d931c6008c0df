import type { VNode } from 'preact';
import { escapeRegExp } from '../../shared/text';
import { visible } from '../state/format';

/** How much of a line may come before its first match, so that a narrow window still shows the match. */
const LEAD = 48;

/** One line of untrusted text, with the words of a search marked. */
export function Marked({ text, query }: { text: string; query: string }): VNode {
  const line = visible(text.normalize('NFC').replace(/\s+/g, ' '));
  const words = query.normalize('NFC').split(/\s+/).filter(Boolean);
  if (words.length === 0) return <>{line}</>;
  const pattern = new RegExp(`(${words.map(escapeRegExp).join('|')})`, 'i');
  const first = line.search(pattern);
  const shown = first > LEAD ? `…${line.slice(first - LEAD, first).replace(/^\S* /, '')}${line.slice(first)}` : line;
  return <>{shown.split(pattern).map((part, at) => (at % 2 === 1 ? <mark>{part}</mark> : part))}</>;
}
