// Where a slot of a project's own skill departs from the reconciler's table. What git tracks is the project's.
import path from 'node:path';
import { notShared, ownDrift } from '../../../shared/findings/projects';
import type { Decision } from '../../core/reconcile';
import { skillFileOf } from '../../core/tree';
import { lstat } from '../../disk/files';
import type { Project } from '../../disk/projects';
import { tracking } from '../../disk/working-tree';
import type { Failure } from '../index/report';
import type { Item, Pass, SlotPlan } from '../sync/context';
import { isWrite } from '../sync/plan-slot';
import { verdictOn } from '../sync/slot-findings';

export function unshared(
  project: Pick<Project, 'path' | 'name'>,
  folder: string,
  skill: string,
  reason: string,
  isFailure = false,
): Failure {
  return {
    folder,
    skill,
    reason,
    harnesses: [],
    word: (names) => notShared(project, folder, names, reason, isFailure),
  };
}

export function judgeSharedSlot(
  { host }: Pass,
  project: Pick<Project, 'path' | 'name'>,
  item: Item,
  plan: SlotPlan,
): SlotPlan {
  const { observed, decision, method, record, address } = plan;
  const { source, report, name } = item;
  // An equal copy is taken up as one that was placed, as after the state was lost.
  if (decision === 'record')
    return { ...plan, record: record ?? { method: observed.kind === 'link' ? 'link' : 'mirror' } };
  if (decision === 'forget') return plan;
  const giveUp = (reason?: string, last: Decision = 'forget'): SlotPlan => {
    if (reason && method)
      report.failures.push(unshared(project, path.dirname(address.path), name, reason, last === 'keep'));
    return { ...plan, decision: last };
  };

  const tracked = tracking(address.path, host);
  if (tracked === true)
    return giveUp(observed.kind === 'absent' ? 'git tracks that name there, though it is deleted' : undefined);
  if (tracked) return giveUp(`git cannot tell what is tracked (${tracked.problem})`, 'keep');
  if (observed.kind === 'unreadable') return giveUp(observed.reason, 'keep');
  // Someone moved a folder here, and it may now be the only one.
  const isMovedIn = observed.kind === 'folder' && record?.inode && record.inode !== lstat(address.path)?.ino;
  if (decision === 'collision' || decision === 'broken-link') return giveUp('something else has that name there');
  if (!source && (isMovedIn || !isWrite(plan))) return giveUp();
  const verdict = verdictOn(plan);
  if (verdict !== 'drift' && verdict !== 'conflict') return plan;
  if (observed.kind !== 'folder') return giveUp('something else has that name there');
  const { version, files } = observed.content;
  const place = {
    project,
    item: item.key,
    skill: name,
    source: source!.skill.path,
    path: address.path,
    harnesses: plan.readers.map(({ id }) => id),
  };
  return {
    ...plan,
    finding: ownDrift(place, [source!.scan.version, version], verdict === 'conflict', skillFileOf(files) !== undefined),
  };
}
