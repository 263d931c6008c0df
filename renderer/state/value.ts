import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that outlives components and redraws those that use it. */
export interface Value<Type> {
  get(): Type;
  set(next: Type): void;
  use(): Type;
}

export function value<Type>(current: Type): Value<Type> {
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(next) {
      current = next;
      for (const listener of listeners) listener();
    },
    use() {
      const [, redraw] = useState({});
      const drawn = current;
      useLayoutEffect(() => {
        const listener = (): void => redraw({});
        listeners.add(listener);
        // An earlier effect of the same draw may have set it.
        if (current !== drawn) listener();
        return () => void listeners.delete(listener);
      }, []);
      return current;
    },
  };
}
