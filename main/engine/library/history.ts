import type { StoredVersion } from '../../../shared/commands/library';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { didYouMean } from '../../core/suggest';
import { allPaths, EMPTY_VERSION, type Manifest, type Tree } from '../../core/tree';
import type { Archive, Entry } from '../../disk/archive';
import { isSkillHistory, LIBRARY_ORIGIN, localHistoryName } from '../../disk/history';
import type { Index } from '../index';

function skillArchives({ history }: Index): Archive[] {
  return [...history.all()].filter(({ name }) => isSkillHistory(name));
}

export function archiveOf(index: Index, skill: string): Archive {
  const archive = index.history.of(skill);
  if (archive.entries.length > 0) return archive;
  throw new UserError(
    `History has no version of "${skill}".${didYouMean(
      skill,
      skillArchives(index).map(({ name }) => name),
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
export function versionsOf(index: Index, skill: string | undefined, limit = skill ? Infinity : 50): StoredVersion[] {
  const isUnsynced = skill !== undefined && index.skills.has(nameKey(skill));
  const archives =
    skill === undefined ? skillArchives(index) : [isUnsynced ? index.history.of(skill) : archiveOf(index, skill)];
  return versionsIn(index, archives, limit);
}

/** What history has of a skill's local files, newest first. */
export function localVersionsOf(index: Index, skill: string, limit = 10): StoredVersion[] {
  const archive = index.history.of(localHistoryName(skill));
  const versions = versionsIn(index, [archive], Infinity).filter(({ version }) => version !== EMPTY_VERSION);
  return versions.slice(0, limit).map((stored) => ({ ...stored, skill }));
}

function versionsIn(index: Index, archives: Archive[], limit: number): StoredVersion[] {
  const all = archives.flatMap((archive) => {
    const previous = new Map<string, Entry>();
    return archive.entries.flatMap((entry, order) => {
      const before = previous.get(LIBRARY_ORIGIN) ?? previous.get(entry.origin);
      previous.set(entry.origin, entry);
      // An entry that only notes new modes or a new place is no new version.
      return entry.origin === before?.origin && entry.version === before.version
        ? []
        : { archive, entry, before, order };
    });
  });
  all.sort((a, b) => b.entry.at - a.entry.at || b.order - a.order);
  const marked = new Set<Archive>();
  return all.slice(0, limit).map(({ archive, entry: { version, at, origin }, before }) => {
    const current = index.summary(nameKey(archive.name))?.version === version && !marked.has(archive);
    if (current) marked.add(archive);
    const changes = changesBetween(
      (before && archive.manifest(before.version)) ?? new Map(),
      archive.manifest(version)!,
    );
    return { skill: archive.name, version, at: new Date(at).toISOString(), origin, current, changes };
  });
}

export interface Recalled {
  entry: Entry;
  tree: Tree;
  /** It holds the skill's local files, and not its text. */
  isLocal: boolean;
}

export function recallEntry(archive: Archive, entry: Entry): Recalled {
  const tree = archive.tree(entry.version);
  if (!tree) throw new UserError(`Version ${entry.version} of ${archive.name} is damaged in history. Choose another.`);
  return { entry, tree, isLocal: !isSkillHistory(archive.name) };
}

/** A stored version by the start of its id. */
export function storedTree(index: Index, skill: string, typed: string): Recalled {
  const archives = [archiveOf(index, skill), index.history.of(localHistoryName(skill))];
  const matches = new Map(
    archives.flatMap((archive) =>
      archive.entries
        .filter(({ version }) => version.startsWith(typed.toLowerCase()))
        .map((entry) => [entry.version, { archive, entry }] as const),
    ),
  );
  const [match] = matches.values();
  if (!match || matches.size > 1) {
    throw new UserError(
      `"${typed}" names ${match ? 'more than one' : 'no'} version of ${skill}. "skillkeep history ${skill}" lists them.`,
    );
  }
  return recallEntry(match.archive, match.entry);
}
