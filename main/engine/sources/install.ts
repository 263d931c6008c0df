import path from 'node:path';
import type { Input, Output } from '../../../shared/commands';
import type { LockProblem, Obstacle } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { blockedBy, refusal } from '../../../shared/findings/sources';
import { nameKey, someSkills } from '../../../shared/text';
import type { Origin } from '../../core/origins';
import { isFolderSource, parseAddress, redact } from '../../core/source-address';
import type { Tree } from '../../core/tree';
import { buildFor } from '../../core/variants';
import { realPath, stat } from '../../disk/files';
import { isSkillFolder } from '../../disk/library';
import { type Lock, type LockEntry, LOCKFILE, originOfEntry, readLock } from '../../disk/lockfile';
import { readOrigins } from '../../disk/origins';
import { keepTree, keptTree } from '../../disk/source-records';
import { isVacant, readTree } from '../../disk/tree';
import { act, type WriteRequest } from '../action/act';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { ensureConfig } from '../settings/init';
import { placeClaimer, projectFolder, putFromSource, unfitName } from './library';
import { editOrigins } from './origins';
import { rootsIn, unfitCopy } from './project-copies';
import { dropConflict } from './records';
import { assess, tooRisky } from './risk';
import { reachOf } from './update';
import { fetchUpstreams, type Wanted } from './upstream';
import { hashAt } from './versus';

type Request = Input<'sources.install'> & WriteRequest;

interface Need {
  name: string;
  entry: LockEntry;
  /** Folders that lack the locked content. */
  folders: string[];
  /** The first of them that holds something which only its owner may give up. */
  occupied?: string;
  /** The first of them that holds another version from its source, unedited. */
  other?: string;
  /** A folder that has the locked content. */
  sound?: string;
  /** By folder, the harness whose build it holds in place of the whole skill. */
  built: Map<string, { harness: string; hash: string }>;
}

const NOTHING = 'Nothing was installed.';

function libraryFolders(index: Index): (name: string, entry: LockEntry) => string[] {
  const claim = placeClaimer(index);
  return (name, { group }) => {
    const skill = index.skills.get(nameKey(name));
    const place = group ? `${group}/${name}` : name;
    const obstacle = skill ? undefined : claim(place);
    if (obstacle) throw new UserError(`${NOTHING} ${name} has no place: ${obstacle}.`);
    return [skill?.path ?? path.join(index.library.real, place)];
  };
}

function projectFolders(index: Index, project: string): (name: string, entry: LockEntry) => string[] {
  const roots = rootsIn(project);
  return (name, { copies = [], hash }) => {
    const own = index.skills.get(nameKey(name))?.real;
    const folders = copies.flatMap((copy) => {
      const folder = path.join(project, copy);
      const unfit = unfitCopy(project, roots, name, copy);
      if (!unfit) return [realPath(folder)];
      // A link to the library is this machine's own doing, and fine while it leads to the locked content.
      if (own !== realPath(folder)) throw new UserError(`${NOTHING} ${name} has no place: ${unfit}.`);
      if (hashAt(index, own, [hash]) === hash) return [];
      throw new UserError(
        `${NOTHING} ${copy} links to the library's ${name}, which differs from the lockfile. Update that, lock it, ` +
          'or take it out of the project and install again.',
        { advice: `Take it out with "skillkeep project configure --drop-skill ${name}".` },
      );
    });
    return [...new Set(folders)];
  };
}

function needsOf(index: Index, lock: Lock, project: string | undefined, action?: Action): Need[] {
  const foldersOf = project ? projectFolders(index, project) : libraryFolders(index);
  const origins = readOrigins(index.places);
  const keys = new Set<string>();
  return [...lock].map(([name, entry]) => {
    const key = nameKey(name);
    const unfit = unfitName(name);
    if (unfit || keys.has(key)) throw new UserError(`${NOTHING} The lockfile lists ${name}, but ${unfit ?? 'twice'}.`);
    keys.add(key);
    const built = Object.entries((project && entry.built) || {});
    const need: Need = {
      name,
      entry,
      folders: [],
      built: new Map(built.map(([copy, build]) => [realPath(path.join(project!, copy)), build])),
    };
    for (const folder of foldersOf(name, entry)) {
      const isThere = !isVacant(folder, index.host);
      if (isThere && !(stat(folder)?.isDirectory() && isSkillFolder(folder))) {
        throw new UserError(`${NOTHING} ${folder} is in the way of ${name}.`);
      }
      if (isThere) action?.scan(folder);
      const hash = isThere ? hashAt(index, folder, [entry.hash, origins.get(key)?.hash]) : undefined;
      const build = need.built.get(folder);
      if (hash === entry.hash) need.sound = folder;
      if (hash === (build ?? entry).hash) continue;
      need.folders.push(folder);
      // A version that came from a source and was never edited is nobody's work.
      const isUnedited = hash === origins.get(key)?.hash || keptTree(index.history, key, hash) !== undefined;
      if (hash && hash !== entry.hash) need[isUnedited ? 'other' : 'occupied'] ??= folder;
    }
    return need;
  });
}

/** Exactly the locked content of each, or a refusal. */
async function fetchLocked(
  engine: Engine,
  base: string,
  wanted: Wanted[],
  signal?: AbortSignal,
): Promise<Map<string, Tree>> {
  const reach = reachOf(engine, signal, base);
  const found = await fetchUpstreams(reach, wanted, ({ commit, ref }) => commit ?? ref, true);
  const matches = (item: Wanted): boolean => {
    const upstream = found.get(item)!;
    return 'tree' in upstream && upstream.origin.hash === item.origin.hash;
  };
  // A folder was read as it stood, which may not be what its commit holds.
  const uncommitted = wanted.filter(
    (item) => !matches(item) && item.origin.commit && isFolderSource(item.origin.source),
  );
  for (const [item, upstream] of await fetchUpstreams(reach, uncommitted, ({ ref }) => ref, true))
    found.set(item, upstream);

  const trees = new Map<string, Tree>();
  const refusals = new Set<string>();
  for (const [item, upstream] of found) {
    const { name, origin } = item;
    if ('problem' in upstream) refusals.add(upstream.problem);
    else if (matches(item)) trees.set(name, upstream.tree);
    else refusals.add(`${name} from ${redact(origin.source)} does not match its hash in the lockfile.`);
  }
  if (refusals.size > 0) throw refusal(NOTHING, [...refusals]);
  return trees;
}

function rebuildable({ entry }: Need): Origin | undefined {
  return entry.edited ? undefined : originOfEntry(entry);
}

/** The library's version was its owner's choice. A project's follows the lockfile, which a teammate may have changed. */
function isLeftAlone({ other }: Need, { replace, project }: Request): boolean {
  return other !== undefined && !replace && project === undefined;
}

function plan(
  action: Action,
  needs: Need[],
  trees: Map<string, Tree>,
  input: Request,
): { installed: string[]; problems: LockProblem[]; obstacles: Obstacle[] } {
  const { host, places, history } = action.index;
  const installed: string[] = [];
  const problems: LockProblem[] = [];
  const obstacles: Obstacle[] = [];
  const writes: (() => void)[] = [];
  const origins = readOrigins(places);
  for (const need of needs) {
    const { name, entry, folders, occupied, other, sound } = need;
    if (folders.length === 0) continue;
    if (isLeftAlone(need, input)) {
      problems.push({
        skill: name,
        path: other!,
        message: `${name} is at another version than the locked one, and is left alone. Replace it to get that one.`,
      });
      continue;
    }
    const tree = sound ? (keptTree(history, nameKey(name), entry.hash) ?? readTree(sound, host)) : trees.get(name);
    if (!tree) {
      const why = entry.source ? 'was edited after it was added' : 'has no source';
      problems.push({ skill: name, path: folders[0]!, message: `${name} ${why}, so it cannot be rebuilt.` });
      continue;
    }
    if (occupied && !input.replace)
      obstacles.push({
        skill: name,
        message: `${occupied} differs from the lockfile, and would have to be replaced.`,
        remedies: ['replace'],
      });
    const scanned = sound || input.allowRisky ? undefined : assess(name, folders[0]!, tree);
    if (scanned?.risk.high) obstacles.push(tooRisky(name, scanned));
    const known = origins.get(nameKey(name));
    writes.push(() => {
      for (const folder of folders) {
        const harness = need.built.get(folder)?.harness;
        const form = harness ? buildFor(tree, harness) : tree;
        putFromSource(action, folder, form, known);
        // So that the next install knows it for an unedited one.
        if (harness) keepTree(history, nameKey(name), form);
      }
      const unpinned = input.project === undefined && known?.pinned && !entry.pinned;
      if (other ?? occupied)
        action.notes.push(`${name} is replaced by the locked version${unpinned ? ', and is no longer pinned' : ''}.`);
    });
    installed.push(name);
  }
  if (obstacles.length > 0 && !input.dryRun) throw blockedBy(NOTHING, obstacles);
  if (obstacles.length > 0) return { installed: [], problems, obstacles };
  for (const write of writes) write();
  for (const [name, tree] of trees) keepTree(history, nameKey(name), tree);
  action.label = `Install ${someSkills(installed)}`;
  return { installed, problems, obstacles };
}

export async function install(engine: Engine, input: Request): Promise<Output<'sources.install'>> {
  const project = input.project === undefined ? undefined : projectFolder(engine, input.project);
  const base = project ?? engine.places.folder;
  const lock = readLock(path.join(base, LOCKFILE));
  if (!lock)
    throw new UserError(`There is no ${path.join(base, LOCKFILE)}.`, { advice: 'Write one with "skillkeep lock".' });
  const wanted = needsOf(await engine.glance(), lock, project).flatMap((need) => {
    const origin = need.sound || need.folders.length === 0 || isLeftAlone(need, input) ? undefined : rebuildable(need);
    return origin ? [{ name: need.name, origin }] : [];
  });
  const trees = await fetchLocked(engine, base, wanted, input.signal);

  let result: ReturnType<typeof plan> = { installed: [], problems: [], obstacles: [] };
  const outcome = await act(engine, input, (action) => {
    const needs = needsOf(action.index, lock, project, project ? action : undefined);
    result = plan(action, needs, trees, input);
    if (project || result.obstacles.length > 0) return;
    ensureConfig(action);
    editOrigins(action, (origins) => {
      for (const need of needs) {
        const origin = rebuildable(need);
        if (!origin || isLeftAlone(need, input)) continue;
        // A skill that is not replaced keeps its pin.
        const pinned = origin.pinned || (need.sound !== undefined && origins.get(nameKey(need.name))?.pinned);
        origins.set(nameKey(need.name), { ...origin, pinned, source: parseAddress(origin.source).source });
        if (trees.has(need.name)) dropConflict(action, 'update', nameKey(need.name));
      }
    });
  });
  if (result.obstacles.length > 0)
    return {
      ...outcome,
      ...result,
      summary: 'Nothing can be installed yet.',
      unmet: result.obstacles.map(({ message }) => message),
    };
  const idle = result.problems.length > 0 ? NOTHING : 'Everything in the lockfile is installed.';
  return { ...outcome, ...result, summary: result.installed.length > 0 ? outcome.summary : idle };
}
