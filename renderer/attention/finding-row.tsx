import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Finding, needsReview, type Winner } from '../../shared/findings/finding';
import { capitalised } from '../../shared/text';
import { act } from '../state/act';
import { harnessName, short } from '../state/format';
import { go } from '../state/route';
import { Button } from '../ui/controls';
import { offerFocus } from '../ui/focus';
import { SeverityIcon } from '../ui/icon';
import { Path } from '../ui/layout';
import { ChoiceButton, FixDialogButton } from './choices';

export function Winners({ winners }: { winners?: Winner[] }): VNode | null {
  if (!winners?.length) return null;
  return (
    <table class="table winners">
      <thead>
        <tr>
          <th>Harness</th>
          <th>Loads this copy</th>
          <th>Because</th>
        </tr>
      </thead>
      <tbody>
        {winners.map(({ harness, path, rule }) => (
          <tr>
            <th scope="row">{harnessName(harness)}</th>
            <td>{path ? <Path path={path} /> : 'No single winner'}</td>
            <td class="muted">{capitalised(short(rule))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** `left` marks the one that the person came back from, which takes the focus. */
export function FindingRow({ finding, left }: { finding: Finding; left: boolean }): VNode {
  const row = useRef<HTMLElement>(null);
  useLayoutEffect(() => void (left && offerFocus(row.current!)), []);
  const { comparable, subject, choices } = finding;
  const fixes = choices.filter((choice) => choice !== 'dismiss');
  // The likeliest fix is here, unless it needs a review. The others are one click away.
  const likeliest = fixes[0] && !needsReview(fixes[0]) ? fixes[0] : undefined;
  return (
    <article ref={row} class="finding" aria-label={short(finding.title)}>
      <SeverityIcon severity={finding.severity} />
      <div>
        <h3>{short(finding.title)}</h3>
        {!finding.winners?.length && <p class="muted">{short(finding.message)}</p>}
      </div>
      <div class="actions">
        <FixDialogButton finding={finding} />
        {likeliest && <ChoiceButton finding={finding} choice={likeliest} />}
        {(comparable || fixes.length !== 1 || finding.severity !== 'info') && (
          <Button
            kind={comparable && finding.severity === 'error' ? 'primary' : undefined}
            onClick={() => go({ view: 'attention', subject })}
          >
            Review
          </Button>
        )}
        {choices.includes('dismiss') && (
          <Button
            kind="quiet"
            icon="close"
            label="Dismiss"
            title="Dismiss"
            onClick={() => act('library.resolve', { id: finding.id, choice: 'dismiss' })}
          />
        )}
      </div>
      <Winners winners={finding.winners} />
    </article>
  );
}
