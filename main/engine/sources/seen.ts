// Tells the skills that a source has gained from those that the user took or passed over.
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import type { Origin, Origins } from '../../core/origins';
import { sameSource } from '../../core/source-address';
import { folderAt, isWithin } from '../../core/source-listing';
import type { Places } from '../../disk/host';
import { type Snapshot, withSnapshot } from '../../disk/snapshot';
import { readSeen, type Seen, seenPath } from '../../disk/source-records';
import type { Action } from '../action/action';
import { type Candidate, catalogueOf } from './offers';
import { putRecord } from './records';
import { addressOf, type Reach } from './upstream';

type Named = Seen['skills'][number];

const WHOLE: Seen['scopes'] = [{ path: '.' }];

/** A skill that has only moved, or only changed its name, is not new. */
function isUnseen(seen: readonly Named[]): (skill: Named) => boolean {
  const paths = new Set(seen.map(({ path }) => path));
  const names = new Set(seen.map(({ name }) => nameKey(name)));
  return ({ name, path }) => !paths.has(path) && !names.has(nameKey(name));
}

/** What the source publishes in the folders and plugins that were added from. */
async function publishedIn(snapshot: Snapshot, source: string, scopes: Seen['scopes']): Promise<Candidate[]> {
  const found = new Map<string, Candidate>();
  for (const { path, plugins } of scopes.filter((scope) => folderAt(snapshot.listing, scope.path))) {
    const keys = plugins && new Set(plugins.map(nameKey));
    for (const candidate of (await catalogueOf(snapshot, source, path)).candidates) {
      if (!candidate.aside && (!keys || candidate.plugins.some((name) => keys.has(nameKey(name)))))
        found.set(candidate.path, candidate);
    }
  }
  return [...found.values()];
}

/** What the source published at the commit of one of its skills. */
async function publishedAt({ host, prompt, signal, base }: Reach, origin: Origin): Promise<Candidate[] | undefined> {
  const address = addressOf(origin, { host, base });
  try {
    return await withSnapshot({ host, prompt, signal }, address, origin.commit, (old) =>
      publishedIn(old, origin.source, WHOLE),
    );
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
  places: Places,
  reach: Reach,
  snapshot: Snapshot,
  source: string,
  origins: Origins,
): Promise<{ fresh: Candidate[]; baseline?: Seen }> {
  const seen = readSeen(places, source);
  const ours = [...origins.values()].filter((origin) => sameSource(origin.source, source));
  const held = new Set(ours.map(({ path }) => path));
  const published = await publishedIn(snapshot, source, seen?.scopes ?? WHOLE);
  const others = published.filter(({ path, copies }) => ![path, ...copies].some((folder) => held.has(folder)));
  if (seen) return { fresh: others.filter(isUnseen(seen.skills)) };
  const earlier = others.length > 0 && ours.find(({ commit }) => commit && commit !== snapshot.commit);
  const fresh = others.filter(isUnseen((earlier && (await publishedAt(reach, earlier))) || published));
  const isFresh = new Set(fresh);
  return { fresh, baseline: { scopes: WHOLE, skills: published.filter((one) => !isFresh.has(one)) } };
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
  const all = new Map([...skills, ...more.skills].map(({ name, path }) => [path, { name, path }]));
  putRecord(action, seenPath(places, source), {
    scopes: more.scopes.reduce(widened, scopes),
    skills: [...all.values()],
  });
}
