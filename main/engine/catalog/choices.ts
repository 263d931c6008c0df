import path from 'node:path';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { listed, nameKey } from '../../../shared/text';
import { repairSkill } from '../../checks/repair';
import { readHeader } from '../../core/frontmatter';
import { checkSkillName, renamed } from '../../core/names';
import { skillFileOf } from '../../core/tree';
import { lstat, realPath, realPlace } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { projectsOf } from '../../disk/projects';
import { readTree, scanTree } from '../../disk/tree';
import { gitRoot, isTracked } from '../../disk/working-tree';
import type { Draft } from '../action/draft';
import type { Sides } from '../feature';
import type { Keeper } from '../keeper';
import { moveSkill } from '../library/relocate';
import { planSwitch, planTarget } from '../sync/settings';
import type { LibrarySkill, World } from '../world';
import { readCopy } from './context';

/** The library skill that this path is, or is a slot of. */
function librarySkillAt(world: World, place: string): LibrarySkill | undefined {
  const real = realPath(place);
  return [place, real]
    .flatMap((spelled) => world.skills.get(nameKey(path.basename(spelled))) ?? [])
    .find((skill) => skill.real === real || world.slots(skill.key).some((slot) => slot.path === realPlace(place)));
}

/** Renaming or removing a repository's own skill is a change for its authors to commit. */
function refuseIfTracked({ config, host, places }: World, place: string): void {
  const tops = projectsOf(config, host, places).map(({ real }) => gitRoot(real, host) ?? real);
  if (tops.some((top) => isAtOrInside(realPlace(place), top)) && isTracked(place, host)) {
    throw new UserError(
      `Git tracks ${place}, and Skillkeep never changes a tracked file. Change it in the repository.`,
    );
  }
}

function rename(action: Draft, place: string, given: string | undefined): void {
  const { world } = action;
  const skill = librarySkillAt(world, place);
  const from = skill?.path ?? place;
  if (!skill) refuseIfTracked(world, from);
  const scan = scanTree(from, world.host);
  const tree = scan.files;
  const folder = path.basename(from);
  const declared = readHeader(tree.get(skillFileOf(tree) ?? '')?.bytes ?? Buffer.alloc(0)).name ?? folder;
  const at = (name: string): string => path.join(path.dirname(from), name);
  // A copy such as notes-old only needs to declare the name that its folder already has.
  const isFree = (name: string): boolean =>
    name === folder ? name !== declared : !world.skills.has(nameKey(name)) && !lstat(at(name));
  const stem = folder.replace(/^\.+/, '');
  let name = given?.trim() ?? stem;
  for (let number = 2; given === undefined && (!isFree(name) || name === declared); number++)
    name = `${stem}-${number}`;

  checkSkillName(name, world.host.platform);
  if (!isFree(name)) throw new UserError(`"${name}" is taken. Choose another name.`);
  if (name === folder) action.putTree(from, renamed(tree, name));
  else moveSkill(action, from, at(name), scan, renamed(tree, name));
  action.label = `Rename ${folder} to ${name}`;
}

function repair(action: Draft, place: string): void {
  const { world } = action;
  const skill = librarySkillAt(world, place);
  // Through a link, so that the link stays one.
  const folder = skill?.path ?? realPath(place);
  if (!skill) refuseIfTracked(world, folder);
  const repaired = repairSkill(readTree(folder, world.host));
  if (!repaired) throw new UserError(`${place} has changed, and has nothing left to repair.`);
  action.putTree(folder, repaired.tree);
  action.label = `Fix ${path.basename(place)}: ${listed(repaired.repairs)}`;
}

export function resolve(
  action: Draft,
  finding: Finding,
  { choice, name }: Input<'library.resolve'>,
  keeper: Keeper,
): void {
  const { world } = action;
  const { harnesses } = finding;
  const place = finding.paths[0]!;
  const skills = finding.skill === undefined ? [] : [finding.skill];
  const isOn = (id: string): boolean => world.targets.some((target) => target.id === id && target.enabled);

  if (choice === 'keep-both') rename(action, place, name);
  else if (choice === 'fix') repair(action, place);
  else if (choice === 'switch-off') planSwitch(action, { harnesses, on: false, skills });
  else if (choice === 'mirror') for (const id of harnesses) planTarget(action, keeper, { id, mode: 'mirror' });
  else if (choice === 'remove') {
    refuseIfTracked(world, place);
    action.putTree(place, null);
    action.label = `Remove ${place}`;
  } else if (choice === 'off-everywhere') {
    const root = realPath(path.dirname(place));
    const readers = world.targets.filter(({ roots }) => roots.some((one) => realPath(one.path) === root));
    planSwitch(action, { harnesses: readers.map(({ id }) => id).filter(isOn), on: false, skills });
  } else if (choice === 'switch-on') {
    const on = harnesses.filter(isOn);
    planSwitch(action, on.length > 0 ? { harnesses: on, on: true, skills } : { harnesses, on: true });
  }
}

export function compare(world: World, finding: Finding): Sides {
  const [first, second] = finding.paths.slice(0, 2).map((place) => {
    const skill = librarySkillAt(world, place);
    const from = skill?.path ?? place;
    return { label: skill ? 'the library' : path.dirname(place), path: from, tree: readCopy(from, world.host) };
  });
  return first!.label === 'the library' ? { left: first!, right: second! } : { left: second!, right: first! };
}
