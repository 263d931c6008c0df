import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Picks } from '../../shared/diff';
import type { Finding } from '../../shared/findings/finding';
import { count } from '../../shared/text';
import { DiffView } from '../diff/diff-view';
import { isOpen } from '../diff/hunk';
import { ask, running } from '../state/act';
import { harnessNames, short } from '../state/format';
import { useQuery, useSnapshot } from '../state/query';
import { go, place } from '../state/route';
import { notice, useStatus } from '../state/status';
import { Button } from '../ui/controls';
import { SeverityIcon } from '../ui/icon';
import { Back, Banner, Heading, Loaded, Page, Path, Row, Section } from '../ui/layout';
import { ChoiceButton, FixDialogButton } from './choices';
import { Winners } from './finding-row';

/** Not `go`, which would clear what the action said. */
function backToList(): void {
  place.set({ view: 'attention' });
}

function Details({ finding }: { finding: Finding }): VNode {
  const { skill, paths, winners, harnesses } = finding;
  const { config } = useStatus();
  const inLibrary = useQuery('library.skill', skill ? { skill } : null).data;
  return (
    <Page>
      {winners && (
        <Section title="Which copy wins">
          <Winners winners={winners} />
        </Section>
      )}
      {paths.length > 0 && (
        <Section
          title="Where"
          about={harnesses.length > 0 ? `Affects ${harnessNames(harnesses)}.` : undefined}
          actions={
            inLibrary && (
              <Button onClick={() => go({ view: 'skills', skill, tab: 'checks' })}>Open the skill's checks</Button>
            )
          }
        >
          <div class="card">
            {paths.map((path) => (
              <Row title={<Path path={path} />}>
                {path === config.path && <Button onClick={() => ask('editConfig', {})}>Open in editor</Button>}
                <Button onClick={() => ask('reveal', { path })}>Show in folder</Button>
              </Row>
            ))}
          </div>
        </Section>
      )}
    </Page>
  );
}

interface DecisionProps {
  finding: Finding;
  current?: Finding;
  onReload: (finding: Finding) => void;
}

function Decision({ finding, current, onReload }: DecisionProps): VNode {
  const diff = useSnapshot('library.diff', finding.comparable ? { id: finding.id } : null);
  const [picks, setPicks] = useState<Picks>({});
  const acting = running.use() > 0;
  const clashes = finding.choices.includes('merge') ? (diff.data?.files.flatMap((file) => file.clashes) ?? []) : [];
  const open = clashes.filter((clash) => isOpen(clash, picks)).length;
  // The table says what the message does, and the diff needs the room.
  const tabulated = Boolean(finding.comparable && finding.winners?.length);
  const picked = Object.keys(picks).length > 0;
  const primary = picked ? 'merge' : finding.choices.find((choice) => choice !== 'dismiss');
  const picking =
    clashes.length > 0
      ? { picks, onPick: (id: string, pick: Picks[string]) => setPicks({ ...picks, [id]: pick }) }
      : undefined;

  return (
    <div class="frame">
      <header class="frame-head">
        <Back label="Back to the list" unsaved={picked} onClick={() => go({ view: 'attention' })} />
        <div class="grow">
          <div class="line">
            <SeverityIcon severity={finding.severity} />
            <Heading>{short(finding.title)}</Heading>
          </div>
          {!tabulated && <p class="muted">{short(finding.message)}</p>}
        </div>
      </header>
      {tabulated && (
        <div class="frame-note" tabIndex={0} role="group" aria-label="Which copy wins">
          <Winners winners={finding.winners} />
        </div>
      )}
      {finding.comparable ? (
        <div class="fill">
          <Loaded query={diff}>{(comparison) => <DiffView comparison={comparison} picking={picking} />}</Loaded>
        </div>
      ) : (
        <Details finding={finding} />
      )}
      {current?.id !== finding.id && !acting && (
        <Banner
          tone={current ? 'warning' : 'info'}
          action={
            current ? (
              <Button onClick={() => onReload(current)}>Show the new version</Button>
            ) : (
              <Button onClick={backToList}>Back to the list</Button>
            )
          }
        >
          {current
            ? 'This changed again after you opened it. A choice made on this version is refused.'
            : 'This no longer needs attention.'}
        </Banner>
      )}
      <footer class="frame-foot">
        <span class="grow muted small">
          {open > 0
            ? `To merge, choose what to keep in ${count(open, 'place')}.`
            : finding.comparable && 'Both versions stay in history.'}
        </span>
        {finding.choices.toReversed().map((choice) => (
          <ChoiceButton
            key={choice}
            finding={finding}
            choice={choice}
            primary={choice === primary}
            disabled={choice === 'merge' && (open > 0 || !diff.data)}
            picks={choice === 'merge' ? picks : undefined}
            onDone={backToList}
          />
        ))}
        <FixDialogButton finding={finding} />
      </footer>
    </div>
  );
}

/** Shows one version of a finding until the person asks for a newer one. */
export function Resolve({ opened }: { opened: Finding }): VNode {
  const [shown, setShown] = useState(opened);
  const current = useStatus().findings.find(({ subject }) => subject === opened.subject);
  function reload(next: Finding): void {
    notice.set(null);
    setShown(next);
  }
  return <Decision key={shown.id} finding={shown} current={current} onReload={reload} />;
}
