import type { VNode } from 'preact';
import type { GridColumn } from '../../shared/commands/catalog';
import { Icon, Spinner } from '../ui/icon';
import { CostBar, Tick } from './cell';
import { type Order, relist, view } from './view';

/** The cursor passes over these columns. The line below the grid gives their figures. */
const FIGURES = [
  ['cost', 'Tokens'],
  ['used', 'Uses'],
  ['recent', 'Last'],
] as const;

interface HeadProps {
  columns: GridColumn[];
  /** How many of the figures are shown. */
  figures: number;
  checking: boolean;
  allTicked: boolean;
  onTickAll: () => void;
}

export function GridHead({ columns, figures, checking, allTicked, onTickAll }: HeadProps): VNode {
  const { order, reversed } = view.use();
  const largest = Math.max(...columns.map(({ cost }) => cost.budget ?? cost.tokens));
  // Names start at A, and everything else at its highest.
  const direction = (order === 'name') === reversed ? 'descending' : 'ascending';
  const sorted = (by: Order): typeof direction | undefined => (by === order ? direction : undefined);
  const title = (by: Order, text: string): VNode => (
    <strong class="sorter" onClick={() => relist({ order: by, reversed: by === order && !reversed })}>
      {text}
      {by === order && <Icon name="down" tone="muted" />}
    </strong>
  );

  return (
    <div role="row" class="grid-head" aria-rowindex={1}>
      <div role="columnheader" aria-sort={sorted('name')}>
        <span class="toggle" title="Select all" onClick={onTickAll}>
          <Tick on={allTicked} />
        </span>
        {title('name', 'Skill')}
      </div>
      <div role="columnheader" aria-sort={sorted('problems')}>
        {title('problems', 'Problems')}
        {checking && (
          <span class="state checking">
            <Spinner />
            Checking
          </span>
        )}
      </div>
      {FIGURES.slice(0, figures).map(([by, text]) => (
        <div role="columnheader" class="figure" aria-sort={sorted(by)}>
          {title(by, text)}
        </div>
      ))}
      {columns.map(({ id, name, enabled, cost }) => (
        <div role="columnheader" key={id} title={name}>
          <strong class="clip">{enabled ? name : `${name} (off)`}</strong>
          <CostBar cost={cost} largest={largest} />
        </div>
      ))}
    </div>
  );
}
