import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RemoteStatus } from '../../shared/commands/sources';
import { leadToClashes } from '../sources/clashes';
import { act, perform } from '../state/act';
import { short, when } from '../state/format';
import { useQuery } from '../state/query';
import { Button, Field, Switch } from '../ui/controls';
import { Dialog, openDialog } from '../ui/dialog';
import { Banner, Loaded, Row, Section } from '../ui/layout';

function Connect({ remote }: { remote: RemoteStatus }): VNode {
  const [url, setUrl] = useState('');
  const [branch, setBranch] = useState(remote.branch);
  return (
    <Dialog
      title="Connect a git remote"
      confirm="Connect"
      ready={url.trim() !== '' && branch.trim() !== ''}
      onConfirm={() => perform('sources.configure', { remote: url.trim(), branch: branch.trim() })}
    >
      <Field
        label="Remote"
        value={url}
        placeholder="git@example.com:me/skills.git"
        hint="An empty repository, or the one your other machine uses. Nothing is sent until you sync."
        onInput={setUrl}
      />
      <Field label="Branch" value={branch} onInput={setBranch} />
    </Dialog>
  );
}

async function exchange(): Promise<void> {
  const outcome = await act('sources.syncRemote', {});
  if (outcome)
    leadToClashes(
      outcome,
      outcome.clashes.map(({ skill }) => skill),
    );
}

function Remote({ remote }: { remote: RemoteStatus }): VNode {
  const { url, branch, syncedAt, error, auto } = remote;
  if (url === null) {
    return (
      <div class="card">
        <Row title="No remote" about="Use any git repository that you can push to.">
          <Button onClick={() => openDialog(<Connect remote={remote} />)}>Connect…</Button>
        </Row>
      </div>
    );
  }
  return (
    <>
      {error && <Banner tone="warning">{short(error)}</Banner>}
      <div class="card">
        <Row
          title={short(url)}
          about={`Branch ${branch}. ${syncedAt ? `Last synced: ${when(syncedAt)}.` : 'Not synced yet.'}`}
        >
          <Button onClick={() => act('sources.configure', { remote: null })}>Disconnect</Button>
          <Button kind="primary" onClick={exchange}>
            Pull and push
          </Button>
        </Row>
        <Row
          title="Sync in the background"
          about="Conflicts, risky changes and anything private wait under Needs attention."
        >
          <Switch label="Sync in the background" on={auto} onChange={(on) => act('sources.configure', { auto: on })} />
        </Row>
      </div>
    </>
  );
}

export function Machines(): VNode {
  return (
    <Section title="Other machines" about="The library and its settings travel through git. History stays here.">
      <Loaded query={useQuery('sources.remote', {})}>{(remote) => <Remote remote={remote} />}</Loaded>
    </Section>
  );
}
