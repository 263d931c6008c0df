import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { notShared, ownCopies, ownDamaged, ownDrift } from '../../../shared/findings/projects';
import { isSkillFile, sameContent, skillFileOf, type Tree, treeWhere } from '../../core/tree';
import { realPath } from '../../disk/files';
import { History } from '../../disk/history';
import { isInside } from '../../disk/host';
import { type Project, projectsOf } from '../../disk/projects';
import { readTree, scanTree } from '../../disk/tree';
import type { Feature, Sides } from '../feature';
import type { Action, Session } from '../session';
import type { World } from '../world';
import { ruleForShared } from './copies';
import { type ProjectData, ProjectMemory } from './memory';
import { merged } from './merged';
import { boundsOf } from './own-skills';
import { idsOf, rootsOf } from './roots';
import { planSharing, type SharePlan, type SkillPlan } from './share-plan';
import { rememberChoice, reopenUndone } from './undone-choices';

function skillFindings(project: Project, { name, source, content, slots, rivals }: SkillPlan): Finding[] {
  if (!content) return [];
  const about = { project, skill: name, source };
  const edited = slots.flatMap(({ path: at, harnesses, decision, slot }) => {
    if ((decision !== 'drift' && decision !== 'conflict') || slot.kind !== 'folder') return [];
    const versions = content.version + slot.content.version;
    const whole = skillFileOf(slot.content.files) !== undefined;
    return ownDrift({ ...about, path: at, harnesses }, versions, decision === 'conflict', whole);
  });
  const copies = rivals.flatMap(({ sighting: { path: at, root }, content: theirs }) => {
    const equal = sameContent(content.files, theirs.files);
    // An equal copy is no fault where a link might not be followed.
    if (equal && (root.method === 'mirror' || root.readers.length === 0)) return [];
    return ownCopies({ ...about, path: at, harnesses: idsOf(root.readers) }, content.version + theirs.version, equal);
  });
  return [...edited, ...copies];
}

function obstacleFindings(project: Project, { obstacles, skills }: SharePlan): Finding[] {
  const failures = skills.flatMap(({ name, slots }) =>
    slots.flatMap(({ path: at, record }) =>
      record?.failed ? { folder: path.dirname(at), skill: name, reason: record.failed } : [],
    ),
  );
  const groups = groupBy([...obstacles, ...failures], ({ folder, reason }) => folder + reason);
  return [...groups.values()].map((alike) => {
    const names = alike.map(({ skill }) => skill);
    return notShared(project, alike[0]!.folder, names, alike[0]!.reason);
  });
}

export function shareFindings(world: World, project: Project, data: ProjectData): Finding[] {
  const sharing = planSharing(world, project, data, new History(world.places.state.path));
  return [
    ...sharing.skills.flatMap((skill) => skillFindings(project, skill)),
    ...sharing.damaged.map(({ source, base }) => ownDamaged(project, path.basename(source), source, base)),
    ...obstacleFindings(project, sharing),
  ];
}

function compare(world: World, finding: Finding, session: Session): Sides {
  const [copy, source] = finding.paths as [string, string];
  const { data } = new ProjectMemory(world.places);
  reopenUndone(data, copy, world.host);
  const base = data.slots[copy]?.base;
  return {
    left: { label: 'Original', path: source, tree: readTree(source, world.host) },
    right: { label: 'Copy', path: copy, tree: scanTree(copy, world.host, ruleForShared(source, world.host)).files },
    base: base === undefined ? undefined : session.recall(finding.skill!, base),
  };
}

function restore(action: Action, finding: Finding, session: Session): void {
  const { places, host } = action.world;
  const source = finding.paths[0]!;
  const [slot, record] = Object.entries(new ProjectMemory(places).data.slots).find(
    ([, entry]) => entry.source === source,
  )!;
  const tree = session.recall(path.basename(slot), record.base!);
  if (!tree) throw new UserError(`History has no version of ${source}. Restore it with git.`);
  // Whatever is left in the folder may be newer.
  action.putTree(source, new Map([...tree, ...treeWhere(readTree(source, host), (file) => !isSkillFile(file))]));
  action.label = `Restore ${finding.skill}`;
}

async function resolve(
  action: Action,
  finding: Finding,
  input: Input<'library.resolve'>,
  session: Session,
): Promise<void> {
  if (input.choice === 'restore') return restore(action, finding, session);
  const { world } = action;
  const sides = compare(world, finding, session);
  const [source, copy] = [sides.left.path, sides.right.path];
  const project = projectsOf(world.config, world.host, world.places).findLast(
    ({ real, share }) => share && isInside(copy, real),
  )!;
  const scans = [source, copy].map((folder) => scanTree(folder, world.host));
  // Either folder may be written through its links, or have what they lead to copied into the other.
  const outside = scans
    .flatMap(({ links }) => [...links.values()])
    .find((to) => !isInside(to, boundsOf(world, project)));
  if (outside)
    throw new UserError(`${finding.skill} links to ${outside}, outside the project. Settle this one by hand.`);

  let tree: Tree = sides.left.tree;
  if (input.choice !== 'keep-source') {
    tree = input.choice === 'adopt' ? sides.right.tree : await merged(sides, input.picks);
    action.putTree(source, tree);
  }
  const root = rootsOf(world, project).find((candidate) => isInside(copy, candidate.path));
  const links = root?.method === 'link' && root.readers.length > 0 && !scans[1]!.leftovers;
  if (links) action.putLink(copy, path.relative(path.dirname(copy), source));
  else action.putTree(realPath(copy), tree);
  if (!input.dryRun) rememberChoice(new ProjectMemory(world.places), copy, source, world.host);
  action.label = `Keep one ${finding.skill} in ${project.name}`;
}

export const shareChoices = { compare, resolve } satisfies Feature;
