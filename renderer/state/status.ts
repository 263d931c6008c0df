import type { ActionSummary, Progress, Status } from '../../shared/status';
import { bridge } from './bridge';
import { value } from './value';

/** The engine's latest answer. The window never edits it. */
export const status = value<Status | null>(null);

/** The engine announces no end, so this is shown only by something that is waiting for an answer. */
export const progress = value<Progress | null>(null);

/** Goes up whenever the disk may have changed, which makes open views ask again. */
export const revision = value(0);

export interface Notice {
  text: string;
  notes?: string[];
  /** What the command was asked for and could not do. */
  unmet?: string[];
  failed?: boolean;
  /** What had gone wrong by the time it was said: the count of `failures`, and the subjects of the open findings. */
  known?: { failures: number; subjects: string[] };
  /** The action that it reports, if that can be taken back, and the id of the one that plain Undo then stood for. */
  action?: ActionSummary & { last?: string };
}

/** What the last command said, for the bar at the bottom. */
export const notice = value<Notice | null>(null);

let isRefreshDue = false;

/** After the next frame, so that an answer is drawn first, and what comes with it makes views ask only once. */
export function refresh(): void {
  if (isRefreshDue) return;
  isRefreshDue = true;
  requestAnimationFrame(() =>
    setTimeout(() => {
      isRefreshDue = false;
      revision.set(revision.get() + 1);
    }),
  );
}

/** For views, which are drawn only once there is a status. */
export function useStatus(): Status {
  return status.use()!;
}

export function followDaemon(): void {
  bridge.onEvent((event) => {
    if (event.event === 'status') {
      status.set(event.status);
      refresh();
    } else if (event.event === 'progress') progress.set(event);
    else if (event.event === 'error') notice.set({ text: event.message, failed: true });
  });
}
