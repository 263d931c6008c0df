import type { Bridge } from '../../shared/bridge';
import type { Run } from '../../shared/commands/index';
import { value } from './value';

declare global {
  interface Window {
    skillkeep: Bridge;
  }
}

/** How many commands have failed. A dialog shows its own failure, and by this the bar learns of it. */
export const failures = value(0);

/** For what a view asks by itself, where a failure is not of the person's doing. */
export const runInBackground: Run = window.skillkeep.run;

export const bridge: Bridge = {
  ...window.skillkeep,
  run: (name, input) =>
    runInBackground(name, input).catch((error: unknown) => {
      failures.set(failures.get() + 1);
      throw error;
    }),
};
