/** A file or a skill, which carries what has been worked out about it. */
export interface Remembering {
  readonly memos: Map<unknown, unknown>;
}

/**
 * Runs `compute` once for each file or skill. A `WeakMap` would do the same, but V8 frees its values only in a full
 * collection, so the text of every file would be copied twice before it could go.
 */
export function memo<Holder extends Remembering, Value>(compute: (holder: Holder) => Value): (holder: Holder) => Value {
  return (holder) => {
    if (!holder.memos.has(compute)) holder.memos.set(compute, compute(holder));
    return holder.memos.get(compute) as Value;
  };
}
