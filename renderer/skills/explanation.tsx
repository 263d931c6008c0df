import type { VNode } from 'preact';
import type { Grid, Usage } from '../../shared/commands/catalog';
import type { SkillResults } from '../../shared/commands/checks';
import { figuresIn } from '../../shared/figures';
import { riskText } from '../../shared/findings/checks';
import { type Finding, unfolded } from '../../shared/findings/finding';
import { caveatsOf } from '../../shared/item-text';
import { count } from '../../shared/text';
import { openImport } from '../attention/import';
import { WritingButtons } from '../skill/writing';
import { ask } from '../state/act';
import { short, visible } from '../state/format';
import { go } from '../state/route';
import { useStatus } from '../state/status';
import { Button } from '../ui/controls';
import { preview } from '../ui/plan';
import { figuresText } from './figures';
import { LEADING_COLUMNS } from './grid';
import { itemStateText } from './item-marks';
import { RuleButton } from './rule-button';
import { canSwitch, cellAt, switchCell } from './switching';
import type { Row } from './table';

function checksText(results: SkillResults): string {
  const { counts } = results;
  const found = (check: 'validate' | 'lint'): string => {
    const amount = counts[check].error + counts[check].warning;
    return amount > 0 ? count(amount, 'problem') : 'nothing found';
  };
  return `Specification: ${found('validate')}. Portability: ${found('lint')}. Scan: ${riskText(results)}.`;
}

interface Props {
  grid: Grid;
  row: Row;
  /** The row's description, or the line that a search matched. */
  about: string;
  column: number;
  results?: SkillResults;
  usage?: Usage;
  project?: string;
}

/** Says why the cell under the cursor is as it is, and offers what can be done about it. */
export function Explanation({ grid, row, about, column, results, usage, project }: Props): VNode {
  const harness = grid.columns[column - LEADING_COLUMNS];
  const cell = harness && cellAt(grid, row, column - LEADING_COLUMNS);
  const name = visible(row.name);
  const { findings, dismissed } = useStatus();
  const isAboutCell = ({ skill, harnesses }: Finding): boolean =>
    skill === row.name && harness !== undefined && harnesses.includes(harness.id);
  const finding = [...findings, ...dismissed].find((one) => [one, ...unfolded([one])].some(isAboutCell));
  const record = usage?.harnesses.find(({ id, since }) => id === harness?.id && since);
  const own = row.item?.cells[column - LEADING_COLUMNS];
  const aside = own
    ? short(own.path ?? '')
    : harness && figuresText(figuresIn(grid, usage)(row, harness.id), row.origin === 'library' ? record : undefined);
  const state = row.item ? itemStateText(row.item) : results && checksText(results);
  const sentences = cell && [
    cell.reason,
    ...(own ? caveatsOf(own) : []),
    ...(cell.certain ? [] : ['This is not certain.']),
  ];
  const text = sentences ? short(sentences.join(' ')) : (column === 1 && state) || visible(about);
  const tab = column === 0 ? 'text' : row.item ? 'harnesses' : column === 1 ? 'checks' : 'text';
  const wording = { title: `Import ${name}`, confirm: 'Import' };

  return (
    <>
      <div class="grow" id="explanation" aria-live="polite">
        <div class="clip" title={aside}>
          <strong>{harness ? `${name} in ${harness.name}` : name}</strong> <span class="muted small">{aside}</span>
        </div>
        <p class="muted clamp" title={cell && text}>
          {text}
        </p>
      </div>
      {finding && <Button onClick={() => go({ view: 'attention', subject: finding.subject })}>Review</Button>}
      {harness && cell && <RuleButton row={row} column={harness} cell={cell} />}
      {harness && cell && canSwitch(row, harness) && (
        <Button onClick={() => switchCell(row, harness, cell, project)}>
          Switch {cell.wanted ? 'off' : 'on'} {project ? 'here' : `for ${harness.name}`}
        </Button>
      )}
      {row.origin === 'library' && !harness && <WritingButtons skill={row.name} />}
      {row.origin === 'library' ? (
        <Button onClick={() => go({ view: 'skills', skill: row.name, tab })}>Open</Button>
      ) : (
        <>
          <Button onClick={() => ask('reveal', { path: row.path })}>Show in folder</Button>
          <Button
            onClick={() =>
              row.item ? openImport({ item: row.name }) : preview('library.import', { paths: [row.path] }, wording)
            }
          >
            Import…
          </Button>
        </>
      )}
    </>
  );
}
