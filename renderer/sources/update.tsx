import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { NewSkills, SkillUpdate } from '../../shared/commands/sources';
import { errorMessage } from '../../shared/errors';
import { abridged, count } from '../../shared/text';
import { DiffView } from '../diff/diff-view';
import { perform } from '../state/act';
import { short, visible } from '../state/format';
import { useSnapshot } from '../state/query';
import { Button, Checkbox, Select } from '../ui/controls';
import { Dialog, openDialog } from '../ui/dialog';
import { Banner, Empty, Loaded } from '../ui/layout';
import { Notes } from '../ui/plan';
import { AddSkills, lookInside } from './add';
import { leadToClashes } from './clashes';
import { FindingLines, RiskBadge } from './risk';

const STATES: Record<SkillUpdate['state'], string> = {
  current: 'up to date',
  pinned: 'pinned',
  updated: 'new version',
  merged: 'merges with your edits',
  conflict: 'conflicts with your edits',
  risky: 'high risk',
  gone: 'gone from its source',
  failed: 'could not be fetched',
};

function Changes({ updates }: { updates: SkillUpdate[] }): VNode {
  const [name, setName] = useState('');
  const shown = updates.find(({ skill }) => skill === name) ?? updates[0]!;
  const { risk, diff, clash, state, message, warnings = [] } = shown;
  return (
    <>
      <div class="line">
        <Select
          label="Skill"
          value={shown.skill}
          options={updates.map(({ skill, state }) => [skill, `${visible(skill)}: ${STATES[state]}`] as const)}
          onChange={setName}
        />
        <span class="grow muted small">
          {updates.length > 1 && `${updates.indexOf(shown) + 1} of ${updates.length}`}
        </span>
        {risk &&
          (risk.before.score === risk.after.score && !risk.after.high ? (
            <span class="muted small">Risk unchanged</span>
          ) : (
            <RiskBadge risk={risk.after} before={risk.before} />
          ))}
      </div>
      {state !== 'risky' && (
        <Banner tone={state === 'updated' || state === 'merged' ? 'info' : 'warning'}>{short(message)}</Banner>
      )}
      {warnings.length > 0 && (
        <FindingLines findings={warnings.map((text) => ({ severity: 'warning', message: text }))} />
      )}
      {risk && risk.added.length > 0 && <FindingLines findings={risk.added} />}
      {diff && <DiffView key={shown.skill} comparison={clash ?? diff} />}
    </>
  );
}

function Gained({ gained: { source, ref, skills } }: { gained: NewSkills }): VNode {
  const [failure, setFailure] = useState('');
  const choose = (): Promise<void> =>
    lookInside({ source, ref: ref ?? undefined, onlyNew: true }).then(
      (start) => openDialog(<AddSkills start={start} />),
      (error: unknown) => setFailure(errorMessage(error)),
    );
  const names = abridged(
    skills.map(({ name }) => name),
    8,
  );
  return (
    <Banner tone={failure ? 'error' : 'info'}>
      <div class="line">
        <span class="grow">{short(failure || `New in ${source}: ${names}.`)}</span>
        <Button onClick={choose}>Choose…</Button>
      </div>
    </Banner>
  );
}

/** Without `skills`, every added skill that is not pinned. */
export function UpdateSkills({ skills }: { skills?: string[] }): VNode {
  const plan = useSnapshot('sources.update', { skills, dryRun: true });
  const [allowRisky, setAllowRisky] = useState(false);
  const [skipNew, setSkipNew] = useState(false);
  const gained = plan.data?.newSkills ?? [];
  const news = plan.data?.updates.filter(({ state }) => state !== 'current' && state !== 'pinned') ?? [];
  const risky = news.filter(({ state }) => state === 'risky').length;
  const possible = news.filter(({ state }) => state !== 'gone' && state !== 'failed').length;
  const applying = possible - (allowRisky ? 0 : risky);

  async function update(): Promise<void> {
    const { shown, plan: agreed } = plan.data!;
    const outcome = await perform('sources.update', {
      skills,
      allowRisky,
      skipNew,
      shown,
      plan: allowRisky || skipNew ? undefined : agreed,
    });
    leadToClashes(
      outcome,
      outcome.clashes.map(({ skill }) => skill),
    );
  }

  return (
    <Dialog
      title="Updates"
      wide={news.length > 0}
      confirm={possible > 0 ? `Update ${count(applying || possible, 'skill')}` : skipNew ? 'Pass them over' : undefined}
      ready={applying > 0 || skipNew}
      aside={
        risky > 0 && (
          <Checkbox on={allowRisky} onChange={setAllowRisky}>
            Take {count(risky, 'update')} despite the high risk
          </Checkbox>
        )
      }
      onConfirm={update}
    >
      {gained.map((one) => (
        <Gained key={one.source} gained={one} />
      ))}
      {gained.length > 0 && (
        <Checkbox on={skipNew} onChange={setSkipNew}>
          Stop offering these new skills
        </Checkbox>
      )}
      <Loaded query={plan} waiting="Asking the sources…">
        {({ summary }) =>
          news.length > 0 ? (
            <Changes updates={news} />
          ) : (
            <Empty icon="ok" tone="ok" title="Nothing to update" about={short(summary)} />
          )
        }
      </Loaded>
      <Notes notes={plan.data?.notes ?? []} />
    </Dialog>
  );
}
