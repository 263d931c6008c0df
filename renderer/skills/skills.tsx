import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Grid, GridRow } from '../../shared/commands/catalog';
import type { SkillResults } from '../../shared/commands/checks';
import { comparing, figuresIn, type Sort } from '../../shared/figures';
import { count } from '../../shared/text';
import { AddSkills } from '../sources/add';
import { ask } from '../state/act';
import { visible } from '../state/format';
import { useQuery } from '../state/query';
import { useStatus } from '../state/status';
import { value } from '../state/value';
import { Button, matcher, Search, Select } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Empty, Loaded } from '../ui/layout';
import { Bulk } from './bulk';
import { isTrouble, worstResult } from './cell';
import { Explanation } from './explanation';
import { type Cursor, LEADING_COLUMNS, SkillGrid } from './grid';

const FILTERS = [
  ['all', 'All skills'],
  ['trouble', 'Needs a look'],
  ['off', 'Off somewhere'],
  ['unused', 'Unused'],
  ['outside', 'Not in library'],
] as const;

const ORDERS = [
  ['name', 'By name'],
  ['cost', 'By cost'],
  ['used', 'By uses'],
  ['recent', 'By last use'],
] as const;

type Filter = (typeof FILTERS)[number][0];
type Results = ReadonlyMap<string, SkillResults>;

/** Kept while a skill's page is open. The cursor follows its skill, not its row number. */
const view = value({
  query: '',
  filter: 'all' as Filter,
  sort: 'name' as Sort,
  harness: '',
  project: '',
  path: '',
  column: 0,
});

function change(part: Partial<ReturnType<typeof view.get>>): void {
  view.set({ ...view.get(), ...part });
}

/** Cost or use decides which rows come, or in what order, so it matters whose they are. */
const weighs = ({ filter, sort }: { filter: Filter; sort: Sort }): boolean => filter === 'unused' || sort !== 'name';

function passes(filter: Filter, row: GridRow, grid: Grid, results: Results, uses: number): boolean {
  if (filter === 'all') return true;
  if (filter === 'unused') return row.origin === 'library' && uses === 0;
  if (filter === 'outside') return row.origin !== 'library';
  const cells = row.cells.map((index) => grid.cells[index]!);
  if (filter === 'off') return cells.some(({ state }, at) => state === 'off' && grid.columns[at]!.enabled);
  const checked = results.get(row.name);
  return cells.some((cell) => isTrouble(cell, row)) || Boolean(checked && worstResult(checked));
}

function NoSkills(): VNode {
  const { library } = useStatus();
  return (
    <Empty
      icon="folder"
      title="No skills yet"
      about="A skill is a folder with a SKILL.md. Put one in the library, or add some from a repository."
    >
      <Button onClick={() => ask('reveal', { path: library.path })}>Show the library</Button>
    </Empty>
  );
}

function Table({ grid, project }: { grid: Grid; project?: string }): VNode {
  const { query, filter, sort, harness, path, column } = view.use();
  const usage = useQuery('catalog.usage', {}).data;
  const figuresOf = useMemo(() => {
    const figures = figuresIn(grid, usage);
    return (row: GridRow) => figures(row, weighs({ filter, sort }) ? harness : undefined);
  }, [grid, usage, harness, filter, sort]);
  // Asked once the grid is drawn: the first check of a large library takes seconds.
  const { data: summary, error } = useQuery('checks.summary', {});
  const results: Results = useMemo(() => new Map(summary?.skills.map((skill) => [skill.name, skill])), [summary]);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => {
    const matches = matcher(query);
    const found = grid.rows.filter((row) => matches(`${row.name} ${row.group} ${row.description}`));
    const weighed = found.map((row) => ({ row, name: row.name, ...figuresOf(row) }));
    const shown = weighed.filter(({ row, uses }) => passes(filter, row, grid, results, uses));
    return (sort === 'name' ? shown : shown.sort(comparing(sort))).map(({ row }) => row);
  }, [grid, query, filter, sort, results, figuresOf]);

  const cursor: Cursor = {
    row: Math.max(
      0,
      rows.findIndex((row) => row.path === path),
    ),
    column: Math.min(column, grid.columns.length + LEADING_COLUMNS - 1),
  };
  const row = rows[cursor.row];
  // What a filter hides is not acted on.
  const chosen = rows.filter(({ name, origin }) => origin === 'library' && selected.has(name)).map(({ name }) => name);

  function select(some: GridRow[], on: boolean): void {
    const next = new Set(selected);
    for (const { name, origin } of some) if (origin === 'library') next[on ? 'add' : 'delete'](name);
    setSelected(next);
  }

  if (grid.rows.length === 0) return <NoSkills />;
  if (!row) {
    return (
      <Empty icon="search" title="No skill matches">
        <Button onClick={() => change({ query: '', filter: 'all' })}>
          Show all {count(grid.rows.length, 'skill')}
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <SkillGrid
        {...{ grid, rows, results, cursor, selected, figuresOf, sort, project }}
        onSort={(next) => change({ sort: next, path: '' })}
        checking={!summary && !error}
        filtering={`${filter} ${sort} ${query}`}
        onCursor={(next) => change({ path: rows[next.row]!.path, column: next.column })}
        onSelect={select}
      />
      <div class="frame-foot inspector">
        {chosen.length > 0 ? (
          <Bulk skills={chosen} columns={grid.columns} project={project} onClear={() => setSelected(new Set())} />
        ) : (
          <Explanation
            {...{ grid, row, usage, project }}
            column={cursor.column}
            results={row.origin === 'library' ? results.get(row.name) : undefined}
          />
        )}
      </div>
    </>
  );
}

function enterGrid(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('[role=grid]')?.focus();
}

export function Skills(): VNode {
  const { query, filter, sort, harness, project: chosen } = view.use();
  const projects = useQuery('projects.list', {}).data?.projects.filter(({ missing }) => !missing);
  const project = !projects || projects.some(({ path }) => path === chosen) ? chosen : '';
  const grid = useQuery('catalog.grid', { project: project || undefined });

  return (
    <div class="frame">
      <h1 class="unseen">Skills</h1>
      <div class="toolbar" onKeyDown={enterGrid}>
        <Search
          label={grid.data?.rows.length ? `Search ${count(grid.data.rows.length, 'skill')}` : 'Search'}
          value={query}
          onInput={(text) => change({ query: text, path: '' })}
        />
        <Select label="Show" value={filter} options={FILTERS} onChange={(next) => change({ filter: next, path: '' })} />
        <Select label="Order" value={sort} options={ORDERS} onChange={(next) => change({ sort: next, path: '' })} />
        {weighs({ filter, sort }) && (
          <Select
            label="Cost and use in"
            value={harness}
            options={[
              ['', 'In any harness'],
              ...(grid.data?.columns ?? []).map(({ id, name }) => [id, `In ${name}`] as const),
            ]}
            onChange={(next) => change({ harness: next, path: '' })}
          />
        )}
        {projects && projects.length > 0 && (
          <Select
            label="Scope"
            value={project}
            options={[
              ['', 'Outside any project'],
              ...projects.map(({ path, name }) => [path, `In ${visible(name)}`] as const),
            ]}
            onChange={(next) => change({ project: next })}
          />
        )}
        <div class="grow" />
        <Button icon="plus" onClick={() => openDialog(<AddSkills />)}>
          Add skills…
        </Button>
      </div>
      <Loaded query={grid}>{(data) => <Table grid={data} project={project || undefined} />}</Loaded>
    </div>
  );
}
