import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../shared/collections';
import type { CommandName, Input, Output } from '../../shared/commands';
import { needsAttention } from '../../shared/findings/finding';
import { costText, switchesText } from '../../shared/findings/rules';
import { countNames, entryOf, placeOf } from '../../shared/item-text';
import type { ActionSummary, Outcome, Step } from '../../shared/status';
import { perform } from '../state/act';
import { bridge } from '../state/bridge';
import { harnessName, harnessNames, lastPart, short, visible } from '../state/format';
import { type Query, useAnswer } from '../state/query';
import { status } from '../state/status';
import { continueDialog, Dialog } from './dialog';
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
  const keyOf = (step: Step): string =>
    step.skill ? [step.kind, placeOf(step), ...step.harnesses, '', ...(step.keptBy ?? [])].join('\0') : step.path;
  return [...groupBy(steps, keyOf).values()];
}

function Batch({ steps }: { steps: Step[] }): VNode {
  const [open, setOpen] = useState(false);
  const { kind, path, harnesses, keptBy = [] } = steps[0]!;
  const losers = harnesses.filter((id) => !keptBy.includes(id));
  const isLoss = kind === 'remove' && (keptBy.length === 0 || losers.length > 0);
  const kept =
    keptBy.length > 0 &&
    `${harnessNames(keptBy)} ${keptBy.length === 1 ? 'keeps' : 'keep'} ${steps.length === 1 ? 'it' : 'them'}, from another folder`;
  const [icon, verb] = STEPS[kind];
  const cells = (what: VNode): VNode => (
    <>
      <span class="line">
        <Icon name={icon} tone={isLoss ? 'error' : 'muted'} />
        {verb}
      </span>
      {what}
      <span class="muted small">{[harnessNames(losers), kept].filter(Boolean).join('. ')}</span>
    </>
  );
  const part = steps[0]!.switches ? switchesText(steps[0]!) : entryOf(steps[0]!);
  const file = (
    <span>
      <Path path={path} />
      {part && <span class="muted"> {visible(part)}</span>}
    </span>
  );
  if (steps.length === 1) return <div class="step">{cells(file)}</div>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="step">
        {cells(
          <span>
            {countNames(steps.map(({ skill = '' }) => skill))} in <Path path={placeOf(steps[0]!)} />
          </span>,
        )}
        <Icon name="down" tone="muted" />
      </summary>
      {open && (
        <p class="step-names muted small">
          {visible(steps.map((step) => entryOf(step) ?? lastPart(step.path)).join(', '))}
        </p>
      )}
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

export function Notes({ notes }: { notes: string[] }): VNode | null {
  if (notes.length === 0) return null;
  return (
    <Banner tone="info">
      <div class="stack tight">
        <Paged items={notes} size={4}>
          {(note) => <p>{short(note)}</p>}
        </Paged>
      </div>
    </Banner>
  );
}

/** What will need attention afterwards and does not now. */
function Following({ findings }: Outcome): VNode {
  const open = new Set(status.get()?.findings.map(({ subject }) => subject));
  const fresh = findings.filter((finding) => needsAttention(finding) && !open.has(finding.subject));
  return (
    <Paged items={fresh} size={3}>
      {({ severity, message }) => (
        <Banner tone={severity}>
          <b>Afterwards:</b> {short(message)}
        </Banner>
      )}
    </Paged>
  );
}

function Costs({ costs }: Outcome): VNode | null {
  if (costs.length === 0) return null;
  return (
    <table class="table costs" aria-label="What each catalog adds to a conversation">
      <tbody>
        {costs.map((cost) => (
          <tr>
            <th scope="row">{harnessName(cost.harness)}</th>
            <td class="muted">{costText(cost)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Plan({ outcome }: { outcome: Outcome }): VNode {
  return (
    <div class="stack">
      {outcome.steps.length === 0 && <p>{short(outcome.summary)}</p>}
      {outcome.unmet.map((sentence) => (
        <Banner tone="warning">
          <b>Falls short:</b> {short(sentence)}
        </Banner>
      ))}
      <Steps steps={outcome.steps} />
      <Costs {...outcome} />
      <Following {...outcome} />
      <Notes notes={outcome.notes} />
    </div>
  );
}

type Writing = { [Name in CommandName]: Output<Name> extends Outcome ? Name : never }[CommandName];

interface Wording {
  title: string;
  confirm: string;
  danger?: boolean;
  /** Stands above the plan. */
  about?: VNode;
  onDone?: () => void;
}

function PlanDialog<Name extends Writing>({
  name,
  input,
  about,
  onDone,
  ...wording
}: Wording & { name: Name; input: Input<Name> }): VNode {
  const [refusals, setRefusals] = useState(0);
  // A refusal means that things have moved on, so the preview is made again.
  const plan: Query<Outcome> = useAnswer(() => bridge.run(name, { ...input, dryRun: true }), String(refusals));
  async function confirm(): Promise<void> {
    try {
      await perform(name, { ...input, plan: plan.data!.plan });
    } catch (error) {
      setRefusals(refusals + 1);
      throw error;
    }
    onDone?.();
  }
  return (
    <Dialog {...wording} ready={plan.data !== undefined} onConfirm={confirm}>
      {about}
      <Loaded query={plan} waiting="Working out what would change…">
        {(outcome) => <Plan outcome={outcome} />}
      </Loaded>
    </Dialog>
  );
}

/** Shows a command's dry run, and runs it if the person agrees. */
export function preview<Name extends Writing>(name: Name, input: Input<Name>, wording: Wording): void {
  continueDialog(<PlanDialog name={name} input={input} {...wording} />);
}

export const undoVerb = ({ isUndo }: ActionSummary): string => (isUndo ? 'Redo' : 'Undo');

/** An undo's own label quotes the action that a redo brings back. */
export const undoTitle = (action: ActionSummary): string =>
  `${undoVerb(action)}: ${short(action.label).replace(/^(Undo|Redo) “(.*)”$/, '$2')}`;

export function previewUndo(action: ActionSummary): void {
  preview('library.undo', { id: action.id }, { title: undoTitle(action), confirm: undoVerb(action) });
}
