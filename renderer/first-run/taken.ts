import type { Candidate, Variant } from '../../shared/commands/library';

/** By name, the copy to take, or null to leave the skill out. Only what the person changed. */
export type Taken = ReadonlyMap<string, string | null>;

export const pathOf = (variant: Variant): string => variant.copies[0]!.path;

/** The copy that the person chose, if it is still on offer. Otherwise the newest, unless that is high-risk. */
export function takenPath({ name, variants, taken: clashes }: Candidate, taken: Taken): string | null {
  const chosen = taken.get(name);
  if (clashes || chosen === null) return null;
  const variant = variants.find((other) => pathOf(other) === chosen);
  if (variant) return pathOf(variant);
  return variants[0]!.risk === 'high' ? null : pathOf(variants[0]!);
}

/** The answers as an import takes them, so that none is asked for again. */
export function importOf(
  candidates: Candidate[],
  taken: Taken,
): { paths: string[]; leave: string[]; replaceOthers: true } {
  // One whose name is in the library already was not offered, so nothing has been decided about it.
  const left = candidates.filter((candidate) => !candidate.taken && takenPath(candidate, taken) === null);
  return {
    paths: candidates.flatMap((candidate) => takenPath(candidate, taken) ?? []),
    leave: left.flatMap(({ variants }) => variants.flatMap(({ copies }) => copies.map(({ path }) => path))),
    replaceOthers: true,
  };
}
