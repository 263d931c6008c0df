// Turns the plans for one item's slots into a transaction.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { byText } from '../../../shared/text';
import { idOf, isPart } from '../../core/address';
import { type Content, fileContent } from '../../core/content';
import { mirrorShape } from '../../core/reconcile';
import { copyShape } from '../../core/shape';
import type { PartWrite } from '../../disk/containers/part';
import { ChangedMeanwhile, type Present, recheck } from '../../disk/containers/present';
import { failureReason } from '../../disk/files';
import { UnreadableTree } from '../../disk/listing';
import { reach } from '../../disk/projects';
import type { ItemRecord } from '../../disk/state';
import { sparing } from '../../disk/tree';
import { LinksUnsupported } from '../../disk/writer';
import type { Item, Pass, SlotPlan } from './context';
import { fillsWithLink, putBackBy, stepOf } from './plan-slot';
import { originalOf } from './rules';
import { recordAfterRemoval, recordAfterWrite, recordDuringWrite } from './slot-records';
import { historyNameOf, type Operation, Transaction } from './transaction';

function nextIn({ source, bounds }: Item, plan: SlotPlan, expected: Present): Content {
  const { address, method, desired, record } = plan;
  const owners = putBackBy(plan);
  if (owners !== undefined) return { kind: 'file', ...fileContent(Buffer.from(owners)) };
  if (!method) return { kind: 'absent', hollow: record?.hollow };
  const { version, files } = desired!;
  if (address.at !== 'folder') return { kind: 'file', version, files };
  if (fillsWithLink(plan)) {
    // Inside a project a link is relative, so that it survives a move of the project and can be committed.
    const { path: target } = source!.skill;
    return { kind: 'link', target: bounds ? path.relative(path.dirname(address.path), target) : target };
  }
  const shape = expected.kind === 'folder' ? mirrorShape(expected.content, desired!, record) : copyShape(desired!);
  return { kind: 'tree', version, files, shape };
}

function operationOf(pass: Pass, item: Item, plan: SlotPlan): Operation & { next: Content } {
  const { address, record, additions, decision } = plan;
  // The reconciler calls for no write where it could not tell what is there.
  let expected = plan.observed as Present;
  if (additions && expected.kind === 'folder')
    expected = { ...expected, content: sparing(expected.content, (file) => additions.includes(file)) };
  const next = nextIn(item, plan, expected);
  const isAsWritten = 'content' in expected && expected.content.version === record?.base;
  const original = (): string => item.source?.skill.real ?? originalOf(pass.index, item.key, item.name);
  return {
    address,
    expected,
    next,
    name: historyNameOf(address, item.name),
    origin: address.path,
    // While a busy file goes on changing, storing the base would defeat the pacing that put it off.
    standIn: pass.request.timing && decision === 'update' && isAsWritten ? record?.stored : undefined,
    isDisposable:
      isAsWritten && (address.at !== 'folder' || record?.marks !== undefined) && !record?.claimed && !record?.found,
    ends:
      expected.kind === 'folder' && next.kind !== 'tree'
        ? { path: address.path, original: original(), copies: record?.local }
        : undefined,
  };
}

/** Makes one item's writes, and updates `record` as it goes. Says whether to look again. */
export function writeSlots(pass: Pass, item: Item, plans: SlotPlan[], record: ItemRecord): boolean {
  for (const plan of plans) record.slots[idOf(plan.address)] = recordDuringWrite(item, plan);
  const transaction = new Transaction(pass, { record: { ...record, slots: { ...record.slots } } });

  const unserved = new Set<string>();
  let again = false;
  // Removals go last, so that a skill that moves between roots is never in neither.
  const removals = plans.filter(({ method }) => !method).sort((a, b) => byText(idOf(a.address), idOf(b.address)));
  const ordered = [...plans.filter(({ method }) => method), ...removals];
  // Only the parts of one file share a path.
  for (const together of groupBy(ordered, ({ address }) => address.path).values()) {
    const plan = together[0]!;
    const step = stepOf(item, plan);
    if (item.describe) step.switches = item.describe(together);
    if (!plan.method && plan.heard && step.harnesses.some((harness) => unserved.has(harness))) continue;
    try {
      // The writer makes missing parents, and a project that was just deleted must stay so.
      if (plan.project) recheck(plan.project, !reach(plan.project).problem);
      const operations = together.map((one) => operationOf(pass, item, one));
      const operation = operations[0]!;
      for (const one of together) pass.request.onDisplace?.(item, one);
      const written = isPart(plan.address)
        ? transaction.writeParts(operations as (Operation & PartWrite)[])
        : transaction.write(operation);
      together.forEach((one, at) => {
        const id = idOf(one.address);
        const after = one.method
          ? recordAfterWrite(pass, item, one, operations[at]!.next, written)
          : recordAfterRemoval(one);
        if (after) record.slots[id] = after;
        else delete record.slots[id];
      });
      if (!plan.method && plan.record?.project) transaction.tidy(plan.record.project, step.path, operation.expected);
      if (plan.decision === 'create' && plan.project) transaction.untidy(step.path, operation.expected);
      pass.steps.push(step);
      // What is left is a drift, which the next look reports.
      if (plan.additions) again = true;
    } catch (error) {
      const failed = failureReason(error);
      if (plan.method) for (const harness of step.harnesses) unserved.add(harness);
      if (error instanceof LinksUnsupported) {
        pass.state.remember({ linkless: { ...pass.state.memory.linkless, [path.dirname(step.path)]: failed } });
        if (plan.root) Object.assign(plan.root, { method: 'mirror', reason: failed });
      }
      if (error instanceof LinksUnsupported || error instanceof ChangedMeanwhile || error instanceof UnreadableTree)
        again = true;
      else {
        for (const id of together.map(({ address }) => idOf(address)))
          if (record.slots[id]) record.slots[id] = { ...record.slots[id], failed };
      }
    }
  }
  return again;
}
