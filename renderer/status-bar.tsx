import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { SEVERITIES } from '../shared/findings/finding';
import type { ActionSummary } from '../shared/status';
import { act, cancel, running } from './state/act';
import { short } from './state/format';
import { useKeys, withShortcutKey } from './state/keys';
import { notice, progress, useStatus } from './state/status';
import { Button } from './ui/controls';
import { Icon } from './ui/icon';
import { Underway } from './ui/layout';
import { previewUndo, undoTitle, undoVerb } from './ui/plan';

function Message(): VNode {
  const { verdict, findings, paused, lastAction } = useStatus();
  const said = notice.use();
  const busy = running.use() > 0;

  if (busy) return <Underway>Working…</Underway>;
  // The tray or the command line may have acted since.
  if (said && (!said.action || said.action.last === lastAction?.id)) {
    const unmet = said.unmet ?? [];
    const tone = said.failed ? 'error' : unmet.length > 0 ? 'warning' : 'ok';
    const word = { error: 'Failed', warning: 'Falls short', ok: 'Done' }[tone];
    return (
      <>
        <Icon name={tone} tone={tone} label={word} />
        <span class="said">
          {(said.action ?? unmet[0]) && `${word}: `}
          {short(said.text)}
          {unmet.map((sentence) => ` · ${short(sentence)}`)}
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
function Undo({ action, fresh }: { action: ActionSummary; fresh: boolean }): VNode {
  const title = undoTitle(action);
  const undo = (): unknown => (fresh ? act('library.undo', { id: action.id }) : previewUndo(action));
  useKeys((event) => {
    const typing = (event.target as Element).matches('input[type=text], input[type=search]');
    const isItsKey = event.key.toLowerCase() === 'z' && withShortcutKey(event) && event.shiftKey === action.isUndo;
    if (isItsKey && !typing && running.get() === 0) undo();
  });
  return (
    <Button kind={fresh ? undefined : 'quiet'} icon={action.isUndo ? 'sync' : 'undo'} title={title} onClick={undo}>
      {fresh ? undoVerb(action) : title}
    </Button>
  );
}

/** Only work that lasts long enough to report its progress can be stopped in time. */
function Cancel(): VNode | null {
  const latest = progress.use();
  const [earlier] = useState(latest);
  return latest === earlier ? null : <Button onClick={cancel}>Cancel</Button>;
}

/** Results appear here and not in a toast, so they never cover a button and Undo never times out. */
export function StatusBar(): VNode {
  const { lastAction } = useStatus();
  const said = notice.use();
  const done = said?.action?.last === lastAction?.id ? said?.action : undefined;
  return (
    <footer class={`status-bar ${said?.failed ? 'failed' : ''}`}>
      <div class="line grow" role="status">
        <Message />
      </div>
      {running.use() > 0 && <Cancel />}
      {done?.isUndo && <Undo action={done} fresh />}
      {lastAction && <Undo action={lastAction} fresh={done?.id === lastAction.id} />}
    </footer>
  );
}
