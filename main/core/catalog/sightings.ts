import { distinct, groupBy } from '../../../shared/collections';
import { nested, repeated, type Shared, unreached } from '../../../shared/findings/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { MOST_APART } from '../../../shared/findings/fold';
import { stillOffered, stillVisible } from '../../../shared/findings/switches';
import { byText } from '../../../shared/text';
import type { Context } from './context';
import type { Sighting } from './troubles';
import { placeOf, type View } from './view';

const rootsOf = ({ entries }: Sighting): string[] => distinct(entries.map(({ root }) => root.path));
const viewsOf = (sightings: readonly Sighting[]): View[] => [
  ...new Map(sightings.map(({ entries }) => [entries[0]!.view.id, entries[0]!.view])).values(),
];

function word(sightings: readonly Sighting[], skill?: string): Finding {
  const first = sightings[0]!;
  const harnesses = viewsOf(sightings);
  const shared: Shared = {
    skill,
    skills: distinct(sightings.map((one) => one.skill)).sort(byText),
    harnesses,
    roots: rootsOf(first),
    paths: first.entries.map(placeOf),
    reason: first.reason,
    isSlot: first.entries[0]!.found.library !== undefined,
    certain: sightings.some(({ entries }) => entries[0]!.certain),
  };
  if (first.kind === 'repeated') return repeated(shared);
  if (first.kind === 'offered') return stillOffered(shared);
  if (first.kind !== 'visible') return unreached(shared, first.kind as 'mirror' | 'link' | 'move' | 'unblock');
  return stillVisible(
    shared,
    harnesses.every(({ enabled }) => !enabled),
  );
}

function wordNested(sightings: readonly Sighting[], context: Context): Finding {
  const inner = sightings.map(({ entries: [entry] }) => {
    const { view, found } = entry!;
    const place = found.parts.slice(found.parts.indexOf(found.within!) + 1).join('/');
    return { id: view.id, name: view.name, place };
  });
  const { name, path } = context.skill(sightings[0]!.entries[0]!.found.library!.key)!;
  return nested(
    name,
    path,
    inner.sort((a, b) => byText(a.id, b.id)),
  );
}

/** Tells each trouble once, however many skills have it. */
export function findingsOf(sightings: readonly Sighting[], context: Context): Finding[] {
  const troubleOf = (one: Sighting): string =>
    one.kind === 'nested' ? one.skill : [one.kind, one.reason, ...rootsOf(one).sort(byText)].join('\0');
  return [...groupBy(sightings, troubleOf).values()].flatMap((alike) => {
    if (alike[0]!.kind === 'nested') return [wordNested(alike, context)];
    const bySkill = groupBy(alike, ({ skill }) => skill);
    return bySkill.size > MOST_APART ? [word(alike)] : [...bySkill].map(([skill, own]) => word(own, skill));
  });
}
