// The start of a pass: read the config, list the library and the roots, guard against a hold, and settle the scope.
import { getOrCreate } from '../../../shared/collections';
import type { Config } from '../../../shared/config/config';
import { errorMessage, UserError } from '../../../shared/errors';
import { type Hold, unreadable } from '../../../shared/findings/library';
import { kindsOn } from '../../../shared/kinds';
import { nameKey } from '../../../shared/text';
import { parseConfig } from '../../core/config';
import { onlyFile } from '../../core/content';
import { guard } from '../../core/guard';
import { isIgnored } from '../../core/ignored';
import { isLibraryKey, SWITCHES } from '../../core/item-keys';
import { begunAction } from '../../disk/actions';
import { readConfigText } from '../../disk/config';
import { isAbsence, isSystemError, listFolder, signature, stat, unlessFailing } from '../../disk/files';
import { fileHistoryName, LIBRARY_ORIGIN } from '../../disk/history';
import { defaultLibrary } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { isLocked, lockFile } from '../../disk/lock';
import { originsPath } from '../../disk/origins';
import { gitOperation } from '../../disk/working-tree';
import type { Stores } from '../stores';
import type { Pass, PassRequest } from '../sync/context';
import { indexedAs, recallReports, reselected } from './dirty';
import { type Index, indexOf } from './index';
import { audienceOf, buildLayout, isCurrent, type Layout, type Root } from './layout';
import { type LibraryListing, listLibrary, movedSkills, noListing } from './listing';

type Survey = Pick<Pass, 'index' | 'listings' | 'scope' | 'isIndexed'>;

export function configStampOf({ places }: Pick<Stores, 'places'>): string {
  return [places.config.path, originsPath(places)].map((file) => signature(unlessFailing(() => stat(file)))).join();
}

function holdOn({ host }: Stores, layout: Layout, listing: LibraryListing): Hold | undefined {
  const moved = new Set(listing.moves.values());
  const vanished = listing.vanished.filter((name) => !moved.has(name));
  return guard({ ...listing, vanished, gitOperation: gitOperation(layout.library.real, host) });
}

export function isCandidate(root: Root, name: string): boolean {
  return !name.startsWith('.') && !isIgnored(name) && !root.isOwned(name);
}

function spell(index: Index, name: string): string {
  if (!isLibraryKey(name)) return name;
  const key = nameKey(name);
  getOrCreate(index.spellings, key, () => new Set()).add(name);
  return key;
}

function listRoots(index: Index): Map<string, Set<string>> {
  const listings = new Map<string, Set<string>>();
  for (const root of index.layout.roots.values()) {
    if (root.role !== 'ordinary') continue;
    try {
      const names = listFolder(root.real).filter((name) => isCandidate(root, name));
      listings.set(root.real, new Set(names));
      for (const name of names) spell(index, name);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (isAbsence(error)) listings.set(root.real, new Set());
      else index.closed.set(root.real, unreadable(undefined, root.real, errorMessage(error), audienceOf(root)));
    }
  }
  return listings;
}

export function lastWorkingConfigText({ history, places }: Pick<Stores, 'history' | 'places'>): Buffer | undefined {
  const archive = history.of(fileHistoryName(places.config.path));
  const tree = archive.tree(archive.latest(LIBRARY_ORIGIN)?.version ?? '');
  return tree && onlyFile(tree).bytes;
}

function lastWorkingConfig(stores: Stores): Config {
  try {
    return parseConfig(lastWorkingConfigText(stores)?.toString() ?? '', stores.places.config.path);
  } catch (error) {
    if (error instanceof UserError) return {};
    throw error;
  }
}

function readConfig(
  stores: Stores,
  request: PassRequest,
  before?: Index,
): Pick<Index, 'layout' | 'configStamp' | 'configText' | 'hold'> {
  const { host, places, state } = stores;
  const configStamp = configStampOf(stores);
  const file = places.config.path;
  let configText: string | undefined;
  try {
    configText = request.configText ?? readConfigText(file);
    if (configText === undefined && state.memory.configured)
      throw new UserError(`${file} is missing. Put it back, or restore it from history.`);
    const config = configText === undefined ? {} : parseConfig(configText, file);
    // An editor that has truncated the file, or a lost list, must not read as "switch everything off".
    if (
      configText !== undefined &&
      !config.harnesses &&
      state.all().some(({ slots }) => Object.keys(slots).length > 0)
    ) {
      throw new UserError(`${file}:1: It lists no harnesses any more. If you mean that, write "harnesses: {}".`);
    }
    // Only a pass over everything searches the followed folders.
    const searches =
      request.scope || request.isLibraryOnly ? (before?.layout.pickings.searches ?? new Map()) : undefined;
    return { layout: buildLayout(config, host, places, state.memory, { searches }), configStamp, configText };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const layout =
      before?.layout ?? buildLayout(lastWorkingConfig(stores), host, places, state.memory, { origins: new Map() });
    return { layout, configStamp, configText, hold: { cause: 'config', reason: error.message } };
  }
}

/** A new index. For a process's first pass, if that is scoped, it starts from the records that still stand. */
function surveyAnew(stores: Stores, request: PassRequest, before?: Index): Survey {
  const { places, state } = stores;
  const config = readConfig(stores, request, before);
  const { layout } = config;
  // Under a wrong config the last one that worked still says where the library is.
  if (config.hold && !state.memory.configured)
    return { index: indexOf(stores, { ...config, listing: noListing() }), scope: null };
  const named = new Set([...(request.scope ?? [])].map(nameKey));
  const isIndexed = !config.hold && state.memory.indexed === indexedAs({ ...config, places });
  const recalls = request.scope && !before && isIndexed;
  const stands = (key: string): boolean => !named.has(key) && !state.skills.get(key)!.dirty;
  const listing = listLibrary(stores, layout, recalls ? stands : undefined);
  if (config.hold) return { index: indexOf(stores, { ...config, listing }), scope: null };
  // A default library that never held anything is not lost, only not made yet.
  if (listing.known === 0 && (request.configText || layout.library.path === defaultLibrary(places)))
    listing.missing = false;
  // Only a pass without the lock can meet half an action, and what it would find is an effect of that.
  const begun = request.mode === 'plan' ? begunAction(places.state.path) : undefined;
  const interrupted =
    begun && !isLocked(lockFile(places)) ? ({ cause: 'interrupted', label: begun.label } as const) : undefined;
  const index = indexOf(stores, { ...config, listing, hold: interrupted ?? holdOn(stores, layout, listing) });
  const listings = listRoots(index);
  if (!recalls || index.hold) return { index, listings, scope: null, isIndexed: isIndexed && !index.hold };
  return {
    index,
    listings,
    scope: new Set([...recallReports(index, listings), ...[...request.scope!].map((name) => spell(index, name))]),
  };
}

/** Amends an index for some names. Returns nothing when more may have changed than dirty keys can account for. */
function surveySome(stores: Stores, request: PassRequest, before: Index): Survey | undefined {
  if (before.hold || !isCurrent(before.layout)) return undefined;
  const scope = new Set([...request.scope!].map((name) => spell(before, name)));
  let index = before;
  // A harness's settings say which plugins are on, and those bear on the layout.
  if (before.configStamp !== configStampOf(stores) || scope.has(SWITCHES)) {
    const config = request.timing === 'eager' ? undefined : readConfig(stores, request, before);
    const keys = config && !config.hold && reselected(before.layout, config.layout, before.skills);
    if (!keys || before.configText === undefined) return undefined;
    // Any kind's items may have been switched.
    for (const key of [...keys, ...kindsOn(config.layout.config).map((id) => `${id}/`)]) scope.add(key);
    index = indexOf(stores, { ...before, ...config });
  }
  const hasGone = (key: string): boolean => {
    const skill = before.skills.get(key);
    return skill
      ? !unlessFailing(() => isSkillFolder(skill.path))
      : stores.state.skills.get(key)?.library !== undefined;
  };
  if (request.relist || before.listing.vanished.length + before.listing.regroups.size > 0 || [...scope].some(hasGone)) {
    const stands = (key: string): boolean => !scope.has(key) && before.summary(key) !== undefined;
    const listing = listLibrary(stores, index.layout, stands);
    for (const key of [...movedSkills(before.listing, listing), ...listing.vanished.map(nameKey)]) scope.add(key);
    index = indexOf(stores, { ...index, listing });
  }
  return holdOn(stores, index.layout, index.listing) ? undefined : { index, scope };
}

/** Returns nothing when it would take a new index, which an eager pass never makes. */
export function survey(stores: Stores, request: PassRequest, before?: Index): Survey | undefined {
  const scoped = request.scope && before ? surveySome(stores, request, before) : undefined;
  return scoped || request.timing === 'eager' ? scoped : surveyAnew(stores, request, before);
}
