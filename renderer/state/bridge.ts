import type { Bridge } from '../../shared/bridge';

declare global {
  interface Window {
    skillkeep: Bridge;
  }
}

export const bridge: Bridge = window.skillkeep;
