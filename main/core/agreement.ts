import type { Difference } from '../../shared/commands/harnesses';

/** One `SKILL.md`, as far as it can be told from another of its name. */
export interface Copy {
  path?: string;
  real?: string;
  description?: string;
}

/** Everything said about one name. */
export interface Accounts {
  skill: string;
  /** Predicted for certain. */
  loads: Copy[];
  /** Predicted either way, without certainty. */
  doubts: Copy[];
  /** Predicted for certain not to load. */
  skips: Copy[];
  listed: Copy[];
}

/** A client that gives no paths still gives descriptions, though it may reflow them. */
function isSame(predicted: Copy, listed: Copy): boolean {
  if (listed.real !== undefined) return listed.real === predicted.real;
  const plain = ({ description = '' }: Copy): string => description.replace(/\s+/g, ' ').trim();
  return plain(predicted) === plain(listed);
}

export function disagreement({ skill, loads, doubts, skips, listed }: Accounts): Difference | undefined {
  const unlisted = loads.find((copy) => !listed.some((listing) => isSame(copy, listing)));
  const possible = [...loads, ...doubts];
  const stray = listed.find((listing) => !possible.some((copy) => isSame(copy, listing)));
  const strayPath = stray && (stray.path ?? skips.find((copy) => isSame(copy, stray))?.path);

  if (listed.length < loads.length) return { kind: 'missing', skill, predicted: (unlisted ?? loads.at(-1))?.path };
  if (listed.length > possible.length) return { kind: 'unexpected', skill, listed: strayPath ?? listed.at(-1)?.path };
  // A description that matches no copy proves nothing: some clients shorten it or make one up.
  if (strayPath === undefined) return undefined;
  return { kind: 'other-copy', skill, predicted: (unlisted ?? possible[0])?.path, listed: strayPath };
}
