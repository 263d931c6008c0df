import { byText } from '../../shared/text';

const START = '# >>> Skillkeep: its links and mirrors. Edits between these two lines are overwritten.';
const END = '# <<< Skillkeep';

/** Matches exactly this path below the top of a working tree. With no slash at the end, it matches a link too. */
export function excludePattern(relative: string): string {
  return `/${relative.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Hides a link at this path, and never a folder, which in another worktree may be someone's own skill. */
export function linkPatterns(relative: string): string[] {
  return [excludePattern(relative), `!${excludePattern(relative)}/`];
}

/**
 * The content of `info/exclude` or a `.gitignore` with Skillkeep's block holding these patterns, or with no block when there are none.
 * Every other byte stays, in whatever encoding it is.
 */
export function withExcludeBlock(content: Buffer, patterns: readonly string[]): Buffer {
  const text = content.toString('latin1');
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  // A later line outranks an earlier one.
  const inOrder = [...new Set(patterns)].sort(
    (a, b) => Number(a.startsWith('!')) - Number(b.startsWith('!')) || byText(a, b),
  );
  const lines = [START, ...inOrder, END, ''];
  const block = patterns.length === 0 ? '' : Buffer.from(lines.join(newline)).toString('latin1');

  // Only our own kind of line may lie between the markers, so a lost marker cannot swallow the user's rules.
  const blocks = /^# >>> Skillkeep.*\r?\n(?:!?\/.*\r?\n)*# <<< Skillkeep.*(?:\r?\n|$)/gm;
  let found = 0;
  const replaced = text.replace(blocks, () => (found++ === 0 ? block : ''));
  if (found > 0 || block === '') return Buffer.from(replaced, 'latin1');
  return Buffer.from(text === '' || text.endsWith('\n') ? text + block : text + newline + block, 'latin1');
}
