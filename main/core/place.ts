interface PlaceableRoot {
  /** Harnesses known to load what is in it. */
  serves: readonly string[];
  /** Harnesses that may see what is in it, by any report. Includes `serves`. */
  seenBy: readonly string[];
  /** Breaks ties: higher for a root that already has the skill. */
  standing: number;
  /** The skill is in it whatever is decided: the root is the library, or holds the skill's source. */
  fixed: boolean;
}

/** A few dozen harnesses need a few hundred. The search keeps the best answer it has when it runs out. */
const MOST_TRIES = 20_000;

function isLess(a: readonly number[], b: readonly number[]): boolean {
  const index = a.findIndex((value, at) => value !== b[at]);
  return index >= 0 && a[index]! < b[index]!;
}

/**
 * Chooses the roots for one skill. In order: every harness that wants it loads it; the fewest harnesses that are off
 * see it; the fewest see it twice; the fewest roots; those that have it already; those listed first.
 */
export function place<Root extends PlaceableRoot>(
  roots: readonly Root[],
  wanted: readonly string[],
  off: readonly string[],
): Root[] {
  const open = roots.filter((root) => !root.fixed);
  const options = new Map(wanted.map((harness) => [harness, open.filter((root) => root.serves.includes(harness))]));
  const fewestOptionsFirst = [...options]
    .filter(([, some]) => some.length > 0)
    .sort(([, a], [, b]) => a.length - b.length);
  let best: { chosen: Root[]; cost: number[] } | undefined;
  let tries = 0;

  const costOf = (chosen: Root[]): number[] => {
    const sightings = (harness: string): number => chosen.filter((root) => root.seenBy.includes(harness)).length;
    return [
      off.filter((harness) => sightings(harness) > 0).length,
      // One that is off and sees the skill anyway counts too, so that switching it off moves nothing.
      [...wanted, ...off].reduce((sum, harness) => sum + Math.max(0, sightings(harness) - 1), 0),
      chosen.length,
      -chosen.reduce((sum, root) => sum + root.standing, 0),
    ];
  };

  const extend = (chosen: Root[]): void => {
    const cost = costOf(chosen);
    // Another root can only raise the first three costs, and always raises the third.
    if (best && (!isLess(cost, best.cost) || ++tries > MOST_TRIES)) return;
    const unserved = fewestOptionsFirst.find(([harness]) => !chosen.some((root) => root.serves.includes(harness)));
    if (unserved) for (const root of unserved[1]) extend([...chosen, root]);
    else best = { chosen, cost };
  };

  extend(roots.filter((root) => root.fixed));
  return best!.chosen.filter((root) => !root.fixed);
}
