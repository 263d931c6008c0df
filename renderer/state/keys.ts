import { useLayoutEffect } from 'preact/hooks';
import { bridge } from './bridge';

const isMac = bridge.platform === 'darwin';

/** Command on macOS and Control elsewhere. */
export function withShortcutKey(event: KeyboardEvent): boolean {
  return !event.altKey && (isMac ? event.metaKey : event.ctrlKey);
}

/** The key that was pressed with Command or Control, whatever Shift and Caps Lock made of it. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  return withShortcutKey(event) ? event.key.toLowerCase() : undefined;
}

export function shortcutText(key: string): string {
  return isMac ? `⌘${key}` : `Ctrl+${key}`;
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).matches('textarea, input:not([type=checkbox], [type=radio])');
}

/** The browser has one undo list for the whole page, and would change a box that does not have the focus. */
export function confineTextUndo(): void {
  addEventListener('keydown', (event) => {
    const key = shortcutOf(event);
    if ((key === 'z' || key === 'y') && !isTyping(event)) event.preventDefault();
  });
}

/** Hears keys wherever the focus is, except while a dialog is open. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      if (!event.repeat && !document.querySelector('dialog')) onKey(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
