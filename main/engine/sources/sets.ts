import type { Input, Output } from '../../../shared/commands';
import type { SkillSet } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { shellWord } from '../../../shared/quoting';
import type { Outcome } from '../../../shared/status';
import { byText, listed, nameKey, someSkills } from '../../../shared/text';
import { typicalTokens } from '../../core/catalog/cost';
import { editHarness, including, putSet, without } from '../../core/config-edits';
import { sourceName } from '../../core/origins';
import { configuredSets, folderSets, selector, setKey } from '../../core/selection';
import { redact } from '../../core/source-address';
import { didYouMean } from '../../core/suggest';
import type { FoundSkill } from '../../disk/library';
import { readOrigins } from '../../disk/origins';
import { editProject } from '../../disk/project-config';
import { projectsOf } from '../../disk/projects';
import { act } from '../action/act';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { targetNamed } from './audience';
import { projectFolder, skillsNamed } from './library';

interface Membership extends Pick<SkillSet, 'name' | 'kind' | 'on' | 'missing'> {
  members: Set<FoundSkill>;
  /** What the config lists. */
  listed?: string[];
}

/** By `setKey`. */
function setsOf(index: Index): Map<string, Membership> {
  const sets = new Map<string, Membership>();
  for (const [key, { name, on, skills }] of configuredSets(index.config)) {
    const find = (skill: string): FoundSkill | undefined => index.skills.get(nameKey(skill.trim()));
    const members = new Set(skills?.flatMap((skill) => find(skill) ?? []));
    const missing = skills?.filter((skill) => !find(skill)) ?? [];
    sets.set(key, { name, kind: 'named', on, members, missing, listed: skills });
  }
  const join = (name: string, kind: SkillSet['kind'], skill: FoundSkill): void => {
    const set: Membership = sets.get(setKey(name)) ?? { name, kind, on: true, members: new Set(), missing: [] };
    if (!set.listed) set.kind = kind;
    set.members.add(skill);
    sets.set(setKey(name), set);
  };
  const origins = readOrigins(index.places);
  for (const skill of index.skills.values()) {
    const origin = origins.get(skill.key);
    for (const folder of folderSets(skill.group)) join(folder, 'folder', skill);
    if (origin) join(sourceName(redact(origin.source)), 'source', skill);
  }
  return sets;
}

function setNamed(index: Index, name: string): Membership {
  const sets = setsOf(index);
  const set = sets.get(setKey(name));
  if (set) return set;
  throw new UserError(
    `There is no set called ${name}.${didYouMean(name, sets.keys()) || ' See "skillkeep set list".'}`,
  );
}

function has(sets: readonly string[] | undefined, name: string): boolean {
  return sets?.some((set) => setKey(set) === setKey(name)) ?? false;
}

export async function listSets(engine: Engine): Promise<Output<'sources.sets'>> {
  const { index } = await engine.look();
  const projects = projectsOf(index.config, index.host, index.places);
  const sets = [...setsOf(index)].sort(([a], [b]) => byText(a, b));
  return {
    sets: sets.map(([, { name, kind, on, members, missing }]) => ({
      name,
      kind,
      on,
      skills: [...members].map((skill) => skill.name).sort(byText),
      missing,
      tokens: [...members].reduce(
        (sum, skill) => sum + typicalTokens(skill, index.summary(skill.key)?.headers ?? []),
        0,
      ),
      harnesses: index.targets.filter(({ settings }) => has(settings.sets, name)).map(({ id }) => id),
      projects: projects.filter((project) => has(project.sets, name)).map((project) => project.path),
    })),
  };
}

function deleteSet(action: Action, name: string): void {
  const { index } = action;
  const set = setNamed(index, name);
  if (set.kind !== 'named') throw new UserError(`${set.name} is the set of a ${set.kind}. Switch it off instead.`);
  action.label = `Delete the set ${set.name}`;
  action.editConfig((document) => {
    putSet(document, set.name, true, undefined);
    for (const { id, name: harness, settings } of index.targets.filter((target) => has(target.settings.sets, name))) {
      const sets = without(settings.sets, [name], setKey);
      // With no set it would get either nothing or everything, and only the user knows which is meant.
      if (sets.length === 0 && !settings.also?.length) {
        const unassign = `skillkeep set unassign ${shellWord(set.name)} --harness ${shellWord(id)}`;
        throw new UserError(
          `${set.name} is the only set of ${harness}, so it was not deleted. First assign another, or give ${harness} every skill with:\n  ${unassign}`,
        );
      }
      editHarness(document, id, { sets });
    }
    for (const project of projectsOf(index.config, index.host, index.places).filter(({ sets }) => has(sets, name))) {
      editProject(document, project.path, index, ({ sets }) => ({ sets: without(sets, [name], setKey) }));
    }
  });
}

export function defineSet(engine: Engine, input: Input<'sources.defineSet'>): Promise<Outcome> {
  const { skills, add = [], drop = [] } = input;
  if (!/^(?!__proto__$)[^\p{Cc}]{1,100}$/u.test(setKey(input.name))) {
    throw new UserError('A set needs a name of 1 to 100 characters, on one line.');
  }
  return act(engine, input, (action) => {
    if (input.remove) return deleteSet(action, input.name);
    const { index } = action;
    const namesOf = (typed: string[]): string[] => skillsNamed(index, typed).map(({ name }) => name);
    const set = drop.length > 0 ? setNamed(index, input.name) : setsOf(index).get(setKey(input.name));
    const name = set?.name ?? input.name.trim();
    const before = including(skills ? namesOf(skills) : set?.listed, namesOf(add));
    const unlisted = without(drop, before);
    if (unlisted.length > 0) throw new UserError(`The config does not list ${listed(unlisted)} in the set ${name}.`);
    action.label = `${set ? 'Change' : 'Create'} the set ${name}`;
    action.editConfig((document) => putSet(document, name, set?.on ?? true, without(before, drop)));
  });
}

export function switchSet(engine: Engine, request: Input<'sources.switchSet'>): Promise<Outcome> {
  const { name, on } = request;
  return act(engine, request, (action) => {
    const { index } = action;
    const set = setNamed(index, name);
    action.label = `Switch the set ${set.name} ${on ? 'on' : 'off'}`;
    if (set.on === on) return;
    action.editConfig((document) => putSet(document, set.name, on, set.listed));

    const sets = { ...index.config.sets, [set.name]: { skills: set.listed, enabled: on } };
    const { wants } = selector({ sets }, readOrigins(index.places));
    const unmoved = [...set.members].filter((skill) => wants(skill, {}) !== on).map((skill) => skill.name);
    if (unmoved.length > 0) action.notes.push(`Another set keeps ${someSkills(unmoved)} ${on ? 'off' : 'on'}.`);
  });
}

export function assignSet(engine: Engine, input: Input<'sources.assignSet'>): Promise<Outcome> {
  const { harnesses = [], on } = input;
  if (harnesses.length === 0 && input.project === undefined) throw new UserError('Name a harness or a project.');
  const project = input.project === undefined ? undefined : projectFolder(engine, input.project);
  return act(engine, input, (action) => {
    const { index } = action;
    // One that no longer exists can still be taken away.
    const name = on ? setNamed(index, input.name).name : input.name;
    const change = (sets: string[] | undefined, owner: string): string[] => {
      if (!on && !has(sets, name)) throw new UserError(`${owner} does not have the set ${name}.`);
      return (on ? including : without)(sets, [name], setKey);
    };
    const ids = index.targets.map(({ id }) => id);
    action.label = `${on ? 'Assign' : 'Unassign'} the set ${name}`;
    action.editConfig((document) => {
      if (project) editProject(document, project, index, ({ sets }) => ({ sets: change(sets, project) }));
      for (const typed of harnesses) {
        const target = targetNamed(index, typed);
        if (!target) throw new UserError(`The config has no harness called ${typed}.${didYouMean(typed, ids)}`);
        const sets = change(target.settings.sets, target.name);
        editHarness(document, target.id, { sets: sets.length > 0 ? sets : undefined });
        action.notes.push(`${target.name} gets ${sets.length > 0 ? `only ${listed(sets)}` : 'every set that is on'}.`);
      }
    });
  });
}
