// Decides what one harness is to have of a library item, and where.
import { groupBy } from '../../../shared/collections';
import { bareName } from '../../../shared/kinds';
import { nameKey } from '../../../shared/text';
import { type Address, idOf } from '../../core/address';
import { isAway, type SlotRecord } from '../../core/reconcile';
import { addressIn, attempt } from '../../disk/documents';
import { realPath, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { Review, Translation } from '../../kinds/kind';
import { type Copy, type Holder, type KindView, type LibraryItem, realIdOf, type UsableItem } from './view';

export interface Place extends Review {
  holder: Holder;
  address: Address;
  /** What is there now. */
  copy?: Copy;
  /** What its owner had of the item under its former name. */
  inherited?: string;
  /** `served` is the library's own file, reached by a link. `closed` is a file that Skillkeep has been told to leave alone. */
  as: 'given' | 'served' | 'skipped' | 'withheld' | 'closed';
}

/** By the id of each slot of this kind: the key of its item. */
export function ownersOf({ index, kind }: KindView): Map<string, string> {
  const records = [...index.state.others].filter(([key]) => key.startsWith(`${kind.id}/`));
  return new Map(
    records.flatMap(([key, { slots }]) =>
      Object.keys(slots).flatMap((id) => (isAway(slots[id]!) ? [] : [[id, key] as const])),
    ),
  );
}

/** A harness goes by the name inside a file, so its copy of an item can have any path. */
export function copyOf({ copies }: Holder, item: LibraryItem, owners: ReadonlyMap<string, string>): Copy | undefined {
  return (
    copies.find(({ id }) => owners.get(id) === item.key) ??
    copies.find(({ id, knownAs }) => !owners.has(id) && nameKey(knownAs) === nameKey(item.knownAs))
  );
}

/** Whether the harness would find an item that was put there. */
export function isPlaceOf({ path, watched, translation }: Holder, address: Address): boolean {
  if (translation.home.at !== 'folder') return path === address.path;
  return watched.some((folder) => isInside(address.path, unlessFailing(() => realPath(folder)) ?? folder));
}

/** An item that comes back goes where its owner had it. */
function freeAddress(holder: Holder, name: string, records: readonly SlotRecord[]): Address {
  const { translation, copies } = holder;
  if (translation.home.at !== 'folder') return addressIn(translation.home, holder, name);
  const isFree = (address: Address): boolean => !copies.some(({ id }) => nameKey(id) === nameKey(idOf(address)));
  const former = records.find(
    (record) => isAway(record) && isPlaceOf(holder, record.address!) && isFree(record.address!),
  );
  if (former) return former.address!;
  for (let number = 1; ; number++) {
    const address = addressIn(translation.home, holder, number === 1 ? name : `${name}-${number}`);
    if (isFree(address)) return address;
  }
}

/** Its name, and the one that it had if only its file was renamed. To a harness it is still that item. */
export function namesOf({ kind, items }: KindView, { name, knownAs }: LibraryItem): string[] {
  const former = `${kind.id}/${knownAs}`;
  return items.has(nameKey(former)) ? [name] : [name, former];
}

export function placesOf(view: KindView, item: UsableItem, owners: ReadonlyMap<string, string>): Place[] {
  const { names } = view.index.layout.selector;
  const name = bareName(item.name);
  const [records, former] = namesOf(view, item).map((one) =>
    Object.values(view.index.state.others.get(nameKey(one))?.slots ?? {}),
  );
  return view.holders.map((holder): Place => {
    const { enabled, settings } = holder.target;
    const copy = copyOf(holder, item, owners);
    const inherited = copy ? undefined : former?.find((one) => isPlaceOf(holder, one.address!))?.displaced;
    const place = {
      holder,
      copy,
      address: copy?.address ?? freeAddress(holder, name, records!),
      caveats: [],
      inherited,
    };
    if (realIdOf(place.address) === realIdOf(item.address)) return { ...place, as: 'served' };
    if (!enabled || (place.address.at === 'entry' && settings.settings === false)) return { ...place, as: 'closed' };
    if (namesOf(view, item).some((one) => names(settings.skip, { ...item, name: one, key: nameKey(one), group: '' })))
      return { ...place, as: 'skipped' };
    const review = holder.translation.review(item.text, name);
    return { ...place, ...review, as: review.withheld ? 'withheld' : 'given' };
  });
}

/** Whether a harness's text says what the library's does, although it may be laid out in another way. */
export function saysTheSame(
  translation: Translation,
  text: string,
  source: string,
  name: string,
  file: string,
): boolean {
  const rendered = (from: string): string | undefined =>
    translation.review(from, name).withheld ? undefined : translation.render(from, name);
  const { value } = attempt(() => {
    const expected = rendered(source);
    if (expected === text) return true;
    const absorbed = translation.absorb(text, source, name, file);
    return absorbed === source || (expected !== undefined && rendered(absorbed) === expected);
  });
  return value === true;
}

/** Harnesses whose files are links to each other have one slot, in the format of the one whose file is real. */
export function sharing(places: readonly Place[]): Place[][] {
  const rank = ({ as, copy }: Place): number => (as === 'given' ? 0 : 2) + Number(isLinked(copy));
  const slots = places.filter(({ as }) => as !== 'served');
  return [...groupBy(slots, ({ address }) => realIdOf(address)).values()].map((some) =>
    some.sort((a, b) => rank(a) - rank(b)),
  );
}

export const isLinked = (copy: Place['copy']): boolean => copy !== undefined && copy.place !== copy.address.path;
