import fs from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import type { Input, Output } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { byText, listed, nameKey, someSkills } from '../../../shared/text';
import { putSet, editHarness, without } from '../../core/config-edits';
import { contentHash, sourceName } from '../../core/origins';
import { configuredSets } from '../../core/selection';
import { redact } from '../../core/source-address';
import { isSkillFile } from '../../core/tree';
import { unlessFailing } from '../../disk/files';
import { readOrigins } from '../../disk/origins';
import { editProject } from '../../disk/project-config';
import { projectsOf } from '../../disk/projects';
import { readTree } from '../../disk/tree';
import type { Action, Session } from '../session';
import type { LibrarySkill, World } from '../world';
import { outdatedIn } from './inspect';
import { skillsNamed } from './library';
import { editOrigins } from './origins';
import { dropConflict, openNotices } from './records';
import { addedSkills } from './update';

export async function list(session: Session): Promise<Output<'sources.list'>> {
  const world = await session.glance();
  const origins = readOrigins(session.places);
  const outdated = new Set(outdatedIn(openNotices(session.places).data, origins).map(({ key }) => key));
  const sources = new Map<string, Output<'sources.list'>['sources'][number]>();
  for (const { key, name, origin } of addedSkills(world, origins).sort((a, b) => byText(a.key, b.key))) {
    const { ref = null, commit = null, pinned = false } = origin;
    const source = redact(origin.source);
    const { skills } = getOrCreate(sources, source, () => ({ source, set: sourceName(source), skills: [] }));
    skills.push({ name, ref, path: origin.path, commit, pinned, outdated: outdated.has(key) });
  }
  return { sources: [...sources.values()].sort((a, b) => byText(a.source, b.source)) };
}

export function pin(session: Session, { dryRun, skills, pinned }: Input<'sources.pin'>): Promise<Outcome> {
  if (skills.length === 0) throw new UserError('Name at least one skill.');
  return session.act(dryRun, (action) => {
    editOrigins(action, (origins) => {
      const chosen = addedSkills(action.world, origins, skills);
      for (const { key, origin } of chosen) origins.set(key, { ...origin, pinned });
      action.label = `${pinned ? 'Pin' : 'Unpin'} ${someSkills(chosen.map(({ name }) => name))}`;
    });
  });
}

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

export function remove(session: Session, input: Input<'sources.remove'>): Promise<Outcome> {
  if (input.skills.length === 0) throw new UserError('Name at least one skill.');
  return session.act(input.dryRun, (action) => {
    const { world, notes } = action;
    const skills = skillsNamed(world, input.skills);
    const names = skills.map(({ name }) => name);
    const edited: string[] = [];
    action.label = `Remove ${someSkills(names)}`;
    editOrigins(action, (origins) => {
      for (const { key, name, path: folder } of skills) {
        const hash = origins.get(key)?.hash;
        if (hash && contentHash(readTree(folder, world.host)) !== hash) edited.push(name);
        origins.delete(key);
        dropConflict(action, 'update', key);
        action.putTree(folder, null);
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
}
