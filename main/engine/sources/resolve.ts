import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import { mergeTrees } from '../../core/merge';
import type { Tree } from '../../core/tree';
import { readTree } from '../../disk/tree';
import type { Sides } from '../feature';
import { keepAs, mergedTree } from '../library/resolve';
import type { Action } from '../session';
import type { World } from '../world';
import { editOrigins } from './origins';
import { splitPrivate } from './private-files';
import { allow, type Conflict, conflictPath, dropConflict, keptTree, putRecord, readConflict } from './records';

function conflictOf({ paths }: Finding): Conflict {
  const conflict = readConflict(paths[1]!);
  if (!conflict) throw new UserError('That conflict has just been settled. Look at the status again.');
  return conflict;
}

/** `kept` is on neither side: no choice takes away a file that stays on this machine. */
export function compare(world: World, finding: Finding): Sides & { kept: Tree } {
  const { host, places } = world;
  const { kind, key, source, other, base } = conflictOf(finding);
  const tree = keptTree(places, key, other);
  if (!tree) {
    const command = kind === 'update' ? 'update' : 'remote sync';
    throw new UserError(
      `The other version of ${finding.skill} is no longer stored. Fetch it with "skillkeep ${command}".`,
    );
  }
  const folder = finding.paths[0]!;
  const common = keptTree(places, key, base);
  const known = new Map([...(common ?? []), ...tree]);
  const { open, kept } = splitPrivate(world, world.skills.get(key)!, readTree(folder, host), known);
  return {
    left: { label: 'Library', path: folder, tree: open },
    right: { label: kind === 'update' ? 'Upstream' : 'Remote', path: source, tree },
    base: common,
    kept,
  };
}

export function resolve(action: Action, finding: Finding, { choice, name, picks }: Input<'library.resolve'>): void {
  const { world } = action;
  const skill = finding.skill!;
  if (choice === 'publish') {
    action.label = `Allow ${skill} to be published`;
    action.notes.push('The next sync with the remote pushes it.');
    return allow(action, world.summary(nameKey(skill))!.version);
  }

  const conflict = conflictOf(finding);
  const { left, right, base, kept } = compare(world, finding);
  const put = (tree: Tree): void => action.putTree(left.path, new Map([...kept, ...tree]));
  action.label = `Settle the conflict in ${skill}`;
  if (choice === 'adopt') put(right.tree);
  if (choice === 'merge') put(mergedTree(mergeTrees(left.tree, right.tree, base, picks)));
  if (choice === 'keep-both') {
    const copy = keepAs(action, right.tree, `${skill}-${right.label.toLowerCase()}`, name);
    action.notes.push(`The other version is now the skill ${copy}.`);
  }

  // Whatever was chosen, the other version has now been seen, so it is the base of the next merge.
  if (conflict.kind === 'remote') {
    putRecord(action, conflictPath(world.places, 'remote', conflict.key), { ...conflict, settled: true });
  } else {
    const { key, to } = conflict;
    editOrigins(action, (origins) => origins.set(key, { ...to, pinned: origins.get(key)?.pinned }));
    dropConflict(action, 'update', key);
  }
}
