import path from 'node:path';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { count, listed, nameKey, someSkills } from '../../../shared/text';
import { type Merge, mergeTrees } from '../../core/merge';
import { checkSkillName, renamed } from '../../core/names';
import { didYouMean } from '../../core/suggest';
import { hasInstructions, isSkillFile, skillFileOf, type Tree, treeWhere } from '../../core/tree';
import { gitEntriesOf } from '../../disk/clone';
import { lstat } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { localContent } from '../../disk/local-files';
import { readTree } from '../../disk/tree';
import { isTracked } from '../../disk/working-tree';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import { variablesNow } from '../pass/layout';
import type { Action } from '../session';
import { planSwitch } from '../sync/settings';
import { planImport } from './import';
import { type Arriving, homeFor } from './in-place';
import { takeAlong } from './relocate';
import { planRestore, planRestoreConfig } from './restore';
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

/** The given name, or a free one made from `stem`. */
export function freeName(action: Action, stem: string, given?: string): string {
  const { skills, library, host } = action.world;
  const isFree = (name: string): boolean => !skills.has(nameKey(name)) && !lstat(path.join(library.real, name));
  let name = given?.trim() ?? stem;
  for (let number = 2; given === undefined && !isFree(name); number++) name = `${stem}-${number}`;
  checkSkillName(name, host.platform);
  if (!isFree(name)) throw new UserError(`The library already has "${name}". Choose another name.`);
  return name;
}

/** The copy joins the library beside the skill that it differs from. Returns its new name. */
function keepBoth(action: Draft, copy: Arriving, isMirror: boolean, name: string, beside: string): string {
  const { path: from, scan } = copy;
  const [to, tree] = [path.join(path.dirname(beside), name), renamed(scan.files, name)];
  action.keepPrivate(beside, to);
  if (!isMirror) takeAlong(action, from, to, scan, tree);
  else {
    // The mirror stays, and goes on needing its local files.
    action.putTree(to, tree, { shape: scan.shape, local: scan.local });
    action.supply(to, localContent(from, scan, action.world.host));
  }
  return name;
}

function planSides(keeper: Keeper, action: Draft, finding: Finding, { choice, picks, name }: Omit<Choice, 'id'>): void {
  const skill = finding.skill!;
  const { left, right, base, scan } = sidesOf(keeper, finding);
  const own = action.world.skills.get(nameKey(skill));
  const isRival = action.picture.library.keys.has(right.path);
  const root = action.picture.layout.roots.get(path.dirname(right.path));
  const inProject = root?.project;
  if (inProject && choice !== 'adopt' && isTracked(right.path, keeper.host)) {
    throw new UserError(
      `Git tracks ${right.path}, and Skillkeep never changes a tracked file. Adopt it, or take ${skill} out of this project.`,
    );
  }
  const copy = { path: right.path, root, scan };
  const record = keeper.workshop.state.skills.get(nameKey(skill))?.slots[right.path];
  const isMirror =
    record?.method === 'mirror' && lstat(right.path)?.isDirectory() === true && gitEntriesOf(scan).length === 0;
  const place = keeper.workshop.history.of(skill).latest(LIBRARY_ORIGIN)?.place ?? skill;
  const destination = own?.path ?? path.join(action.library, place);
  const isInLibrary = (other: string): boolean => action.world.skills.has(nameKey(other));
  const home =
    choice === 'adopt' && !isMirror && !inProject ? homeFor(copy, action.picture, keeper.host, isInLibrary) : undefined;
  const incoming = { shape: scan.shape, local: scan.local };
  if (home) {
    action.putLink(destination, home.real);
    action.notes.push(`The library links to ${skill} in place, since ${home.why}.`);
  } else if (choice === 'adopt') action.putTree(destination, right.tree, incoming);
  else if (choice === 'merge') {
    action.putTree(destination, mergedTree(mergeTrees(left.tree, right.tree, base, picks)), incoming);
  }
  // The adopted text may need local files that the library lacks.
  if (choice === 'adopt' && !home && !(isMirror && own))
    action.supply(destination, localContent(right.path, scan, keeper.host));
  const stem = `${skill}-${(isRival ? undefined : finding.harnesses[0]) ?? 'copy'}`;
  const kept =
    choice === 'keep-both' &&
    keepBoth(action, copy, isMirror, freeName(action, stem, name), isRival ? right.path : destination);
  if (isRival) action.putTree(right.path, null);
  else if (home?.real !== right.path) action.claim(right.path, scan);
  // An installer leaves one content in several roots, and one choice settles them all.
  for (const twin of isRival ? [] : action.picture.reports.get(nameKey(skill))!.shown) {
    const isPlain = twin.path !== right.path && twin.path !== home?.real && !lstat(path.join(twin.path, '.git'));
    if (isPlain && twin.version === scan.version && !action.picture.layout.roots.get(path.dirname(twin.path))?.project)
      action.claim(twin.path, { version: scan.version });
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
  if (!base || !tree || !hasInstructions(tree)) return false;
  planSides(keeper, action, finding, { choice: 'merge' });
  return true;
}

function acceptLoss(action: Draft, name: string): void {
  const emptied = action.world.skills.get(nameKey(name));
  // An empty SKILL.md would go on making its folder a skill.
  if (emptied)
    action.putTree(
      emptied.path,
      treeWhere(readTree(emptied.path, action.world.host), (file) => !isSkillFile(file)),
    );
  else action.releases.add(nameKey(name));
}

function planLoss(keeper: Keeper, action: Draft, names: readonly string[], choice: string): void {
  const what = someSkills(names, 1);
  action.createLibrary(action.library);
  for (const name of names) {
    if (choice === 'restore') planRestore(keeper, action, name);
    else acceptLoss(action, name);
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
