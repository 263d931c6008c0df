import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { SEVERITIES } from '../shared/findings/finding';
import type { ActionSummary } from '../shared/status';
import { act, cancel, running } from './state/act';
import { failures } from './state/bridge';
import { short } from './state/format';
import { isTyping, shortcutOf, useKeys } from './state/keys';
import { type Notice, notice, progress, useStatus } from './state/status';
import { Button } from './ui/controls';
import { Icon } from './ui/icon';
import { Underway } from './ui/layout';
import { previewUndo, undoTitle, undoVerb } from './ui/plan';

/** What the last command said, unless there is later news: an action from elsewhere, a failure or a new error. */
function useNotice(): Notice | null {
  const { findings, lastAction } = useStatus();
  const said = notice.use();
  const failed = failures.use();
  if (!said?.known) return said;
  const { action, known } = said;
  const isOvertaken =
    (action && action.last !== lastAction?.id) ||
    failed > known.failures ||
    findings.some(({ severity, subject }) => severity === 'error' && !known.subjects.includes(subject));
  return isOvertaken ? null : said;
}

function headline({ text, action, unmet = [] }: Notice): string {
  if (unmet.length > 0) return `Falls short: ${text}`;
  // The label of an undo or a redo quotes the action that it is about.
  const [, verb, about] = /^(Undo|Redo) “(.*)”$/.exec(text) ?? [];
  if (about) return `${verb}ne: ${about}`;
  return action ? `Done: ${text}` : text;
}

function Message({ said }: { said: Notice | null }): VNode {
  const { verdict, findings, paused } = useStatus();
  if (running.use() > 0) return <Underway>Working…</Underway>;
  if (said) {
    const unmet = said.unmet ?? [];
    const tone = said.failed ? 'error' : unmet.length > 0 ? 'warning' : 'ok';
    const word = { error: 'Failed', warning: 'Falls short', ok: 'Done' }[tone];
    // Green would say that all is well.
    const isMuted = tone === 'ok' && findings.some(({ severity }) => severity === 'error');
    return (
      <>
        <Icon name={tone} tone={isMuted ? 'muted' : tone} label={word} />
        <span class="said">
          {short(headline(said))}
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
    const isItsKey = shortcutOf(event) === 'z' && event.shiftKey === action.isUndo;
    if (isItsKey && !isTyping(event) && running.get() === 0) undo();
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
  const said = useNotice();
  const done = said?.action;
  return (
    <footer class={`status-bar ${said?.failed ? 'failed' : ''}`}>
      <div class="line grow" role="status">
        <Message said={said} />
      </div>
      {running.use() > 0 && <Cancel />}
      {done?.isUndo && <Undo action={done} fresh />}
      {lastAction && <Undo action={lastAction} fresh={done?.id === lastAction.id} />}
    </footer>
  );
}
