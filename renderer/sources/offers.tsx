import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Offer } from '../../shared/commands/sources';
import { count } from '../../shared/text';
import { bytes, short, toggled, visible } from '../state/format';
import { Button, Checkbox, matcher, Search } from '../ui/controls';
import { Badge, Paged } from '../ui/layout';
import { FindingLines, RiskBadge } from './risk';

const STATES: Record<Offer['state'], VNode | null> = {
  new: null,
  present: <Badge icon="check">In the library</Badge>,
  clash: (
    <Badge tone="warning" icon="warning">
      Name in use
    </Badge>
  ),
  unusable: (
    <Badge tone="error" icon="blocked">
      Cannot be added
    </Badge>
  ),
};

function OfferRow({ offer, on, onChange }: { offer: Offer; on: boolean; onChange: (on: boolean) => void }): VNode {
  const findings = offer.findings.filter(({ severity }) => severity !== 'info');
  return (
    <div class="offer">
      <div class="line">
        <div class="grow row-title">
          <Checkbox on={on} disabled={offer.state === 'unusable'} onChange={onChange}>
            {visible(offer.name)}
          </Checkbox>
        </div>
        {offer.state !== 'new' && <span>{STATES[offer.state]}</span>}
        <RiskBadge risk={offer.risk} />
        <span class="muted small">
          {count(offer.files, 'file')}, {bytes(offer.bytes)}
        </span>
      </div>
      <p class="muted small clamp">{offer.reason ? short(offer.reason) : visible(offer.description)}</p>
      {findings.length > 0 && (
        <details open={offer.risk.high}>
          <summary class="small">{count(findings.length, 'finding')}</summary>
          <FindingLines findings={findings} />
        </details>
      )}
    </div>
  );
}

/** `chosen` holds the offers' paths, since a source can have two skills of one name. */
export function Offers({
  offers,
  chosen,
  onChange,
}: {
  offers: Offer[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}): VNode {
  const [query, setQuery] = useState('');
  const matches = matcher(query);
  const shown = offers.filter(({ name, description }) => matches(`${name} ${description}`));
  const tickShown = (): void => onChange(shown.filter(({ state }) => state === 'new').map(({ path }) => path));
  return (
    <>
      <div class="line">
        <Search label={`Filter ${count(offers.length, 'skill')}`} value={query} onInput={setQuery} />
        <div class="grow" />
        <Button kind="quiet" onClick={chosen.length > 0 ? () => onChange([]) : tickShown}>
          {chosen.length > 0 ? 'Untick all' : 'Tick all'}
        </Button>
      </div>
      <div class="card">
        {shown.length === 0 && <div class="row muted">No skill matches.</div>}
        <Paged items={shown}>
          {(offer) => (
            <OfferRow
              key={offer.path}
              offer={offer}
              on={chosen.includes(offer.path)}
              onChange={(on) => onChange(toggled(chosen, offer.path, on))}
            />
          )}
        </Paged>
      </div>
    </>
  );
}
