import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SkillResults } from '../../shared/commands/checks';
import type { Figures } from '../../shared/figures';
import { shortcutOf } from '../state/keys';
import { visible } from '../state/format';
import { go, type SkillTab } from '../state/route';
import { offerFocus } from '../ui/focus';
import { CheckState, State, Tick } from './cell';
import { day } from './figures';
import { GridHead } from './grid-head';
import { CaveatMark, ItemState } from './item-marks';
import { Marked } from './marked';
import type { Found } from './search';
import { canSwitch, cellAt, switchCell, useSwitching } from './switching';
import { idOf, type Row, type Table } from './table';
import { change, listingOf, tick, view } from './view';
import { HEAD_HEIGHT, MATCH_HEIGHT, ROW_HEIGHT, useVisibleRows } from './visible-rows';

/** The name and the checks come before the harnesses. */
export const LEADING_COLUMNS = 2;

export interface Cursor {
  row: number;
  column: number;
}

interface GridProps {
  grid: Table;
  rows: Row[];
  results: ReadonlyMap<string, SkillResults>;
  checking: boolean;
  figuresOf: (row: Row) => Figures;
  /** Until some skill has been used, the names get the room of the two columns for that. */
  hasUses: boolean;
  found: Found;
  /** Cells are switched only there. */
  project?: string;
  cursor: Cursor;
}

const ORIGINS = { library: '', project: 'In project', user: 'Not in library' };

function open(row: Row, column: number): void {
  const tab: SkillTab = column === 0 ? 'text' : column === 1 && !row.item ? 'checks' : 'harnesses';
  if (row.origin === 'library') go({ view: 'skills', skill: row.name, tab });
}

function select(rows: Row[], on: boolean): void {
  tick(
    rows.flatMap(({ name, origin }) => (origin === 'library' ? name : [])),
    on,
  );
}

/** One tab stop with a cursor inside, so rows can come and go as it scrolls without taking the focus along. */
export function SkillGrid(props: GridProps): VNode {
  const { grid, rows, results, checking, figuresOf, hasUses, found, project, cursor } = props;
  const figures = hasUses ? 3 : 1;
  const current = view.use();
  const { query, ticked } = current;
  const isSearch = query.trim() !== '';
  const height = isSearch ? MATCH_HEIGHT : ROW_HEIGHT;
  const scroller = useRef<HTMLDivElement>(null);
  const { first, last, perPage } = useVisibleRows(scroller, rows.length, height);
  const width = grid.columns.length + LEADING_COLUMNS;
  const allTicked = ticked.size > 0 && rows.every((row) => row.origin !== 'library' || ticked.has(row.name));
  const cursorId = `cell-${cursor.row}-${cursor.column}`;

  useLayoutEffect(() => {
    document.getElementById(cursorId)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    // Not when rows come and go in the background, which would pull the list from under the pointer.
  }, [rows[cursor.row] && idOf(rows[cursor.row]!), cursor.column, listingOf(current)]);

  useLayoutEffect(() => offerFocus(scroller.current!, { preventScroll: true }), []);
  useSwitching(grid);

  function moveTo({ row, column }: Cursor): void {
    change({ path: idOf(rows[row]!), column });
  }

  function toggle(row: Row, column: number): void {
    const harness = grid.columns[column - LEADING_COLUMNS];
    if (!harness) select([row], !ticked.has(row.name));
    else if (canSwitch(row, harness))
      void switchCell(row, harness, cellAt(grid, row, column - LEADING_COLUMNS), project);
  }

  function selectTo(index: number): void {
    select(rows.slice(Math.min(index, cursor.row), Math.max(index, cursor.row) + 1), true);
  }

  function press(event: KeyboardEvent): void {
    const row = rows[cursor.row];
    if (!row) return;
    const moves: Record<string, [number, number]> = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-perPage, 0],
      PageDown: [perPage, 0],
      Home: [-Infinity, 0],
      End: [Infinity, 0],
    };
    const move = moves[event.key];
    if (move) {
      const within = (at: number, size: number): number => Math.max(0, Math.min(size - 1, at));
      const next = { row: within(cursor.row + move[0], rows.length), column: within(cursor.column + move[1], width) };
      if (event.shiftKey) selectTo(next.row);
      moveTo(next);
    } else if (event.key === ' ') {
      moveTo(cursor);
      if (!event.repeat) toggle(row, cursor.column);
    } else if (event.key === 'Enter') open(row, cursor.column);
    else if (shortcutOf(event) === 'a') select(rows, true);
    else if (event.key === 'Escape') select(grid.rows, false);
    else return;
    event.preventDefault();
  }

  function click(event: MouseEvent, index: number, column: number): void {
    const row = rows[index]!;
    const target = event.target as Element;
    if (event.shiftKey) selectTo(index);
    else if (target.closest('.toggle')) {
      if (event.detail < 2) toggle(row, column);
    } else if (target.closest('.skill-name') || event.detail === 2) open(row, column);
    moveTo({ row: index, column });
  }

  function drawRow(index: number): VNode {
    const row = rows[index]!;
    const inLibrary = row.origin === 'library';
    const { tokens, uses, lastUsed } = figuresOf(row);
    const cell = (column: number, role: 'rowheader' | 'gridcell', content: VNode | null): VNode => (
      <div
        role={role}
        id={`cell-${index}-${column}`}
        class={index === cursor.row && column === cursor.column ? 'cursor' : ''}
        onClick={(event) => click(event, index, column)}
      >
        {content}
      </div>
    );
    return (
      <div
        key={index}
        role="row"
        class="grid-row"
        aria-rowindex={index + 2}
        aria-selected={inLibrary && ticked.has(row.name)}
        style={{ top: `${index * height}px`, height: `${height}px` }}
      >
        {cell(
          0,
          'rowheader',
          <>
            <span class="toggle">{inLibrary && <Tick on={ticked.has(row.name)} />}</span>
            <span class={`clip ${inLibrary ? 'skill-name' : ''}`} title={visible(row.name)}>
              {visible(row.name)}
            </span>
            <span class="clip muted small aside">{ORIGINS[row.origin] || visible(row.group)}</span>
          </>,
        )}
        {cell(
          1,
          'gridcell',
          row.item ? (
            <ItemState item={row.item} />
          ) : (
            <CheckState results={inLibrary ? results.get(row.name) : undefined} />
          ),
        )}
        {[tokens || '', uses || '', day(lastUsed)].slice(0, figures).map((figure) => (
          <div role="gridcell" class="figure">
            {figure}
          </div>
        ))}
        {grid.columns.map((harness, at) => {
          const state = cellAt(grid, row, at);
          return cell(
            at + LEADING_COLUMNS,
            'gridcell',
            <>
              <State cell={state} row={row} column={harness} quiet />
              {row.item && <CaveatMark cell={row.item.cells[at]!} />}
              {canSwitch(row, harness) && <span class={`toggle switch mini ${state.wanted ? 'on' : ''}`} />}
            </>,
          );
        })}
        {isSearch && (
          // A screen reader gets this from the line below the grid.
          <div class="match muted small" aria-hidden onClick={(event) => click(event, index, 0)}>
            <span class="clip">
              <Marked text={found.matchOf(row)!.line} query={query} />
            </span>
          </div>
        )}
      </div>
    );
  }

  const drawn = Array.from({ length: last - first }, (_, offset) => first + offset);
  // The cursor's row always exists, for screen readers and for scrolling back to it.
  if (cursor.row < first) drawn.unshift(cursor.row);
  else if (cursor.row >= last && cursor.row < rows.length) drawn.push(cursor.row);

  return (
    <div
      ref={scroller}
      class="grid"
      role="grid"
      tabIndex={0}
      aria-label="Skills by harness"
      aria-multiselectable
      aria-busy={found.pending}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={rows.length > 0 ? cursorId : undefined}
      aria-describedby="explanation"
      style={{
        '--harnesses': String(grid.columns.length),
        '--figures': String(figures),
        '--head': `${HEAD_HEIGHT}px`,
        '--row': `${ROW_HEIGHT}px`,
      }}
      onKeyDown={press}
    >
      <GridHead
        {...{ figures, checking, allTicked }}
        columns={grid.columns}
        onTickAll={() => select(rows, !allTicked)}
      />
      <div role="rowgroup" class="grid-rows" style={{ height: `${rows.length * height}px` }}>
        {drawn.map(drawRow)}
      </div>
    </div>
  );
}
