import { UserError } from '../../../shared/errors';
import { type Tree, versionOf } from '../../core/tree';

/** Names the versions in a plan, so that a command can be held to what a person saw. */
export function shownOf(trees: readonly Tree[]): string {
  return trees.map(versionOf).join(' ');
}

export function refuseIfMoved(shown: string | undefined, trees: readonly Tree[]): void {
  if (shown === undefined) return;
  const seen = new Set(shown.split(' '));
  if (trees.some((tree) => !seen.has(versionOf(tree)))) {
    throw new UserError('The source has changed since its plan was shown, so nothing was done. Look at it again.');
  }
}
