import type { Progress, Status } from '../../shared/status';
import { bridge } from './bridge';
import { value } from './value';

/** The engine's latest answer. The window never edits it. */
export const status = value<Status | null>(null);
export const progress = value<Progress | null>(null);

/** Goes up whenever the disk may have changed, which makes open views ask again. */
export const revision = value(0);

/** What the last action said, for the bar at the bottom. */
export const notice = value<{ text: string; notes?: string[]; failed?: boolean } | null>(null);

export function refresh(): void {
  revision.set(revision.get() + 1);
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
    } else if (event.event === 'progress') progress.set(event.done < event.total ? event : null);
    else if (event.event === 'working' && !event.working) progress.set(null);
    else if (event.event === 'error') notice.set({ text: event.message, failed: true });
  });
}
