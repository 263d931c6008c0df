import type { Usage } from '../../shared/commands/catalog';
import type { Figures } from '../../shared/figures';
import { count } from '../../shared/text';

export function day(iso: string | null): string {
  if (!iso) return '';
  const date = new Date(iso);
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  return date.toLocaleDateString(
    undefined,
    isThisYear ? { day: 'numeric', month: 'short' } : { month: 'short', year: 'numeric' },
  );
}

/** One skill's cost and use in one harness. Without uses, it says how much that means. */
export function figuresText({ tokens, uses, lastUsed }: Figures, record?: Usage['harnesses'][number]): string {
  const cost = tokens > 0 ? `${count(tokens, 'token')}. ` : '';
  if (uses > 0) return `${cost}${count(uses, 'use')}, last on ${day(lastUsed)}.`;
  return `${cost}${record?.since ? 'No use. ' : ''}${record?.note ?? ''}`.trim();
}
