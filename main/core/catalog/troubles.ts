import { groupBy } from '../../../shared/collections';
import { bundledClash, type Copy, hiddenCommand, rivalry } from '../../../shared/findings/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { listed } from '../../../shared/text';
import { known } from '../../harnesses/harness';
import type { Effect } from '../../harnesses/behaviour';
import { clashesWithBundled } from './catalog';
import { type Context, copyOf, isUsers, libraryKeyOf, slotOf, sourceOf } from './context';
import { skillOver } from './cost';
import { contestsIn, isDivided, rivalryOf } from './rivals';
import { exceeds, needOf, obstacleTo, subjectOf } from './switching';
import { type Entry, isLoaded } from './view';

/** One skill's part in a trouble that many may share, such as a root that a switched-off harness reads. */
export interface Sighting {
  kind: 'repeated' | 'visible' | 'offered' | 'nested' | 'mirror' | 'link' | 'move' | 'unblock';
  skill: string;
  /** Of one harness. */
  entries: Entry[];
  reason: string;
}

/** A file that parsers refuse. Saying where and how takes another look at it. */
export interface Refused {
  skill: string;
  copy: Copy;
  entries: Entry[];
}

interface Troubles {
  findings: Finding[];
  refused: Refused[];
  sightings: Sighting[];
}

function skillOf(entry: Entry, context: Context): string {
  const { library, parts } = entry.found;
  return (library && context.skill(library.key)?.name) ?? parts.at(-1) ?? entry.name;
}

/** A library skill is shown, and changed, in the library. */
function homeOf(entry: Entry, context: Context): Copy {
  const skill = context.skill(libraryKeyOf(entry) ?? '');
  return skill ? { path: skill.path, origin: 'library' } : copyOf(entry);
}

function needFor(entry: Entry, context: Context): Effect {
  const key = subjectOf(entry, context);
  return key === undefined ? 'on' : needOf(entry, key, context);
}

const isWanted = (entry: Entry, context: Context): boolean => entry.view.enabled && needFor(entry, context) !== 'off';

function repeatOf(contest: Entry[], context: Context): Sighting[] {
  // Where a harness lists only one of two equal copies, it makes no difference which.
  if (contest.filter(isLoaded).length < 2 || contest.some((entry) => context.reported(slotOf(entry)))) return [];
  return [{ kind: 'repeated', skill: skillOf(contest[0]!, context), entries: contest, reason: '' }];
}

/** A skill that a harness should not have, or should not offer to its model, and does. */
function visibilityOf(entry: Entry, need: Effect, all: readonly Entry[], context: Context): Sighting[] {
  const key = subjectOf(entry, context)!;
  const skill = context.skill(key)!;
  const { wanted, treatment } = context.ruling(key, entry.view.id, context.project);
  const isEdited = context.reported(slotOf(entry)) !== undefined;
  if (
    isEdited ||
    treatment.as === 'supplied' ||
    entry.found.within !== undefined ||
    context.isUnderWay(entry, skill.name)
  )
    return [];
  const needy = all.filter((other) => other.found === entry.found && other !== entry && isWanted(other, context));
  const placement = !entry.found.library
    ? undefined
    : !entry.found.link && entry.found.realFolder === skill.real
      ? 'the library keeps its own copy there'
      : needy.length > 0 && `that root also serves ${listed([...new Set(needy.map(({ view }) => view.name))])}`;
  const obstacle = obstacleTo(
    entry,
    need,
    all.filter(({ view }) => view === entry.view),
    context,
  );
  const reason = placement ? `${placement}, and ${obstacle}` : obstacle;
  return [{ kind: wanted ? 'offered' : 'visible', skill: skill.name, entries: [entry], reason }];
}

function unreachedOf(entry: Entry, live: readonly Entry[], context: Context): Sighting[] {
  const { cause, found, view } = entry;
  // A group of skills is meant for the harnesses that look into groups.
  const standsIn = (other: Entry): boolean => other.view === view || (cause === 'depth' && other.found === found);
  // A copy that the parser refuses has its own finding, and reaching one more would not help.
  const isReached = (other: Entry): boolean => isLoaded(other) || other.cause === 'off' || other.cause === 'parser';
  if (live.some((other) => isReached(other) && standsIn(other))) return [];
  const remedy = found.library && found.link ? 'mirror' : 'link';
  const kind = cause === 'depth' ? 'move' : cause === 'blocked' ? 'unblock' : remedy;
  return [{ kind, skill: skillOf(entry, context), entries: [entry], reason: entry.reason! }];
}

/** Everything amiss with the files that have one key, across the harnesses. */
export function troublesOf(all: readonly Entry[], context: Context): Troubles {
  const troubles: Troubles = { findings: [], refused: [], sightings: [] };
  const { findings, refused, sightings } = troubles;
  const isHere = (entry: Entry): boolean => context.project === undefined || entry.root.scope === 'project';
  const live = all.filter(({ view }) => view.enabled);

  // A copy that is meant to be off, or that a marked one stands in for, is no rival once it has lost.
  const inPlay = live.filter((entry) => !entry.rival || needFor(entry, context) !== 'off');
  const contests = contestsIn(inPlay).filter(
    (contest) => contest.some(isHere) && contest.some(({ found }) => found.within === undefined),
  );
  const divided = contests.filter((contest) => isDivided(contest, context));
  if (divided.length > 0) findings.push(rivalry(rivalryOf(divided, inPlay, context), context.project));
  else sightings.push(...contests.flatMap((contest) => repeatOf(contest, context)));

  const clashing: Entry[] = [];
  const unparsed: Entry[] = [];
  for (const entry of all) {
    const { cause, found } = entry;
    if (!isHere(entry)) continue;
    const need = needFor(entry, context);
    const wanted = entry.view.enabled && need !== 'off';
    if (exceeds(entry, need)) sightings.push(...visibilityOf(entry, need, all, context));
    const isPlain = cause === undefined && wanted && found.within === undefined && !clashesWithBundled(entry);
    // A slot that lags or was edited is the pass's to report.
    if (isPlain || found.library?.current === false || context.reported(slotOf(entry))) continue;
    if (found.within !== undefined) {
      if (!cause && wanted && found.library)
        sightings.push({ kind: 'nested', skill: skillOf(entry, context), entries: [entry], reason: '' });
    } else if (!wanted || !isUsers(entry)) continue;
    else if (!cause) clashing.push(entry);
    else if (cause === 'parser') unparsed.push(entry);
    else if (['link', 'depth', 'blocked'].includes(cause)) sightings.push(...unreachedOf(entry, live, context));
  }

  for (const entries of groupBy(unparsed, (entry) => sourceOf(entry, context)).values()) {
    refused.push({ skill: skillOf(entries[0]!, context), copy: homeOf(entries[0]!, context), entries });
  }
  // Renaming for the rivalry comes first, and one new skill gets one finding.
  for (const entries of divided.length > 0 ? [] : groupBy(clashing, (entry) => sourceOf(entry, context)).values()) {
    const clashes = [...new Set(entries.map(({ view }) => view))].map(({ id, name, facts }) => {
      return { id, name, beside: known(facts.bundled)?.clash === 'beside' };
    });
    findings.push(bundledClash(skillOf(entries[0]!, context), homeOf(entries[0]!, context), clashes));
  }
  for (const view of new Set(live.flatMap((entry) => (entry.view.commands.length > 0 ? entry.view : [])))) {
    const own = live.filter((entry) => entry.view === view);
    for (const command of view.commands.filter(({ scope }) => scope !== 'plugin')) {
      const entry = skillOver(command, own);
      if (entry && (isHere(entry) || command.scope === 'project') && isWanted(entry, context) && isUsers(entry))
        findings.push(hiddenCommand(skillOf(entry, context), homeOf(entry, context), command.path, view));
    }
  }
  return troubles;
}
