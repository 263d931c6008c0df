import type { VNode } from 'preact';
import type { Risk as Scanned } from '../../shared/commands/checks';
import type { Risk } from '../../shared/commands/sources';
import type { BaseFinding } from '../../shared/findings/finding';
import { short } from '../state/format';
import { SeverityIcon } from '../ui/icon';
import { Badge, Paged } from '../ui/layout';

/** With `before`, says how the score moved. Draws nothing when nothing was detected. */
export function RiskBadge({ risk, before }: { risk: Risk; before?: Risk }): VNode | null {
  const moved = before && before.score !== risk.score;
  if (risk.score === 0 && !moved) return null;
  return (
    <Badge icon="shield" tone={risk.high ? 'error' : moved && risk.score > before.score ? 'warning' : 'muted'}>
      {risk.high ? 'High risk' : 'Risk'} {moved && `${before.score} → `}
      {risk.score}
    </Badge>
  );
}

/** For a scan's own result. */
export function ScannedBadge({ scanned: { risk, riskScore } }: { scanned: Scanned }): VNode | null {
  return <RiskBadge risk={{ score: riskScore, high: risk === 'high' }} />;
}

export function FindingLines({ findings }: { findings: Pick<BaseFinding, 'severity' | 'message'>[] }): VNode {
  return (
    <div class="stack tight small">
      <Paged items={findings} size={5}>
        {({ severity, message }) => (
          <div class="line top-aligned">
            <SeverityIcon severity={severity} />
            <span class="grow">{short(message)}</span>
          </div>
        )}
      </Paged>
    </div>
  );
}
