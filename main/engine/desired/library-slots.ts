// Where a library skill's slot departs from the reconciler's table: in a project, and among other people's copies.
import { blocked } from '../../../shared/findings/slots';
import { EMPTY_VERSION, sameContent } from '../../core/tree';
import { realPath } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import type { Listing } from '../../disk/listing';
import type { Project } from '../../disk/projects';
import { contentOf } from '../../disk/slot';
import { isTracked } from '../../disk/working-tree';
import type { Item, Pass, SlotPlan } from '../sync/context';
import { fillsWithLink, isWrite, planSlot } from '../sync/plan-slot';
import { findingOn, placeOf } from '../sync/slot-findings';
import { isListedMirror } from './exclude';

/** Why a write that the table calls for must not be made in a project. */
function objection({ host }: Pass, item: Item, plan: SlotPlan): string | undefined {
  if (!(plan.project ?? plan.record?.project)) return undefined;
  if (isTracked(plan.address.path, host))
    return 'git tracks it, and Skillkeep never changes a tracked file. Untrack it, or take the skill out of this project';
  return plan.method && !fillsWithLink(plan) && linksOutOf(item.source!.scan, item.source!.skill.real)
    ? 'it links to files outside itself, which are not copied into a project. Replace those links with real files'
    : undefined;
}

export function linksOutOf({ links }: Listing, bounds: string): boolean {
  return [...links.values()].some((target) => !isAtOrInside(target, bounds));
}

/** A link, or someone's equal copy, has the skill without the marks that its slot needs. */
function withMarksDue({ source }: Item, plan: SlotPlan): SlotPlan {
  const { observed, record, codec, project } = plan;
  if (codec && observed.kind === 'link' && observed.leadsTo === 'library')
    return {
      ...plan,
      decision: 'replace',
      record: record ?? { method: 'link', found: 'link', target: observed.target },
    };
  const isEqual =
    observed.kind === 'folder' &&
    !observed.hasLinks &&
    source &&
    sameContent(observed.content.files, source.scan.files);
  if (!codec || record || project || !isEqual) return plan;
  return { ...plan, decision: 'update', record: { method: 'mirror', found: 'mirror', base: observed.content.version } };
}

export function judgeLibrarySlot(pass: Pass, item: Item, decided: SlotPlan): SlotPlan {
  const plan = withMarksDue(item, decided);
  const { observed, record, project, address } = plan;
  if (project && !record && observed.kind === 'folder') {
    // A mirror that moved with its repository is ours. Of an edited one, the base is not known.
    const { version } = observed.content;
    const base = pass.history.of(item.name).has(version) ? version : EMPTY_VERSION;
    if (plan.method && isListedMirror(address.path, pass.host))
      return planSlot(pass, item, { ...plan, record: { method: 'mirror', base, project } });
    // A project's own copy stays the project's, even while it equals the library's.
    if (plan.decision === 'record') return { ...plan, decision: 'forget' };
  }
  // Someone's link to another of our slots follows that one, which has its own plan.
  const isLeftAlone = !isWrite(plan) || (plan.decision === 'replace' && record?.found !== undefined);
  const leadsToMirror = (): boolean =>
    pass.state.skills.get(item.key)?.slots[realPath(address.path)]?.method === 'mirror';
  if (observed.kind === 'link' && isLeftAlone && contentOf(observed) && leadsToMirror())
    return { ...plan, decision: record?.found ? 'keep' : 'forget' };
  // An unmounted project is not a deleted one.
  const isUnreachable = ({ problem, real }: Project): boolean => problem !== undefined && real === record?.project;
  if (observed.kind === 'absent' && pass.index.layout.projects.some(isUnreachable))
    return { ...plan, decision: 'keep' };

  const objected = isWrite(plan) ? objection(pass, item, plan) : undefined;
  // A slot that has been committed since it was placed now belongs to the repository.
  if (objected && plan.decision === 'remove') return { ...plan, decision: 'forget' };
  if (objected) return { ...plan, decision: 'keep', finding: blocked(placeOf(item, plan), objected) };
  // What else lies in a project, or in a root that nobody who wants this skill reads, is its owner's affair.
  const matters = record !== undefined || plan.method !== undefined || (!project && (plan.heard || !item.source));
  return matters ? Object.assign(plan, { finding: findingOn(item, plan) }) : plan;
}
