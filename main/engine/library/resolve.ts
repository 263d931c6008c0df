import path from 'node:path';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { count, listed, nameKey, someSkills } from '../../../shared/text';
import { type Merge, mergeTrees } from '../../core/merge';
import { checkSkillName, renamed } from '../../core/names';
import { didYouMean } from '../../core/suggest';
import { type Tree, skillFileOf } from '../../core/tree';
import { lstat } from '../../disk/files';
import { isTracked } from '../../disk/working-tree';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import { variablesNow } from '../pass/layout';
import type { Action } from '../session';
import { planSwitch } from '../sync/settings';
import { planRestore, planRestoreConfig } from './history';
import { planImport } from './import';
import { findingFor, sidesOf } from './sides';

type Choice = Input<'library.resolve'>;

/** Old ids are worth nothing once their content has changed, so the list need not grow for ever. */
const MOST_DISMISSED = 20_000;

/** The merged tree, or an error that says which picks are missing. */
export function mergedTree({ tree, clashes }: Merge): Tree {
  if (tree && skillFileOf(tree)) return tree;
  if (tree) throw new UserError('That merge would leave the skill without a SKILL.md.');
  const ids = clashes.slice(0, 10).map(({ id }) => id);
  throw new UserError(
    `The merge needs a pick in ${count(clashes.length, 'place')}: ${listed(ids)}. Nothing was changed.`,
  );
}

/** Adds a tree to the library under the given name, or under a free one made from `stem`. Returns that name. */
export function keepAs(action: Action, tree: Tree, stem: string, given?: string): string {
  const { skills, library, host } = action.world;
  const isFree = (name: string): boolean => !skills.has(nameKey(name)) && !lstat(path.join(library.real, name));
  let name = given?.trim() ?? stem;
  for (let number = 2; given === undefined && !isFree(name); number++) name = `${stem}-${number}`;
  checkSkillName(name, host.platform);
  if (!isFree(name)) throw new UserError(`The library already has "${name}". Choose another name.`);
  action.putTree(path.join(library.real, name), renamed(tree, name));
  return name;
}

function planSides(keeper: Keeper, action: Draft, finding: Finding, { choice, picks, name }: Omit<Choice, 'id'>): void {
  const skill = finding.skill!;
  const { left, right, base, version } = sidesOf(keeper, finding);
  const own = action.world.skills.get(nameKey(skill));
  const isRival = action.picture.library.keys.has(right.path);
  const inProject = action.picture.layout.roots.get(path.dirname(right.path))?.project;
  if (inProject && choice !== 'adopt' && isTracked(right.path, keeper.host)) {
    throw new UserError(
      `Git tracks ${right.path}, and Skillkeep never changes a tracked file. Adopt it, or take ${skill} out of this project.`,
    );
  }
  const destination = own?.path ?? path.join(action.library, skill);
  if (choice === 'adopt') action.putTree(destination, right.tree);
  if (choice === 'merge') action.putTree(destination, mergedTree(mergeTrees(left.tree, right.tree, base, picks)));
  const stem = `${skill}-${(isRival ? undefined : finding.harnesses[0]) ?? 'copy'}`;
  const kept = choice === 'keep-both' ? keepAs(action, right.tree, stem, name) : undefined;
  if (isRival) action.putTree(right.path, null);
  else action.claim(right.path, version);
  // An installer leaves one content in several roots, and one choice settles them all.
  for (const twin of isRival ? [] : action.picture.reports.get(nameKey(skill))!.shown) {
    if (twin.version === version && !action.picture.layout.roots.get(path.dirname(twin.path))?.project)
      action.claim(twin.path, version);
  }
  const labels: Record<string, string> = {
    adopt: `Use ${skill} from ${right.label}`,
    merge: `Merge ${skill} from ${right.label}`,
    'keep-both': `Keep the other ${skill} as ${kept}`,
    'keep-library': own ? `Keep the library's ${skill}` : `Remove ${skill} from ${right.label}`,
  };
  action.label = labels[choice]!;
}

/** For `onDrift: merge`. Plans nothing, and says so, unless the edit merges with no pick. */
export function planCleanMerge(keeper: Keeper, action: Draft, finding: Finding): boolean {
  const { left, right, base } = sidesOf(keeper, finding);
  const { tree } = mergeTrees(left.tree, right.tree, base);
  // A SKILL.md that is gone or empty is an accident far more often than an edit.
  if (!base || !tree?.get(skillFileOf(tree) ?? '')?.size) return false;
  planSides(keeper, action, finding, { choice: 'merge' });
  return true;
}

function planLoss(keeper: Keeper, action: Draft, names: readonly string[], choice: string): void {
  const what = someSkills(names, 1);
  action.createLibrary(action.library);
  for (const name of names) {
    if (choice === 'restore') planRestore(keeper, action, name);
    else action.releases.add(nameKey(name));
  }
  action.label =
    names.length === 0 ? 'Start an empty library' : `${choice === 'restore' ? 'Restore' : 'Remove'} ${what}`;
}

function planOwn(keeper: Keeper, action: Draft, finding: Finding, input: Choice): void {
  const { kind, skill, paths, harnesses } = finding;
  const { choice } = input;
  const [file] = paths as [string];
  const { hold } = action.picture;
  if (kind === 'held' && hold && 'vanished' in hold) planLoss(keeper, action, hold.vanished, choice);
  else if (kind === 'held') planRestoreConfig(keeper, action);
  else if (kind === 'damaged') planLoss(keeper, action, [skill!], choice);
  else if (kind === 'unmanaged') planImport(action, action.picture, { paths: [file] });
  else if (kind === 'broken-link') action.claim(file);
  else if (choice === 'switch-off') planSwitch(action, { harnesses, on: false, skills: [skill!] });
  else if (choice === 'follow') {
    const target = action.world.targets.find(({ id }) => id === harnesses[0])!;
    action.memory.environment = {
      ...keeper.workshop.state.memory.environment,
      [target.id]: variablesNow(target, keeper.host),
    };
  } else if (choice !== 'repair' && choice !== 'retry') planSides(keeper, action, finding, input);
}

export async function planResolve(keeper: Keeper, action: Draft, input: Choice): Promise<void> {
  const finding = findingFor(action.findings, input.id);
  const { choice } = input;
  if (!finding.choices.includes(choice)) {
    const offered =
      finding.choices.length > 0 ? `Its choices are ${listed(finding.choices)}.` : 'It clears when its cause goes.';
    throw new UserError(
      `"${choice}" is not a choice for this finding.${didYouMean(choice, finding.choices)} ${offered}`,
    );
  }
  action.label = `${finding.labels[choice]}: ${finding.title}`;
  const feature = keeper.inspector.ownerOf(finding);
  if (choice === 'dismiss')
    action.memory.dismissed = [...keeper.workshop.state.memory.dismissed, finding.id].slice(-MOST_DISMISSED);
  else if (feature) await feature.resolve!(action, finding, input, keeper);
  else planOwn(keeper, action, finding, input);
}
