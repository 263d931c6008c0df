import { groupBy } from '../../../shared/collections';
import type {
  Cell,
  CellState,
  ContextCost,
  Diagnosis,
  Grid,
  GridRow,
  HarnessCatalog,
} from '../../../shared/commands/catalog';
import { libraryRowFor } from '../../../shared/figures';
import { hasErrors, needsAttention, tally } from '../../../shared/findings/finding';
import { abridged, count, listed, withCommas } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { bold, cyan, dim, green, red, type Style, type Text, yellow } from '../text';
import { printFindingLines, printFindings } from './findings';

const WORDS: Record<CellState, [word: string, style: Style]> = {
  loaded: ['loaded', green],
  manual: ['manual', green],
  'name-only': ['name only', yellow],
  'left-out': ['left out', yellow],
  off: ['off', dim],
  withheld: ['withheld', dim],
  offered: ['offered', red],
  shadowed: ['shadowed', yellow],
  duplicated: ['twice', yellow],
  edited: ['edited', red],
  'not-loaded': ['-', dim],
};

export function stateText({ state, wanted }: Pick<Cell, 'state' | 'wanted'>): Text {
  const [word, style] = WORDS[state];
  return state === 'not-loaded' && wanted ? red('missing') : style(word);
}

export function cellText(cell: Cell): Text {
  return [stateText(cell), !cell.certain && '?'];
}

function whereText({ dir }: Diagnosis): string {
  return dir === null ? ' from the user roots' : ` when started in ${dir}`;
}

function printHeading(out: Output, diagnosis: Diagnosis, what: string): boolean {
  const { harnesses } = diagnosis;
  if (harnesses.length > 0) out.heading(what, whereText(diagnosis));
  else {
    out.paragraph('No harness is switched on or installed, so nothing is loaded.');
    out.next([['harnesses'], 'List the known harnesses'], [['enable', 'claude-code'], 'Switch one on']);
  }
  return harnesses.length > 0;
}

function placeHint({ findings, dir, home }: Diagnosis): Hint {
  // Started there, a harness may read user roots as a project's too. That is no reason to register it.
  if (dir === home) return [['diagnose', '--user'], 'Without the home folder counting as a project'];
  const isUnwatched = findings.some(({ choices, winners }) => winners && choices.length === 0);
  return isUnwatched && dir !== null && [['project', 'add', dir], 'Watch it, and get choices for its findings'];
}

function whyHint({ dir }: Diagnosis, row: GridRow | undefined): Hint {
  return row && [['diagnose', dir ?? '--user', '--skill', row.name], 'Why it is or is not loaded'];
}

/** Something other than a switch or a budget keeps a harness from loading the skill as it was meant. */
export function isAmiss({ state, wanted }: Cell): boolean {
  return state === 'not-loaded' ? wanted : ['offered', 'shadowed', 'duplicated', 'edited'].includes(state);
}

function printCosts(out: Output, { columns }: Grid, about: (cost: ContextCost) => Text, cut = false): void {
  const rows = columns.map(({ name, cost }) => [
    name,
    withCommas(cost.skills),
    (cost.over ? red : bold)(withCommas(cost.tokens)),
    cost.budget === null ? '-' : withCommas(cost.budget),
    about(cost),
  ]);
  out.table(rows, { head: ['Harness', 'Skills', 'Tokens', 'Budget', ''], right: [1, 2, 3], cut });
}

/** As in "missing in codex and gemini; twice in opencode". */
function statesText({ columns, cells }: Grid, row: GridRow, isShown: (cell: Cell) => boolean): Text[] {
  const shown = columns.map(({ id }, at) => ({ id, cell: cells[row.cells[at]!]! })).filter(({ cell }) => isShown(cell));
  return [...groupBy(shown, ({ cell }) => cell.state).values()].map((alike, index) => [
    index > 0 && '; ',
    stateText(alike[0]!.cell),
    ` in ${listed(alike.map(({ id }) => id))}`,
  ]);
}

/** The skills that matter here, those in the same states together: trouble first, then the project's own. */
function rowsToTell(grid: Grid): { rows: GridRow[]; states: Text; isOdd: boolean }[] {
  const told = grid.rows.flatMap((row) => {
    const amiss = row.cells.map((index) => grid.cells[index]!).filter(isAmiss);
    const isOdd = amiss.length > 0;
    if (!isOdd && row.origin !== 'project') return [];
    const states = statesText(grid, row, isOdd ? isAmiss : ({ state }) => state !== 'not-loaded');
    // A second listing only costs context.
    const rank = !isOdd ? 2 : Number(amiss.every(({ state }) => state === 'duplicated'));
    return { row, isOdd, rank, states: states.length > 0 ? states : 'no harness loads it' };
  });
  const alike = groupBy(
    told.sort((a, b) => a.rank - b.rank),
    ({ row, states }) => JSON.stringify([row.origin, states]),
  );
  return [...alike.values()].map((some) => ({ ...some[0]!, rows: some.map(({ row }) => row) }));
}

/** One screen: what is wrong, then the project's own skills, then the cost. */
export function printBriefDiagnosis(screen: Output, diagnosis: Diagnosis): void {
  const { grid } = diagnosis;
  if (diagnosis.harnesses.length === 0) return printDiagnosis(screen, diagnosis);
  const findings = diagnosis.findings.filter(needsAttention);
  const notes = diagnosis.findings.length - findings.length;
  const groups = rowsToTell(grid);
  const odd = groups.filter(({ isOdd }) => isOdd).flatMap(({ rows }) => rows);
  const verdict =
    findings.length > 0
      ? (hasErrors(findings) ? red : yellow)(tally(findings))
      : odd.length > 0
        ? yellow(`${count(odd.length, 'skill')} to look at`)
        : green('Nothing is wrong');

  const layout =
    (most: number, inFull = false) =>
    (out: Output): void => {
      out.table([[bold(verdict, whereText(diagnosis))]], { cut: true });
      if (inFull) printFindings(out, findings);
      else printFindingLines(out, findings, most);
      out.gap();
      const shown = groups.length > most ? groups.slice(0, most - 1) : groups;
      const lines = shown.map(({ rows, states }) => [
        abridged(
          rows.map(({ name }) => name),
          1,
          1,
        ),
        dim(rows[0]!.origin),
        states,
      ]);
      out.table(lines, { cut: true });
      const more = groups.slice(shown.length).flatMap(({ rows }) => rows).length;
      if (more > 0) out.line(`And ${count(more, 'more skill')}.`);
      out.gap();
      printCosts(out, grid, ({ lost }) => lost > 0 && yellow(`${count(lost, 'skill')} cut short or left out`), true);
      out.gap();
      const rest = `${count(grid.rows.length, 'skill')}${notes > 0 ? ` and ${count(notes, 'note')}` : ''}`;
      out.paragraph(['Add ', cyan('--skill NAME'), ' to see why, or ', cyan('--all'), ` to list ${rest}.`]);
      out.next(placeHint(diagnosis));
    };
  screen.screen([layout(8, true), ...[8, 6, 5, 4, 3, 2].map((most) => layout(most))]);
}

export function printDiagnosis(out: Output, diagnosis: Diagnosis): void {
  const { columns, rows, cells } = diagnosis.grid;
  if (printHeading(out, diagnosis, 'What each harness loads')) {
    const lines = rows.map((row) => [row.name, dim(row.origin), ...row.cells.map((index) => cellText(cells[index]!))]);
    out.table(lines, { head: ['Skill', 'From', ...columns.map(({ id }) => id)] });
    if (rows.length === 0) out.line('No skills.');
    if (cells.some(({ certain }) => !certain))
      out.paragraph(dim('? means that the harness picks unpredictably, or that its rule is not known.'));
    out.heading('Context cost, estimated');
    printCosts(out, diagnosis.grid, ({ note }) => dim(note));
  }
  printFindings(out, diagnosis.findings);
  const odd = rows.find((row) => row.cells.some((index) => cells[index]!.state !== 'loaded'));
  out.next(placeHint(diagnosis), whyHint(diagnosis, odd));
}

function linesFor({ loads, skips, bundled }: HarnessCatalog): Text[][] {
  return [
    ...loads.map(({ path, certain, note }) => [
      green(certain ? 'loads' : 'may load'),
      [path, note && dim(`  ${note}`)],
    ]),
    ...bundled.map(({ name }) => [green('loads'), `its own bundled ${name}`]),
    ...skips.map(({ path, certain, reason }) => [yellow(certain ? 'skips' : 'may skip'), [path, dim(`  ${reason}`)]]),
  ];
}

export function printSkillDiagnosis(out: Output, diagnosis: Diagnosis, skill: string): void {
  const { harnesses, grid, hint } = diagnosis;
  if (hint) out.paragraph(hint);
  if (printHeading(out, diagnosis, `What each harness does with ${skill}`)) {
    const row = libraryRowFor(grid, skill);
    harnesses.forEach((harness, column) => {
      const lines = linesFor(harness);
      const cell = row && grid.cells[row.cells[column]!];
      const searched = harness.roots.length > 0 && `It looks in ${listed(harness.roots)}.`;
      out.heading(harness.name);
      out.table(lines, { indent: 2 });
      if (lines.length > 0 && cell?.rule) out.paragraph(cell.reason, 2);
      if (lines.length === 0)
        out.paragraph(cell?.rule ? cell.reason : [cell?.reason ?? 'Not found.', ' ', searched], 2);
    });
  }
  printFindings(out, diagnosis.findings);
  out.next(placeHint(diagnosis));
}
