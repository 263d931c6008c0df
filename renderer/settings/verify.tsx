import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Verdict } from '../../shared/commands/harnesses';
import { short } from '../state/format';
import { useSnapshot } from '../state/query';
import { refresh } from '../state/status';
import { Dialog } from '../ui/dialog';
import type { IconName, Tone } from '../ui/icon';
import { Badge, Loaded, Row } from '../ui/layout';

const VERDICTS: Record<Verdict, [IconName, Tone, string]> = {
  verified: ['check', 'ok', 'Verified'],
  failed: ['error', 'error', 'Disagrees'],
  unverified: ['warning', 'warning', 'Unverified'],
};

/** Without `harnesses`, every enabled one that can be asked. */
export function Verify({ harnesses }: { harnesses?: string[] }): VNode {
  const answer = useSnapshot('harnesses.verify', { harnesses });
  // The list behind the dialog shows the verdicts too.
  useEffect(refresh, [answer.data]);
  return (
    <Dialog title="Verify">
      <p class="muted">Each client is started and asked which skills it loads. There is no login and no model call.</p>
      <Loaded query={answer} waiting="Starting the clients…">
        {({ summary, results }) => (
          <>
            <p>{short(summary)}</p>
            <div class="card">
              {results.map(({ name, version, verdict, summary: said, problems }) => (
                <Row
                  title={short(`${name} ${version ?? ''}`)}
                  about={[said, ...problems].map((line) => (
                    <div>{short(line)}</div>
                  ))}
                >
                  <Badge icon={VERDICTS[verdict][0]} tone={VERDICTS[verdict][1]}>
                    {VERDICTS[verdict][2]}
                  </Badge>
                </Row>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
