// What undo must know of the slots that an action's pass changed.
import { groupBy } from '../../../shared/collections';
import { kindOf } from '../../../shared/kinds';
import type { Step } from '../../../shared/status';
import { idOf, isPart } from '../../core/address';
import { type Content, fileContent } from '../../core/content';
import type { Versioned } from '../../core/tree';
import { copiesHistoryName } from '../../disk/history';
import { isLibraryKey } from '../../core/item-keys';
import { sameShape } from '../../core/shape';
import { addressOf, type Change, stored } from '../../disk/actions';
import { contentAt } from '../../disk/containers/present';
import { readLink } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { ItemRecord } from '../../disk/state';
import type { PassRequest, SlotPlan } from '../sync/context';
import { isWrite, stepOf } from '../sync/plan-slot';
import type { Action } from './action';

/** A document's slot that is taken up or given up. Only its record knows of its base, and of what its owner had there. */
function ofDocument(about: Omit<Change, 'before'>, plan: SlotPlan, content: Versioned): Change | undefined {
  const { address, record, isFinal, decision } = plan;
  const part = isPart(address) ? address : undefined;
  const change = { ...about, name: copiesHistoryName(about.name), part, before: stored({ kind: 'file', ...content }) };
  if (decision === 'record') return change;
  if (decision === 'forget') return { ...change, record, after: change.before };
  if (decision !== 'remove' || record?.displaced === undefined) return undefined;
  const left: Content = isFinal ? { kind: 'absent' } : { kind: 'file', ...fileContent(Buffer.from(record.displaced)) };
  return { ...change, record, after: stored(left) };
}

/**
 * Notes the slots that the pass changes and that a pass after an undo could not give back: one that its owner made or gave
 * other modes, one whose skill was damaged or gone, and one that it starts or stops looking after.
 */
export function noteDisplaced(
  action: Action,
  isDueAnyway: (step: Step) => boolean,
  changes: Change[],
): PassRequest['onDisplace'] {
  const { state, reports } = action.index;
  const lost = new Map<string, ItemRecord>();
  for (const key of state.skills.keys())
    if (!reports.get(key)?.summary && !action.releases.has(key)) lost.set(key, state.skills.get(key)!);
  // A plain report stays until its skill has been passed.
  const earlier = new Map(reports.notable());
  return (item, plan) => {
    const { key, name, folder, bounds } = item;
    if (isWrite(plan) && isDueAnyway(stepOf(item, plan))) return;
    const { address, observed, record, decision } = plan;
    const about = { path: address.path, name, item: isLibraryKey(key) ? undefined : key, folder, slot: true };
    const isNew =
      decision === 'record' &&
      !(earlier.get(key) ?? reports.get(key))?.slots.some((slot) => slot.path === address.path);
    if (isNew && observed.kind === 'folder' && !action.puts.get(address.path)?.slot)
      return void changes.push({ ...about, before: stored(contentAt(address.path, observed)) });
    const was = { ...about, record, lost: lost.get(key)?.library };
    if (decision === 'create') {
      // A lost skill's slots are frozen, so no pass would take this one away again.
      if (was.lost && !action.puts.has(address.path)) changes.push({ ...was, before: { kind: 'absent' } });
      return;
    }
    if (kindOf(key) && observed.kind === 'file') {
      const change = action.puts.has(idOf(address)) ? undefined : ofDocument(about, plan, observed.content);
      return void (change && changes.push(change));
    }
    if (!record || action.puts.has(idOf(address)) || (observed.kind !== 'link' && observed.kind !== 'folder')) return;
    const isOurSpelling = (): boolean =>
      bounds !== undefined || isInside(readLink(address.path), action.index.library.real);
    const isAsWritten =
      !record.found && (observed.kind === 'link' ? isOurSpelling() : sameShape(observed.content.shape, record.shape));
    if (isWrite(plan) && isAsWritten && !lost.has(key)) return;
    const before = stored(
      observed.kind === 'link' ? { kind: 'link', target: readLink(address.path) } : contentAt(address.path, observed),
    );
    changes.push({ ...was, before, after: isWrite(plan) ? undefined : before });
  };
}

/** A folder that the action wrote and its pass then took up is one change: a slot, with what it held before the action. */
export function together(own: readonly Change[], displaced: readonly Change[]): Change[] {
  const slots = groupBy(displaced, (change) => idOf(addressOf(change)));
  const joined = own.map((change) => {
    const slot = slots.get(idOf(addressOf(change)))?.[0];
    slots.delete(idOf(addressOf(change)));
    return slot ? { ...slot, before: change.before, after: change.after } : change;
  });
  return [...joined, ...[...slots.values()].flat()];
}
