import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HarnessEntry } from '../../shared/commands/harnesses';
import type { RootStatus } from '../../shared/status';
import { count } from '../../shared/text';
import { short, visible } from '../state/format';
import { useQuery } from '../state/query';
import { useStatus } from '../state/status';
import { Button, matcher, Search, Switch } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Badge, Loaded, Paged, Path, Section } from '../ui/layout';
import { preview } from '../ui/plan';
import { AddTarget, HarnessDetails, PROVENANCE } from './target';
import { Verify } from './verify';

const METHODS = { link: 'linked', mirror: 'mirrored', library: 'read from the library' };

function Root({ root }: { root: RootStatus }): VNode {
  return (
    <div class="line small" title={short(root.reason)}>
      <Icon name={root.method === 'mirror' ? 'copies' : root.method === 'link' ? 'link' : 'folder'} tone="muted" />
      <span>
        <Path path={root.path} />{' '}
        <span class="muted">
          · {count(root.skills, 'skill')} {METHODS[root.method]}
        </span>
      </span>
    </div>
  );
}

function Proof({ entry: { verification, provenance, installed } }: { entry: HarnessEntry }): VNode | null {
  if (verification.state === 'failed')
    return (
      <Badge tone="error" icon="error">
        Verify failed
      </Badge>
    );
  if (verification.rerun)
    return (
      <Badge tone="warning" icon="warning">
        Verify again
      </Badge>
    );
  if (verification.state === 'verified')
    return (
      <Badge tone="ok" icon="check">
        Verified {verification.version}
      </Badge>
    );
  if (!installed && provenance.how === 'executed') return null;
  return <Badge>Expected · {PROVENANCE[provenance.how][0]}</Badge>;
}

function HarnessRow({ entry }: { entry: HarnessEntry }): VNode {
  const { id, installed, verification, ownRoot, setup } = entry;
  const name = visible(entry.name);
  const status = useStatus().harnesses.find((harness) => harness.id === id);
  const on = status?.enabled === true;

  function flip(next: boolean): void {
    const confirm = next ? 'Switch on' : 'Switch off';
    preview('sync.switch', { harnesses: [id], on: next }, { title: `${confirm} ${name}`, confirm });
  }

  return (
    <div class="row" role="group" aria-label={name}>
      <Switch on={on} label={name} onChange={flip} />
      <div class="grow">
        <div class="line wrap">
          <span class="row-title">{name}</span>
          {entry.legacy && <Badge>Legacy</Badge>}
          <Proof entry={entry} />
        </div>
        {on && status.roots.map((root) => <Root root={root} />)}
        {on && setup && (
          <div class="small">
            Needs one line of set-up: <code class="selectable">{short(setup)}</code>
          </div>
        )}
        {status?.enabled === false && <div class="muted small">Off: library skills are kept out of its sight.</div>}
        {(on ? status.roots.length === 0 : status?.enabled !== false) && ownRoot && <Path path={ownRoot} />}
      </div>
      {on && installed && verification.possible && (
        <Button onClick={() => openDialog(<Verify harnesses={[id]} />)}>Verify</Button>
      )}
      <Button kind="quiet" onClick={() => openDialog(<HarnessDetails entry={entry} />)}>
        Details…
      </Button>
    </div>
  );
}

function Lists({ entries }: { entries: HarnessEntry[] }): VNode {
  const [query, setQuery] = useState('');
  const isMine = ({ installed, enabled }: HarnessEntry): boolean => installed || enabled !== null;
  const mine = entries.filter(isMine).sort((a, b) => Number(b.installed) - Number(a.installed));
  const matches = matcher(query);
  const others = entries.filter((entry) => !isMine(entry) && matches(`${entry.name} ${entry.id}`));
  const verifiable = mine.some(({ enabled, installed, verification }) => enabled && installed && verification.possible);
  const rows = (some: HarnessEntry[], size: number, none: string): VNode => (
    <div class="card">
      {some.length === 0 && <div class="row muted">{none}</div>}
      <Paged items={some} size={size}>
        {(entry) => <HarnessRow key={entry.id} entry={entry} />}
      </Paged>
    </div>
  );
  return (
    <>
      <Section
        title="Your harnesses"
        actions={
          <>
            {verifiable && <Button onClick={() => openDialog(<Verify />)}>Verify all</Button>}
            <Button icon="plus" onClick={() => openDialog(<AddTarget entries={entries} />)}>
              Custom target…
            </Button>
          </>
        }
      >
        {rows(mine, 100, 'No harness was found on this computer.')}
      </Section>
      <Section title="Not installed" actions={<Search label="Search harnesses" value={query} onInput={setQuery} />}>
        {rows(others, 10, 'No harness matches. Add its folder as a custom target.')}
      </Section>
    </>
  );
}

export function Harnesses(): VNode {
  return <Loaded query={useQuery('harnesses.list', {})}>{({ harnesses }) => <Lists entries={harnesses} />}</Loaded>;
}
