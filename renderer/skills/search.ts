// Finds skills by any of their text, for the grid and the palette.
import { useMemo, useRef } from 'preact/hooks';
import type { GridRow } from '../../shared/commands/catalog';
import { runInBackground } from '../state/bridge';
import { useAnswer } from '../state/query';
import { revision } from '../state/status';
import { matcher } from '../ui/controls';

export interface Match {
  /** Lower is better: the whole name, a part of it, the description, then any other text. */
  rank: number;
  /** The text to show beside the skill. Untrusted. */
  line: string;
  /** It rests on the answer for what was typed a moment ago. */
  isUnsure?: boolean;
}

export interface Found {
  matchOf: (row: GridRow) => Match | undefined;
  /** The engine has yet to answer for this very text. */
  pending: boolean;
  error?: string;
}

/** Names and descriptions match at once, and the rest when the engine has read it. */
export function useSearch(typed: string): Found {
  const text = typed.trim();
  const latest = useRef(text);
  latest.current = text;
  const round = `${revision.use()} ${text}`;
  // One question for all of a search, so that fast typing keeps a single call under way and no row blinks.
  const { data, error } = useAnswer(
    async () => {
      const asked = latest.current;
      return { asked, ...(await runInBackground('library.search', { text: asked })) };
    },
    text ? 'search' : null,
    round,
  );

  return useMemo(() => {
    const matches = matcher(text);
    const isRelated = data && (text.startsWith(data.asked) || data.asked.startsWith(text));
    const excerpts = new Map(isRelated ? data.matches.map(({ name, excerpt }) => [name, excerpt]) : []);
    function matchOf({ name, group, description, origin }: GridRow): Match | undefined {
      if (matches(name)) return { rank: name.toLowerCase() === text.toLowerCase() ? 0 : 1, line: description };
      if (matches(`${name} ${group} ${description}`)) return { rank: 2, line: description };
      if (origin !== 'library' || !excerpts.has(name)) return undefined;
      return { rank: 3, line: excerpts.get(name) ?? description, isUnsure: data!.asked !== text };
    }
    return { matchOf, pending: text !== '' && data?.asked !== text && !error, error };
  }, [text, data, error]);
}
