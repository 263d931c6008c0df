import type { CommandName, Input, Output, Run } from '../../shared/commands/index';
import type { DaemonEvent, Outcome } from '../../shared/status';
import { type Host, currentHost, placesOf } from '../disk/host';
import { runnerOf } from './engine';
import { Loop } from './loop';
import { eventLogger } from './system/event-log';

interface Daemon {
  run: Run;
  /** Resolves once it is watching and in step. */
  ready: Promise<void>;
  /** Events may have been lost, as after sleep. */
  wake(): void;
  stop(): Promise<void>;
}

export function startDaemon({
  host = currentHost(),
  onEvent,
}: {
  host?: Host;
  onEvent: (event: DaemonEvent) => void;
}): Daemon {
  const log = eventLogger(placesOf(host));
  const loop: Loop = new Loop(host, (event) => {
    if (loop.isSetUp()) log(event);
    onEvent(event);
  });
  const ready = loop.track(loop.start());
  const run = runnerOf(loop.keeper);
  return {
    ready,
    wake: () => loop.wake(),
    stop: () => loop.stop(),
    async run<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
      await ready;
      const output = await loop.track(run(name, input));
      const { dryRun } = output as Partial<Outcome>;
      if ('verdict' in output && (dryRun === false || name === 'sync.pause')) loop.afterCommand(output);
      return output;
    },
  };
}
