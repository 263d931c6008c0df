import { groupBy } from '../../../shared/collections';
import type { Rivalry, Verdict } from '../../../shared/findings/catalog';
import { known } from '../../harnesses/harness';
import { type Context, contentsOf, copyOf, isUsers, libraryKeyOf, sourceOf } from './context';
import { ruleBetween } from './precedence';
import { type Entry, isLoaded, placeOf, type View } from './view';

function winnerOver(entry: Entry): Entry {
  return entry.rival ? winnerOver(entry.rival) : entry;
}

/** The name that it answers to. Where folders are the identity, two of them can load and still claim one name. */
function claimOf(entry: Entry): string {
  const { view, root, found, name } = winnerOver(entry);
  return (known(view.facts.naming)?.byFolder && !root.prefix && found.header?.name) || name;
}

/** Each set of two or more files that one harness takes for one name. */
export function contestsIn(entries: readonly Entry[]): Entry[][] {
  const inPlay = entries.filter((entry) => isLoaded(winnerOver(entry)));
  // Entries come harness by harness, and nearly always one each.
  if (inPlay.every((entry, index) => entry.view !== inPlay[index - 1]?.view)) return [];
  const contests = groupBy(inPlay, (entry) => `${entry.view.id}\0${claimOf(entry)}`);
  return [...contests.values()].filter((contest) => contest.length > 1);
}

export function isDivided(contest: readonly Entry[], context: Context): boolean {
  return new Set(contentsOf(contest, context)).size > 1;
}

function outcomeOf(contest: readonly Entry[], context: Context): [Verdict['outcome'], rule: string] {
  const [winner, second] = contest.filter(isLoaded);
  if (second) return ['lists', ruleBetween(winner!, second)];
  const differing = contest.filter((entry) => isDivided([winner!, entry], context));
  const tied = differing.find((entry) => entry.tied);
  const rule = ruleBetween(winner!, tied ?? differing[0]!);
  const { sameName } = winner!.view.facts;
  if (!tied) return ['wins', rule];
  if (sameName === 'unknown') return ['unknown', rule];
  return [sameName === 'unpredictable' && tied.root !== winner!.root ? 'unpredictable' : 'order', rule];
}

/** A stray user copy is the likeliest to be unwanted, and a project's is the least ours to change. */
function reluctance(entry: Entry): number {
  if (!isUsers(entry)) return 9;
  const { origin } = copyOf(entry);
  const isMisnamed = entry.found.keys.length > 1;
  return (
    ['user', 'library', 'project'].indexOf(origin) * 3 +
    (isMisnamed ? 0 : isLoaded(entry) && origin !== 'library' ? 2 : 1)
  );
}

/** One account, across the harnesses, of different skills that have one name. `entries` are all that have its key. */
export function rivalryOf(contests: readonly Entry[][], entries: readonly Entry[], context: Context): Rivalry {
  // Slots and links that lead to one source are one copy.
  const sorted = contests.flat().sort((a, b) => reluctance(a) - reluctance(b));
  const firsts = [...groupBy(sorted, (entry) => sourceOf(entry, context)).values()].map(([first]) => first!);
  const first = firsts[0]!;
  const distinct = [
    first,
    ...firsts.slice(1).sort((a, b) => +isDivided([first, b], context) - +isDivided([first, a], context)),
  ];

  const contested = new Set<View>(contests.map(([entry]) => entry!.view));
  const sources = new Set(distinct.map((entry) => sourceOf(entry, context)));
  const verdicts = contests.map((contest): Verdict => {
    const [outcome, rule] = outcomeOf(contest, context);
    return { harness: contest[0]!.view, outcome, rule, loads: contest.filter(isLoaded).map(copyOf) };
  });
  const bystanders = entries.filter(
    (entry) => isLoaded(entry) && !contested.has(entry.view) && sources.has(sourceOf(entry, context)),
  );
  for (const [harness, [entry]] of groupBy(bystanders, ({ view }) => view)) {
    verdicts.push({ harness, outcome: 'only', rule: 'it sees no other copy', loads: [copyOf(entry!)] });
  }

  const key = distinct.map(libraryKeyOf).find((one) => one !== undefined);
  return {
    skill: (key !== undefined && context.skill(key)?.name) || claimOf(first),
    claim: claimOf(first),
    copies: distinct.map(copyOf),
    places: sorted.map(placeOf),
    verdicts,
    movable: isUsers(first),
    isOffHere:
      key !== undefined && contests.every(([entry]) => !context.ruling(key, entry!.view.id, context.project).wanted),
    // Not the library's, so that a dismissal outlasts the work on a skill.
    content: contentsOf(distinct, context)
      .filter((_, at) => libraryKeyOf(distinct[at]!) === undefined)
      .join(),
  };
}
