import path from 'node:path';
import type { Input } from '../../../shared/commands';
import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { listed, nameKey } from '../../../shared/text';
import { repairSkill } from '../../core/repair';
import { readHeader } from '../../core/header';
import { checkSkillName, renamed } from '../../core/names';
import { skillBytes } from '../../core/tree';
import { lstat, realPath, realPlace } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import { gitRoot, isTracked } from '../../disk/working-tree';
import type { Action } from '../action/action';
import type { Sides } from '../action/settle';
import type { Index } from '../index';
import { moveSkill } from '../library/relocate';
import { renameSkill } from '../library/rename';
import { planTarget } from '../settings/settings';
import { planSwitch } from '../settings/switch';
import { readCopy } from './context';

/** The library skill that this path is, or is a slot of. */
function librarySkillAt(index: Index, place: string): FoundSkill | undefined {
  const real = realPath(place);
  return [place, real]
    .flatMap((spelled) => index.skills.get(nameKey(path.basename(spelled))) ?? [])
    .find((skill) => skill.real === real || index.slots(skill.key).some((slot) => slot.path === realPlace(place)));
}

/** Renaming or removing a repository's own skill is a change for its authors to commit. */
function refuseIfTracked({ layout, host }: Index, place: string): void {
  const tops = layout.projects.map(({ real }) => gitRoot(real, host) ?? real);
  if (tops.some((top) => isAtOrInside(realPlace(place), top)) && isTracked(place, host)) {
    throw new UserError(
      `Git tracks ${place}, and Skillkeep never changes a tracked file. Change it in the repository.`,
    );
  }
}

function rename(action: Action, place: string, given: string | undefined): void {
  const { index } = action;
  const skill = librarySkillAt(index, place);
  const from = skill?.path ?? place;
  if (!skill) refuseIfTracked(index, from);
  const scan = action.scan(from);
  const tree = scan.files;
  const folder = path.basename(from);
  const declared = readHeader(skillBytes(tree)).name ?? folder;
  const at = (name: string): string => path.join(path.dirname(from), name);
  // A copy such as notes-old only needs to declare the name that its folder already has.
  const isFree = (name: string): boolean =>
    name === folder ? name !== declared : !index.skills.has(nameKey(name)) && !lstat(at(name));
  const stem = folder.replace(/^\.+/, '');
  let name = given?.trim() ?? stem;
  for (let number = 2; given === undefined && (!isFree(name) || name === declared); number++)
    name = `${stem}-${number}`;

  checkSkillName(name, index.host.platform);
  if (!isFree(name)) throw new UserError(`"${name}" is taken. Choose another name.`);
  if (name === folder) action.putTree(from, renamed(tree, name));
  else if (skill) renameSkill(action, skill, name);
  else moveSkill(action, from, at(name), scan, renamed(tree, name));
  action.label = `Rename ${folder} to ${name}`;
}

function repair(action: Action, place: string): void {
  const { index } = action;
  const skill = librarySkillAt(index, place);
  // Through a link, so that the link stays one.
  const folder = skill?.path ?? realPath(place);
  if (!skill) refuseIfTracked(index, folder);
  const repaired = repairSkill(action.scan(folder).files, path.basename(place));
  if (!repaired) throw new UserError(`${place} has changed, and has nothing left to repair.`);
  action.putTree(folder, repaired.tree);
  action.label = `Fix ${path.basename(place)}: ${listed(repaired.repairs)}`;
}

export function planCatalogChoice(
  action: Action,
  finding: FindingOf<'catalog'>,
  { choice, name }: Input<'library.resolve'>,
): void {
  const { index } = action;
  const { harnesses, copy: place, project } = finding;
  const skills = finding.skills ?? (finding.skill === undefined ? [] : [finding.skill]);
  const isOn = (id: string): boolean => index.targets.some((target) => target.id === id && target.enabled);

  if (choice === 'keep-both') rename(action, place, name);
  else if (choice === 'fix') repair(action, place);
  else if (choice === 'switch-off') planSwitch(action, { harnesses, on: false, skills, project });
  else if (choice === 'allow') planSwitch(action, { harnesses, on: true, skills, as: 'allowed' });
  else if (choice === 'mirror') for (const id of harnesses) planTarget(action, { id, mode: 'mirror' });
  else if (choice === 'remove') {
    refuseIfTracked(index, place);
    if (lstat(place)?.isDirectory()) action.scan(place);
    action.putTree(place, null);
    action.label = `Remove ${place}`;
  } else if (choice === 'off-everywhere') {
    const root = realPath(path.dirname(place));
    const readers = index.targets.filter(({ roots }) => roots.some((one) => realPath(one.path) === root));
    planSwitch(action, { harnesses: readers.map(({ id }) => id).filter(isOn), on: false, skills });
  } else if (choice === 'switch-on') {
    const on = harnesses.filter(isOn);
    planSwitch(action, on.length > 0 ? { harnesses: on, on: true, skills } : { harnesses, on: true });
  }
}

export function rivalSides(index: Index, { copy, other }: FindingOf<'catalog'>): Sides {
  const [first, second] = [copy, other!].map((place) => {
    const skill = librarySkillAt(index, place);
    const from = skill?.path ?? place;
    return { label: skill ? 'the library' : path.dirname(place), path: from, tree: readCopy(from, index.host) };
  });
  return first!.label === 'the library' ? { ours: first!, theirs: second! } : { ours: second!, theirs: first! };
}
