import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../shared/errors';
import { cancel } from '../state/act';
import { short } from '../state/format';
import { value } from '../state/value';
import { Button } from './controls';
import { Banner } from './layout';

const opened = value<{ key: number; dialog: VNode } | null>(null);
let openings = 0;

/** There is one dialog at a time: this replaces any other. */
export function openDialog(dialog: VNode): void {
  opened.set({ key: ++openings, dialog });
}

export function DialogHost(): VNode | null {
  const current = opened.use();
  return current && <div key={current.key}>{current.dialog}</div>;
}

interface DialogProps {
  title: string;
  children: ComponentChildren;
  wide?: boolean;
  /** The main button's text. Without it the dialog can only be closed. */
  confirm?: string;
  danger?: boolean;
  ready?: boolean;
  /** Stays in view above the buttons while the body scrolls. */
  pinned?: ComponentChildren;
  /** Shown beside the buttons. */
  aside?: ComponentChildren;
  /** The dialog closes afterwards, unless this answers `stay` or fails. */
  onConfirm?: () => unknown;
}

export function Dialog(props: DialogProps): VNode {
  const { title, children, wide, confirm, danger, ready = true, pinned, aside, onConfirm } = props;
  const element = useRef<HTMLDialogElement>(null);
  const [mine] = useState(opened.get);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState('');
  const id = useId();

  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    // Closing, unlike removing, gives the focus back to what opened it.
    return () => dialog.close();
  }, []);

  function close(): void {
    if (opened.get() === mine) opened.set(null);
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy || !ready) return;
    setBusy(true);
    setFailure('');
    try {
      if ((await onConfirm?.()) !== 'stay') close();
    } catch (error) {
      setFailure(errorMessage(error));
    }
    setBusy(false);
  }

  /** A dialog with no field opens with the focus on its body, from where the browser submits nothing. */
  function confirmOnEnter(event: KeyboardEvent): void {
    if (event.key === 'Enter' && event.target === event.currentTarget && !danger) void submit(event);
  }

  return (
    <dialog
      ref={element}
      class={wide ? 'wide' : ''}
      aria-labelledby={id}
      onCancel={(event) => busy && (event.preventDefault(), cancel())}
      onClose={(event) => event.currentTarget.isConnected && close()}
    >
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        <div class="dialog-body" tabIndex={0} ref={focusFirstField} onKeyDown={confirmOnEnter}>
          {children}
        </div>
        {pinned}
        {failure && <Banner tone="error">{short(failure)}</Banner>}
        <footer class="line">
          <div class="grow">{aside}</div>
          <Button onClick={busy ? cancel : close}>{confirm ? 'Cancel' : 'Close'}</Button>
          {confirm && (
            <Button submit kind={danger ? 'danger' : 'primary'} disabled={!ready} busy={busy}>
              {confirm}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

/** The body is focusable so that the keyboard can scroll it, but typing should start in a field. */
function focusFirstField(body: HTMLElement | null): void {
  body?.querySelector('input[type=text]')?.setAttribute('autofocus', '');
}
