// Carries out a plan: the links and mirrors of projects' own skills.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { LocalRule } from '../../core/local';
import { TEXT_RATE } from '../../core/pace';
import { mirrorShape } from '../../core/reconcile';
import { copyShape } from '../../core/shape';
import { EMPTY_VERSION, type Versioned } from '../../core/tree';
import { ChangedMeanwhile, LinksUnsupported, type Present, type Writer } from '../../disk/apply';
import { failureReason, isSystemError, lstat, unlessFailing } from '../../disk/files';
import { type History, localHistoryName } from '../../disk/history';
import { isInside } from '../../disk/host';
import { followLocalFiles, hideLeftovers, withoutLocalCopies } from '../../disk/local-copies';
import { confinedTo, listLocal } from '../../disk/local-files';
import { type Project, projectsOf, reach } from '../../disk/projects';
import { type Scan, scanTree, sparing } from '../../disk/tree';
import { gitOperation } from '../../disk/working-tree';
import type { Upkeep } from '../feature';
import type { World } from '../world';
import type { ProjectData, ProjectMemory, SharedSlot } from './memory';
import { planSharing, type SkillPlan, type SlotPlan } from './share-plan';

/** The projects that the last pass left alone because git was at work in them. */
export const waitingForGit = new Set<string>();

/** The projects that share their skills, then those that no longer do and still hold slots. */
function sharingProjects(world: World, { slots }: ProjectData): Pick<Project, 'real' | 'share'>[] {
  const registered = projectsOf(world.config, world.host, world.places);
  const sharing = registered.filter(({ share, problem }) => share && !problem);
  const former = [...new Set(Object.values(slots).map(({ project }) => project))]
    .filter((real) => !sharing.some((project) => project.real === real))
    // Its disk may only be unplugged.
    .filter((real) => !reach(real).problem)
    .map((real) => ({ real, share: false }));
  const all = [...sharing, ...former];
  waitingForGit.clear();
  for (const { real } of all) if (gitOperation(real, world.host)) waitingForGit.add(real);
  return all.filter(({ real }) => !waitingForGit.has(real));
}

function stepOf({ name }: SkillPlan, { path: at, decision, method, harnesses }: SlotPlan): Step | undefined {
  const fills = decision === 'create' || decision === 'replace';
  const kind = fills ? method : decision === 'update' || decision === 'remove' ? decision : undefined;
  return kind && { kind, path: at, skill: name, harnesses };
}

export function plannedShares(world: World, data: ProjectData, history: History): Step[] {
  return sharingProjects(world, data)
    .flatMap((project) => planSharing(world, project, data, history).skills)
    .flatMap((skill) => skill.slots.flatMap((slot) => stepOf(skill, slot) ?? []));
}

const textOf = ({ version, files, shape }: Scan): Versioned => ({ version, files, shape });

class Sharer {
  readonly steps: Step[] = [];

  constructor(
    private readonly world: World,
    private readonly memory: ProjectMemory,
    private readonly history: History,
    private readonly writer: Writer,
  ) {}

  /** True if it gave up a slot, whose content may now be a skill of the project's own. */
  share(project: Pick<Project, 'real' | 'share'>): boolean {
    const { skills } = planSharing(this.world, project, this.memory.data, this.history);
    const writes = skills.flatMap((skill) =>
      skill.slots.filter((slot) => stepOf(skill, slot)).map((slot) => ({ skill, slot })),
    );
    // Intentions reach the disk first, so that a killed process leaves nothing that looks like someone else's.
    for (const { skill, slot } of writes) this.intend(project.real, skill, slot);
    this.memory.save();
    for (const skill of skills) this.settle(project.real, skill);
    return skills.some(({ slots }) => slots.some(({ record, decision }) => record && decision === 'forget'));
  }

  private intend(
    project: string,
    { source, content }: SkillPlan,
    { path: at, method, record, decision }: SlotPlan,
  ): void {
    const { data } = this.memory;
    // On some disks a folder is filled or emptied file by file.
    const versions = [
      ...(method && content ? [content.version] : []),
      ...(decision === 'update' ? [] : [EMPTY_VERSION]),
    ];
    const pending = [...new Set([...(record?.pending ?? []), ...versions])];
    const fresh = { method: method!, target: method === 'link' ? source : undefined };
    data.slots[at] = { ...(record ?? fresh), project, source, pending };
    for (let folder = path.dirname(at); isInside(folder, project); folder = path.dirname(folder)) {
      if (!data.folders.includes(folder) && !unlessFailing(() => lstat(folder))) data.folders.push(folder);
    }
  }

  private settle(project: string, skill: SkillPlan): void {
    const { slots } = this.memory.data;
    let scan: Scan | undefined;
    // Every version goes to history, since a link lets any harness empty the one real copy.
    const read = (): Scan => {
      scan ??= this.rescan(skill.source, skill.content!.version);
      if (!skill.leaks) this.history.keep(skill.name, textOf(scan), skill.source);
      return scan;
    };
    for (const slot of skill.slots) {
      const step = stepOf(skill, slot);
      try {
        if (step) this.steps.push({ ...step, kind: this.write(project, skill, slot, read) ?? step.kind });
        else if (slot.decision === 'forget') delete slots[slot.path];
        else if (slot.decision === 'record') {
          if (slot.record?.base !== skill.content!.version) read();
          slots[slot.path] = agreed(project, skill, slot.slot.kind === 'link' ? 'link' : 'mirror', slot);
        } else if (slot.slot.kind === 'folder' && slot.record && skill.content && slot.decision !== 'unreadable') {
          // Git overwrites and cleans excluded files without a word, so an edit is stored as soon as it is seen.
          const { version } = slot.slot.content;
          if (!this.history.of(skill.name).has(version))
            this.history.keepPaced(
              skill.name,
              textOf(this.rescan(slot.path, version, slot.slot.content.listing.rule)),
              slot.path,
              TEXT_RATE,
            );
        }
        this.followLocal(project, skill, slot);
      } catch (error) {
        if (!isSystemError(error) && !(error instanceof UserError)) throw error;
        const record = slots[slot.path];
        if (record && !(error instanceof ChangedMeanwhile)) record.failed = failureReason(error);
      }
    }
  }

  private followLocal(project: string, { source, content }: SkillPlan, { path: at, method }: SlotPlan): void {
    const record = this.memory.data.slots[at];
    if (!content || record?.method !== 'mirror' || !lstat(at)?.isDirectory()) return;
    const local = confinedTo(listLocal(source, content.listing.local), project);
    const mirror = { path: at, original: source, copies: record.local };
    record.local = followLocalFiles(mirror, local, { writer: this.writer, adopts: method === 'mirror' }).copies;
  }

  /** Gives `mirror` if it had to stand in for a link. */
  private write(project: string, skill: SkillPlan, slot: SlotPlan, read: () => Scan): 'mirror' | undefined {
    const { slots } = this.memory.data;
    // The writer makes missing parents, and a project that was just deleted must stay so.
    if (reach(project).problem) throw new ChangedMeanwhile(project);
    const present = this.secured(skill, slot);
    if (slot.decision === 'remove') {
      this.writer.remove(slot.path, present);
      hideLeftovers(slot.path, present);
      delete slots[slot.path];
      return undefined;
    }
    const original = read();
    const shape = mirrorShape(present.kind === 'folder' ? present.scan : undefined, original, slot.record);
    const content = { files: original.files, shape };
    const links = slot.method === 'link' && (slot.decision === 'replace' || present.kind === 'absent');
    try {
      // Relative, so that it survives a move of the project and can be committed.
      if (links) this.writer.putLink(slot.path, path.relative(path.dirname(slot.path), skill.source), present);
      else this.writer.putTree(slot.path, content, present);
    } catch (error) {
      if (!(error instanceof LinksUnsupported) || skill.leaks) throw error;
      this.writer.putTree(slot.path, content, present);
      slots[slot.path] = agreed(project, skill, 'mirror', slot);
      return 'mirror';
    }
    slots[slot.path] = agreed(project, skill, links ? 'link' : 'mirror', slot);
    return undefined;
  }

  private secured(
    { name, source }: SkillPlan,
    { path: at, slot, record, decision, additions = [] }: SlotPlan,
  ): Present {
    if (slot.kind === 'link') return { kind: 'link', target: slot.target };
    if (slot.kind !== 'folder') return { kind: 'absent' };
    const scan = sparing(this.rescan(at, slot.content.version, slot.content.listing.rule), (file) =>
      additions.includes(file),
    );
    if (scan.files.size > 0) this.history.secure(name, scan, at);
    if (decision !== 'remove' && decision !== 'replace') return { kind: 'folder', scan };
    const secure = (local: Versioned): void => this.history.secure(localHistoryName(name), local, at);
    return {
      kind: 'folder',
      scan: withoutLocalCopies({ path: at, original: source, copies: record?.local }, scan, this.world.host, secure),
    };
  }

  private rescan(folder: string, version: string, rule?: LocalRule): Scan {
    const scan = scanTree(folder, this.world.host, rule);
    if (scan.version !== version) throw new ChangedMeanwhile(folder);
    return scan;
  }
}

function agreed(project: string, skill: SkillPlan, method: SharedSlot['method'], slot: SlotPlan): SharedSlot {
  const { source, content } = skill;
  const found = method === slot.method ? undefined : slot.method;
  const local = slot.decision === 'record' || slot.decision === 'update' ? slot.record?.local : undefined;
  const identity =
    method === 'link' ? { target: source } : { inode: lstat(slot.path)?.ino, shape: copyShape(content!), local };
  return { project, source, method, base: content!.version, found, ...identity };
}

/** Removes the folders that were made for slots, once they are empty again. */
function pruneFolders(data: ProjectData): void {
  const slots = Object.keys(data.slots);
  const unused = data.folders.filter((folder) => !slots.some((slot) => isInside(slot, folder)));
  for (const folder of unused.sort((a, b) => b.length - a.length)) unlessFailing(() => fs.rmdirSync(folder));
  data.folders = data.folders.filter((folder) => !unused.includes(folder));
}

export function shareOwnSkills(world: World, memory: ProjectMemory, { history, writer }: Upkeep): Step[] {
  const sharer = new Sharer(world, memory, history, writer);
  for (const project of sharingProjects(world, memory.data)) {
    if (sharer.share(project)) sharer.share(project);
  }
  pruneFolders(memory.data);
  return sharer.steps;
}
