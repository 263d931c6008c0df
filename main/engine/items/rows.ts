// What each harness really has of each item, for the grid, `list` and `diagnose`.
import type { ItemCell, ItemRow } from '../../../shared/commands/items';
import { bareName, KIND_IDS, KIND_WORDS } from '../../../shared/kinds';
import { listed, nameKey } from '../../../shared/text';
import { realPath } from '../../disk/files';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import { type Held, straysIn, type Stray, variantsOf } from './candidates';
import { copyOf, ownersOf, type Place, placesOf, saysTheSame, sharing } from './placement';
import { type Holder, isUsable, KindView, type LibraryItem } from './view';

type Verdict = Pick<ItemCell, 'state' | 'reason'> & Partial<ItemCell>;

const DESCRIPTION_LENGTH = 200;

/** A harness with no file of its own may read another's. */
function borrowed({ translation, exists }: Holder, cells: readonly ItemCell[], view: KindView): Verdict | undefined {
  const file = exists || !translation.fallback ? null : realPath(translation.fallback);
  const lender = cells.find(({ path }) => path === file);
  const name = view.targets.find(({ id }) => id === lender?.harness)?.name;
  const reason = `It has no file of its own, so it reads that of ${name}.`;
  return lender && { state: 'loaded', reason, path: lender.path, variant: lender.variant };
}

function cellsOf(view: KindView, verdictIn: (holder: Holder) => Verdict): ItemCell[] {
  const holderOf = (target: Target): Holder | undefined => view.holders.find((one) => one.target === target);
  const verdictOf = (target: Target, holder?: Holder): Verdict => {
    if (!holder) return { state: 'off', reason: `Skillkeep knows no place for its ${KIND_WORDS[view.kind.id].many}.` };
    if (holder.fault)
      return { ...verdictIn(holder), state: 'not-loaded', reason: `Its file cannot be read: ${holder.fault}.` };
    return { ...verdictIn(holder), ...(!target.enabled && { rule: { by: 'harness-off' } }) };
  };
  const cells = view.targets.map((target): ItemCell => {
    const holder = holderOf(target);
    const certain = !holder?.translation.isFromDocs;
    return { harness: target.id, certain, wanted: false, caveats: [], ...verdictOf(target, holder) };
  });
  return cells.map((cell, at) => {
    const holder = holderOf(view.targets[at]!);
    return { ...cell, ...(holder && borrowed(holder, cells, view)) };
  });
}

function verdictAt({ as, copy, withheld, ignored, holder }: Place, isEqual: boolean, isBlocked: boolean): Verdict {
  const wanted = as === 'given' || as === 'withheld' || as === 'served';
  const base = { wanted, ...(as === 'skipped' && { rule: { by: 'skip' } as const }) };
  if (copy?.fault) return { ...base, state: 'not-loaded', reason: `Its copy cannot be read: ${copy.fault}.` };
  const flaw = copy && holder.translation.flawIn?.(copy.text!);
  if (flaw && (isEqual || as !== 'given')) return { ...base, state: 'not-loaded', reason: flaw };
  if (as === 'served') return { ...base, state: 'loaded', reason: "It reads the library's own file, as it is." };
  if (copy && ignored) return { ...base, state: 'not-loaded', reason: ignored };
  if (copy && as !== 'given') {
    const reason = isBlocked ? 'It shares its file with a harness that gets this.' : 'It still has a copy of its own.';
    return { ...base, state: isEqual ? 'loaded' : 'edited', reason };
  }
  if (copy && isEqual) return { ...base, state: 'loaded', reason: "It has the library's version." };
  if (copy) return { ...base, state: 'edited', reason: "Its copy differs from the library's." };
  if (as === 'withheld') return { ...base, state: 'withheld', reason: withheld!, rule: { by: 'withheld' } };
  if (as === 'given') return { ...base, state: 'not-loaded', reason: 'It has not been written there yet.' };
  const closed = holder.target.enabled
    ? "The config keeps Skillkeep out of this harness's settings."
    : 'The harness is switched off.';
  return { ...base, state: 'off', reason: as === 'skipped' ? 'It is switched off for this harness.' : closed };
}

const numberOf = ({ variants }: Pick<Stray, 'variants'>, holder: Holder): number =>
  variants.findIndex(({ held }) => held.some((one) => one.holder === holder)) + 1;

function describe({ kind }: KindView, text: string | undefined): string {
  return text === undefined ? '' : kind.describe(text).description.slice(0, DESCRIPTION_LENGTH);
}

function libraryRow(view: KindView, item: LibraryItem, owners: ReadonlyMap<string, string>): ItemRow {
  const { name, address, fault } = item;
  const row = { kind: view.kind.id, name, origin: 'library', path: address.path } as const;
  if (!isUsable(item)) {
    const reason = `The library's text cannot be used: ${fault}.`;
    const cells = cellsOf(view, (holder) => {
      const path = copyOf(holder, item, owners)?.address.path;
      return { state: path ? 'edited' : 'not-loaded', reason, wanted: true, path };
    });
    return { ...row, description: '', variants: 1, cells };
  }
  const places = placesOf(view, item, owners);
  const groups = sharing(places);
  // A file that harnesses share is in the format of the first.
  const writerOf = (place: Place): Place => groups.find((some) => some.includes(place))?.[0] ?? place;
  const isEqual = (place: Place): boolean => {
    const { holder, copy, as } = writerOf(place);
    const file = copy && realPath(copy.address.path);
    return (
      as === 'served' ||
      (copy?.text !== undefined && saysTheSame(holder.translation, copy.text, item.text, bareName(name), file!))
    );
  };
  const differing = places.flatMap((place): Held[] =>
    place.copy && !isEqual(place) ? [{ holder: place.holder, copy: place.copy }] : [],
  );
  const others = variantsOf(view, bareName(name), differing);
  const cells = cellsOf(view, (holder) => {
    const place = places.find((one) => one.holder === holder)!;
    const [writer, isSame] = [writerOf(place), !differing.some((one) => one.holder === holder)];
    const shares = writer === place ? [] : [`Its file is ${writer.holder.target.name}'s too, and is written for that.`];
    if (place.as === 'served') shares.push('Its file is a link to the library, so nothing is translated for it.');
    return {
      ...verdictAt(place, isSame, writer !== place && writer.as === 'given'),
      caveats: [...place.caveats, ...shares],
      ...(place.copy && { path: place.copy.address.path, variant: isSame ? 0 : numberOf(others, holder) || undefined }),
    };
  });
  return { ...row, description: describe(view, item.text), variants: 1 + others.variants.length, cells };
}

function strayRow(view: KindView, stray: Stray): ItemRow {
  const { name, variants, unfit } = stray;
  const all = [...variants.flatMap(({ held }) => held), ...unfit];
  const cells = cellsOf(view, (holder) => {
    const copy = all.find((one) => one.holder === holder)?.copy;
    const path = copy?.address.path;
    const fault = unfit.find((one) => one.holder === holder)?.fault;
    const variant = numberOf(stray, holder);
    if (!path) return { state: 'off', reason: 'It has no copy.' };
    if (!variant) return { state: 'not-loaded', reason: `Its copy cannot be read: ${fault}.`, certain: false, path };
    const { translation } = holder;
    const flaw =
      translation.flawIn?.(copy.text!) ?? translation.review(variants[variant - 1]!.text, bareName(name)).ignored;
    if (flaw) return { state: 'not-loaded', reason: flaw, path, variant };
    const rivals = variants.flatMap(({ held }, at) =>
      at + 1 === variant ? [] : held.map((one) => one.holder.target.name),
    );
    const reason = `It has a copy of its own${rivals.length > 0 ? `, which differs from that in ${listed(rivals)}` : ''}.`;
    return { state: 'loaded', reason, path, variant };
  });
  const description = describe(view, variants[0]?.text);
  const path = all[0]!.copy.address.path;
  return { kind: view.kind.id, name, description, origin: 'user', path, variants: variants.length, cells };
}

function rowsOf(view: KindView): ItemRow[] {
  const owners = ownersOf(view);
  const own = view.isOn ? [...view.items.values()].map((item) => libraryRow(view, item, owners)) : [];
  return [...own, ...straysIn(view, !view.isOn).map((stray) => strayRow(view, stray))];
}

/** Of one item, whether or not the library has it. */
export function cellsOfItem(view: KindView, name: string): ItemCell[] {
  const item = view.isOn && view.items.get(nameKey(name));
  if (item) return libraryRow(view, item, ownersOf(view)).cells;
  const stray = straysIn(view, !view.isOn).find((one) => nameKey(one.name) === nameKey(name));
  return stray ? strayRow(view, stray).cells : [];
}

export function itemRows(index: Index, targets?: readonly Target[]): ItemRow[] {
  return KIND_IDS.flatMap((id) => rowsOf(new KindView(index, id, targets)));
}
