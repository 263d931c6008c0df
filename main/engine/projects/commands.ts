import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../shared/collections';
import type { ProjectStatus } from '../../../shared/commands/projects';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { count } from '../../../shared/text';
import { didYouMean } from '../../core/suggest';
import { realPath } from '../../disk/files';
import { findRepositories } from '../../disk/find-repositories';
import { expandPath, isAtOrInside } from '../../disk/host';
import { editProject, removeProject, type OptIns } from '../../disk/project-config';
import { projectsOf, reach, type Project } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import type { Handlers } from '../session';
import { ensureConfig } from '../sync/init';
import { skillNamed } from '../sync/settings';
import type { World } from '../world';
import { setNames, unknownIn, unchosen, type Chosen } from './chosen';
import { ProjectMemory, type ProjectData } from './memory';
import { ownSkills, readersOf } from './own-skills';
import { idsOf, librarySlots, rootsOf } from './roots';

const registered = ({ config, host, places }: World): Project[] => projectsOf(config, host, places);
const absolute = (typed: string, { host }: World): string => expandPath(typed, host, process.cwd());

function described(folders: readonly string[]): string {
  return folders.length === 1 ? path.basename(folders[0]!) : count(folders.length, 'project');
}

function existingFolder(folder: string): string {
  const { real, problem } = reach(folder);
  if (problem === 'ENOENT' || problem === 'ENOTDIR') throw new UserError(`There is no folder at ${folder}.`);
  if (problem) throw new UserError(`Cannot read ${folder} (${problem}). Check its permissions.`);
  return real;
}

/** The walk up stops at the top of the repository, so a repository inside a project is not taken for that project. */
function holding(folder: string, world: World): string {
  const real = realPath(folder);
  const top = gitRoot(real, world.host);
  const bound = top && !isAtOrInside(realPath(world.host.home), top) ? top : undefined;
  const above = registered(world).filter(
    (project) => isAtOrInside(real, project.real) && (!bound || isAtOrInside(project.real, bound)),
  );
  return above.sort((a, b) => b.real.length - a.real.length)[0]?.path ?? bound ?? folder;
}

function registeredAt(typed: string, upward: boolean | undefined, world: World): Project {
  const folder = upward ? holding(absolute(typed, world), world) : absolute(typed, world);
  const projects = registered(world);
  const { real } = reach(folder);
  const project = projects.find((candidate) => candidate.real === real);
  if (project) return project;
  const hint = didYouMean(
    folder,
    projects.map((other) => other.path),
  );
  throw new UserError(`${folder} is not a registered project.${hint || ' See them with: skillkeep project list'}`);
}

function assertProject(folder: string, world: World): void {
  const real = existingFolder(folder);
  if (isAtOrInside(realPath(world.host.home), real)) {
    throw new UserError(`${folder} holds your user-level skills, so it cannot be a project. Name a repository in it.`);
  }
  if (isAtOrInside(real, world.library.real))
    throw new UserError(`${folder} is in the library, so it cannot be a project.`);
}

function assertKnown({ skills = [], sets = [] }: Partial<Chosen>, world: World): void {
  for (const skill of skills) skillNamed(world, skill);
  const [set] = unknownIn(world)({ skills: [], sets }).sets;
  if (set !== undefined) throw new UserError(`There is no set called ${set}.${didYouMean(set, setNames(world))}`);
}

function extended(current: Chosen, { skills = [], sets = [] }: Partial<Chosen>): Chosen {
  return {
    skills: [...current.skills, ...unchosen(skills, current.skills)],
    sets: [...current.sets, ...unchosen(sets, current.sets)],
  };
}

function statusOf(world: World, project: Project, { slots }: ProjectData, findings: readonly Finding[]): ProjectStatus {
  const roots = project.problem ? [] : rootsOf(world, project);
  const readersAt = (slot: string): string[] =>
    idsOf(roots.find((root) => root.path === path.dirname(slot))?.readers ?? []);
  const shared = Object.entries(slots)
    .filter(([, record]) => record.project === project.real && !record.failed)
    .map(([at, { method, source }]) => ({ path: at, method, harnesses: readersAt(at), source }));
  const bySource = groupBy(shared, ({ source }) => source);
  const own = [...ownSkills(world, project, roots, slots).skills.values()].map((sightings) => {
    const { name, real } = sightings[0]!;
    const harnesses = sightings.flatMap((sighting) => [
      ...idsOf(readersOf(sighting)),
      ...(bySource.get(sighting.real) ?? []).flatMap((slot) => slot.harnesses),
    ]);
    return { name, path: real, harnesses: [...new Set(harnesses)] };
  });
  const isHere = (file: string): boolean => isAtOrInside(file, project.path) || isAtOrInside(file, project.real);
  const { name, share, exclude, skills, sets } = project;
  return {
    path: project.path,
    name,
    missing: project.problem !== undefined,
    repository: (!project.problem && gitRoot(project.real, world.host)) || null,
    share,
    exclude,
    skills,
    sets,
    own,
    slots: [...librarySlots(world, roots), ...shared].map(({ path: at, method, harnesses }) => ({
      skill: path.basename(at),
      path: at,
      method,
      harnesses,
    })),
    findings: findings.filter(({ paths }) => paths.some(isHere)).map(({ id }) => id),
  };
}

export const commands: Handlers<'projects'> = {
  async 'projects.list'(session) {
    const { world, findings } = await session.look();
    const { data } = new ProjectMemory(world.places);
    return { projects: registered(world).map((project) => statusOf(world, project, data, findings)) };
  },

  async 'projects.find'(session, input) {
    const world = await session.glance();
    const folder = absolute(input.folder, world);
    existingFolder(folder);
    const { found, complete } = await findRepositories(folder, world.host);
    const known = new Set(registered(world).map(({ real }) => real));
    const { slots } = new ProjectMemory(world.places).data;
    const repositories = found
      .map((at) => ({ at, real: realPath(at) }))
      .filter(({ real }) => !isAtOrInside(real, world.library.real))
      .map(({ at, real }) => ({
        path: at,
        registered: known.has(real),
        skills: ownSkills(world, { real }, rootsOf(world, { real }), slots).skills.size,
      }));
    return { folder, repositories, complete };
  },

  'projects.add': (session, { dryRun, paths, upward, share, ...chosen }) =>
    session.act(dryRun, (action) => {
      const { world } = action;
      if (paths.length === 0) throw new UserError('There is no repository to register. Name a folder.');
      const folders = [...new Set(paths.map((typed) => absolute(typed, world)))].map((at) =>
        upward ? holding(at, world) : at,
      );
      for (const folder of folders) assertProject(folder, world);
      assertKnown(chosen, world);
      ensureConfig(action);
      action.editConfig((document) => {
        for (const folder of folders)
          editProject(document, folder, world, (now) => ({ share, ...extended(now, chosen) }));
      });
      const known = new Set(registered(world).map(({ real }) => real));
      const fresh = folders.filter((folder) => !known.has(realPath(folder)));
      const hasOptIns = share !== undefined || chosen.skills || chosen.sets;
      if (fresh.length > 0) action.label = `Register ${described(fresh)}`;
      else action.label = `${hasOptIns ? 'Change the opt-ins of' : 'Already registered:'} ${described(folders)}`;
    }),

  'projects.remove': (session, { dryRun, paths, upward }) =>
    session.act(dryRun, (action) => {
      const folders = [...new Set(paths.map((typed) => registeredAt(typed, upward, action.world).path))];
      action.editConfig((document) => {
        for (const folder of folders) removeProject(document, folder, action.world);
      });
      action.label = `Unregister ${described(folders)}`;
    }),

  'projects.configure': (session, { dryRun, path: typed, upward, share, exclude, skills, sets, add = {}, drop = {} }) =>
    session.act(dryRun, (action) => {
      const { world } = action;
      const project = registeredAt(typed, upward, world);
      const [stray] = [...unchosen(drop.skills ?? [], project.skills), ...unchosen(drop.sets ?? [], project.sets)];
      if (stray !== undefined) {
        throw new UserError(
          `${stray} is not chosen for ${project.path}.${didYouMean(stray, [...project.skills, ...project.sets])}`,
        );
      }
      const kept = {
        skills: unchosen(skills ?? project.skills, drop.skills),
        sets: unchosen(sets ?? project.sets, drop.sets),
      };
      const lists = extended(kept, add);
      // A name that was there before may be unknown by now, and must not stand in the way of another change.
      assertKnown({ skills: unchosen(lists.skills, project.skills), sets: unchosen(lists.sets, project.sets) }, world);
      const changes: Partial<OptIns> = { share, exclude, ...lists };
      action.editConfig((document) => editProject(document, project.path, world, () => changes));
      const isSame = Object.entries(changes).every(
        ([key, value]) => value === undefined || isDeepStrictEqual(value, project[key as keyof OptIns]),
      );
      action.label = `${isSame ? 'Nothing to change in' : 'Change the opt-ins of'} ${project.name}`;
    }),
};
