// Decides, without writing, what sharing a project's own skills needs.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import type { Method } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { isEmptied } from '../../core/local';
import { place } from '../../core/place';
import { additionsIn, type Decision, reconcile, type Situation, type Slot } from '../../core/reconcile';
import { BLANK_BYTES, hasInstructions, sameContent, skillFileOf } from '../../core/tree';
import { isSystemError, linkTarget, lstat, realPath, stat } from '../../disk/files';
import type { History } from '../../disk/history';
import { isAtOrInside, isInside } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { ruleForCopies, UnreadableTree } from '../../disk/listing';
import { outlasts } from '../../disk/local-copies';
import type { Project } from '../../disk/projects';
import { readTree } from '../../disk/tree';
import { isTracked, tracking } from '../../disk/working-tree';
import type { World } from '../world';
import { type Copy, copyAt, ruleForShared } from './copies';
import type { ProjectData, SharedSlot } from './memory';
import { boundsOf, ownSkills, readersOf, type Sighting } from './own-skills';
import { idsOf, type ProjectRoot, rootsOf } from './roots';
import { reopenUndone } from './undone-choices';

export interface SlotPlan {
  path: string;
  harnesses: string[];
  /** How it should be filled. Absent when it is not wanted. */
  method?: Method;
  slot: Slot<Copy>;
  record?: SharedSlot;
  decision: Decision;
  /** Files that only this mirror has. An update leaves them alone. */
  additions?: string[];
}

export interface SkillPlan {
  name: string;
  /** Its one real folder. */
  source: string;
  /** Absent when the skill is gone, or no longer shared. */
  content?: Copy;
  /** It links to something outside the repository, which must not be copied in. */
  leaks: boolean;
  slots: SlotPlan[];
  /** Other real folders of this name. Skillkeep did not place them. */
  rivals: { sighting: Sighting; content: Copy }[];
}

export interface SharePlan {
  skills: SkillPlan[];
  /** Their slots are left alone. */
  damaged: { source: string; base: string }[];
  obstacles: { folder: string; skill: string; reason: string }[];
}

type Records = [path: string, record: SharedSlot][];

interface Context {
  world: World;
  history: History;
  roots: ProjectRoot[];
  bounds: string;
  sharing: SharePlan;
}

/** The root that most harnesses read comes first. */
const SHARED_ROOT = path.join('.agents', 'skills');

function chooseSource(sightings: Sighting[], records: Records, { world }: Context): string {
  const reals = [...new Set(sightings.map(({ real }) => real))];
  if (reals.length === 1) return reals[0]!;
  const merits: ((sighting: Sighting) => boolean)[] = [
    ({ real }) => records.some(([, { source }]) => source === real),
    ({ real, path: at }) => real !== at,
    ({ real }) => isTracked(real, world.host),
    ({ root }) => root.path.endsWith(SHARED_ROOT),
    ({ root }) => root.method === 'link',
  ];
  const best = merits.reduce((left, has) => (left.some(has) ? left.filter(has) : left), sightings);
  return best[0]!.real;
}

function lookAt(
  { path: slot, record }: Pick<SlotPlan, 'path' | 'record'>,
  source: string,
  { world }: Context,
): Slot<Copy> {
  const stats = lstat(slot);
  if (!stats) return { kind: 'absent' };
  if (stats.isSymbolicLink()) {
    const leadsTo = !stat(slot) ? 'nothing' : realPath(slot) === source ? 'library' : 'other';
    return { kind: 'link', target: linkTarget(slot), leadsTo };
  }
  if (!stats.isDirectory()) return { kind: 'other' };
  const content = copyAt(slot, world.host, ruleForShared(source, world.host));
  const leftovers = outlasts({ path: slot, original: source, copies: record?.local }, content.listing);
  return { kind: 'folder', content, hasLinks: content.links.length > 0, leftovers };
}

function decide(skill: SkillPlan, slot: Omit<SlotPlan, 'slot' | 'decision'>, context: Context): SlotPlan {
  const { world, history, sharing } = context;
  const seen = lookAt(slot, skill.source, context);
  const situation: Situation = {
    library: skill.content,
    method: slot.method,
    slot: seen,
    record: slot.record,
    manifest: (version) => history.manifest(skill.name, version),
  };
  const decision = reconcile(situation);
  const plan = { ...slot, slot: seen, decision, additions: decision === 'update' ? additionsIn(situation) : [] };
  if (decision === 'record' || decision === 'forget') return plan;

  const giveUp = (reason?: string): SlotPlan => {
    if (reason && slot.method) sharing.obstacles.push({ folder: path.dirname(slot.path), skill: skill.name, reason });
    return { ...plan, decision: 'forget' };
  };
  // From here on it belongs to the project: it has been committed, or it is an edited copy whose original is gone.
  const tracked = tracking(slot.path, world.host);
  if (tracked === true)
    return giveUp(seen.kind === 'absent' ? 'git tracks that name there, though it is deleted' : undefined);
  if (tracked) return { ...giveUp(`git cannot tell what is tracked (${tracked.problem})`), decision: 'unreadable' };
  // Someone moved a folder here, and it may now be the only one.
  const isMovedIn = seen.kind === 'folder' && slot.record?.inode && slot.record.inode !== lstat(slot.path)?.ino;
  if (isMovedIn && !skill.content) return giveUp();
  if (decision === 'drift' || decision === 'conflict') return skill.content ? plan : giveUp();
  if (decision === 'collision' || decision === 'broken-link') return giveUp('something else has that name there');
  return decision === 'unmanaged' ? giveUp() : plan;
}

/** An entry that is just what Skillkeep would have put there, as after it has lost its state. */
function isAsPlaced(skill: SkillPlan, { path: at, real, group, root }: Sighting, { world }: Context): boolean {
  if (group || at === skill.source) return false;
  const rival = skill.rivals.find(({ sighting }) => sighting.path === at);
  const matches = rival
    ? root.method === 'mirror' && at === real && sameContent(rival.content.files, skill.content!.files)
    : root.method === 'link' && linkTarget(at) === skill.source;
  return matches && !isTracked(at, world.host);
}

function wantedSlots(
  skill: SkillPlan,
  sightings: Sighting[],
  records: Records,
  context: Context,
): Map<string, ProjectRoot> {
  const candidates = context.roots.map((root) => {
    const slot = path.join(root.path, skill.name);
    const here = sightings.filter((sighting) => sighting.root === root);
    const theirs = here.filter((sighting) => !isAsPlaced(skill, sighting, context));
    const fixed = theirs.length > 0;
    const seeing = fixed ? theirs.flatMap(readersOf) : root.readers;
    const serves = idsOf(seeing.filter((reader) => reader.root.reliable && (fixed || reader.root.writable)));
    const standing = Number(here.length > 0 || records.some(([at]) => at === slot));
    return { root, slot, serves, seenBy: idsOf(seeing), standing, fixed };
  });
  const everyone = idsOf(context.roots.flatMap(({ readers }) => readers));
  return new Map(place(candidates, everyone, []).map(({ slot, root }) => [slot, root]));
}

function refusal({ name, leaks }: SkillPlan, slot: string, root: ProjectRoot, { world }: Context): string | undefined {
  if (world.slots(nameKey(name)).some((placed) => placed.path === slot))
    return "the library's skill of that name is there";
  return leaks && root.method === 'mirror'
    ? 'it needs a copy there, and links to a file outside the project'
    : undefined;
}

function planSkill(sightings: Sighting[], records: Records, context: Context): SkillPlan {
  const { host } = context.world;
  const source = chooseSource(sightings, records, context);
  const { name } = sightings.find(({ real }) => real === source)!;
  const content = copyAt(source, host);
  const rivals = sightings
    .filter(({ real }) => real !== source)
    .map((sighting) => ({ sighting, content: copyAt(sighting.real, host, ruleForCopies(content.listing)) }));
  const leaks = content.links.some((target) => !isInside(target, context.bounds));
  const skill: SkillPlan = { name, source, content, leaks, slots: [], rivals };

  const wanted = wantedSlots(skill, sightings, records, context);
  const recorded = new Map(records);
  for (const at of new Set([...wanted.keys(), ...recorded.keys()])) {
    const root = wanted.get(at);
    const record = recorded.get(at);
    const staysLinked = record?.found === 'mirror' && realPath(at) === source;
    const reason = root && !staysLinked ? refusal(skill, at, root, context) : undefined;
    if (reason) context.sharing.obstacles.push({ folder: path.dirname(at), skill: name, reason });
    if (reason && !record) continue;
    const method = reason ? undefined : root?.method;
    skill.slots.push(decide(skill, { path: at, harnesses: idsOf(root?.readers ?? []), method, record }, context));
  }
  skill.rivals = rivals.filter(({ sighting }) => !wanted.has(sighting.path));
  return skill;
}

function planRemoval(records: Records, context: Context): SkillPlan {
  const [first, { source }] = records[0]!;
  const skill: SkillPlan = { name: path.basename(first), source, leaks: false, slots: [], rivals: [] };
  skill.slots = records.map(([at, record]) => decide(skill, { path: at, harnesses: [], record }, context));
  return skill;
}

function isBlank(source: string, { files }: Copy, { host }: World): boolean {
  return (files.get(skillFileOf(files) ?? '')?.size ?? 0) <= BLANK_BYTES && !hasInstructions(readTree(source, host));
}

/** `rm -r link/` empties the real folder and leaves it there. Git leaves one only if it holds ignored files. */
function isDamaged(source: string, { world }: Context): boolean {
  if (!stat(source)?.isDirectory()) return false;
  if (isSkillFolder(source)) return isBlank(source, copyAt(source, world.host), world);
  const { files, listing } = copyAt(source, world.host);
  return !isEmptied(files) || !listing.leftovers;
}

export function planSharing(
  world: World,
  project: Pick<Project, 'real' | 'share'>,
  data: ProjectData,
  history: History,
): SharePlan {
  reopenUndone(data, project.real, world.host);
  const shared = data.slots;
  const sharing: SharePlan = { skills: [], damaged: [], obstacles: [] };
  const roots = project.share ? rootsOf(world, project) : [];
  const context: Context = { world, history, roots, bounds: boundsOf(world, project), sharing };
  const { skills, unreadable } = ownSkills(world, project, roots, shared);
  const inProject = Object.entries(shared).filter(([, record]) => record.project === project.real);
  const recorded = groupBy(inProject, ([slot]) => nameKey(path.basename(slot)));

  for (const key of new Set([...skills.keys(), ...recorded.keys()])) {
    const [sightings, records = []] = [skills.get(key), recorded.get(key)];
    const { source = sightings![0]!.real, base } = records[0]?.[1] ?? {};
    const stop = (reason: string): number =>
      sharing.obstacles.push({ folder: path.dirname(source), skill: path.basename(source), reason });
    const hidden = unreadable.find((folder) => isAtOrInside(source, folder.path));
    try {
      if (hidden) stop(hidden.reason);
      else if (project.share && base && isDamaged(source, context)) sharing.damaged.push({ source, base });
      else sharing.skills.push(sightings ? planSkill(sightings, records, context) : planRemoval(records, context));
    } catch (error) {
      if (!isSystemError(error) && !(error instanceof UnreadableTree)) throw error;
      stop(error instanceof UnreadableTree ? error.reason : errorMessage(error));
    }
  }
  return sharing;
}
