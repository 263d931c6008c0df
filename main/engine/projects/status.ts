import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Outputs, ProjectStatus } from '../../../shared/commands/projects';
import type { Finding } from '../../../shared/findings/finding';
import { isAtOrInside } from '../../disk/host';
import { entriesOf, type Project, UNFINISHED } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import type { Index } from '../index';
import { ownSkills, readersOf } from './own-skills';
import { idsOf, rootsOf } from './roots';

function switchesOf({ skip, harnesses }: Project): ProjectStatus['switches'] {
  const each = Object.entries(harnesses).flatMap(([id, own]) => [
    ...(own.skip ?? []).map((skill) => ({ skill, on: false, id })),
    ...(own.also ?? []).map((skill) => ({ skill, on: true, id })),
  ]);
  const alike = [...groupBy(each, ({ skill, on }) => `${on} ${skill}`).values()];
  return [
    ...skip.map((skill) => ({ skill, on: false, harnesses: [] })),
    ...alike.map((some) => ({ skill: some[0]!.skill, on: some[0]!.on, harnesses: some.map(({ id }) => id) })),
  ];
}

function projectStatus(index: Index, project: Project, findings: readonly Finding[]): ProjectStatus {
  const roots = project.problem ? [] : rootsOf(index, project);
  const placed = index.reports
    .notable()
    .flatMap(([key, { slots }]) =>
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
    missing: project.problem !== undefined && project.problem !== UNFINISHED,
    pickedUp: project.pickedUp ? { as: project.pickedUp.as, from: project.pickedUp.from } : null,
    waiting: project.problem === UNFINISHED,
    repository: (!project.problem && gitRoot(project.real, index.host)) || null,
    share,
    exclude,
    skills,
    sets,
    switches: switchesOf(project),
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

/** Those that the config lists come first, and each worktree follows its repository. */
export function listProjects(index: Index, findings: readonly Finding[]): Outputs['projects.list'] {
  const { projects, pickings } = index.layout;
  const paths = new Set(projects.map((project) => project.path));
  const inOrder = projects.toSorted((a, b) => Number('pickedUp' in a) - Number('pickedUp' in b));
  const families = groupBy(inOrder, ({ path: own, pickedUp }) =>
    pickedUp?.as === 'worktree' && paths.has(pickedUp.from) ? pickedUp.from : own,
  );
  return {
    projects: [...families.values()].flat().map((project) => projectStatus(index, project, findings)),
    folders: pickings.folders.map(({ path: at, name, problem, share, exclude, skills, sets, complete }) => ({
      path: at,
      name,
      missing: problem !== undefined,
      share,
      exclude,
      skills,
      sets,
      complete,
    })),
    leftOut: entriesOf(index.config, index.host, index.places).leftOut.map((project) => project.path),
  };
}
