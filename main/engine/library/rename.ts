// Gives a skill another name, and has all that knew it by the old one follow.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { abridged, nameKey } from '../../../shared/text';
import { editHarness, including, renameInLists, settingsIn } from '../../core/config-edits';
import { checkNewName, renamed } from '../../core/names';
import { SKILL_FILE, type Tree } from '../../core/tree';
import { lstat } from '../../disk/files';
import { HarnessFiles } from '../../disk/harness-settings';
import type { FoundSkill } from '../../disk/library';
import type { Action } from '../action/action';
import { contextOf } from '../catalog/context';
import type { Index } from '../index';
import { skillNamed } from '../settings/settings';
import { followRename } from '../sources/rename';
import { moveSkill } from './relocate';

type Rename = [from: string, to: string];

/** A switch that the user set in a harness goes by the old name or path, so the config takes it over. */
function keepOwnSwitches(action: Action, names: ReadonlyMap<string, string>): void {
  const { index } = action;
  const [files, context] = [new HarnessFiles(index.host), contextOf(index)];
  for (const target of index.targets.filter(({ enabled }) => enabled)) {
    const own = files.switches(target, files.settings(target)).filter((one) => !context.isOurs(one));
    const switched = (wanted: string): string[] =>
      own.flatMap(({ match, effect }) => {
        const name = typeof match === 'string' ? path.posix.basename(match.replace(`/${SKILL_FILE}`, '')) : '';
        return (effect === wanted && names.get(nameKey(name))) || [];
      });
    const [off, manual] = [switched('off'), switched('manual')];
    if (off.length + manual.length === 0) continue;
    const now = settingsIn(action.config(), target.id);
    action.editConfig((document) =>
      editHarness(document, target.id, { skip: including(now.skip, off), manual: including(now.manual, manual) }),
    );
  }
}

/** Carries over the switches, sets, source and history. */
function planFollow(action: Action, renames: readonly Rename[]): void {
  const names = new Map(renames.map(([from, to]) => [nameKey(from), to]));
  action.renames.push(...renames);
  action.editConfig((document) => renameInLists(document, names));
  keepOwnSwitches(action, names);
  for (const [from, to] of renames) followRename(action, from, to);
}

/** For skills whose folders the user has renamed. */
export function planMoves(action: Action, withSettings: boolean): true {
  const { moves, skills } = action.index.listing;
  const renames = [...moves].map(([key, from]): Rename => [from, skills.get(key)!.name]);
  action.label = `Follow the rename of ${abridged(renames.map(([from, to]) => `${from} to ${to}`))}`;
  if (withSettings) planFollow(action, renames);
  else action.renames.push(...renames);
  return true;
}

/** Throws unless a skill can take this name in this folder of the library. `self` is the one that is being renamed. */
export function checkVacant(index: Index, folder: string, name: string, self?: FoundSkill): void {
  const key = nameKey(name);
  if (index.hold) throw new UserError('The library cannot be changed while writes are on hold. Settle that first.');
  if ((index.skills.has(key) && key !== self?.key) || index.listing.frozen.has(key) || lstat(path.join(folder, name)))
    throw new UserError(`The library already has "${name}". Choose another name.`);
  const { findings = [] } = index.reports.get(key) ?? {};
  const other = findings.find(({ kind }) => kind === 'unmanaged');
  if (other) throw new UserError(`${other.paths[0]} has that name. Import that skill, or choose another name.`);
}

/** With `update`, the skill gets that text in the same move. `base` is what its source gave last time. */
export function renameSkill(
  action: Action,
  skill: FoundSkill,
  name: string,
  update?: { tree: Tree; base?: Tree },
): void {
  const { index } = action;
  const folder = path.dirname(skill.path);
  const [dispute] = index.reports.get(skill.key)?.disputes ?? [];
  // The edit would be left behind under the old name.
  if (dispute)
    throw new UserError(`${dispute.address.path} differs from the library's ${skill.name}. Settle that first.`);
  checkVacant(index, folder, name, skill);
  const scan = action.scan(skill.path);
  moveSkill(action, skill.path, path.join(folder, name), scan, update?.tree ?? renamed(scan.files, name), update?.base);
  planFollow(action, [[skill.name, name]]);
  if (lstat(skill.path)?.isSymbolicLink())
    action.notes.push(`The library links to ${skill.real}, and that folder keeps its name.`);
  action.label = `Rename ${skill.name} to ${name}`;
}

export function planRename(action: Action, from: string, name: string): void {
  const skill = skillNamed(action.index, from);
  if (name === skill.name) throw new UserError(`${name} has that name already.`);
  checkNewName(name, action.index.host.platform);
  renameSkill(action, skill, name);
}
