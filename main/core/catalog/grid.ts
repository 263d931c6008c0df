import { groupBy } from '../../../shared/collections';
import type { Cell, Grid, GridRow } from '../../../shared/commands/catalog';
import { byText, nameKey } from '../../../shared/text';
import { spendingOf } from './budgets';
import { cellOf, loadedAt } from './cell';
import { type Context, libraryKeyOf } from './context';
import { costOfCatalog, lineOf, tokensIn } from './cost';
import { type Entry, groupKey, placeOf, type View } from './view';

const DESCRIPTION_LENGTH = 160;

export interface LibraryRow extends Omit<GridRow, 'cells' | 'tokens' | 'origin'> {
  key: string;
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

  const textOf = (cell: Cell): string => `${cell.state} ${cell.certain} ${cell.wanted} ${cell.rule?.by} ${cell.reason}`;
  const indexes = new Map(cells.map((cell, at) => [textOf(cell), at]));
  const indexOf = (cell: Cell): number => {
    const text = textOf(cell);
    if (!indexes.has(text)) indexes.set(text, cells.push(cell) - 1);
    return indexes.get(text)!;
  };
  const columns = catalogs.map(([view, entries]) => ({
    view,
    entries,
    spending: spendingOf(view),
    byRow: groupBy(entries, rowIdOf),
    byKey: groupBy(entries, ({ key }) => key),
  }));
  const rowOf = (id: string, key: string | undefined): Pick<GridRow, 'cells' | 'tokens'> => {
    const row = { cells: [] as number[], tokens: [] as number[] };
    for (const { view, spending, byRow, byKey } of columns) {
      const entries = byRow.get(id) ?? [];
      const keys = entries.length > 0 ? new Set(entries.map((entry) => entry.key)) : [groupKey(id)];
      const spot = { view, entries, namesakes: [...keys].flatMap((one) => byKey.get(one) ?? []), key };
      const loaded = loadedAt(spot, context);
      row.cells.push(indexOf(cellOf(spot, context)));
      row.tokens.push(tokensIn((loaded && lineOf(loaded, spending)?.full) ?? 0));
    }
    return row;
  };
  return {
    columns: columns.map(({ view, entries, spending }) => {
      const { id, name, enabled } = view;
      return { id, name, enabled, cost: costOfCatalog(view, entries, spending) };
    }),
    rows: [...rows]
      .map(([id, { key, description, ...row }]) => ({
        ...row,
        description:
          description.length > DESCRIPTION_LENGTH ? `${description.slice(0, DESCRIPTION_LENGTH - 1)}…` : description,
        ...rowOf(id, key),
      }))
      .sort((a, b) => byText(nameKey(a.name), nameKey(b.name))),
    cells: [...cells],
  };
}
