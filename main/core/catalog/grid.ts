import { groupBy } from '../../../shared/collections';
import type { Cell, CellState, Grid, GridRow } from '../../../shared/commands/catalog';
import { byText, nameKey } from '../../../shared/text';
import { type Context, contentsOf, libraryKeyOf, slotOf } from './context';
import { costOf, weightOf } from './cost';
import { ruleBetween } from './precedence';
import { noteOn, sentence } from './report';
import { contestsIn } from './rivals';
import { type Entry, isLoaded, placeOf, type View } from './view';

const DESCRIPTION_LENGTH = 160;

export interface LibraryRow extends Omit<GridRow, 'cells' | 'origin'> {
  key: string;
}

/** `entries` are the row's own files; `namesakes` are all that the harness has under their keys. */
function cellOf(
  view: View,
  entries: readonly Entry[],
  namesakes: readonly Entry[],
  key: string | undefined,
  context: Context,
): Cell {
  const wanted = key !== undefined && view.enabled && context.wants(key, view.id);
  const cell = (state: CellState, reason: string, certain = true): Cell => ({ state, reason, certain, wanted });
  const isLike = (a: Entry, b: Entry): boolean => new Set(contentsOf([a, b], context)).size === 1;
  const loaded =
    entries.find(isLoaded) ??
    entries.find((entry) => entry.rival && isLoaded(entry.rival) && isLike(entry, entry.rival))?.rival;

  if (loaded) {
    const from = `from ${loaded.root.path}`;
    const contest = contestsIn(namesakes).find((one) => one.includes(loaded)) ?? [];
    const rival = contest.find(
      (other) => other !== loaded && (isLoaded(other) || (other.tied && !isLike(loaded, other))),
    );
    // Which of two equal copies loads does not matter here.
    const note = loaded.tied ? undefined : noteOn(loaded);
    const certain = loaded.certain || loaded.tied === true;
    if (key !== undefined && !wanted && loaded.root.scope === 'user')
      return cell('loaded', `Switched off, but still loaded ${from}.`, certain);
    const edited = entries.find((entry) => /^(drift|conflict)$/.test(context.reported(slotOf(entry)) ?? ''));
    if (edited) return cell('edited', `It was edited in ${edited.root.path}.`);
    if (rival)
      return cell(
        'duplicated',
        sentence(`its name is also in ${rival.root.path}, and ${ruleBetween(loaded, rival)}`),
        !rival.tied,
      );
    return cell('loaded', note ? `Loaded ${from}. ${note}` : `Loaded ${from}.`, certain);
  }

  if (!view.enabled || (key !== undefined && !wanted)) return cell('off', 'Switched off.');
  const skipped = entries.find(({ rival }) => rival) ?? entries.find(({ cause }) => cause !== 'hidden') ?? entries[0];
  if (skipped?.rival) {
    const { rival, tied, certain } = skipped;
    const reason = `its name is also in ${rival.root.path}, and ${ruleBetween(rival, skipped)}`;
    return cell(tied ? 'duplicated' : 'shadowed', sentence(reason), certain);
  }
  if (skipped) return cell(skipped.cause === 'off' ? 'off' : 'not-loaded', sentence(skipped.reason!), skipped.certain);
  if (key === undefined) return cell('not-loaded', 'It is in no root that this harness reads.');
  if (view.facts.support === 'converted')
    return cell('loaded', 'Listed in the index, if you give that to the harness.', false);
  const squatter = namesakes.find((entry) => context.reported(slotOf(entry)) === 'collision');
  if (squatter) return cell('shadowed', `A different skill has its place in ${squatter.root.path}.`);
  return cell('not-loaded', 'It has not been placed in a root that this harness reads.');
}

/** One row per library skill, and one per other name and origin. It adds the cells that are new to `cells`. */
export function gridOf(
  catalogs: readonly [View, Entry[]][],
  library: readonly LibraryRow[],
  context: Context,
  cells: Cell[] = [],
): Grid {
  const rowIdOf = (entry: Entry): string =>
    libraryKeyOf(entry) ??
    `${entry.root.scope === 'project' ? 'project' : 'user'}/${entry.root.prefix ?? ''}/${entry.found.keys.join('/')}`;
  const rows = new Map(
    library.map(({ key, ...row }) => [
      key,
      { ...row, origin: 'library' as GridRow['origin'], key: key as string | undefined },
    ]),
  );
  for (const entry of catalogs.flatMap(([view, entries]) => (view.enabled ? entries : []))) {
    const id = rowIdOf(entry);
    if (entry.cause === 'hidden' || rows.has(id)) continue;
    const { root, found } = entry;
    const name = root.prefix ? entry.name : (found.parts.at(-1) ?? entry.name);
    const origin = root.scope === 'project' ? 'project' : 'user';
    rows.set(id, {
      name,
      description: found.header?.description ?? '',
      group: '',
      origin,
      path: placeOf(entry),
      key: undefined,
    });
  }

  const textOf = (cell: Cell): string => `${cell.state} ${cell.certain} ${cell.wanted} ${cell.reason}`;
  const indexes = new Map(cells.map((cell, at) => [textOf(cell), at]));
  const indexOf = (cell: Cell): number => {
    const text = textOf(cell);
    if (!indexes.has(text)) indexes.set(text, cells.push(cell) - 1);
    return indexes.get(text)!;
  };
  const columns = catalogs.map(([view, entries]) => ({
    view,
    byRow: groupBy(entries, rowIdOf),
    byKey: groupBy(entries, ({ key }) => key),
  }));
  return {
    columns: catalogs.map(([{ id, name, enabled, facts }, entries]) => ({
      id,
      name,
      enabled,
      cost: costOf(facts, weightOf(entries)),
    })),
    rows: [...rows]
      .map(([id, { key, description, ...row }]) => ({
        ...row,
        description:
          description.length > DESCRIPTION_LENGTH ? `${description.slice(0, DESCRIPTION_LENGTH - 1)}…` : description,
        cells: columns.map(({ view, byRow, byKey }) => {
          const own = byRow.get(id) ?? [];
          const keys = own.length > 0 ? new Set(own.map((entry) => entry.key)) : [id];
          return indexOf(
            cellOf(
              view,
              own,
              [...keys].flatMap((one) => byKey.get(one) ?? []),
              key,
              context,
            ),
          );
        }),
      }))
      .sort((a, b) => byText(nameKey(a.name), nameKey(b.name))),
    cells: [...cells],
  };
}
