import * as z from 'zod/mini';
import type { Outcome } from '../status';

const dryRun = z.optional(z.boolean());

export const inputs = {
  /** The last `lines` entries of the log; 200 unless given. */
  'system.log': z.object({ lines: z.optional(z.int().check(z.positive())) }),
  /** Works whatever is wrong, a broken config included. */
  'system.doctor': z.object({}),
  /** Turns every placed link into a real copy, removes the login item and the service, and stops placing. */
  'system.eject': z.object({ dryRun }),
  /** Writes or removes the systemd user unit or launchd agent that runs this program's `watch`. */
  'system.service': z.object({ dryRun, install: z.boolean() }),
};

export interface LogEntry {
  /** ISO time. */
  at: string;
  level: 'info' | 'warning' | 'error';
  message: string;
}

export interface ServiceChange {
  dryRun: boolean;
  manager: 'systemd' | 'launchd';
  path: string;
  changed: boolean;
  /** The shell command that starts or stops it in this login session. */
  next: string | null;
}

export interface Outputs {
  /** Oldest first. */
  'system.log': { path: string; entries: LogEntry[] };
  /** `report` is plain text that is fit to paste. `problems` are what would stop Skillkeep from working. */
  'system.doctor': { report: string; problems: string[] };
  'system.eject': Outcome & { copies: number };
  'system.service': ServiceChange;
}
