import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { commonChoices, type Finding, needsAttention } from '../../shared/findings/finding';
import { grouped } from '../../shared/findings/listing';
import { count, withCommas } from '../../shared/text';
import { toggled } from '../state/format';
import { shortcutOf, useKeys } from '../state/keys';
import { useStatus } from '../state/status';
import { Button, Fold, type FoldProps } from '../ui/controls';
import { Heading, Page } from '../ui/layout';
import { AllWell } from './all-well';
import { BulkButton, SafeRepairs } from './bulk';
import { FindingRow, GroupRow, namesIn, Tick, type Ticking, tickOf } from './finding-row';
import { type Line, Steady } from './steady';

const PAGE = 50;

/** What the person has done to the list. */
export interface Marks {
  ticked: ReadonlySet<string>;
  unfolded: ReadonlySet<string>;
  pages: number;
  /** Counts the person's own changes, which the list shows even under the pointer. */
  changes: number;
}

interface FindingsProps {
  at: { notes?: boolean };
  /** The subject of the finding that the person has just left. */
  from?: string;
  marks: Marks;
  onMark: (change: (marks: Marks) => Marks) => void;
}

/** It reads the status itself, so that it is right even in a line that is held still. */
function Total(): VNode {
  return <strong>{count(useStatus().findings.filter(needsAttention).length, 'finding')}</strong>;
}

function Selection({ chosen, onClear }: { chosen: Finding[]; onClear: () => void }): VNode {
  const choices = commonChoices(chosen);
  return (
    <>
      <strong role="status">{withCommas(chosen.length)} selected</strong>
      <span class="grow muted small">{choices.length === 0 && 'They have no choice in common.'}</span>
      {choices.map((choice) => (
        <BulkButton key={choice} findings={chosen} choice={choice} />
      ))}
      <Button kind="quiet" icon="close" label="Clear the selection" title="Clear the selection" onClick={onClear} />
    </>
  );
}

export function Findings({ at, from, marks, onMark }: FindingsProps): VNode {
  const { findings, dismissed } = useStatus();
  const urgent = findings.filter(needsAttention);
  const notes = findings.filter((finding) => !needsAttention(finding));
  const repairable = findings.filter(({ safe }) => safe !== undefined);
  const chosen = [...findings, ...dismissed].filter((finding) => marks.ticked.has(tickOf(finding)));

  const mark = (change: (old: Marks) => Partial<Marks>): void =>
    onMark((old) => ({ ...old, ...change(old), changes: old.changes + 1 }));
  const ticking: Ticking = {
    ticked: marks.ticked,
    onTick(some, on) {
      const ticks = new Set(some.map(tickOf));
      mark((old) => ({
        ticked: new Set(on ? [...old.ticked, ...ticks] : [...old.ticked].filter((tick) => !ticks.has(tick))),
      }));
    },
  };
  const clear = (): void => mark(() => ({ ticked: new Set() }));
  const unfold = (key: string, on: boolean): void =>
    mark((old) => ({ unfolded: new Set(toggled([...old.unfolded], key, on)) }));
  const folding = (key: string): FoldProps => {
    const open = marks.unfolded.has(key);
    return { open, onToggle: () => unfold(key, !open) };
  };

  useLayoutEffect(() => void (at.notes && unfold('Notes', true)), [at]);
  // A tick goes with its finding, so that one which comes back is not ticked.
  useLayoutEffect(() => {
    if (chosen.length < marks.ticked.size) onMark((old) => ({ ...old, ticked: new Set(chosen.map(tickOf)) }));
  }, [findings, dismissed]);
  useKeys((event) => {
    if (event.key === 'Escape') clear();
    if (shortcutOf(event) !== 'a') return;
    event.preventDefault();
    ticking.onTick(urgent, true);
  });

  function paged(key: string, lines: Line[]): Line[] {
    const limit = PAGE * marks.pages;
    if (lines.length <= limit) return lines;
    const more = (
      <div class="more">
        <Button kind="quiet" onClick={() => mark((old) => ({ pages: old.pages * 3 }))}>
          Show more ({withCommas(lines.length - limit)} left)
        </Button>
      </div>
    );
    return [...lines.slice(0, limit), { key: `more of ${key}`, node: more }];
  }

  function rows(section: string, some: Finding[]): Line[] {
    const row = (finding: Finding, nested: boolean): Line => ({
      key: `${section} ${finding.id}`,
      node: <FindingRow finding={finding} nested={nested} left={finding.subject === from} {...ticking} />,
    });
    return grouped(some).flatMap((group) => {
      if (group.findings.length === 1) return row(group.findings[0]!, false);
      const key = `${section} ${group.key}`;
      const members = marks.unfolded.has(key) ? group.findings.map((finding) => row(finding, true)) : [];
      return [{ key, node: <GroupRow group={group} {...folding(key)} {...ticking} /> }, ...paged(key, members)];
    });
  }

  function folded(title: string, some: Finding[]): Line[] {
    if (some.length === 0) return [];
    const fold = folding(title);
    const head = (
      <div class="listing-head folded">
        {fold.open ? <Tick label={`Select all: ${title}`} findings={some} {...ticking} /> : <span class="no-tick" />}
        <h2>
          <Fold {...fold}>
            {title} <span class="count">{withCommas(some.length)}</span>
          </Fold>
        </h2>
        {!fold.open && <span class="grow clip muted small">{namesIn(some)}</span>}
      </div>
    );
    return [{ key: title, node: head }, ...(fold.open ? rows(title, some) : [])];
  }

  const bar = (
    <div class="listing-head" role="group" aria-label="Selection">
      {urgent.length > 0 && <Tick label="Select all" findings={urgent} {...ticking} />}
      {chosen.length > 0 ? <Selection chosen={chosen} onClear={clear} /> : urgent.length > 0 && <Total />}
    </div>
  );
  const lines: Line[] = [
    ...(repairable.length > 0 ? [{ key: 'repairs', node: <SafeRepairs findings={repairable} /> }] : []),
    { key: 'bar', node: bar },
    ...(urgent.length > 0 ? rows('Open', urgent) : [{ key: 'calm', node: <AllWell /> }]),
    ...folded('Notes', notes),
    ...folded('Dismissed', dismissed),
  ];

  return (
    <Page>
      <div class="unseen">
        <Heading>Needs attention</Heading>
      </div>
      <Steady lines={lines} own={marks.changes} />
    </Page>
  );
}
