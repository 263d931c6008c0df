import type { VNode } from 'preact';
import { SEVERITIES } from '../shared/findings/finding';
import { act, running } from './state/act';
import { short } from './state/format';
import { notice, useStatus } from './state/status';
import { Button } from './ui/controls';
import { Icon } from './ui/icon';
import { Underway } from './ui/layout';

function Message(): VNode {
  const { verdict, findings, paused, lastAction } = useStatus();
  const said = notice.use();

  const busy = running.use() > 0;

  if (busy) return <Underway>Working…</Underway>;
  if (said) {
    const tone = said.failed ? 'error' : 'ok';
    return (
      <>
        <Icon name={tone} tone={tone} label={said.failed ? 'Failed' : 'Done'} />
        <span class="said">
          {said.text === lastAction?.label && 'Done: '}
          {short(said.text)}
          {said.notes?.map((note) => (
            <span class="muted"> · {short(note)}</span>
          ))}
        </span>
      </>
    );
  }
  const worst = SEVERITIES.find((level) => level !== 'info' && findings.some(({ severity }) => severity === level));
  return (
    <>
      <Icon name={worst ?? (paused ? 'pause' : 'ok')} tone={worst ?? (paused ? 'muted' : 'ok')} />
      <span class="muted">{short(verdict)}</span>
    </>
  );
}

/** Results appear here and not in a toast, so they never cover a button and Undo never times out. */
export function StatusBar(): VNode {
  const { lastAction } = useStatus();
  const said = notice.use();
  return (
    <footer class={`status-bar ${said?.failed ? 'failed' : ''}`}>
      <div class="line grow" role="status">
        <Message />
      </div>
      {lastAction && (
        <Button
          kind={said?.text === lastAction.label ? undefined : 'quiet'}
          icon="undo"
          title={short(lastAction.label)}
          onClick={() => act('library.undo', {})}
        >
          {said?.text === lastAction.label ? 'Undo' : `Undo: ${short(lastAction.label)}`}
        </Button>
      )}
    </footer>
  );
}
