import { useLayoutEffect } from 'preact/hooks';
import { bridge } from './bridge';

/** Command on macOS and Control elsewhere. */
export function withShortcutKey(event: KeyboardEvent): boolean {
  return !event.altKey && (bridge.platform === 'darwin' ? event.metaKey : event.ctrlKey);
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
