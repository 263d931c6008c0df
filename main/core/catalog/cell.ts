// What one harness does with one skill, and the rule behind that.
import type { Cell, CellState, Rule } from '../../../shared/commands/catalog';
import { OWN_BUILD, ruleText, WITHHELD } from '../../../shared/findings/rules';
import { known } from '../../harnesses/harness';
import { type Context, contentsOf, type Ruling, slotOf } from './context';
import { isManualIn, sendsNoCatalog } from './cost';
import { ruleBetween } from './precedence';
import { noteOn, noteOnSending, sentence } from './report';
import { contestsIn } from './rivals';
import { exceeds, isOtherBuild, needOf, obstacleTo, subjectOf } from './switching';
import { type Entry, isLoaded, type View } from './view';

/** One skill in one harness. */
export interface Spot {
  view: View;
  /** The skill's own files. */
  entries: readonly Entry[];
  /** All that the harness has under their keys. */
  namesakes: readonly Entry[];
  /** Set for a library skill. */
  key?: string;
}

type Verdict = [state: CellState, reason: string, certain?: boolean, rule?: Rule];

const isLike = (a: Entry, b: Entry, context: Context): boolean => new Set(contentsOf([a, b], context)).size === 1;

/** The entry by which the harness has the skill, if it does. */
export function loadedAt({ entries, namesakes, key }: Spot, context: Context): Entry | undefined {
  return (
    entries.find(isLoaded) ??
    entries.find((entry) => entry.rival && isLoaded(entry.rival) && isLike(entry, entry.rival, context))?.rival ??
    namesakes.find((entry) => key !== undefined && isLoaded(entry) && subjectOf(entry, context) === key)
  );
}

/** A setting of the user's own that makes less of an entry. */
function ownRule(entry: Entry, context: Context): Rule | undefined {
  const { setting } = entry;
  if (!setting || setting.effect === 'on') return undefined;
  // One of Skillkeep's that nothing in the config calls for stands in for the user's, which went by an earlier path.
  const key = context.isOurs(setting) ? subjectOf(entry, context) : undefined;
  if (key !== undefined && needOf(entry, key, context) !== 'on') return undefined;
  return {
    by: 'setting',
    file: setting.source.path,
    removable: setting.address !== undefined && setting.source.scope === 'user',
  };
}

function noteOnBuild(loaded: Entry, ruling?: Ruling): string | undefined {
  const build = ruling?.treatment.build;
  if (build === undefined || !loaded.found.library) return undefined;
  if (loaded.tied) return 'It may load another build in place of the one that was made for it.';
  return isOtherBuild(loaded, build) ? 'This is not the build that was made for it.' : OWN_BUILD;
}

function ofLoaded({ entries, namesakes, key }: Spot, loaded: Entry, context: Context, ruling?: Ruling): Verdict {
  const from = loaded.root.plugin ? `from the plugin ${loaded.root.plugin}` : `from ${loaded.root.path}`;
  // Which of two equal copies loads does not matter here.
  const certain = loaded.certain || loaded.tied === true;
  const need = key !== undefined && subjectOf(loaded, context) === key ? needOf(loaded, key, context) : 'on';
  if (exceeds(loaded, need) && (!ruling!.wanted || ruling!.treatment.as !== 'supplied')) {
    const still = `It is still ${ruling!.wanted ? 'offered to the model' : 'loaded'} ${from}`;
    return [
      ruling!.wanted ? 'offered' : 'loaded',
      `${still}: ${obstacleTo(loaded, need, namesakes, context)}.`,
      certain,
    ];
  }
  const edited = entries.find((entry) => /^(drift|conflict)$/.test(context.reported(slotOf(entry)) ?? ''));
  if (edited) return ['edited', `It was edited in ${edited.root.path}.`];
  const rival = contestsIn(namesakes)
    .find((contest) => contest.includes(loaded))
    ?.find((other) => other !== loaded && (isLoaded(other) || (other.tied && !isLike(loaded, other, context))));
  if (rival)
    return [
      'duplicated',
      sentence(`its name is also in ${rival.root.path}, and ${ruleBetween(loaded, rival)}`),
      !rival.tied,
    ];

  const notes = new Set(
    [loaded.tied ? undefined : noteOn(loaded), noteOnBuild(loaded, ruling), noteOnSending(loaded)].filter(Boolean),
  );
  const isUnsent = loaded.cut === 'none' || sendsNoCatalog(loaded.view);
  const isBare = loaded.cut === 'name' || loaded.setting?.effect === 'name';
  const state = isManualIn(loaded) ? 'manual' : isUnsent ? 'left-out' : isBare ? 'name-only' : 'loaded';
  return [state, [`Loaded ${from}.`, ...notes].join(' '), certain, ownRule(loaded, context)];
}

function ofMissing({ view, entries, namesakes, key }: Spot, context: Context, ruling?: Ruling): Verdict {
  const { treatment } = ruling ?? {};
  const switched = entries.find(({ cause }) => cause === 'off');
  if (treatment?.as === 'withheld')
    return treatment.commands ? ['manual', WITHHELD.command] : ['withheld', WITHHELD[treatment.why]];
  if (treatment?.as === 'switched' && switched && known(view.facts.switches)?.stillRuns)
    return ['manual', 'Only you can start it: the model is not told of it.'];
  if (treatment?.as === 'marked' && switched?.setting && context.isOurs(switched.setting))
    return ['withheld', `Only you may start it, and the copy in ${switched.root.path} would be offered to the model.`];
  const skipped = entries.find(({ rival }) => rival) ?? entries.find(({ cause }) => cause !== 'hidden') ?? entries[0];
  if (skipped?.rival) {
    const { rival, tied, certain } = skipped;
    const reason = `its name is also in ${rival.root.path}, and ${ruleBetween(rival, skipped)}`;
    return [tied ? 'duplicated' : 'shadowed', sentence(reason), certain];
  }
  const missed = skipped ?? namesakes.find((entry) => key !== undefined && subjectOf(entry, context) === key);
  if (missed) {
    const { cause, reason, certain } = missed;
    return [cause === 'off' ? 'off' : 'not-loaded', sentence(reason!), certain, ownRule(missed, context)];
  }
  if (key === undefined) return ['not-loaded', 'It is in no root that this harness reads.'];
  if (view.facts.support === 'converted')
    return ['loaded', 'Listed in the index, if you give that to the harness.', false];
  const squatter = namesakes.find((entry) => context.reported(slotOf(entry)) === 'collision');
  if (squatter) return ['shadowed', `A different skill has its place in ${squatter.root.path}.`];
  return ['not-loaded', 'It has not been placed in a root that this harness reads.'];
}

/** Says how the harness is kept from a skill that it can see. */
function ofOff({ view, entries }: Spot): Verdict {
  const switched = entries.find(({ setting }) => setting && setting.effect !== 'on');
  if (!switched) return ['off', ''];
  const { path: file, proviso } = switched.setting!.source;
  const byHand = known(view.facts.switches)?.stillRuns ? ', though you can still start it by hand' : '';
  return ['off', `${file} keeps it from the model${proviso ? `, ${proviso}` : byHand}.`, !proviso];
}

export function cellOf(spot: Spot, context: Context): Cell {
  const { view, key } = spot;
  const ruling = key === undefined ? undefined : context.ruling(key, view.id, context.project);
  const isOff = ruling ? !ruling.wanted : !view.enabled;
  const loaded = loadedAt(spot, context) ?? spot.entries.find(({ tied }) => isOff && tied);
  const isGone = isOff && (!loaded || (ruling !== undefined && !exceeds(loaded, 'off')));
  const [state, said, certain = true, own] = isGone
    ? ofOff(spot)
    : loaded
      ? ofLoaded(spot, loaded, context, ruling)
      : ofMissing(spot, context, ruling);
  const treated = ruling?.wanted ? ruling.treatment.rule : undefined;
  const rule: Rule | undefined = view.enabled ? (own ?? treated ?? ruling?.rule) : { by: 'harness-off' };
  const why = rule && rule.by !== 'setting' ? ruleText(rule) : '';
  const reason = (isOff ? [why, said] : [said, why]).join(' ').trim();
  return { state, reason, certain, wanted: ruling?.wanted ?? false, ...(rule && { rule }) };
}
