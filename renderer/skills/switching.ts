// A switch takes a moment and the next grid longer, so its cells say that they are switching, and then show its answer.
import { useLayoutEffect } from 'preact/hooks';
import type { Cell, Grid, GridColumn, GridRow } from '../../shared/commands/catalog';
import type { Outcome } from '../../shared/status';
import { act } from '../state/act';
import { value } from '../state/value';
import type { Row } from './table';

interface Switching {
  skills: ReadonlySet<string>;
  harnesses: string[];
  on: boolean;
  answered: boolean;
  /** By harness, as the engine answered for one skill. */
  cells?: Outcome['cells'];
}

const underway = value<Switching[]>([]);

export function canSwitch(row: Row, column: GridColumn): boolean {
  const cell = row.item?.cells.find(({ harness }) => harness === column.id);
  // No switch gives an item to a harness that has no place for it.
  const hasPlace = !cell || cell.wanted || cell.rule?.by === 'skip';
  return row.origin === 'library' && column.enabled && hasPlace;
}

/** A row's cell in the column with this index. */
export function cellAt({ cells, columns }: Grid, row: GridRow, at: number): Cell {
  const answerOf = (one: Switching): Cell | undefined =>
    row.origin === 'library' && one.skills.has(row.name) ? one.cells?.[columns[at]!.id] : undefined;
  return underway.get().map(answerOf).findLast(Boolean) ?? cells[row.cells[at]!]!;
}

export function isSwitching(row: GridRow, column: GridColumn, cell: Cell): boolean {
  const covers = ({ skills, harnesses, on, cells }: Switching): boolean =>
    !cells && on !== cell.wanted && skills.has(row.name) && harnesses.includes(column.id);
  return canSwitch(row, column) && underway.get().some(covers);
}

/** With `project`, only there. */
export async function switchSkills(
  skills: string[],
  harnesses: string[],
  on: boolean,
  project?: string,
): Promise<void> {
  const switching: Switching = { skills: new Set(skills), harnesses, on, answered: false };
  underway.set([...underway.get(), switching]);
  const outcome = await act('sync.switch', { harnesses, skills, on, project });
  const answered = { ...switching, answered: true, cells: outcome?.cells };
  underway.set(underway.get().map((one) => (one === switching ? answered : one)));
}

export async function switchCell(row: GridRow, column: GridColumn, cell: Cell, project?: string): Promise<void> {
  if (!isSwitching(row, column, cell)) await switchSkills([row.name], [column.id], !cell.wanted, project);
}

/** Redraws a view of `grid` when a switch starts. Every answer, even a refusal, is followed by a new grid. */
export function useSwitching(grid: Grid | undefined): void {
  underway.use();
  useLayoutEffect(() => {
    const open = underway.get().filter(({ answered }) => !answered);
    if (open.length < underway.get().length) underway.set(open);
  }, [grid]);
}
