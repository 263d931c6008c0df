// Puts a skill's cost and use together, for `list` and the grid.
import type { Grid, GridRow, Usage, Use } from './commands/catalog';
import { byText, nameKey } from './text';

export interface Figures extends Use {
  tokens: number;
}

export const SORTS = ['name', 'cost', 'used'] as const;
export type Sort = (typeof SORTS)[number] | 'recent';

/** Gives a row's figures in one harness. Without one: its highest cost, and all its uses. */
export function figuresIn(grid: Grid, usage: Usage | undefined): (row: GridRow, harness?: string) => Figures {
  const byName = new Map(usage?.skills.map(({ name, uses }) => [name, uses]));
  return (row, harness) => {
    const costs = row.tokens.filter((_, at) =>
      harness ? grid.columns[at]!.id === harness : grid.columns[at]!.enabled,
    );
    const all = row.origin === 'library' ? (byName.get(row.name) ?? []) : [];
    const uses = all.filter((_, at) => !harness || usage!.harnesses[at]!.id === harness);
    return {
      tokens: Math.max(0, ...costs),
      uses: uses.reduce((sum, use) => sum + use.uses, 0),
      lastUsed:
        uses
          .flatMap(({ lastUsed }) => lastUsed ?? [])
          .sort()
          .at(-1) ?? null,
    };
  };
}

/** The costliest, the most used or the latest first, and otherwise by name. */
export function comparing(sort: Sort): (a: Figures & { name: string }, b: Figures & { name: string }) => number {
  return (a, b) => {
    const later = byText(b.lastUsed ?? '', a.lastUsed ?? '');
    const order = { name: 0, cost: b.tokens - a.tokens, used: b.uses - a.uses || later, recent: later }[sort];
    return order || byText(nameKey(a.name), nameKey(b.name));
  };
}

/** Among rows that answer to one name, the library's skill in the folder of that name comes first. */
export function libraryRowFor({ rows }: Grid, name: string): GridRow | undefined {
  const library = rows.filter(({ origin }) => origin === 'library');
  return library.find((row) => nameKey(row.name) === nameKey(name.trim())) ?? library[0];
}
