import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CommandName, Input, Output } from '../../shared/commands/index';
import type { Outcome, Step } from '../../shared/status';
import { count } from '../../shared/text';
import { perform } from '../state/act';
import { harnessNames, lastPart, parentOf, short, visible } from '../state/format';
import { type Query, useSnapshot } from '../state/query';
import { Dialog, openDialog } from './dialog';
import { Icon, type IconName } from './icon';
import { Banner, Loaded, Paged, Path } from './layout';

const STEPS: Record<Step['kind'], [IconName, string]> = {
  link: ['link', 'Link'],
  mirror: ['copies', 'Mirror'],
  update: ['sync', 'Update'],
  remove: ['close', 'Remove'],
  write: ['pencil', 'Write'],
};

/** Steps of one kind in one folder, for the same harnesses. */
function batches(steps: Step[]): Step[][] {
  const byPlace = new Map<string, Step[]>();
  for (const step of steps) {
    const key = step.skill ? [step.kind, parentOf(step.path), ...step.harnesses].join('\0') : step.path;
    if (!byPlace.get(key)?.push(step)) byPlace.set(key, [step]);
  }
  return [...byPlace.values()];
}

function Batch({ steps }: { steps: Step[] }): VNode {
  const [open, setOpen] = useState(false);
  const { kind, path, harnesses } = steps[0]!;
  const [icon, verb] = STEPS[kind];
  const cells = (what: VNode): VNode => (
    <>
      <span class="line">
        <Icon name={icon} tone={kind === 'remove' ? 'error' : 'muted'} />
        {verb}
      </span>
      {what}
      <span class="muted small">{harnessNames(harnesses)}</span>
    </>
  );
  if (steps.length === 1) return <div class="step">{cells(<Path path={path} />)}</div>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="step">
        {cells(
          <span>
            {count(steps.length, 'skill')} in <Path path={parentOf(path)} />
          </span>,
        )}
        <Icon name="down" tone="muted" />
      </summary>
      {open && <p class="step-names muted small">{visible(steps.map((step) => lastPart(step.path)).join(', '))}</p>}
    </details>
  );
}

function Steps({ steps }: { steps: Step[] }): VNode {
  return (
    <div class="card">
      <Paged items={batches(steps)}>{(batch) => <Batch steps={batch} />}</Paged>
    </div>
  );
}

export function Notes({ notes }: { notes: string[] }): VNode {
  return (
    <>
      {notes.map((note) => (
        <Banner tone="info">{short(note)}</Banner>
      ))}
    </>
  );
}

export function Plan({ outcome }: { outcome: Outcome }): VNode {
  return (
    <div class="stack">
      {outcome.steps.length === 0 && <p>{short(outcome.summary)}</p>}
      <Steps steps={outcome.steps} />
      <Notes notes={outcome.notes} />
    </div>
  );
}

type Writing = { [Name in CommandName]: Output<Name> extends Outcome ? Name : never }[CommandName];

interface Wording {
  title: string;
  confirm: string;
  danger?: boolean;
  onDone?: () => void;
}

function PlanDialog<Name extends Writing>({
  name,
  input,
  onDone,
  ...wording
}: Wording & { name: Name; input: Input<Name> }): VNode {
  const plan: Query<Outcome> = useSnapshot(name, { ...input, dryRun: true });
  return (
    <Dialog {...wording} ready={plan.data !== undefined} onConfirm={() => perform(name, input).then(onDone)}>
      <Loaded query={plan} waiting="Working out what would change…">
        {(outcome) => <Plan outcome={outcome} />}
      </Loaded>
    </Dialog>
  );
}

/** Shows a command's dry run, and runs it if the person agrees. */
export function preview<Name extends Writing>(name: Name, input: Input<Name>, wording: Wording): void {
  openDialog(<PlanDialog name={name} input={input} {...wording} />);
}
