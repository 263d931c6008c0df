// The producer of every kind but skills. Each item is a document, and each harness's translation of it a slot.
import type { Finding } from '../../../shared/findings/finding';
import { itemsUnreadable, itemUnusable, notGiven } from '../../../shared/findings/items';
import { bareName, type KindId } from '../../../shared/kinds';
import { idOf } from '../../core/address';
import { type Codec, onlyText } from '../../core/content';
import { realPath } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { ItemRecord } from '../../disk/state';
import { emptyReport } from '../index/report';
import type { Item, Pass, Produced, Slot } from '../sync/context';
import { offersOf } from './candidates';
import { type Circumstances, judgeSlot } from './judge';
import { isLinked, isPlaceOf, ownersOf, type Place, placesOf, sharing } from './placement';
import { contentOfText, type Holder, isUsable, KindView, type UsableItem } from './view';

const readerOf = ({ target: { id, name } }: Holder): Slot['readers'][number] => ({ id, name });

function codecOf({ holder: { translation }, address }: Place, name: string): Codec {
  return {
    // A slot that is withheld is only ever removed, or has its edit carried back.
    render(source) {
      const isWithheld = translation.review(onlyText(source), name).withheld !== undefined;
      return contentOfText(isWithheld ? '' : translation.render(onlyText(source), name)).files;
    },
    absorb: (edited, source) =>
      contentOfText(translation.absorb(onlyText(edited), onlyText(source), name, realPath(address.path))).files,
  };
}

/** An item with nothing to place, for findings that belong to no one item. */
function notice(key: string, findings: Finding[]): Item {
  return { key, name: key, slots: [], isFrozen: true, report: { ...emptyReport(), findings } };
}

function withJudge(pass: Pass, view: KindView, item: Item, places: readonly Place[]): Item {
  const { kind, isOn, library, parts, holders } = view;
  const hollowIn = (file: string): number | undefined =>
    [...pass.state.others.values()]
      .flatMap(({ key, slots }) => (key!.startsWith(`${kind.id}/`) ? Object.values(slots) : []))
      .find(({ address, hollow }) => address?.path === file && hollow !== undefined)?.hollow;
  const circumstances = ({ address }: Slot): Circumstances => {
    const place = places.find((one) => idOf(one.address) === idOf(address));
    const has = (holder: Holder): boolean =>
      holder.copies.some(({ id }) => id === idOf(address)) || isPlaceOf(holder, address);
    const holder = place?.holder ?? holders.find(has);
    const copy = holder?.copies.find(({ id }) => id === idOf(address));
    const isWithdrawn = !isOn || !library.exists || (item.document ? !place || place.as === 'closed' : !holder);
    return {
      holder,
      // A harness's one file is its user's whole say there, whereas a switched-off subagent or server is meant to go.
      putsBack: isWithdrawn || kind.home.at === 'file',
      isLinked: isLinked(copy),
      fault: copy?.fault,
      hollow: address.at === 'entry' ? hollowIn(address.path) : undefined,
    };
  };
  return {
    ...item,
    parts,
    judge(plan) {
      const around = circumstances(plan);
      const readers = plan.readers.length === 0 && around.holder ? [readerOf(around.holder)] : plan.readers;
      return judgeSlot(pass, item, { ...plan, readers }, around);
    },
  };
}

function itemOf(pass: Pass, view: KindView, source: UsableItem, owners: ReadonlyMap<string, string>): Item {
  const { key, name, address, text } = source;
  const places = placesOf(view, source, owners);
  const shared = sharing(places);
  const slots = shared.map((together): Slot => {
    const first = together[0]!;
    const readers = together.filter(({ holder }) => holder.target.enabled).map(({ holder }) => readerOf(holder));
    const method = first.as === 'given' ? 'mirror' : undefined;
    const remembers = first.inherited === undefined ? undefined : { displaced: first.inherited };
    return { address: first.address, codec: codecOf(first, bareName(name)), method, readers, remembers };
  });
  const lacking = places.flatMap(({ holder, withheld, ignored }) => {
    const reason = withheld ?? ignored;
    return reason ? { ...readerOf(holder), reason } : [];
  });
  const findings = lacking.length > 0 ? [notGiven(name, address.path, lacking)] : [];
  const document = { address, content: contentOfText(text) };
  const item = { key, name, document, origin: LIBRARY_ORIGIN, slots, report: { ...emptyReport(), findings } };
  return withJudge(
    pass,
    view,
    item,
    shared.map(([first]) => first!),
  );
}

function itemsOf(pass: Pass, view: KindView, records: readonly ItemRecord[]): Item[] {
  const { kind, isOn, library, items } = view;
  const about = `${kind.id}/`;
  const gone = records.filter(({ key }) => !isOn || !items.has(key!));
  const bare = ({ key, name }: ItemRecord): Item => ({ key: key!, name, slots: [], report: emptyReport() });
  if (isOn && library.fault) {
    const frozen = gone.map((record) => ({ ...bare(record), isFrozen: true }));
    return [notice(about, [itemsUnreadable(kind.id, library.path, library.fault, [])]), ...frozen];
  }
  const owners = ownersOf(view);
  const present = [...(isOn ? items.values() : [])].map((one): Item => {
    if (isUsable(one)) return itemOf(pass, view, one, owners);
    return { ...notice(one.key, [itemUnusable(one.name, one.address.path, one.fault!)]), name: one.name };
  });
  const matters = ({ target }: Holder): boolean =>
    target.enabled && target.settings.settings !== false && present.length + gone.length > 0;
  const faults = view.holders.flatMap((holder) =>
    holder.fault && matters(holder) ? itemsUnreadable(kind.id, holder.path, holder.fault, [readerOf(holder)]) : [],
  );
  return [
    ...present,
    ...gone.map((record) => withJudge(pass, view, bare(record), [])),
    notice(about, [...faults, ...(isOn ? offersOf(view) : [])]),
  ];
}

export function produceKind(pass: Pass, id: KindId, records: readonly ItemRecord[]): Produced {
  const view = new KindView(pass.index, id);
  return { items: itemsOf(pass, view, records), watched: [...view.watched] };
}
