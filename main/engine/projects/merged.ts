import type { Picks } from '../../../shared/diff';
import { UserError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import type { Tree } from '../../core/tree';
import type { Sides } from '../feature';

export async function merged({ left, right, base }: Sides, picks: Picks | undefined): Promise<Tree> {
  const { mergeTrees } = await import('../../core/merge');
  const { tree, clashes } = mergeTrees(left.tree, right.tree, base, picks);
  if (tree) return tree;
  const places = count(clashes.length, 'place');
  throw new UserError(
    `${left.path} and ${right.path} clash in ${places}. Pick a side for each, or keep one of the two.`,
  );
}
