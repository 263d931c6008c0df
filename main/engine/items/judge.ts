// Where a slot of a kind departs from the reconciler's table. The harness may lay it out anew, and may keep a secret in it.
import { itemsUnreadable, secretLeft } from '../../../shared/findings/items';
import { bareName, kindOf } from '../../../shared/kinds';
import { ownersHollow } from '../../core/parts/entry';
import { onlyText } from '../../core/content';
import { type Decision, isAway, type SlotRecord } from '../../core/reconcile';
import type { Tree, Versioned } from '../../core/tree';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { Item, Pass, SlotPlan } from '../sync/context';
import { findingOn, placeOf, textIn } from '../sync/slot-findings';
import { saysTheSame } from './placement';
import type { Holder } from './view';

/** What the producer knows of one slot. */
export interface Circumstances {
  /** Absent where no harness reads it any more. */
  holder?: Holder;
  /** When it goes, what its owner had there comes back. */
  putsBack: boolean;
  /** The harness reaches it through a link, so it lies among the user's own files. */
  isLinked: boolean;
  /** A clause: why what it holds is no text. */
  fault?: string;
  /** How deep its file was empty before the first entry. The last to leave must not take more away. */
  hollow?: number;
}

/** A slot is stored before it is overwritten, since a comment that was added to it is no drift. */
const storing = (record: SlotRecord): SlotRecord => ({ ...record, claimed: true });

function leaving(plan: SlotPlan, text: string, { putsBack, isLinked }: Circumstances): SlotPlan {
  const { address, record } = plan;
  const { displaced, found } = record!;
  // Once the owner's text has been forgotten, the present one stays in its place.
  if (putsBack && (displaced === undefined ? found : displaced === text)) return { ...plan, decision: 'forget' };
  const isFinal = !putsBack || displaced === undefined;
  if (isFinal && isLinked) return { ...plan, decision: 'forget' };
  const hollow = address.at === 'entry' && displaced !== undefined ? ownersHollow(address) : record!.hollow;
  return { ...plan, decision: 'remove', isFinal, record: { ...storing(record!), hollow } };
}

/** What a slot holds, set against the library's versions. */
interface Reading {
  text: string;
  version: string;
  /** It is byte for byte as Skillkeep last left it. */
  isAsLeft: boolean;
  /** It says what the library does now. */
  isSame(): boolean;
  /** It says what the library did when the two last agreed. */
  isUnedited(): boolean;
  secrets(): string[];
}

function readingOf(
  { history }: Pass,
  item: Item,
  plan: SlotPlan,
  { files, version }: Versioned,
  holder?: Holder,
): Reading {
  const { record, address, desired } = plan;
  const [name, text, current] = [bareName(item.name), onlyText(files), item.document?.content.files];
  const says = (tree: Tree | undefined): boolean =>
    tree !== undefined &&
    holder !== undefined &&
    saysTheSame(holder.translation, text, onlyText(tree), name, address.path);
  const agreed = (): Tree | undefined => history.of(item.name).tree(record?.renderedFrom ?? '');
  const isAsLeft = version === record?.base || record?.pending?.includes(version) === true;
  return {
    text,
    version,
    isAsLeft,
    isSame: () => says(current),
    isUnedited: () => isAsLeft || says(agreed()),
    secrets() {
      if (isAsLeft || version === desired?.version || !holder?.translation.secretsIn) return [];
      // A value that took the place of a reference is known by the text that had the reference.
      const source = says(current) ? current : (agreed() ?? current);
      return holder.translation.secretsIn(text, name, source && onlyText(source));
    },
  };
}

const disputed = (item: Item, plan: SlotPlan, decision: Decision): SlotPlan => ({
  ...plan,
  decision,
  finding: findingOn(item, { ...plan, decision }),
});

function judgeUnwanted(item: Item, plan: SlotPlan, reading: Reading, around: Circumstances): SlotPlan {
  if (reading.secrets().length > 0) return { ...plan, decision: 'forget' };
  if (reading.isUnedited()) return leaving(plan, reading.text, around);
  // An edited copy is its owner's again, unless the library's item is still meant to govern it.
  const isGoverned = item.document && around.holder && !around.putsBack;
  return isGoverned ? disputed(item, plan, 'drift') : { ...plan, decision: 'forget' };
}

function judgeWanted(
  { history }: Pass,
  item: Item,
  plan: SlotPlan,
  reading: Reading,
  { translation }: Holder,
): SlotPlan {
  const { record, desired } = plan;
  const { text, version, isAsLeft, isSame, isUnedited } = reading;
  const { content: source } = item.document!;
  const where = reading.secrets();
  if (where.length > 0) {
    const { fillsIn = false } = translation;
    const about = { where, version, isAll: isSame() || isUnedited(), isAsFound: !record && isSame(), fillsIn };
    return { ...plan, decision: record ? 'keep' : 'forget', finding: secretLeft(placeOf(item, plan), about) };
  }

  const displaced = record ? record.displaced : text;
  const rewritten: SlotPlan = {
    ...plan,
    decision: 'update',
    record: record && storing(record),
    remembers: { displaced },
  };
  const isRendered = version === desired!.version;
  // Another layout stays until the library changes, or else the harness and Skillkeep would write in turn.
  const isStale = isAsLeft && record!.standsFor !== desired!.version && !record!.claimed;
  if (plan.decision === 'record' || (!isStale && isSame())) {
    // It may say the same in words that the harness refuses, or with an old copy of a file that it imports.
    if (!isRendered && (translation.flawIn?.(text) || translation.isBehind?.(text, onlyText(source.files))))
      return rewritten;
    const remembers = { displaced, standsFor: isRendered ? undefined : desired!.version };
    return { ...plan, decision: 'record', record: record ?? { method: 'mirror' }, remembers, desired: textIn(plan) };
  }
  // Some harnesses make an empty file at their first start. An earlier version is what switching off puts back.
  const isEarlier = (): boolean =>
    history.of(item.name).entries.some((entry) => entry.version === version && entry.origin === LIBRARY_ORIGIN);
  if (record ? isUnedited() : !text.trim() || isEarlier()) return rewritten;
  if (plan.decision === 'collision') return disputed(item, plan, 'collision');
  return disputed(item, plan, record?.renderedFrom === source.version ? 'drift' : 'conflict');
}

export function judgeSlot(pass: Pass, item: Item, plan: SlotPlan, around: Circumstances): SlotPlan {
  const { observed, record, method } = plan;
  const { holder, hollow } = around;
  // The producer reports such a file once, and not for each of its entries.
  if (holder?.fault) return { ...plan, decision: 'keep' };
  if (record && isAway(record) && !around.putsBack && !method && observed.kind === 'absent')
    return { ...plan, decision: 'keep' };
  if (record && isAway(record) && observed.kind !== 'absent')
    return judgeSlot(pass, item, { ...plan, record: undefined, decision: method ? 'collision' : 'forget' }, around);
  if (observed.kind === 'absent') return { ...plan, observed: { ...observed, hollow: observed.hollow ?? hollow } };
  if (!method && !record) return plan;
  if (observed.kind !== 'file') return { ...plan, finding: findingOn(item, plan) };
  if (around.fault) {
    const finding = itemsUnreadable(kindOf(item.key)!, plan.address.path, around.fault, plan.readers);
    return method ? { ...plan, decision: 'keep', finding } : { ...plan, decision: 'forget' };
  }
  const reading = readingOf(pass, item, plan, observed.content, holder);
  return method ? judgeWanted(pass, item, plan, reading, holder!) : judgeUnwanted(item, plan, reading, around);
}
