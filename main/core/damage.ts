// Finds where the damage to a skill began. A deletion that takes a moment is stored as several ever smaller versions.
import type { Shaped } from './shape';
import type { Manifest } from './tree';

/** Losses further apart than this are separate events, and the earlier one was probably meant. */
export const DAMAGE_MS = 60 * 60_000;

export interface Stage extends Shaped<Manifest> {
  /** Milliseconds. */
  at: number;
}

/** Files or empty folders went, or files were emptied, and nothing else happened. */
export function isLoss(before: Shaped<Manifest>, after: Shaped<Manifest>): boolean {
  const emptied = [...after.files].filter(([path, { digest }]) => before.files.get(path)?.digest !== digest);
  if (!emptied.every(([path, { size }]) => size === 0 && before.files.has(path))) return false;
  const folders = ({ shape }: Shaped<Manifest>): number => shape?.empty?.length ?? 0;
  return emptied.length > 0 || after.files.size < before.files.size || folders(after) < folders(before);
}

/** Steps back from the stage `last`, which was itself damaged at the time `at`, over every loss that led to it. */
export function beforeDamage(stageAt: (index: number) => Stage, last: number, at: number): number {
  let index = last;
  for (let stage = stageAt(index); index > 0 && at - stage.at < DAMAGE_MS; index--) {
    const earlier = stageAt(index - 1);
    if (!isLoss(earlier, stage)) break;
    [at, stage] = [stage.at, earlier];
  }
  return index;
}
