import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../shared/errors';
import { cancel } from '../state/act';
import { short } from '../state/format';
import { value } from '../state/value';
import { Button } from './controls';
import { Banner, News } from './layout';

interface Step {
  key: number;
  dialog: VNode;
  /** Its main button is at work. */
  confirming?: boolean;
}

/** The last one shows. Those before it stay mounted, so that Back finds what was typed in them. */
const steps = value<Step[]>([]);
const Mine = createContext<Step | null>(null);
let openings = 0;

/** There is one dialog at a time: this replaces any other. */
export function openDialog(dialog: VNode): void {
  steps.set([{ key: ++openings, dialog }]);
}

/** Opens a dialog over the present one, if there is one. Back, or Close, returns to that as it was. */
export function coverDialog(dialog: VNode): void {
  steps.set([...steps.get(), { key: ++openings, dialog }]);
}

/** As `openDialog`. When another dialog's main button leads here, this one has a Back to it. */
export function continueDialog(dialog: VNode): void {
  if (steps.get().at(-1)?.confirming) coverDialog(dialog);
  else openDialog(dialog);
}

export function DialogHost(): VNode {
  return (
    <>
      {steps.use().map((step) => (
        <Mine.Provider key={step.key} value={step}>
          <div>{step.dialog}</div>
        </Mine.Provider>
      ))}
    </>
  );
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
  /** For a dialog with steps of its own: returns to the one before. */
  onBack?: () => void;
  /** The dialog closes afterwards, unless this answers `stay` or fails. */
  onConfirm?: () => unknown;
}

export function Dialog(props: DialogProps): VNode {
  const { title, children, wide, confirm, danger, ready = true, pinned, aside, onConfirm } = props;
  const element = useRef<HTMLDialogElement>(null);
  const mine = useContext(Mine)!;
  const all = steps.use();
  const isShown = all.at(-1) === mine;
  const onBack = props.onBack ?? (all.length > 1 && confirm ? () => steps.set(all.slice(0, -1)) : undefined);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState('');
  const id = useId();

  useLayoutEffect(() => {
    if (!isShown) return;
    const dialog = element.current!;
    // The one that this covers closes first, so that this inherits the place to give the focus back to.
    document.querySelector<HTMLDialogElement>('dialog[open]')?.close();
    dialog.showModal();
    // Closing, unlike removing, gives the focus back to what opened it.
    return () => dialog.close();
  }, [isShown]);

  function close(): void {
    // One that only shows something leaves the task under it open.
    if (steps.get().at(-1) === mine) steps.set(confirm ? [] : steps.get().slice(0, -1));
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy || !ready) return;
    setBusy(true);
    setFailure('');
    mine.confirming = true;
    try {
      if ((await onConfirm?.()) !== 'stay') close();
    } catch (error) {
      setFailure(errorMessage(error));
    }
    mine.confirming = false;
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
      onCancel={(event) => (busy ? (event.preventDefault(), cancel()) : close())}
      onClose={(event) => !event.currentTarget.open && steps.get().at(-1) === mine && steps.set([])}
    >
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        <div class="dialog-body" tabIndex={0} ref={focusFirstField} onKeyDown={confirmOnEnter}>
          {children}
        </div>
        {pinned}
        {failure && <Banner tone="error">{short(failure)}</Banner>}
        <footer class="line">
          {onBack && (
            <Button kind="quiet" icon="back" disabled={busy} onClick={() => (setFailure(''), onBack())}>
              Back
            </Button>
          )}
          <div class={`grow ${busy ? 'clip' : ''}`}>{busy ? <News>{aside}</News> : aside}</div>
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
