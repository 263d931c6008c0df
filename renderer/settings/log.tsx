import type { VNode } from 'preact';
import { ask, report } from '../state/act';
import { bridge } from '../state/bridge';
import { short } from '../state/format';
import { useQuery } from '../state/query';
import { notice } from '../state/status';
import { Button } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Loaded, Section } from '../ui/layout';

async function copyReport(): Promise<void> {
  await navigator.clipboard.writeText((await bridge.run('system.doctor', {})).report);
  notice.set({ text: 'Copied a report on this set-up.' });
}

export function Log(): VNode {
  const log = useQuery('system.log', {});
  return (
    <Section
      title="Log"
      about="Newest first."
      actions={
        <>
          <Button onClick={() => copyReport().catch(report)}>Copy a report</Button>
          <Button disabled={!log.data?.entries.length} onClick={() => ask('reveal', { path: log.data!.path })}>
            Show in folder
          </Button>
        </>
      }
    >
      <Loaded query={log}>
        {({ entries }) => (
          <ul class="card log">
            {entries.length === 0 && <li class="muted">Nothing has been logged yet.</li>}
            {entries.toReversed().map(({ at, level, message }) => (
              <li>
                <time class="muted" dateTime={at}>
                  {new Date(at).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' })}
                </time>
                {level !== 'info' && <Icon name={level} tone={level} label={level} />}
                <span class="grow">{short(message)}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
