import type { Bridge } from '../../shared/bridge';

declare global {
  interface Window {
    skillkeep: Bridge;
  }
}

export const bridge: Bridge = window.skillkeep;

/** Command on macOS and Control elsewhere. */
export function withShortcutKey(event: KeyboardEvent): boolean {
  return bridge.platform === 'darwin' ? event.metaKey : event.ctrlKey;
}
