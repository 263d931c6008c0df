import fs from 'node:fs';
import { needsAttention } from '../../shared/findings/finding';
import type { DaemonEvent } from '../../shared/status';
import { startDaemon } from '../engine/daemon';
import { placesOf } from '../engine/system/host';
import { notify } from '../engine/system/notifier';
import { tuneFor } from '../engine/tuning';
import type { Context } from './context';
import type { Output } from './output';
import { printFindings } from './print/findings';
import { stepRows } from './print/outcome';
import { verdict } from './print/status';
import { localTime } from './print/time';
import { dim, red, type Text } from './text';

/** Prints what changes, and stays silent otherwise. */
function narrator(out: Output): (event: DaemonEvent) => void {
  const now = (): Text => dim(localTime(new Date().toISOString(), true).slice(11));
  let said: string | undefined;
  let shown = new Set<string>();
  return (event) => {
    switch (event.event) {
      case 'ready':
        return out.table([[now(), ['Watching. ', dim('Ctrl-C stops it.')]]]);
      case 'steps':
        return out.table(stepRows(event.steps).map((row) => [now(), ...row]));
      case 'status': {
        if (event.status.verdict !== said) out.table([[now(), verdict(event.status)]]);
        said = event.status.verdict;
        // Not from `announce`, which skips what an earlier run announced, and all if notifications are off.
        const open = event.status.findings.filter(needsAttention);
        const fresh = open.filter(({ id }) => !shown.has(id));
        shown = new Set(open.map(({ id }) => id));
        printFindings(out, fresh, { perKind: 3 });
        return fresh.length > 0 ? out.gap() : undefined;
      }
      case 'error':
        return out.table([[now(), [red('error: '), event.message]]]);
    }
  };
}

export async function watch({ host, json, out, run, untilStopped, buildThread }: Context): Promise<undefined> {
  await tuneFor('daemon');
  const stopped = untilStopped();
  const show = json ? (event: DaemonEvent): void => out.json(event) : narrator(out);
  if (!fs.existsSync(placesOf(host).config.path)) {
    const { steps } = await run('sync.run', {});
    show({ event: 'steps', steps });
  }
  const daemon = startDaemon({
    host,
    buildThread,
    onEvent(event) {
      show(event);
      if (event.event === 'announce') void notify(event);
    },
  });
  try {
    await Promise.race([stopped, daemon.ready.then(() => stopped)]);
  } finally {
    await daemon.stop();
  }
  return undefined;
}
