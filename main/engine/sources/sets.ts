import type { Input, Output } from '../../../shared/commands';
import type { SkillSet } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { byText, listed, someSkills } from '../../../shared/text';
import { typicalTokens } from '../../core/catalog/cost';
import { editHarness, including, putSet, without } from '../../core/config-edits';
import { selector, setKey } from '../../core/selection';
import { didYouMean } from '../../core/suggest';
import { readOrigins } from '../../disk/origins';
import { editEveryProject, editProject } from '../../disk/project-config';
import { act } from '../action/act';
import type { Action } from '../action/action';
import { expectSwitched } from '../catalog/truth';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import type { Engine } from '../instance';
import { targetNamed } from './audience';
import { projectFolder, skillsNamed } from './library';
import { type Membership, setsOf, unassign } from './membership';

function setNamed(index: Index, name: string): Membership {
  const sets = setsOf(index);
  const set = sets.get(setKey(name));
  if (set) return set;
  const hint = didYouMean(name, sets.keys());
  throw new UserError(`There is no set called ${name}.${hint}`, {
    advice: hint ? undefined : 'See "skillkeep set list".',
  });
}

function has(sets: readonly string[] | undefined, name: string): boolean {
  return sets?.some((set) => setKey(set) === setKey(name)) ?? false;
}

export async function listSets(engine: Engine): Promise<Output<'sources.sets'>> {
  const { index } = await engine.look();
  const { projects } = index.layout;
  const sets = [...setsOf(index)].sort(([a], [b]) => byText(a, b));
  return {
    sets: sets.map(([, set]) => {
      const { name, kind, on, members, missing } = set;
      return {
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
        offFor: index.targets.filter(({ settings }) => has(settings.skipSets, name)).map(({ id }) => id),
        kept: keptIn(index, set),
      };
    }),
  };
}

function deleteSet(action: Action, name: string): void {
  const { index } = action;
  const set = setNamed(index, name);
  if (set.kind === 'folder' || set.kind === 'source')
    throw new UserError(`${set.name} is the set of a ${set.kind}. Switch it off instead.`);
  action.label = `Delete the set ${set.name}`;
  action.editConfig((document) => {
    putSet(document, set.name, true, undefined);
    for (const target of index.targets) {
      const { sets, skipSets } = target.settings;
      if (has(sets, name)) unassign(action, document, target, [name]);
      if (has(skipSets, name)) editHarness(document, target.id, { skipSets: without(skipSets, [name], setKey) });
    }
    editEveryProject(document, ({ sets }) => ({ sets: without(sets, [name], setKey) }));
  });
}

/** The members that a harness gets as an exception, although the set is off for it. */
function keptIn({ targets, layout }: Index, { name, on, members }: Membership): SkillSet['kept'] {
  return targets.flatMap(({ id, enabled, settings }) => {
    const isOff = enabled && settings.also && (!on || has(settings.skipSets, name));
    const kept = [...(isOff ? members : [])].filter(
      (skill) => layout.selector.choose(skill, settings).rule?.by === 'also',
    );
    return kept.length > 0 ? { harness: id, skills: kept.map((skill) => skill.name) } : [];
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
    const set = drop.length > 0 ? setNamed(index, input.name) : setsOf(index).get(setKey(input.name));
    const name = set?.name ?? input.name.trim();
    // A name that the set lists may stay, although the library has lost or renamed that skill.
    const namesOf = (typed: string[]): string[] =>
      typed.map((one) => (set?.missing.includes(one) ? one : skillsNamed(index, [one])[0]!.name));
    const byThemselves = without(
      [...(set?.members ?? [])].map((skill) => skill.name),
      set?.listed ?? [],
    );
    const taken = skills ? without(byThemselves, skills) : without(byThemselves, without(byThemselves, drop));
    if (taken.length > 0) {
      throw new UserError(
        `${listed(taken)} cannot leave the set ${name}, which has every skill of its folder or source. Move the skill, or switch it off.`,
      );
    }
    const before = including(skills ? without(namesOf(skills), byThemselves) : set?.listed, namesOf(add));
    const unlisted = without(drop, before);
    if (unlisted.length > 0) throw new UserError(`The config does not list ${listed(unlisted)} in the set ${name}.`);
    action.label = `${set ? 'Change' : 'Create'} the set ${name}`;
    action.editConfig((document) => putSet(document, name, set?.on ?? true, without(before, drop)));
  });
}

function harnessIn(index: Index, typed: string): Target {
  const target = targetNamed(index, typed);
  const ids = index.targets.map(({ id }) => id);
  if (!target) throw new UserError(`The config has no harness called ${typed}.${didYouMean(typed, ids)}`);
  return target;
}

export function switchSet(engine: Engine, request: Input<'sources.switchSet'>): Promise<Outcome> {
  const { name, on, harnesses = [] } = request;
  return act(engine, request, (action) => {
    const { index } = action;
    const set = setNamed(index, name);
    const named = harnesses.map((typed) => harnessIn(index, typed));
    const whom = named.length > 0 ? ` for ${listed(named.map((target) => target.name))}` : '';
    action.label = `Switch the set ${set.name} ${on ? 'on' : 'off'}${whom}`;
    const isOn = named.length > 0 ? set.on : on;
    const { wants } = selector(
      { sets: { ...index.config.sets, [set.name]: { skills: set.listed, enabled: isOn } } },
      readOrigins(index.places),
    );
    const members = [...set.members];
    const unmoved = new Set<string>();
    action.editConfig((document) => {
      if (isOn !== set.on) putSet(document, set.name, isOn, set.listed);
      for (const { id, settings } of named.length > 0 ? named : index.targets) {
        const skipSets =
          named.length > 0 ? (on ? without : including)(settings.skipSets, [set.name], setKey) : settings.skipSets;
        // An exception that the set has made needless would keep its skill on when the set next goes off.
        const given = members.filter((skill) => on && wants(skill, { sets: settings.sets, skipSets }));
        const also = without(
          settings.also,
          given.map((skill) => skill.name),
        );
        if (named.length > 0 || also.length < (settings.also?.length ?? 0))
          editHarness(document, id, { skipSets, also });
        for (const skill of members)
          if (wants(skill, named.length > 0 ? { skipSets } : {}) !== on) unmoved.add(skill.name);
      }
    });
    if (on && !isOn) action.notes.push(`The set ${set.name} is off for every harness.`);
    else if (unmoved.size > 0) action.notes.push(`Another set keeps ${someSkills([...unmoved])} ${on ? 'off' : 'on'}.`);
    if (on) return;
    const ids = (named.length > 0 ? named : index.targets.filter(({ enabled }) => enabled)).map(({ id }) => id);
    expectSwitched(action, { ids, keys: members.map(({ key }) => key), on });
    action.afterwards.push(({ notes }, after) => {
      for (const { harness, skills } of keptIn(after, setNamed(after, name)).filter((one) => ids.includes(one.harness)))
        notes.push(
          `${harnessIn(after, harness).name} keeps ${someSkills(skills)}, which you switched on as an exception.`,
        );
    });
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
    action.label = `${on ? 'Assign' : 'Unassign'} the set ${name}`;
    action.editConfig((document) => {
      if (project) editProject(document, project, index, ({ sets }) => ({ sets: change(sets, project) }));
      for (const target of harnesses.map((typed) => harnessIn(index, typed))) {
        const sets = change(target.settings.sets, target.name);
        if (!on) unassign(action, document, target, [name]);
        else {
          editHarness(document, target.id, { sets });
          action.notes.push(`${target.name} gets only ${listed(sets)}.`);
        }
      }
    });
  });
}
