import { byText } from '../../shared/text';
import type { PartAddress } from './address';

/** Matches exactly this path below the top of a working tree. With no slash at the end, it matches a link too. */
export function excludePattern(relative: string): string {
  return `/${relative.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Hides a link at this path, and never a folder, which in another worktree may be someone's own skill. */
export function linkPatterns(relative: string): string[] {
  return [excludePattern(relative), `!${excludePattern(relative)}/`];
}

/** The lines of Skillkeep's block in `info/exclude` or a `.gitignore`. */
export function excludeLines(patterns: readonly string[]): string {
  // A later line outranks an earlier one.
  const inOrder = [...new Set(patterns)].sort(
    (a, b) => Number(a.startsWith('!')) - Number(b.startsWith('!')) || byText(a, b),
  );
  return inOrder.map((pattern) => `${pattern}\n`).join('');
}

export const EXCLUDE_MARKER = 'Skillkeep';

export function excludeAddress(file: string): PartAddress {
  return { at: 'block', path: file, marker: EXCLUDE_MARKER };
}
