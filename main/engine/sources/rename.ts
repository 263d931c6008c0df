// What is remembered of a skill's source goes by its name, and so has to follow a rename.
import { nameKey } from '../../../shared/text';
import { renamed } from '../../core/names';
import { contentHash } from '../../core/origins';
import { type Tree, versionOf } from '../../core/tree';
import { readOrigins } from '../../disk/origins';
import { conflictPath, keepTree, keptTree, readAllowed, readConflict } from '../../disk/source-records';
import { readTree } from '../../disk/tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { editOrigins } from './origins';
import { allow, dropConflict, putRecord } from './records';

/** The skill as it last was under this name, whether or not its folder has moved already. */
function lastText({ skills, state, history, host }: Index, name: string): Tree | undefined {
  const skill = skills.get(nameKey(name));
  const version = state.skills.get(nameKey(name))?.library?.summary.version;
  return skill ? readTree(skill.path, host) : version ? history.of(name).tree(version) : undefined;
}

/** For a rename that another machine made, whose origin comes with it: the base of the next update is only here. */
export function keepBaseAs({ history, places }: Index, from: string, to: string): void {
  const base = keptTree(history, nameKey(from), readOrigins(places).get(nameKey(from))?.hash);
  if (base && nameKey(from) !== nameKey(to)) keepTree(history, nameKey(to), renamed(base, to));
}

/**
 * Carries over the skill's origin, the base of its next update, its open clashes and what it was allowed to publish. From
 * now on its source's versions are renamed as they arrive, as if it had been added under the new name.
 */
export function followRename(action: Action, from: string, to: string): void {
  const { index } = action;
  const { history, places } = index;
  const [oldKey, key] = [nameKey(from), nameKey(to)];
  const text = lastText(index, from);
  // History only gains a version here. The old name keeps its own, which an undo goes back to.
  const carried = (hash: string): string | undefined => {
    const tree = keptTree(history, oldKey, hash) ?? (text && contentHash(text) === hash ? text : undefined);
    return tree && keepTree(history, key, renamed(tree, to), true);
  };
  const follow = (hash: string | undefined): string | undefined => hash && (carried(hash) ?? hash);

  editOrigins(action, (origins) => {
    const origin = origins.get(oldKey);
    origins.delete(oldKey);
    // A skill that once had the new name must not lend its source to this one.
    origins.delete(key);
    if (origin) origins.set(key, { ...origin, as: to, hash: follow(origin.hash) });
  });

  for (const kind of ['update', 'remote'] as const) {
    const conflict = readConflict(conflictPath(places, kind, oldKey));
    if (!conflict) continue;
    const sides = { key, other: follow(conflict.other), base: follow(conflict.base) };
    const origins = conflict.kind === 'update' && {
      from: follow(conflict.from),
      to: { ...conflict.to, as: to, hash: sides.other },
    };
    if (oldKey !== key) dropConflict(action, kind, oldKey);
    putRecord(action, conflictPath(places, kind, key), { ...conflict, ...sides, ...origins });
  }

  const permits = readAllowed(places).flatMap((permit) => {
    if (permit.startsWith(`${oldKey}/`)) return key + permit.slice(oldKey.length);
    return text && permit === versionOf(text) ? versionOf(renamed(text, to)) : [];
  });
  if (permits.length > 0) allow(action, permits);
}
