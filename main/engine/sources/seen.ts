// Tells the skills that a source has gained from those that the user took or passed over.
import { groupBy } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import type { Origin, Origins } from '../../core/origins';
import { sameSource } from '../../core/source-address';
import { folderAt, isWithin } from '../../core/source-listing';
import type { Aside } from '../../core/source-published';
import { type Snapshot, withSnapshot } from '../../disk/snapshot';
import { keptTree, readSeen, type Seen, seenPath } from '../../disk/source-records';
import { readSkills } from '../../disk/source-skills';
import type { Action } from '../action/action';
import type { Engine } from '../instance';
import { mayBeSame } from './kin';
import { type Candidate, catalogueOf, foldersOf } from './offers';
import { putRecord } from './records';
import { addressOf, type Reach } from './upstream';

type Named = Seen['skills'][number];

const WHOLE: Seen['scopes'] = [{ path: '.' }];

/** What an author says, as opposed to what a folder's name suggests. */
const WITHDRAWALS: readonly Aside['kind'][] = ['retired', 'internal', 'unlisted'];

/** As it is remembered, with why it is not published, so that an update does not report that as news. */
export function asSeen({ name, path, aside, mark }: Candidate): Named {
  return { name, path, aside: (aside ?? mark)?.kind };
}

/** What the source publishes in the folders and plugins that were added from, and by folder why it holds others back. */
async function publishedIn(
  snapshot: Snapshot,
  source: string,
  scopes: Seen['scopes'],
): Promise<{ published: Candidate[]; withdrawals: Map<string, Aside> }> {
  const [found, withdrawals] = [new Map<string, Candidate>(), new Map<string, Aside>()];
  const kept = new Set<string>();
  for (const { path, plugins } of scopes.filter((scope) => folderAt(snapshot.listing, scope.path))) {
    const keys = plugins && new Set(plugins.map(nameKey));
    for (const candidate of (await catalogueOf(snapshot, source, path)).candidates) {
      if (!candidate.aside && (!keys || candidate.plugins.some((name) => keys.has(nameKey(name)))))
        found.set(candidate.path, candidate);
      const why = candidate.aside ?? candidate.mark;
      if (why && WITHDRAWALS.includes(why.kind)) withdrawals.set(candidate.path, why);
      else kept.add(candidate.path);
    }
  }
  for (const folder of kept) withdrawals.delete(folder);
  return { published: [...found.values()], withdrawals };
}

/** What the source published at the commit of one of its skills. */
async function publishedAt({ host, prompt, signal, base }: Reach, origin: Origin): Promise<Candidate[] | undefined> {
  const address = addressOf(origin, { host, base });
  try {
    const { published } = await withSnapshot({ host, prompt, signal }, address, origin.commit, (old) =>
      publishedIn(old, origin.source, WHOLE),
    );
    return published;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/**
 * The skills that a source has gained. Nothing is remembered of one whose skills were imported, or added by another
 * machine or an earlier release: `baseline` is then what their commit offered, or failing that what is offered now.
 */
export async function gainsOf(
  { places, history }: Engine,
  reach: Reach,
  snapshot: Snapshot,
  source: string,
  origins: Origins,
): Promise<{ fresh: Candidate[]; baseline?: Seen; withdrawals: Map<string, Aside> }> {
  const seen = readSeen(places, source);
  const ours = [...origins].filter(([, origin]) => sameSource(origin.source, source));
  const held = new Map(ours.map(([key, { path, hash }]) => [path, { key, hash }]));
  const { published, withdrawals } = await publishedIn(snapshot, source, seen?.scopes ?? WHOLE);
  const others = published.filter((one) => !foldersOf(one).some((folder) => held.has(folder)));

  /** A skill that has only moved, or only changed its name, is not new. A different one with a known name is. */
  const unseen = async (known: readonly Named[]): Promise<Candidate[]> => {
    const [paths, staying] = [new Set(known.map(({ path }) => path)), new Set(published.flatMap(foldersOf))];
    const left = groupBy(
      known.filter(({ path }) => !staying.has(path)),
      ({ name }) => nameKey(name),
    );
    const come = others.filter((one) => !foldersOf(one).some((folder) => paths.has(folder)));
    const namesakes = ({ name }: Candidate): Named[] => left.get(nameKey(name)) ?? [];
    const doubtful = come.filter((one) => namesakes(one).some(({ path }) => held.has(path)));
    const read = await readSkills(snapshot, new Set(doubtful.map(({ path }) => path)));
    const mayBe = (path: string, one: Candidate): boolean => {
      const [taken, now] = [held.get(path), read.get(one.path)];
      const tree = taken && keptTree(history, taken.key, taken.hash);
      return !tree || !now || 'problem' in now || mayBeSame({ path, tree }, { path: one.path, tree: now.tree });
    };
    return come.filter((one) => !namesakes(one).some(({ path }) => mayBe(path, one)));
  };
  if (seen) return { fresh: await unseen(seen.skills), withdrawals };
  const earlier = others.length > 0 && ours.find(([, { commit }]) => commit && commit !== snapshot.commit)?.[1];
  const before = (earlier && (await publishedAt(reach, earlier))) || published;
  const fresh = await unseen(before.map(asSeen));
  const isFresh = new Set(fresh);
  const skills = published.filter((one) => !isFresh.has(one)).map(asSeen);
  return { fresh, withdrawals, baseline: { scopes: WHOLE, skills } };
}

function widened(scopes: Seen['scopes'], scope: Seen['scopes'][number]): Seen['scopes'] {
  if (scopes.some(({ path, plugins }) => !plugins && isWithin(path, scope.path))) return scopes;
  const same = scopes.find(({ path }) => path === scope.path);
  const plugins = scope.plugins && [...new Set([...(same?.plugins ?? []), ...scope.plugins])];
  return [...scopes.filter((one) => one !== same), { path: scope.path, plugins }];
}

/** Adds to what is remembered of a source. Call it once for a source in an action. */
export function noteSeen(action: Action, source: string, more: Seen): void {
  const { places } = action.index;
  const { scopes = [], skills = [] } = readSeen(places, source) ?? {};
  const all = new Map([...skills, ...more.skills].map(({ name, path, aside }) => [path, { name, path, aside }]));
  putRecord(action, seenPath(places, source), {
    scopes: more.scopes.reduce(widened, scopes),
    skills: [...all.values()],
  });
}
