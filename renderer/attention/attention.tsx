import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Finding, Severity } from '../../shared/findings/finding';
import { count } from '../../shared/text';
import { go } from '../state/route';
import { notice, useStatus } from '../state/status';
import { Button } from '../ui/controls';
import { Empty, Heading, Page, Paged, Section } from '../ui/layout';
import { preview } from '../ui/plan';
import { Activity } from './activity';
import { FindingRow } from './finding-row';
import { Resolve } from './resolve';

const GROUPS: [Severity, string][] = [
  ['error', 'To decide'],
  ['warning', 'Worth a look'],
  ['info', 'Notes'],
];

/** Keeps the list still while the pointer is on a button, unless the change is the person's own doing. */
function useSteady(findings: Finding[], pointing: boolean): Finding[] {
  const said = notice.use();
  const acted = useStatus().lastAction?.at;
  const shown = useRef({ findings, said, acted });
  if (!pointing || said !== shown.current.said || acted !== shown.current.acted)
    shown.current = { findings, said, acted };
  return shown.current.findings;
}

function AllWell(): VNode {
  const { skills, harnesses, paused, pending } = useStatus();
  const enabled = harnesses.filter((harness) => harness.enabled).length;
  if (enabled === 0) {
    return (
      <Empty icon="info" title="No harness is switched on" about="Your skills stay in the library until one is.">
        <Button onClick={() => go({ view: 'settings' })}>Choose harnesses</Button>
      </Empty>
    );
  }
  if (skills === 0) {
    return (
      <Empty
        icon="folder"
        title="Your library is empty"
        about="Put a skill's folder in it, or add one from a repository."
      >
        <Button onClick={() => go({ view: 'sources' })}>Add skills</Button>
      </Empty>
    );
  }
  if (paused || pending > 0) {
    const about = pending > 0 ? `${count(pending, 'change')} waiting.` : 'Edits wait until you resume.';
    return (
      <Empty
        icon={paused ? 'pause' : 'sync'}
        title={paused ? 'Syncing is paused' : 'Nothing to decide'}
        about={about}
      />
    );
  }
  const about = `${count(skills, 'skill')} in step across ${count(enabled, 'harness', 'harnesses')}.`;
  return <Empty icon="ok" tone="ok" title="Nothing needs attention" about={about} />;
}

function importAll(): void {
  preview('library.import', { all: true }, { title: 'Import skills into the library', confirm: 'Import' });
}

/** `from` is the subject of the finding that the person has just left. */
function Findings({ from }: { from?: string }): VNode {
  const current = useStatus().findings;
  const [pointing, setPointing] = useState(false);
  const findings = useSteady(current, pointing);
  const quiet = findings.every(({ severity }) => severity === 'info');

  return (
    <Page>
      <div class="unseen">
        <Heading>Needs attention</Heading>
      </div>
      {quiet && <AllWell />}
      <div
        class="sections"
        onPointerOver={(event) => setPointing((event.target as Element).closest('.actions') !== null)}
        onPointerLeave={() => setPointing(false)}
      >
        {GROUPS.map(([level, title]) => {
          const group = findings.filter(({ severity }) => severity === level);
          const unmanaged = group.filter(({ kind }) => kind === 'unmanaged').length;
          if (group.length === 0) return null;
          return (
            <Section
              key={level}
              title={title}
              actions={unmanaged > 1 && <Button onClick={importAll}>Import all…</Button>}
            >
              <div class="card">
                <Paged items={group} size={50}>
                  {(finding) => <FindingRow key={finding.id} finding={finding} left={finding.subject === from} />}
                </Paged>
              </div>
            </Section>
          );
        })}
      </div>
      {quiet && <Activity />}
    </Page>
  );
}

export function Attention({ at }: { at: { subject?: string } }): VNode {
  const { findings } = useStatus();
  // Looked up once for each visit: a finding neither leaves the screen nor takes it over by itself.
  const opened = useMemo(() => findings.find(({ subject }) => subject === at.subject), [at]);
  const visited = useRef<string>(undefined);
  if (!opened) return <Findings from={visited.current} />;
  visited.current = opened.subject;
  return <Resolve key={opened.subject} opened={opened} />;
}
