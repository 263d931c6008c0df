import type { Run } from '../../shared/commands';
import type { DaemonEvent } from '../../shared/status';
import { newEngine, runnerOf, upgradeStores } from './engine';
import type { EngineOptions } from './instance';
import { eventLogger } from './system/event-log';
import { Loop } from './watch/loop';

interface Daemon {
  run: Run;
  /** Resolves once it is watching and in step. */
  ready: Promise<void>;
  /** Events may have been lost, as after sleep. */
  wake(): void;
  stop(): Promise<void>;
}

export function startDaemon({
  onEvent,
  ...options
}: Partial<EngineOptions> & { onEvent: (event: DaemonEvent) => void }): Daemon {
  const emit = (event: DaemonEvent): void => {
    if (loop.isSetUp()) log(event);
    onEvent(event);
  };
  const engine = newEngine({ ...options, onProgress: (progress) => emit({ event: 'progress', ...progress }) });
  const log = eventLogger(engine.places);
  const loop = new Loop(engine, emit);
  const ready = loop.track(upgradeStores(engine).then(() => loop.start()));
  const run = runnerOf(engine);
  return {
    ready,
    wake: () => loop.wake(),
    stop: () => loop.stop(),
    run: (name, input) => ready.then(() => loop.track(run(name, input))),
  };
}
