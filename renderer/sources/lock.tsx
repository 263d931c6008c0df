import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LockProblem } from '../../shared/commands/sources';
import { perform } from '../state/act';
import { short, visible } from '../state/format';
import { useQuery, useSnapshot } from '../state/query';
import { Button, Checkbox, Select } from '../ui/controls';
import { Dialog, openDialog } from '../ui/dialog';
import { Banner, Loaded, Paged, Row, Section } from '../ui/layout';
import { Notes, Plan } from '../ui/plan';

function Problems({ problems }: { problems: LockProblem[] }): VNode | null {
  if (problems.length === 0) return null;
  return (
    <div class="card">
      <Paged items={problems}>
        {({ skill, path, message }) => <Row title={short(skill ?? path)} about={short(message)} />}
      </Paged>
    </div>
  );
}

function CheckLock({ project }: { project?: string }): VNode {
  return (
    <Dialog title="Check the lockfile">
      <Loaded query={useSnapshot('sources.lock', { check: true, project })} waiting="Comparing…">
        {({ ok, summary, problems, notes }) => (
          <>
            <Banner tone={ok ? 'ok' : 'warning'}>{short(summary)}</Banner>
            <Problems problems={problems} />
            <Notes notes={notes} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function WriteLock({ project }: { project?: string }): VNode {
  const plan = useSnapshot('sources.lock', { dryRun: true, project });
  return (
    <Dialog
      title="Write the lockfile"
      confirm="Write"
      danger={Boolean(plan.data?.dropped.length)}
      ready={plan.data?.changed === true}
      onConfirm={() => perform('sources.lock', { project })}
    >
      <Loaded query={plan} waiting="Comparing…">
        {({ summary, problems, notes }) => (
          <div class="stack">
            <p>{short(summary)}</p>
            <Problems problems={problems} />
            <Notes notes={notes} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function Install({ project }: { project?: string }): VNode {
  const [input, setInput] = useState({ project, replace: false, allowRisky: false });
  const plan = useSnapshot('sources.install', { ...input, dryRun: true });
  return (
    <Dialog
      title="Install from the lockfile"
      confirm="Install"
      ready={plan.data?.obstacles.length === 0}
      onConfirm={() => perform('sources.install', { ...input, plan: plan.data!.plan })}
    >
      <Checkbox on={input.replace} onChange={(replace) => setInput({ ...input, replace })}>
        {project ? 'Replace skills that were edited here' : 'Replace skills that differ from the lockfile'}
      </Checkbox>
      <Checkbox on={input.allowRisky} onChange={(allowRisky) => setInput({ ...input, allowRisky })}>
        Install high-risk skills too
      </Checkbox>
      <Loaded query={plan} waiting="Fetching what is pinned…">
        {(outcome) => (
          <>
            <Paged items={outcome.obstacles} size={5}>
              {({ message }) => <Banner tone="warning">{short(message)}</Banner>}
            </Paged>
            {outcome.obstacles.length === 0 && <Plan outcome={outcome} />}
            <Problems problems={outcome.problems} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function Lockfile(): VNode {
  const projects = useQuery('projects.list', {}).data?.projects ?? [];
  const [scope, setScope] = useState('');
  const project = scope || undefined;
  return (
    <Section
      title="Lockfile"
      actions={
        projects.length > 0 && (
          <Select
            label="Lockfile of"
            value={scope}
            options={[
              ['', 'Of the library'],
              ...projects.map(({ path, name }) => [path, `Of ${visible(name)}`] as const),
            ]}
            onChange={setScope}
          />
        )
      }
    >
      <div class="card">
        <Row title="skillkeep.lock" about="Pins each skill's source and content, to rebuild them elsewhere.">
          <Button onClick={() => openDialog(<WriteLock project={project} />)}>Write…</Button>
          <Button onClick={() => openDialog(<CheckLock project={project} />)}>Check…</Button>
          <Button onClick={() => openDialog(<Install project={project} />)}>Install…</Button>
        </Row>
      </div>
    </Section>
  );
}
