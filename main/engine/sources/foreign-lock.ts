import path from 'node:path';
import * as z from 'zod/mini';
import { UserError } from '../../../shared/errors';
import { count, nameKey } from '../../../shared/text';
import type { Origin } from '../../core/origins';
import { checkFolder, checkRef, parsePointer } from '../../core/source-address';
import { siteOf } from '../../core/source-kind';
import { exists } from '../../disk/files';
import { expandPath, type Host, isInside, portablePath } from '../../disk/host';
import { type JsonFormat, readVersioned } from '../../disk/versioned-json';
import type { Action } from '../action/action';
import { editOrigins } from './origins';

// The lockfiles of the `skills` package, as its versions 1.5.18 and 1.7.4 write them.
const text = z.optional(z.string());
const entrySchema = z.object({
  source: z.string(),
  sourceType: z.enum(['github', 'gitlab', 'git', 'local', 'well-known']),
  sourceUrl: text,
  sourceBaseUrl: text,
  ref: text,
  skillPath: text,
  skillFolderHash: text,
  computedHash: text,
});

const format: JsonFormat<{ skills: Record<string, unknown> }> = {
  // Not ours to write, so a later version is read for the entries that still make sense.
  version: Infinity,
  schema: z.object({ skills: z.record(z.string(), z.unknown()) }),
  advice: 'The sources in it were not carried over.',
};

export const FOREIGN_PROJECT_LOCK = 'skills-lock.json';

/** The folder that the tool gives a skill of this name. */
function foreignFolder(name: string): string {
  return nameKey(name)
    .replace(/[^a-z0-9._]+/g, '-')
    .replace(/^[.-]+|[.-]+$/g, '');
}

/** The user's lockfile has the skill's own download as `sourceUrl`, and only later versions give the site beside it. */
function siteIn({ sourceBaseUrl, sourceUrl = '', computedHash }: z.infer<typeof entrySchema>): string | undefined {
  const site = sourceBaseUrl ?? (computedHash || sourceUrl.includes('/.well-known/') ? sourceUrl : '');
  return /^https?:\/\//i.test(site) ? siteOf(site).base.replace(/\/$/, '') : undefined;
}

function originOf(name: string, raw: unknown, file: string, host: Host): Origin | undefined {
  const { data: entry } = z.safeParse(entrySchema, raw);
  if (!entry) return undefined;
  const isFolder = entry.sourceType === 'local';
  // Without its URL, the short name of any other server would be read as GitHub's.
  if (!entry.sourceUrl && !isFolder && entry.sourceType !== 'github' && !entry.source.includes(':')) return undefined;
  try {
    if (entry.sourceType === 'well-known') {
      const site = siteIn(entry);
      // A site keeps no earlier versions, so its hash would find nothing.
      return site ? { source: parsePointer(site).source, path: checkFolder(name) } : undefined;
    }
    return {
      source: isFolder
        ? portablePath(expandPath(entry.source, host, path.dirname(file)), host)
        : parsePointer(entry.sourceUrl ?? entry.source).source,
      ref: entry.ref && checkRef(entry.ref),
      // A skill that is not at its path is looked for by name.
      path: checkFolder(entry.skillPath ?? '.'),
      foreignHash: entry.skillFolderHash || entry.computedHash,
    };
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** By the key of each skill's folder. Null marks an entry whose source is not git, a folder or a known site. */
export function readForeignLock(file: string, host: Host): Map<string, Origin | null> {
  const entries = Object.entries(readVersioned(file, format)?.skills ?? {});
  return new Map(entries.map(([name, raw]) => [foreignFolder(name), originOf(name, raw, file, host) ?? null]));
}

function projectLockAbove(folder: string, host: Host): string | undefined {
  for (let at = folder; at !== host.home && at !== path.dirname(at); at = path.dirname(at)) {
    if (exists(path.join(at, FOREIGN_PROJECT_LOCK))) return path.join(at, FOREIGN_PROJECT_LOCK);
    if (exists(path.join(at, '.git'))) break;
  }
  return undefined;
}

/**
 * Carries the sources of imported skills over from the `skills` tool. `from[i]` is the folder that `names[i]` was
 * imported from: a copy in a project answers to that project's lockfile alone.
 */
export function adoptOrigins(action: Action, names: readonly string[], from: readonly string[] = []): void {
  const { host, layout } = action.index;
  const stateHome = host.env.XDG_STATE_HOME;
  const userLocks = [
    ...(stateHome ? [path.join(stateHome, 'skills/.skill-lock.json')] : []),
    path.join(host.home, '.agents/.skill-lock.json'),
    path.join(host.home, FOREIGN_PROJECT_LOCK),
  ];
  const projects = layout.projects.map((project) => project.path);
  const locksFor = (folder: string | undefined): string[] => {
    if (!folder) return [...userLocks, ...projects.map((project) => path.join(project, FOREIGN_PROJECT_LOCK))];
    const own = projectLockAbove(path.dirname(folder), host);
    return own ? [own] : projects.some((project) => isInside(folder, project)) ? [] : userLocks;
  };

  const locks = new Map<string, Map<string, Origin | null>>();
  const lockAt = (file: string): Map<string, Origin | null> => {
    try {
      if (!locks.has(file)) locks.set(file, readForeignLock(file, host));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      action.notes.push(error.message);
      locks.set(file, new Map());
    }
    return locks.get(file)!;
  };

  let kept = 0;
  editOrigins(action, (origins) => {
    for (const [index, name] of names.entries()) {
      const key = nameKey(name);
      const origin = locksFor(from[index])
        .map((file) => lockAt(file).get(key))
        .find((found) => found !== undefined);
      if (origin === null) action.notes.push(`${name} has no source that Skillkeep can update it from.`);
      if (!origin) continue;
      origins.set(key, origin);
      kept++;
    }
  });
  if (kept > 0) action.notes.push(`Kept the source of ${count(kept, 'skill')} from the skills tool's lockfile.`);
}
