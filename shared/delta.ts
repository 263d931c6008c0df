// The window is sent what has changed in an answer, and not the answer again.

/** Undefined stands for no change. */
export type Delta =
  | { whole: unknown }
  /** For an object, or a list that has kept its length. A key that has gone becomes undefined. */
  | { parts: [key: string, delta: Delta][] }
  | { start: number; drop: number; add: unknown[] };

type Fields = Record<string, unknown>;

const hasFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

export function deltaOf(before: unknown, after: unknown): Delta | undefined {
  if (before === after) return undefined;
  if (!hasFields(before) || !hasFields(after) || Array.isArray(before) !== Array.isArray(after))
    return { whole: after };
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length) {
    const most = Math.min(before.length, after.length);
    let [start, end] = [0, 0];
    while (start < most && !deltaOf(before[start], after[start])) start++;
    while (start + end < most && !deltaOf(before.at(-1 - end), after.at(-1 - end))) end++;
    return { start, drop: before.length - start - end, add: after.slice(start, after.length - end) };
  }
  const parts: [string, Delta][] = [];
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const delta = deltaOf(before[key], after[key]);
    if (delta) parts.push([key, delta]);
  }
  return parts.length > 0 ? { parts } : undefined;
}

export function patched(before: unknown, delta: Delta | undefined): unknown {
  if (!delta) return before;
  if ('whole' in delta) return delta.whole;
  if ('start' in delta)
    return (before as unknown[])
      .slice(0, delta.start)
      .concat(delta.add, (before as unknown[]).slice(delta.start + delta.drop));
  const changed = Object.fromEntries(delta.parts.map(([key, inner]) => [key, patched((before as Fields)[key], inner)]));
  return Array.isArray(before) ? Object.assign([...before], changed) : { ...(before as Fields), ...changed };
}

/** A value as it crosses to the window. Without `since`, the delta is from nothing. */
export interface Update {
  revision: number;
  since?: number;
  delta?: Delta;
}

export interface Answer {
  revision: number;
  value: unknown;
}

/** More than the window shows at once. */
const MOST_ANSWERS = 24;

/** The latest answer to each recent question, which both ends keep. The latest status is kept as one too. */
export class Answers {
  private readonly latest = new Map<string, Answer>();

  /** An outcome is mostly a status, so that is the base of a question that is new. */
  baseFor(question: string): Answer | undefined {
    return this.latest.get(question) ?? this.latest.get(STATUS);
  }

  withRevision(revision: unknown): Answer | undefined {
    return [...this.latest.values()].find((answer) => answer.revision === revision);
  }

  keep(question: string, answer: Answer): void {
    this.latest.delete(question);
    this.latest.set(question, answer);
    if (this.latest.size > MOST_ANSWERS) this.latest.delete([...this.latest.keys()].find((key) => key !== STATUS)!);
  }
}

export const STATUS = 'status';
export const questionOf = (name: string, input: unknown): string => name + JSON.stringify(input);
