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
import { editProject, type OptIns, removeProject } from '../../disk/project-config';
import { type Project, projectsOf, reach } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import { act } from '../action/act';
import type { Index } from '../index';
import type { Handlers } from '../instance';
import { ensureConfig } from '../settings/init';
import { skillNamed } from '../settings/settings';
import { type Chosen, setNames, unchosen, unknownIn } from './chosen';
import { assertProject, existingFolder } from './folder';
import { ownSkills, readersOf } from './own-skills';
import { idsOf, rootsOf } from './roots';

const registered = ({ config, host, places }: Index): Project[] => projectsOf(config, host, places);
const absolute = (typed: string, { host }: Index): string => expandPath(typed, host, process.cwd());

function described(folders: readonly string[]): string {
  return folders.length === 1 ? path.basename(folders[0]!) : count(folders.length, 'project');
}

/** The walk up stops at the top of the repository, so a repository inside a project is not taken for that project. */
function holding(folder: string, index: Index): string {
  const real = realPath(folder);
  const top = gitRoot(real, index.host);
  const bound = top && !isAtOrInside(realPath(index.host.home), top) ? top : undefined;
  const above = registered(index).filter(
    (project) => isAtOrInside(real, project.real) && (!bound || isAtOrInside(project.real, bound)),
  );
  return above.sort((a, b) => b.real.length - a.real.length)[0]?.path ?? bound ?? folder;
}

function registeredAt(typed: string, upward: boolean | undefined, index: Index): Project {
  const folder = upward ? holding(absolute(typed, index), index) : absolute(typed, index);
  const projects = registered(index);
  const { real } = reach(folder);
  const project = projects.find((candidate) => candidate.real === real);
  if (project) return project;
  const hint = didYouMean(
    folder,
    projects.map((other) => other.path),
  );
  throw new UserError(`${folder} is not a registered project.${hint || ' See them with: skillkeep project list'}`);
}

function assertKnown({ skills = [], sets = [] }: Partial<Chosen>, index: Index): void {
  for (const skill of skills) skillNamed(index, skill);
  const [set] = unknownIn(index)({ skills: [], sets }).sets;
  if (set !== undefined) throw new UserError(`There is no set called ${set}.${didYouMean(set, setNames(index))}`);
}

function extended(current: Chosen, { skills = [], sets = [] }: Partial<Chosen>): Chosen {
  return {
    skills: [...current.skills, ...unchosen(skills, current.skills)],
    sets: [...current.sets, ...unchosen(sets, current.sets)],
  };
}

function projectStatus(index: Index, project: Project, findings: readonly Finding[]): ProjectStatus {
  const roots = project.problem ? [] : rootsOf(index, project);
  const placed = [...index.reports].flatMap(([key, { slots }]) =>
    slots.flatMap((slot) =>
      slot.project === project.real ? { ...slot, source: index.state.others.get(key)?.folder } : [],
    ),
  );
  const bySource = groupBy(placed, ({ source }) => source);
  const own = [...ownSkills(index, project, roots).skills.values()].map((sightings) => {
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
    repository: (!project.problem && gitRoot(project.real, index.host)) || null,
    share,
    exclude,
    skills,
    sets,
    own,
    slots: placed.map(({ path: at, method, harnesses }) => ({
      skill: path.basename(at),
      path: at,
      method,
      harnesses,
    })),
    findings: findings.filter(({ paths }) => paths.some(isHere)).map(({ id }) => id),
  };
}

export const commands: Handlers<'projects'> = {
  async 'projects.list'(engine) {
    const { index, findings } = await engine.look();
    return { projects: registered(index).map((project) => projectStatus(index, project, findings)) };
  },

  async 'projects.find'(engine, input) {
    const index = await engine.glance();
    const folder = absolute(input.folder, index);
    existingFolder(folder);
    const { found, complete } = await findRepositories(folder, index.host);
    const known = new Set(registered(index).map(({ real }) => real));
    const repositories = found
      .map((at) => ({ at, real: realPath(at) }))
      .filter(({ real }) => !isAtOrInside(real, index.library.real))
      .map(({ at, real }) => ({
        path: at,
        registered: known.has(real),
        skills: ownSkills(index, { real }, rootsOf(index, { real })).skills.size,
      }));
    return { folder, repositories, complete };
  },

  'projects.add': (engine, input) =>
    act(engine, input, (action) => {
      const { paths, upward, share } = input;
      const chosen = { skills: input.skills, sets: input.sets };
      const { index } = action;
      if (paths.length === 0) throw new UserError('There is no repository to register. Name a folder.');
      const folders = [...new Set(paths.map((typed) => absolute(typed, index)))].map((at) =>
        upward ? holding(at, index) : at,
      );
      for (const folder of folders) assertProject(folder, index);
      assertKnown(chosen, index);
      ensureConfig(action);
      action.editConfig((document) => {
        for (const folder of folders)
          editProject(document, folder, index, (now) => ({ share, ...extended(now, chosen) }));
      });
      const known = new Set(registered(index).map(({ real }) => real));
      const fresh = folders.filter((folder) => !known.has(realPath(folder)));
      const hasOptIns = share !== undefined || chosen.skills || chosen.sets;
      if (fresh.length > 0) action.label = `Register ${described(fresh)}`;
      else action.label = `${hasOptIns ? 'Change the opt-ins of' : 'Already registered:'} ${described(folders)}`;
    }),

  'projects.remove': (engine, input) =>
    act(engine, input, (action) => {
      const { paths, upward } = input;
      const folders = [...new Set(paths.map((typed) => registeredAt(typed, upward, action.index).path))];
      action.editConfig((document) => {
        for (const folder of folders) removeProject(document, folder, action.index);
      });
      action.label = `Unregister ${described(folders)}`;
    }),

  'projects.configure': (engine, input) =>
    act(engine, input, (action) => {
      const { path: typed, upward, share, exclude, skills, sets, add = {}, drop = {} } = input;
      const { index } = action;
      const project = registeredAt(typed, upward, index);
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
      assertKnown({ skills: unchosen(lists.skills, project.skills), sets: unchosen(lists.sets, project.sets) }, index);
      const changes: Partial<OptIns> = { share, exclude, ...lists };
      action.editConfig((document) => editProject(document, project.path, index, () => changes));
      const isSame = Object.entries(changes).every(
        ([key, value]) => value === undefined || isDeepStrictEqual(value, project[key as keyof OptIns]),
      );
      action.label = `${isSame ? 'Nothing to change in' : 'Change the opt-ins of'} ${project.name}`;
    }),
};
