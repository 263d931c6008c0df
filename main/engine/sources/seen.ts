// Tells the skills that a source has gained from those that the user took or passed over.
import { nameKey } from '../../../shared/text';
import { folderAt } from '../../core/source-listing';
import { isAtOrBelow } from '../../core/source-manifests';
import type { Snapshot } from '../../disk/snapshot';
import { readSeen, type Seen, seenPath } from '../../disk/source-records';
import type { Action } from '../action/action';
import { type Candidate, catalogueOf } from './offers';
import { putRecord } from './records';

type Named = Seen['skills'][number];

/** A skill that has only moved, or only changed its name, is not new. */
export function isUnseen(seen: readonly Named[]): (skill: Named) => boolean {
  const paths = new Set(seen.map(({ path }) => path));
  const names = new Set(seen.map(({ name }) => nameKey(name)));
  return ({ name, path }) => !paths.has(path) && !names.has(nameKey(name));
}

/** What the source publishes in the folders and plugins that were added from. */
export async function publishedIn(snapshot: Snapshot, source: string, scopes: Seen['scopes']): Promise<Candidate[]> {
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

function widened(scopes: Seen['scopes'], scope: Seen['scopes'][number]): Seen['scopes'] {
  if (scopes.some(({ path, plugins }) => !plugins && isAtOrBelow(scope.path, path))) return scopes;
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
