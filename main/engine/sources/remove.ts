import fs from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { listed, nameKey, someSkills } from '../../../shared/text';
import { editHarness, putSet, without } from '../../core/config-edits';
import { configuredSets } from '../../core/selection';
import { isSkillFile } from '../../core/tree';
import { realPath, realPlace, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { editProject } from '../../disk/project-config';
import { projectsOf } from '../../disk/projects';
import type { Action, Session } from '../session';
import type { LibrarySkill, World } from '../world';
import { removeSkill, skillsNamed } from './library';
import { editOrigins } from './origins';
import { dropConflict } from './records';
import { hashAt } from './versus';

/** Skills that stay and point into one of these, as in `../name/`. */
function dependents(world: World, removed: ReadonlySet<string>): string[] {
  const pointsThere = ({ key, path: folder }: LibrarySkill): boolean => {
    const file = world.summary(key)?.headers.find(([name]) => isSkillFile(name))?.[0];
    const text = (file && unlessFailing(() => fs.readFileSync(path.join(folder, file), 'utf8'))) ?? '';
    return [...text.matchAll(/\.\.\/([^/\s.][^/\s]{0,254})\//g)].some((match) => removed.has(nameKey(match[1]!)));
  };
  return [...world.skills.values()]
    .filter((skill) => !removed.has(skill.key) && pointsThere(skill))
    .map(({ name }) => name);
}

/** Takes the names out of sets, harnesses and projects, where they would otherwise govern a later skill of that name. */
function forgetInConfig(action: Action, names: string[]): void {
  const { world } = action;
  const mentions = (list: readonly string[] = []): boolean => without(list, names).length < list.length;
  const sets = [...configuredSets(world.config).values()].filter(({ skills }) => mentions(skills));
  const targets = world.targets.filter(({ settings }) => mentions(settings.skip) || mentions(settings.also));
  const projects = projectsOf(world.config, world.host, world.places).filter(({ skills }) => mentions(skills));
  if (sets.length > 0) action.notes.push(`Sets affected: ${listed(sets.map(({ name }) => name))}.`);
  if (sets.length + targets.length + projects.length === 0) return;
  action.editConfig((document) => {
    for (const { name, on, skills } of sets) putSet(document, name, on, without(skills, names));
    for (const { id, settings } of targets) {
      editHarness(document, id, { skip: without(settings.skip, names), also: without(settings.also, names) });
    }
    for (const project of projects) {
      editProject(document, project.path, world, ({ skills }) => ({ skills: without(skills, names) }));
    }
  });
}

/** Each place in a root from which a harness loads one of these skills, with those harnesses' names. */
function loadedFrom(world: World, skills: readonly LibrarySkill[]): Map<string, Set<string>> {
  const places = new Map<string, Set<string>>();
  const roots = world.targets.flatMap(({ name, roots }) => roots.map((root) => ({ name, real: realPath(root.path) })));
  for (const skill of skills) {
    const own = skill.real === realPlace(skill.path) ? [] : [skill.real, ...(skill.via ?? [])];
    for (const { name, real } of roots.filter((root) => !isAtOrInside(skill.path, root.real))) {
      for (const place of [path.join(real, skill.name), ...own.filter((folder) => isInside(folder, real))]) {
        if (unlessFailing(() => isSkillFolder(place))) getOrCreate(places, place, () => new Set()).add(name);
      }
    }
  }
  return places;
}

/** Only the library's link goes, so a harness that has the folder itself, or a copy of its own, keeps the skill. */
function withWhatStays(outcome: Outcome, places: ReadonlyMap<string, Set<string>>, gone: readonly string[]): Outcome {
  const removed = new Set([...gone, ...outcome.steps.flatMap((step) => (step.kind === 'remove' ? step.path : []))]);
  const stays = (place: string): boolean =>
    outcome.dryRun
      ? !removed.has(place) && !removed.has(realPath(place))
      : unlessFailing(() => isSkillFolder(place)) === true;
  const staying = [...places].filter(([place]) => stays(place));
  if (staying.length === 0) return outcome;
  const everyone = listed([...new Set(staying.flatMap(([, names]) => [...names]))]);
  const notes = staying.map(
    ([place, names]) =>
      `${listed([...names])} can still load ${place}, which Skillkeep did not place or which has edits. Delete it yourself to be rid of it.`,
  );
  return {
    ...outcome,
    summary: `${outcome.summary} from the library. It stays in ${everyone}`,
    notes: [...notes, ...outcome.notes],
  };
}

export async function remove(session: Session, input: Input<'sources.remove'>): Promise<Outcome> {
  if (input.skills.length === 0) throw new UserError('Name at least one skill.');
  let places = new Map<string, Set<string>>();
  let gone: string[] = [];
  const outcome = await session.act(input.dryRun, (action) => {
    const { world, notes } = action;
    const skills = skillsNamed(world, input.skills);
    const names = skills.map(({ name }) => name);
    const edited: string[] = [];
    places = loadedFrom(world, skills);
    gone = skills.map((skill) => realPlace(skill.path));
    action.label = `Remove ${someSkills(names)}`;
    editOrigins(action, (origins) => {
      for (const { key, name, path: folder } of skills) {
        const hash = origins.get(key)?.hash;
        if (hash && hashAt(world, folder, [hash]) !== hash) edited.push(name);
        origins.delete(key);
        dropConflict(action, 'update', key);
        removeSkill(action, folder);
      }
    });

    const slots = skills.flatMap(({ key }) => world.slots(key));
    const readers = new Set(slots.flatMap(({ harnesses }) => harnesses));
    const harnesses = world.targets.filter(({ id }) => readers.has(id)).map(({ name }) => name);
    const projects = [...new Set(slots.flatMap(({ project }) => project ?? []))];
    const pointing = dependents(world, new Set(skills.map(({ key }) => key)));
    if (harnesses.length > 0) notes.push(`Harnesses affected: ${listed(harnesses)}.`);
    if (projects.length > 0) notes.push(`Projects affected: ${listed(projects)}.`);
    forgetInConfig(action, names);
    if (pointing.length > 0) notes.push(`Skills that point to its files: ${listed(pointing)}.`);
    if (edited.length > 0) notes.push(`Your edits to ${someSkills(edited)} are kept in history.`);
  });
  return withWhatStays(outcome, places, gone);
}
