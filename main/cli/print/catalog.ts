import type { Cell, CellState, Diagnosis, HarnessCatalog } from '../../../shared/commands/catalog';
import { libraryRowFor } from '../../../shared/figures';
import { listed } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, green, red, type Style, type Text, yellow } from '../text';
import { printFindings } from './findings';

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

export function cellText({ state, certain, wanted }: Cell): Text {
  const [word, style] = WORDS[state];
  const text = state === 'not-loaded' && wanted ? red('missing') : style(word);
  return [text, !certain && '?'];
}

function printHeading(out: Output, { dir, harnesses }: Diagnosis, what: string): boolean {
  if (harnesses.length > 0) out.heading(what, dir === null ? ' from the user roots' : ` when started in ${dir}`);
  else {
    out.paragraph('No harness is switched on or installed, so nothing is loaded.');
    out.next([['harnesses'], 'List the known harnesses'], [['enable', 'claude-code'], 'Switch one on']);
  }
  return harnesses.length > 0;
}

function printAmiss(out: Output, { findings, dir, home }: Diagnosis): void {
  printFindings(out, findings);
  // Started there, a harness may read user roots as a project's too. That is no reason to register it.
  if (dir === home) return out.next([['diagnose', '--user'], 'Without the home folder counting as a project']);
  const isUnwatched = findings.some(({ choices, winners }) => winners && choices.length === 0);
  out.next(
    isUnwatched && dir !== null && [['project', 'add', dir], 'Watch this folder, and get choices for its findings'],
  );
}

export function printDiagnosis(out: Output, diagnosis: Diagnosis): void {
  const { columns, rows, cells } = diagnosis.grid;
  if (printHeading(out, diagnosis, 'What each harness loads')) {
    const lines = rows.map((row) => [row.name, dim(row.origin), ...row.cells.map((index) => cellText(cells[index]!))]);
    out.table(lines, { head: ['Skill', 'From', ...columns.map(({ id }) => id)] });
    if (rows.length === 0) out.line('No skills.');
    if (cells.some(({ certain }) => !certain))
      out.paragraph(dim('? means that the harness picks unpredictably, or that its rule is not known.'));

    out.heading('Context cost, in estimated tokens');
    const amount = (value: number | null): string => value?.toLocaleString('en-US') ?? '-';
    const costs = columns.map(({ name, cost }) => [
      name,
      amount(cost.skills),
      (cost.over ? red : bold)(amount(cost.tokens)),
      amount(cost.budget),
      dim(cost.note),
    ]);
    out.table(costs, { head: ['Harness', 'Skills', 'Cost', 'Budget', ''], right: [1, 2, 3] });
  }
  printAmiss(out, diagnosis);
  const odd = rows.find((row) => row.cells.some((index) => cells[index]!.state !== 'loaded'));
  out.next(odd && [['diagnose', diagnosis.dir ?? '--user', '--skill', odd.name], 'Why a skill is or is not loaded']);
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
  printAmiss(out, diagnosis);
}
