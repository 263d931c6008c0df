import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { type Change, storedActions } from '../../disk/actions';
import { realPath } from '../../disk/files';
import { bytesOf, readPath } from '../../disk/path-content';
import type { Keeper } from '../keeper';
import { isSame, recalled, stored } from './commit';
import type { Draft } from './draft';

function hasMovedOn(keeper: Keeper, change: Change): boolean {
  const now = stored(readPath(change.path, keeper.host).held);
  if (isSame(now, change.before)) return false;
  if (change.after) return !isSame(now, change.after);
  // The pass has had this slot since, so whatever is there is ours, unless the pass says that it is not.
  const report = keeper.picture!.reports.get(nameKey(change.name));
  return report?.findings.some(({ paths, kind }) => paths[0] === change.path && kind !== 'contested') ?? false;
}

export function planUndo(keeper: Keeper, action: Draft): void {
  const last = storedActions(keeper.places.state.path).next().value;
  if (!last) throw new UserError('There is nothing to undo.');
  if (action.picture.hold && last.changes.some(({ after }) => !after)) {
    throw new UserError(`"${last.label}" cannot be undone while writes are on hold. Settle that first.`);
  }
  const moved = last.changes.find((change) => hasMovedOn(keeper, change));
  if (moved) {
    throw new UserError(
      `"${last.label}" cannot be undone: ${moved.path} has changed since, and that change would be lost. "skillkeep history" and "skillkeep restore" can bring back a single skill.`,
    );
  }
  // Slots first: one may be a link to a library skill that is about to go.
  for (const change of last.changes.toReversed()) {
    const { path, name, library, after, record } = change;
    action.puts.set(path, {
      path,
      name,
      library,
      held: recalled(keeper.workshop, change, change.before),
      slot: after ? undefined : { record },
    });
  }
  const config = action.puts.get(realPath(keeper.places.config.path))?.held;
  if (config) action.configText = config.kind === 'file' ? bytesOf(config.files).toString() : undefined;
  action.memory = { ...last.memory };
  action.undoes = last.file;
  action.label = `Undo “${last.label}”`;
}
