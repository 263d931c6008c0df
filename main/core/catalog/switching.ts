// What a harness's own settings must say of a skill that placement cannot keep from it, and whether they can.
import { nameKey } from '../../../shared/text';
import type { Effect } from '../../harnesses/behaviour';
import { known } from '../../harnesses/harness';
import type { EntryAddress } from '../address';
import { buildMark, isManualMark } from '../manual';
import { contentsOf, type Context, sourceOf } from './context';
import { isManualIn } from './cost';
import { addressIn, folderNameOf, forward, switchNamesOf } from './switches';
import { type Entry, fileOf, isLoaded, placeOf, type Settings, type View } from './view';

/**
 * The key of the library skill that an entry stands for. Besides that skill's own slots and source, an equal copy does
 * for a harness that is on. So does a plugin's skill of its name, once the user has switched that name off.
 */
export function subjectOf(entry: Entry, context: Context): string | undefined {
  const { view, root, found } = entry;
  if (found.library) return found.library.key;
  const key = nameKey(folderNameOf(entry));
  const skill = view.enabled && root.scope !== 'project' && found.within === undefined && context.skill(key);
  if (!skill) return undefined;
  const { wanted, rule, treatment } = context.ruling(key, view.id, context.project);
  if (wanted && treatment.as === 'plain') return undefined;
  const isNamed = root.scope === 'plugin' && (rule?.by === 'skip' || rule?.by === 'project-skip');
  return isNamed || context.digest(sourceOf(entry, context)) === context.digest(skill.real) ? key : undefined;
}

const isMarkedManual = ({ found }: Entry): boolean => found.library?.marks?.some(isManualMark) === true;

export const switchesByPath = ({ facts }: View): boolean =>
  ['rules', 'paths'].includes(known(facts.switches)?.shape ?? '');

/** Whether a slot lacks the build that its harness should get. */
export function isOtherBuild({ found }: Entry, build: string | undefined): boolean {
  return build !== undefined && found.library !== undefined && !found.library.marks?.includes(buildMark(build));
}

/** Another build that a harness sees beside its own. A switch by name would take both away. */
function isSpare(entry: Entry, key: string, build: string | undefined, context: Context): boolean {
  const { view, root } = entry;
  return (
    isOtherBuild(entry, build) &&
    switchesByPath(view) &&
    root.scope === 'user' &&
    'file' in view.editable('user') &&
    context.hasMark(key, buildMark(build!))
  );
}

/** What should become of an entry that stands for this library skill. */
export function needOf(entry: Entry, key: string, context: Context): Effect {
  const { wanted, treatment } = context.ruling(key, entry.view.id, context.project);
  if (!wanted || treatment.as === 'withheld') return 'off';
  if (isSpare(entry, key, treatment.build, context)) return 'off';
  if (treatment.as === 'switched') return 'manual';
  if (treatment.as === 'marked') return isMarkedManual(entry) || isManualIn(entry) ? 'on' : 'off';
  return treatment.as === 'supplied' && entry.root.scope !== 'plugin' ? 'off' : 'on';
}

/** Whether the harness makes more of an entry than it should. */
export function exceeds(entry: Entry, need: Effect): boolean {
  // Either side of a tie may be the one that loads.
  if (need === 'on' || !(isLoaded(entry) || entry.tied)) return false;
  // Where a switch only hides a skill from the model, that is as far off as it goes.
  const isAllThereIs = need === 'manual' || known(entry.view.facts.switches)?.stillRuns === true;
  return !(isAllThereIs && isManualIn(entry));
}

export interface Setting {
  address: EntryAddress;
  value: unknown;
}

/** What a switch for this entry would be written for: a path where the harness takes one, or else a name. */
export function identityFor(entry: Entry): string {
  const { shape } = known(entry.view.facts.switches)!;
  if (shape === 'rules') return entry.found.realFile;
  return shape === 'paths' ? `-${forward(fileOf(entry))}` : switchNamesOf(entry)[0]!;
}

/** Another skill that a switch by name would take away too, unless a copy of it stays under another name. */
function bystanderOf(entry: Entry, namesakes: readonly Entry[], context: Context): Entry | undefined {
  const { ignoresCase, plugins } = known(entry.view.facts.switches)!;
  const fold = (name: string): string => (ignoresCase ? name.toLowerCase() : name);
  const isHit = (other: Entry): boolean =>
    (other.root.scope !== 'plugin' || plugins !== 'never') &&
    switchNamesOf(other)
      .map(fold)
      .includes(fold(identityFor(entry)));
  const isNeeded = (other: Entry): boolean => {
    const key = subjectOf(other, context);
    // A marked copy that has lost to a plain one keeps nothing from the model.
    return key === undefined || (needOf(other, key, context) === 'on' && !(isMarkedManual(other) && other.rival));
  };
  const others = namesakes.filter((other) => other !== entry && (isLoaded(other) || other.rival) && isNeeded(other));
  const stays = (other: Entry): boolean =>
    others.some((copy) => isLoaded(copy) && !isHit(copy) && new Set(contentsOf([copy, other], context)).size === 1);
  return others.find((other) => isHit(other) && !stays(other));
}

/** The setting that has this effect on an entry, or a clause that says why there is none. */
export function settingFor(
  entry: Entry,
  effect: Effect,
  scope: Settings['scope'],
  namesakes: readonly Entry[],
  context: Context,
): Setting | { obstacle: string } {
  const { view, root } = entry;
  const place = view.editable(scope);
  if ('obstacle' in place) return place;
  const switches = known(view.facts.switches)!;
  const { shape, values, patterns, plugins } = switches;
  const identity = identityFor(entry);
  if (root.scope === 'plugin' && plugins === 'never')
    return { obstacle: `it can switch the plugin ${root.plugin} off only as a whole` };
  if (values ? values[effect] === undefined : effect !== 'off')
    return { obstacle: "a project's settings cannot undo its switch" };
  if (identity === '__proto__' || (patterns && /[*?]/.test(identity)))
    return { obstacle: 'its settings cannot hold that name' };
  const bystander = switchesByPath(view) || effect === 'on' ? undefined : bystanderOf(entry, namesakes, context);
  if (bystander) return { obstacle: `its switch goes by name, and would hide ${placeOf(bystander)} too` };
  const value = shape === 'rules' ? { path: identity, enabled: false } : (values?.[effect] ?? identity);
  return { address: addressIn(place.file, switches, identity, shape === 'rules' ? 'path' : undefined), value };
}

/** Why a harness still makes too much of an entry, as a clause. */
export function obstacleTo(entry: Entry, need: Effect, namesakes: readonly Entry[], context: Context): string {
  const { rule } = context.ruling(subjectOf(entry, context)!, entry.view.id, context.project);
  const isOfProject = rule?.by === 'project-skip' || entry.root.scope === 'project';
  const setting = settingFor(entry, need, isOfProject ? 'project' : 'user', namesakes, context);
  if ('obstacle' in setting) return setting.obstacle;
  return entry.setting
    ? `${entry.setting.source.path} switches it on`
    : `its switch in ${setting.address.path} is not written yet`;
}
