// Plans the changes to which folders are projects, and to their opt-ins.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Document } from 'yaml';
import type { Input } from '../../../shared/commands';
import type { Config } from '../../../shared/config/config';
import { UserError } from '../../../shared/errors';
import { abridged, count, listed } from '../../../shared/text';
import { didYouMean } from '../../core/suggest';
import { realPath } from '../../disk/files';
import { nearRepositories } from '../../disk/find-repositories';
import { isAtOrInside } from '../../disk/host';
import { editProject, type EntryKind, leaveOut, type OptIns, removeProject } from '../../disk/project-config';
import { entriesOf, hasOptIns, type Project, reach, settingsIn } from '../../disk/projects';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { ensureConfig } from '../settings/init';
import { skillNamed } from '../settings/settings';
import { type Chosen, setNames, unchosen, unknownIn } from './chosen';
import { absolute, assertProject, holding, projectsNow } from './folder';
import { sayWhatStays } from './what-stays';

/** A project, or a followed folder. */
interface Named extends Project {
  kind: EntryKind;
}

function described(folders: readonly string[]): string {
  return folders.length === 1 ? path.basename(folders[0]!) : count(folders.length, 'project');
}

const under = (folders: readonly string[]): string =>
  `the repositories under ${abridged(folders.map((folder) => path.basename(folder)))}`;

function configIn(document: Document): Config {
  return { projects: (document.toJS() as Config).projects ?? [] };
}

/** Finds what a path names. It is a project before it is a followed folder, unless `isFolder` is set. */
function finderIn(index: Index): (typed: string, how: { upward?: boolean; isFolder?: boolean }) => Named {
  const { listed: own, followed, leftOut } = entriesOf(index.config, index.host, index.places);
  const projects = [...projectsNow(index), ...own];
  const folders = followed.map((folder): Named => ({ ...folder, kind: 'under' }));
  const all = [...projects.map((project): Named => ({ ...project, kind: 'path' })), ...folders];
  return (typed, { upward, isFolder }) => {
    const folder = upward ? holding(absolute(typed, index), projects, index) : absolute(typed, index);
    const { real } = reach(folder);
    const known = isFolder ? folders : all;
    const named = known.find((candidate) => candidate.real === real);
    if (named) return named;
    if (!isFolder && leftOut.some((other) => other.real === real))
      throw new UserError(`${folder} is left out.`, { advice: 'Take it back with "skillkeep project add".' });
    const hint = didYouMean(folder, new Set(known.map((other) => other.path)));
    throw new UserError(`${folder} is not a ${isFolder ? 'followed folder' : 'registered project'}.${hint}`, {
      advice: hint ? undefined : 'See them with: skillkeep project list',
    });
  };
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

/** The repositories that need an entry besides their folder's: those that have one already, and those too far to pick up. */
function besidesFolder(action: Action, folder: string, found: readonly string[]): string[] {
  const { config, host, places, library } = action.index;
  if (isAtOrInside(realPath(folder), library.real))
    throw new UserError(`${folder} is in the library, so it cannot hold projects.`);
  const entries = entriesOf(config, host, places);
  const isAmong = (some: readonly Project[], at: string): boolean => some.some(({ real }) => real === realPath(at));
  const usable = found.filter((at) => !isAtOrInside(realPath(at), library.real));
  const out = usable.filter((at) => isAmong(entries.leftOut, at));
  const { found: near, complete } = nearRepositories(folder, host);
  const present = count(usable.length - out.length, 'repository', 'repositories');
  action.notes.push(
    `${folder} holds ${present}. ${complete ? 'New ones are picked up as they come.' : 'It is too large for every new one to be picked up, so follow a smaller folder if one is missed.'}`,
  );
  if (out.length > 0) action.notes.push(`Still left out: ${abridged(out)}.`);
  return usable.filter((at) => !out.includes(at) && (isAmong(entries.listed, at) || !near.includes(at)));
}

/** `searched` has the repositories under each folder that is to be followed. */
export function planAdd(action: Action, input: Input<'projects.add'>, searched: ReadonlyMap<string, string[]>): void {
  const { paths, upward, share, skills, sets } = input;
  const { index } = action;
  const entries = entriesOf(index.config, index.host, index.places);
  const projects = upward ? projectsNow(index) : [];
  const named = [...new Set(paths.map((typed) => absolute(typed, index)))].map((at) =>
    upward ? holding(at, projects, index) : at,
  );
  for (const folder of named) assertProject(folder, index);
  assertKnown({ skills, sets }, index);
  const besides = [...searched].flatMap(([folder, found]) => besidesFolder(action, folder, found));
  const isNewTo = (known: readonly Project[]) => {
    const reals = new Set(known.map(({ real }) => real));
    return (folder: string): boolean => !reals.has(realPath(folder));
  };
  const isChange = share !== undefined || skills !== undefined || sets !== undefined;
  const change = (now: OptIns): Partial<OptIns> => ({ share, ...extended(now, { skills, sets }) });
  ensureConfig(action);
  action.editConfig((document) => {
    for (const folder of searched.keys()) editProject(document, folder, index, change, 'under');
    // One that was only left out goes back to following its repository or folder.
    const returning = entries.leftOut.filter((one) => !isChange && !hasOptIns(one) && !named.every(isNewTo([one])));
    for (const project of returning) removeProject(document, project.path, index);
    const back = returning.length > 0 ? projectsNow(index, configIn(document)) : [];
    const following = back.filter(({ real }) => returning.some((one) => one.real === real));
    for (const folder of new Set([...named.filter(isNewTo(following)), ...besides]))
      editProject(document, folder, index, change);
  });

  const folders = [...searched.keys()];
  const phrase = (some: string[], followed: string[]): string =>
    listed([...(some.length > 0 ? [described(some)] : []), ...(followed.length > 0 ? [under(followed)] : [])]);
  const fresh = phrase(named.filter(isNewTo(entries.listed)), folders.filter(isNewTo(entries.followed)));
  action.label = fresh
    ? `Register ${fresh}`
    : `${isChange ? 'Change the opt-ins of' : 'Already registered:'} ${phrase(named, folders)}`;
}

export function planRemove(action: Action, input: Input<'projects.remove'>): void {
  const { index } = action;
  const find = finderIn(index);
  const named = [
    ...input.paths.map((typed) => find(typed, input)),
    ...(input.under ?? []).map((typed) => find(typed, { isFolder: true })),
  ];
  if (named.length === 0) throw new UserError('Name a project.');
  const having = (kind: EntryKind): string[] => [
    ...new Set(named.flatMap((one) => (one.kind === kind ? one.path : []))),
  ];
  const [projects, folders] = [having('path'), having('under')];
  const out: string[] = [];
  action.editConfig((document) => {
    for (const { path: folder, kind } of named) removeProject(document, folder, index, kind);
    // What would be picked up if nothing were left out.
    const entries = configIn(document).projects!.map(settingsIn);
    const all = projectsNow(index, { projects: entries.filter(({ enabled }) => enabled !== false) });
    const returning = new Set(all.map(({ real }) => real));
    out.push(...projects.filter((folder) => returning.has(realPath(folder))));
    for (const folder of out) leaveOut(document, folder, index);
    for (const project of entriesOf(index.config, index.host, index.places).leftOut)
      if (!project.problem && !hasOptIns(project) && !returning.has(project.real))
        removeProject(document, project.path, index);
  });
  const parts = [
    ...(projects.length > 0 ? [described(projects)] : []),
    ...(folders.length > 0 ? [under(folders)] : []),
  ];
  const isAllOut = named.every(({ pickedUp }) => pickedUp);
  action.label = `${isAllOut ? 'Leave out' : 'Unregister'} ${listed(parts)}`;
  if (out.length > 0)
    action.notes.push(
      `${abridged(out)} will not be picked up again, unless you add ${out.length > 1 ? 'them' : 'it'}.`,
    );
  const staying = entriesOf(index.config, index.host, index.places).listed.filter(
    ({ real, path: at }) => !projects.includes(at) && folders.some((folder) => isAtOrInside(real, realPath(folder))),
  );
  if (staying.length > 0)
    action.notes.push(`Still registered, with settings of their own: ${abridged(staying.map(({ name }) => name))}.`);
  sayWhatStays(action);
}

export function planConfigure(action: Action, input: Input<'projects.configure'>): void {
  const { upward, share, exclude, skills, sets, add = {}, drop = {} } = input;
  const { index } = action;
  const project = finderIn(index)(input.path, { upward, isFolder: input.under });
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
  const isSame = Object.entries(changes).every(
    ([key, value]) => value === undefined || isDeepStrictEqual(value, project[key as keyof OptIns]),
  );
  const what = project.kind === 'under' ? under([project.path]) : project.name;
  action.label = `${isSame ? 'Nothing to change in' : 'Change the opt-ins of'} ${what}`;
  if (isSame && project.pickedUp) return;
  action.editConfig((document) => editProject(document, project.path, index, () => changes, project.kind));
  if (project.pickedUp)
    action.notes.push(
      `${project.name} has settings of its own now, and no longer takes those of ${project.pickedUp.from}.`,
    );
  sayWhatStays(action);
}
