import type { VNode } from 'preact';
import { SEVERITIES } from '../shared/findings/finding';
import { act, running } from './state/act';
import { short } from './state/format';
import { useKeys, withShortcutKey } from './state/keys';
import { notice, useStatus } from './state/status';
import { Button } from './ui/controls';
import { Icon } from './ui/icon';
import { Underway } from './ui/layout';
import { preview } from './ui/plan';

function Message(): VNode {
  const { verdict, findings, paused, lastAction } = useStatus();
  const said = notice.use();
  const busy = running.use() > 0;

  if (busy) return <Underway>Working…</Underway>;
  // The tray or the command line may have acted since.
  if (said && (!said.action || said.action === lastAction?.at)) {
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

/** What was just done goes back at once. Anything older may be long forgotten, so its changes are shown first. */
function Undo({ label, fresh }: { label: string; fresh: boolean }): VNode {
  const title = `Undo: ${label}`;
  const undo = (): unknown =>
    fresh ? act('library.undo', {}) : preview('library.undo', {}, { title, confirm: 'Undo' });
  useKeys((event) => {
    const typing = (event.target as Element).matches('input[type=text], input[type=search]');
    if (event.key === 'z' && withShortcutKey(event) && !event.shiftKey && !typing && running.get() === 0) undo();
  });
  return (
    <Button kind={fresh ? undefined : 'quiet'} icon="undo" title={title} onClick={undo}>
      {fresh ? 'Undo' : title}
    </Button>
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
      {lastAction && <Undo label={short(lastAction.label)} fresh={said?.action === lastAction.at} />}
    </footer>
  );
}
