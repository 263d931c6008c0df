// The projects that the config implies and does not list: repositories under a followed folder, and worktrees.
import path from 'node:path';
import * as z from 'zod/mini';
import type { PickedUp } from '../../shared/commands/projects';
import type { Config } from '../../shared/config/config';
import { byText } from '../../shared/text';
import { realPath } from './files';
import { enter, nearRepositories, type NearSearch } from './find-repositories';
import { type Host, isAtOrInside, type Places } from './host';
import { entriesOf, type Project, reach, UNFINISHED } from './projects';
import { DurableJson } from './store';
import { gitFolderOf, gitRoot } from './working-tree';
import { mainGitFolder, standingOf, worktreesOf } from './worktrees';

const foundSchema = z.object({
  /** By followed folder: the repositories that were there. A command about one skill takes this for a search. */
  repositories: z.record(z.string(), z.array(z.string())),
  /** By real path: each project that was picked up, or would have been, and the real path that it came from. */
  sources: z.record(z.string(), z.string()),
});
type Found = z.infer<typeof foundSchema>;

/** Something that was read to find the projects. While each reads the same, so do they. */
export interface Sign {
  read(): unknown;
  was: unknown;
  /** It can only change when this folder does. */
  folder?: string;
}

/** By followed folder. */
export type Searches = ReadonlyMap<string, NearSearch>;

export interface Pickings {
  /** Those that the config lists, and the rest. A worktree comes after its repository, in which it may lie. */
  projects: Project[];
  folders: (Project & { complete: boolean })[];
  /** Real paths of those that were picked up earlier, and whose files are gone. */
  gone: string[];
  /** What to remember of this look, unless that is remembered already. */
  found?: Found;
  signs: Sign[];
  searches: Searches;
}

interface Surroundings {
  host: Host;
  places: Places;
  /** The library's real path. */
  library?: string;
}

export function foundFile(places: Places): DurableJson<Found> {
  return new DurableJson(path.join(places.state.path, 'picked-up.json'), { version: 1, schema: foundSchema });
}

function derived(
  source: Project,
  as: PickedUp['as'],
  at: string,
  reached: Pick<Project, 'real' | 'problem'>,
  top = reached.real,
): Project {
  const { skills, sets, skip, harnesses, share, exclude } = source;
  const pickedUp = { as, from: source.path, top };
  return { path: at, name: path.basename(at), ...reached, pickedUp, skills, sets, skip, harnesses, share, exclude };
}

/** The same folder as this project in each worktree of its repository. */
function inWorktrees(project: Project, host: Host): Project[] {
  const top = gitRoot(project.real, host);
  // A home folder that is a repository holds projects that are no part of it.
  if (!top || isAtOrInside(realPath(host.home), top)) return [];
  return worktreesOf(top).flatMap(({ top: other, standing }) => {
    const at = path.join(other, path.relative(top, project.real));
    const problem = standing === 'ready' ? undefined : standing === 'away' ? 'ENOENT' : UNFINISHED;
    const reached = problem ? { real: at, problem } : reach(at);
    // Its branch may lack a monorepo's subfolder, or have a link to anywhere in its place.
    const isThere = problem || (!reached.problem && isAtOrInside(reached.real, other));
    return isThere ? derived(project, 'worktree', at, reached, other) : [];
  });
}

/** Whether a project that was picked up is no longer in a working tree that is checked out. */
export function hasLeft({ pickedUp }: Project): boolean {
  return standingOf(pickedUp!.top) !== 'ready';
}

/** With `earlier`, nothing is searched again: a followed folder holds what that look, or else the last sync, found. */
export function pickUp(config: Config, { host, places, library }: Surroundings, earlier?: Searches): Pickings {
  const { listed, followed, leftOut } = entriesOf(config, host, places);
  const before = foundFile(places).read() ?? { repositories: {}, sources: {} };
  const found: Found = { repositories: {}, sources: {} };
  const signs: Sign[] = [];
  const searches = new Map<string, NearSearch>();
  const noted = <T>(read: () => T): T => {
    const was = read();
    signs.push({ read, was });
    return was;
  };

  const own = new Map(listed.map((project) => [project.real, project]));
  const out = new Set(leftOut.map(({ real }) => real));
  const gitFoldersOut = new Set(leftOut.flatMap(({ real }) => gitFolderOf(real) ?? []).map((git) => realPath(git)));
  const home = realPath(host.home);
  const picked = new Map<string, Project>();
  const take = (project: Project, source: Project): void => {
    const { real, problem } = project;
    if (out.has(real) || isAtOrInside(home, real) || (library && isAtOrInside(real, library))) return;
    if (problem !== UNFINISHED) found.sources[real] = source.real;
    picked.delete(real);
    if (!own.has(real)) picked.set(real, project);
  };

  const bare = new Set<string>();
  // Of two followed folders that hold a repository, the inner has the last word.
  const folders = followed
    .toSorted((a, b) => byText(a.real, b.real))
    .map((folder) => {
      const known = before.repositories[folder.path];
      const isThere = !noted(() => reach(folder.path)).problem;
      const search = (): NearSearch | undefined =>
        earlier?.get(folder.path) ?? (earlier && known ? undefined : nearRepositories(folder.path, host));
      const near = isThere ? search() : undefined;
      if (near) searches.set(folder.path, near);
      // A daemon has to search for itself, to know which folders to keep an eye on.
      else if (isThere) signs.push({ read: () => 'searched', was: 'recalled' });
      for (const [at, was] of near?.entered ?? []) signs.push({ read: () => enter(at, host), was, folder: at });
      // One that a search no longer gets to, since the folder has grown, is not gone.
      const candidates = near?.complete ? [...near.found] : [...new Set([...(known ?? []), ...(near?.found ?? [])])];
      found.repositories[folder.path] = candidates.sort(byText).filter((at) => {
        if (folder.problem) return true;
        const standing = noted(() => standingOf(at));
        if (!standing || (gitFoldersOut.size > 0 && gitFoldersOut.has(mainGitFolder(at) ?? '')))
          return Boolean(standing);
        const reached = { ...reach(at), ...(standing === 'unfinished' && { problem: UNFINISHED }) };
        if (standing === 'bare') bare.add(reached.real);
        take(derived(folder, 'repository', at, reached), folder);
        return true;
      });
      return { ...folder, complete: near?.complete ?? true };
    });

  for (const project of [...picked.values(), ...listed].filter(({ problem }) => !problem || problem === UNFINISHED))
    for (const worktree of noted(() => inWorktrees(project, host))) take(worktree, project);

  const gone: string[] = [];
  const sources = new Map([...listed, ...folders].map((source) => [source.real, source]));
  for (const [real, from] of Object.entries(before.sources).filter(([one]) => !found.sources[one])) {
    const { problem } = picked.get(real) ?? reach(real);
    const source = sources.get(from) ?? picked.get(from);
    if (!problem) continue;
    const isAway = problem !== UNFINISHED && (source?.problem !== undefined || problem !== 'ENOENT');
    if (source && isAway) {
      // It went with the disk that it is on, or cannot be looked at, and may come back as it was.
      const as = folders.some((folder) => folder === source) ? 'repository' : 'worktree';
      take(derived(source, as, real, { real, problem }), source);
      continue;
    }
    gone.push(real);
    // Settings of its own wait for it to come back, and are no reason to ask after it.
    const entry = listed.find((project) => project.problem && realPath(project.path) === real);
    if (!entry || !source) continue;
    own.delete(entry.real);
    found.sources[real] = from;
  }

  const having = (as: PickedUp['as']): Project[] =>
    [...picked.values()].filter(({ pickedUp, real }) => pickedUp!.as === as && !bare.has(real));
  const isNews = JSON.stringify(found) !== JSON.stringify(before);
  const projects = [...having('repository'), ...own.values(), ...having('worktree')];
  return { projects, folders, gone, found: isNews ? found : undefined, signs, searches };
}
