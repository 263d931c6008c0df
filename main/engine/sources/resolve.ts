import path from 'node:path';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { abridged, nameKey } from '../../../shared/text';
import { ignoreFilesFor } from '../../core/local';
import { mergeExactly } from '../../core/merge';
import { renamed } from '../../core/names';
import type { Tree } from '../../core/tree';
import { readTree } from '../../disk/tree';
import type { Sides } from '../feature';
import { freeName, mergedTree } from '../library/resolve';
import type { Action } from '../session';
import type { World } from '../world';
import { editOrigins } from './origins';
import {
  allow,
  type Conflict,
  conflictPath,
  dropConflict,
  keptTree,
  openNotices,
  putRecord,
  readConflict,
} from './records';
import { versus, type Versus, withLocal } from './versus';

function conflictOf({ paths }: Finding): Conflict {
  const conflict = readConflict(paths[1]!);
  if (!conflict) throw new UserError('That conflict has just been settled. Look at the status again.');
  return conflict;
}

function keptOrGone({ places }: World, skill: string, hash: string, command: string): Tree {
  const tree = keptTree(places, nameKey(skill), hash);
  if (tree) return tree;
  throw new UserError(`The other version of ${skill} is no longer stored. Fetch it with "skillkeep ${command}".`);
}

function versusOf(world: World, finding: Finding): Versus & { common: Tree | undefined } {
  const { kind, key, other, base } = conflictOf(finding);
  const tree = keptOrGone(world, finding.skill!, other, kind === 'update' ? 'update' : 'remote sync');
  const common = keptTree(world.places, key, base);
  return { ...versus(world, finding.paths[0]!, tree, common), common };
}

function noticeOn<Notice extends { key: string }>(notices: readonly Notice[] | undefined, { skill }: Finding): Notice {
  const notice = notices?.find(({ key }) => key === nameKey(skill!));
  if (!notice) throw new UserError('That has just been settled. Look at the status again.');
  return notice;
}

export function compare(world: World, finding: Finding): Sides {
  const folder = finding.paths[0]!;
  if (finding.kind === 'pull-waiting') {
    const { remote } = openNotices(world.places).data;
    const tree = keptOrGone(world, finding.skill!, noticeOn(remote?.waiting, finding).other!, 'remote sync');
    const ours = world.skills.has(nameKey(finding.skill!)) ? readTree(folder, world.host) : new Map();
    return {
      left: { label: 'Library', path: folder, tree: ours },
      right: { label: 'Remote', path: remote!.url, tree },
    };
  }
  const { kind, source } = conflictOf(finding);
  const { ours, theirs, base } = versusOf(world, finding);
  return {
    left: { label: 'Library', path: folder, tree: ours },
    right: { label: kind === 'update' ? 'Upstream' : 'Remote', path: source, tree: theirs },
    base,
  };
}

/** The choices on a skill that has not crossed to or from the remote. */
function resolveCrossing(action: Action, finding: Finding, choice: string): void {
  const { remote } = openNotices(action.world.places).data;
  const skill = finding.skill!;
  if (choice === 'allow') {
    action.label = `Allow the remote's change to ${skill}`;
    action.notes.push('The next sync with the remote brings it.');
    return allow(action, [noticeOn(remote?.waiting, finding).permit]);
  }
  const { version, permits = [version], files = [] } = noticeOn(remote?.withheld, finding);
  if (choice === 'publish') {
    action.label = `Allow ${skill} to be published`;
    action.notes.push('The next sync with the remote pushes it.');
    return allow(action, permits);
  }
  const tree = readTree(finding.paths[0]!, action.world.host);
  for (const [file, { bytes }] of ignoreFilesFor(tree, files))
    action.putFile(path.join(finding.paths[0]!, file), bytes);
  action.label = `Keep ${abridged(files)} of ${skill} on this machine`;
  action.notes.push('The next sync with the remote pushes the rest.');
}

export function resolve(action: Action, finding: Finding, { choice, name, picks }: Input<'library.resolve'>): void {
  if (finding.kind !== 'conflict') return resolveCrossing(action, finding, choice);
  const { world } = action;
  const [skill, folder] = [finding.skill!, finding.paths[0]!];
  const conflict = conflictOf(finding);
  const sides = versusOf(world, finding);
  const { ours, theirs, base } = sides;
  const put = (tree: Tree): void => action.putTree(folder, withLocal(sides, tree), { base: sides.common });
  action.label = `Settle the conflict in ${skill}`;
  if (choice === 'adopt') put(theirs);
  if (choice === 'merge') put(mergedTree(mergeExactly(ours, theirs, base, picks)));
  if (choice === 'keep-both') {
    const copy = freeName(action, `${skill}-${conflict.kind === 'update' ? 'upstream' : 'remote'}`, name);
    action.putTree(path.join(path.dirname(folder), copy), renamed(withLocal(sides, theirs), copy));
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
