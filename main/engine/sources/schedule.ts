import { UserError } from '../../../shared/errors';
import { isSystemError } from '../../disk/files';
import type { Engine } from '../instance';
import { remoteOf } from '../../core/remote-address';

const TICK_MS = 60_000;
const FIRST_TICK_MS = 5000;
const EXCHANGE_EVERY_MS = 5 * 60_000;

/** The only use of the network that no command asked for. Both jobs are off until the config turns them on. */
export function startSchedule(engine: Engine): () => void {
  const stopped = new AbortController();
  const { signal } = stopped;
  let exchangedAt = 0;

  const work = async (): Promise<void> => {
    const { index } = engine;
    const remote = remoteOf(index.config);
    if (!(remote?.auto || index.config.checkUpdates)) return;
    if (index.config.checkUpdates) await (await import('./check-updates')).checkUpdatesIfDue(engine, index, signal);
    if (!remote?.auto || index.state.memory.paused || Math.abs(Date.now() - exchangedAt) < EXCHANGE_EVERY_MS) return;
    if ((await engine.look()).findings.some(({ kind }) => kind === 'held')) return;
    exchangedAt = Date.now();
    await (await import('./remote/exchange')).exchange(engine, remote, { signal });
  };
  const tick = async (): Promise<void> => {
    try {
      await work();
    } catch (error) {
      // A failed exchange has become a finding, and is tried again.
      if (!(error instanceof UserError || isSystemError(error)) && !signal.aborted) throw error;
    } finally {
      if (!signal.aborted) timer = setTimeout(tick, TICK_MS).unref();
    }
  };
  let timer = setTimeout(tick, FIRST_TICK_MS).unref();
  return () => {
    clearTimeout(timer);
    stopped.abort();
  };
}
