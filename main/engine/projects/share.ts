// Carries out a plan: the links and mirrors of projects' own skills.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { EMPTY_VERSION } from '../../core/tree';
import { ChangedMeanwhile, LinksUnsupported, type Present, type Writer } from '../../disk/apply';
import { failureReason, isSystemError, lstat, unlessFailing } from '../../disk/files';
import type { History } from '../../disk/history';
import { isInside } from '../../disk/host';
import { projectsOf, reach, type Project } from '../../disk/projects';
import { scanTree, type Scan } from '../../disk/tree';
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
      if (!skill.leaks) this.history.keep(skill.name, scan, skill.source);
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
            this.history.keep(skill.name, this.rescan(slot.path, version), slot.path);
        }
      } catch (error) {
        if (!isSystemError(error) && !(error instanceof UserError)) throw error;
        const record = slots[slot.path];
        if (record && !(error instanceof ChangedMeanwhile)) record.failed = failureReason(error);
      }
    }
  }

  /** Gives `mirror` if it had to stand in for a link. */
  private write(project: string, skill: SkillPlan, slot: SlotPlan, read: () => Scan): 'mirror' | undefined {
    const { slots } = this.memory.data;
    // The writer makes missing parents, and a project that was just deleted must stay so.
    if (reach(project).problem) throw new ChangedMeanwhile(project);
    const present = this.secured(skill, slot);
    if (slot.decision === 'remove') {
      this.writer.remove(slot.path, present);
      delete slots[slot.path];
      return undefined;
    }
    const { files } = read();
    const links = slot.method === 'link' && (slot.decision === 'replace' || present.kind === 'absent');
    try {
      // Relative, so that it survives a move of the project and can be committed.
      if (links) this.writer.putLink(slot.path, path.relative(path.dirname(slot.path), skill.source), present);
      else this.writer.putTree(slot.path, files, present);
    } catch (error) {
      if (!(error instanceof LinksUnsupported) || skill.leaks) throw error;
      this.writer.putTree(slot.path, files, present);
      slots[slot.path] = agreed(project, skill, 'mirror', slot);
      return 'mirror';
    }
    slots[slot.path] = agreed(project, skill, links ? 'link' : 'mirror', slot);
    return undefined;
  }

  private secured({ name }: SkillPlan, { path: at, slot }: SlotPlan): Present {
    if (slot.kind === 'link') return { kind: 'link', target: slot.target };
    if (slot.kind !== 'folder') return { kind: 'absent' };
    const scan = this.rescan(at, slot.content.version);
    if (scan.files.size > 0) this.history.secure(name, scan, at);
    return { kind: 'folder', scan };
  }

  private rescan(folder: string, version: string): Scan {
    const scan = scanTree(folder, this.world.host);
    if (scan.version !== version) throw new ChangedMeanwhile(folder);
    return scan;
  }
}

function agreed(project: string, skill: SkillPlan, method: SharedSlot['method'], slot: SlotPlan): SharedSlot {
  const { source, content } = skill;
  const found = method === slot.method ? undefined : slot.method;
  const identity = method === 'link' ? { target: source } : { inode: lstat(slot.path)?.ino };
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
