import type { VNode } from 'preact';
import type { CommandName, Input, Output } from '../../shared/commands/index';
import type { Outcome, Step } from '../../shared/status';
import { count } from '../../shared/text';
import { perform } from '../state/act';
import { harnessNames, short } from '../state/format';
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

export function Steps({ steps }: { steps: Step[] }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <div class="card steps" role="group" aria-label={count(steps.length, 'change')}>
      <Paged items={steps}>
        {(step) => (
          <div class="step">
            <span class="line">
              <Icon name={STEPS[step.kind][0]} tone={step.kind === 'remove' ? 'error' : 'muted'} />
              {STEPS[step.kind][1]}
            </span>
            <Path path={step.path} />
            <span class="muted small">{harnessNames(step.harnesses)}</span>
          </div>
        )}
      </Paged>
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
      <p>{short(outcome.summary)}</p>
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
