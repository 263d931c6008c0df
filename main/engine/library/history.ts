import path from 'node:path';
import type { StoredVersion } from '../../../shared/commands/library';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { didYouMean } from '../../core/suggest';
import { type Manifest, type Tree, allPaths, skillFileOf } from '../../core/tree';
import { dropAction, storedActions } from '../../disk/actions';
import type { Archive, Entry } from '../../disk/archive';
import { realPath, stat } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { isInside } from '../../disk/host';
import { bytesOf, fileHistoryName, isFileHistory } from '../../disk/path-content';
import { scanTree } from '../../disk/tree';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import { eraseKeptTrees } from '../sources/records';

function skillArchives({ workshop }: Keeper): Archive[] {
  return [...workshop.history.all()].filter(({ name }) => !isFileHistory(name));
}

function archiveOf(keeper: Keeper, skill: string): Archive {
  const archive = keeper.workshop.history.of(skill);
  if (archive.entries.length > 0) return archive;
  throw new UserError(
    `History has no version of "${skill}".${didYouMean(
      skill,
      skillArchives(keeper).map(({ name }) => name),
    )}`,
  );
}

function changesBetween(before: Manifest, after: Manifest): StoredVersion['changes'] {
  const differing = allPaths(before, after).filter((file) => {
    const [a, b] = [before.get(file), after.get(file)];
    return a?.digest !== b?.digest || a?.executable !== b?.executable;
  });
  return {
    added: differing.filter((file) => !before.has(file)),
    changed: differing.filter((file) => before.has(file) && after.has(file)),
    removed: differing.filter((file) => !after.has(file)),
  };
}

/** Newest first. */
export function versionsOf(keeper: Keeper, skill: string | undefined, limit = skill ? Infinity : 50): StoredVersion[] {
  const world = keeper.world();
  const isUnsynced = skill !== undefined && world.skills.has(nameKey(skill));
  const archives =
    skill === undefined
      ? skillArchives(keeper)
      : [isUnsynced ? keeper.workshop.history.of(skill) : archiveOf(keeper, skill)];
  const all = archives.flatMap((archive) => {
    const previous = new Map<string, Entry>();
    return archive.entries.map((entry, index) => {
      const before = previous.get(LIBRARY_ORIGIN) ?? previous.get(entry.origin);
      previous.set(entry.origin, entry);
      return { archive, entry, before, index };
    });
  });
  all.sort((a, b) => b.entry.at - a.entry.at || b.index - a.index);
  const marked = new Set<Archive>();
  return all.slice(0, limit).map(({ archive, entry: { version, at, origin }, before }) => {
    const current = world.summary(nameKey(archive.name))?.version === version && !marked.has(archive);
    if (current) marked.add(archive);
    const changes = changesBetween(
      (before && archive.manifest(before.version)) ?? new Map(),
      archive.manifest(version)!,
    );
    return { skill: archive.name, version, at: new Date(at).toISOString(), origin, current, changes };
  });
}

/** A stored version by the start of its id. */
export function storedTree(keeper: Keeper, skill: string, typed: string): { version: string; tree: Tree } {
  const archive = archiveOf(keeper, skill);
  const matches = new Set(
    archive.entries.map(({ version }) => version).filter((version) => version.startsWith(typed.toLowerCase())),
  );
  const [version] = matches;
  if (!version || matches.size > 1) {
    throw new UserError(
      `"${typed}" names ${version ? 'more than one' : 'no'} version of ${skill}. "skillkeep history ${skill}" lists them.`,
    );
  }
  const tree = archive.tree(version);
  if (!tree) throw new UserError(`Version ${version} of ${skill} is damaged in history. Choose another.`);
  return { version, tree };
}

/** Where a skill belongs: in the library, unless the library never had it and it came from a project. */
function homeOf(
  keeper: Keeper,
  action: Draft,
  { name, entries }: Archive,
): { folder: string; origin: string; present?: string } {
  const key = nameKey(name);
  const first = entries[0]!.origin;
  const isOfLibrary = action.world.skills.has(key) || entries.some(({ origin }) => origin === LIBRARY_ORIGIN);
  if (
    !isOfLibrary &&
    action.picture.layout.projects.some(({ real, problem }) => !problem && isInside(realPath(first), real))
  ) {
    return { folder: realPath(first), origin: first, present: stat(first) && scanTree(first, keeper.host).version };
  }
  const last = action.world.skills.get(key)?.path ?? keeper.workshop.state.skills.get(key)?.library?.path;
  const folder = last && isInside(last, action.library) ? last : path.join(action.library, name);
  return { folder, origin: LIBRARY_ORIGIN, present: action.world.summary(key)?.version };
}

export function planRestore(keeper: Keeper, action: Draft, skill: string, typed?: string): void {
  const archive = archiveOf(keeper, skill);
  const { folder, origin, present } = homeOf(keeper, action, archive);
  const whole = archive.entries.filter(({ version }) => version !== present && skillFileOf(archive.manifest(version)!));
  const earlier = whole.findLast((entry) => entry.origin === origin) ?? (present ? undefined : whole.at(-1));
  const wanted = typed ?? earlier?.version;
  if (wanted === undefined) throw new UserError(`History has no earlier version of ${skill} to go back to.`);
  const { version, tree } = storedTree(keeper, skill, wanted);
  if (!skillFileOf(tree))
    throw new UserError(`Version ${version} of ${skill} has no SKILL.md, so it cannot be a skill.`);
  action.putTree(folder, tree);
  action.label = `Restore ${archive.name} to version ${version.slice(0, 8)}`;
}

export function planRestoreConfig({ workshop, places }: Keeper, action: Draft): void {
  const archive = workshop.history.of(fileHistoryName(places.config.path));
  const last = archive.entries.findLast(({ origin }) => origin === LIBRARY_ORIGIN);
  const tree = last && archive.tree(last.version);
  if (!tree) throw new UserError('History has no copy of the config. Run "skillkeep init" to write a new one.');
  action.putFile(places.config.path, bytesOf(tree));
  action.label = 'Restore the config';
}

/** Erases a skill's versions, and the actions that could not be undone without them. */
export function forget(
  keeper: Keeper,
  skill: string,
  dryRun: boolean,
): { skill: string; versions: number; bytes: number } {
  const { name, entries, size } = archiveOf(keeper, skill);
  if (!dryRun) {
    for (const { file, changes } of storedActions(keeper.places.state.path)) {
      if (changes.some((change) => nameKey(change.name) === nameKey(skill) && 'version' in change.before))
        dropAction(file);
    }
    keeper.workshop.history.erase(skill);
    eraseKeptTrees(keeper.places, nameKey(skill));
  }
  return { skill: name, versions: entries.length, bytes: size };
}
