// What the tray shows, as plain data.
import type { Route } from '../../shared/bridge';
import { type Finding, needsPreview, needsReview } from '../../shared/findings/finding';
import type { HarnessStatus, Status } from '../../shared/status';
import { count, printable } from '../../shared/text';
import type { Command } from './messages';

const MOST_FINDINGS = 5;
const MOST_HARNESSES = 10;
const MOST_SETS = 25;
const LONGEST_LABEL = 64;

export interface TrayState {
  /** Absent until the engine's first report. */
  status?: Status;
  sets: { name: string; on: boolean }[];
  working: boolean;
  /** Why the engine is down, while it is. */
  failure?: string;
}

export type Act =
  /** `about` is where the window opens if the command fails. */
  | { kind: 'run'; command: Command; about?: Route }
  | { kind: 'open'; route?: Route }
  | { kind: 'open-folder'; path: string }
  | { kind: 'quit' };

/** One with neither `act` nor `items` is a line of text. */
export type Item = 'separator' | { label: string; checked?: boolean; act?: Act; items?: Item[] };

export type IconName = 'in-step' | 'working' | 'attention' | 'paused';

function needsAttention({ severity }: Finding): boolean {
  return severity !== 'info';
}

export function iconOf({ status, working, failure }: TrayState): IconName {
  if (failure) return 'attention';
  if (!status) return 'working';
  if (status.paused) return 'paused';
  if (!status.configured || status.findings.some(needsAttention)) return 'attention';
  return working ? 'working' : 'in-step';
}

export function verdictOf({ status, failure }: TrayState): string {
  return failure ? `Restarting the engine: ${failure}` : (status?.verdict ?? 'Starting…');
}

/** One short line with no control characters. */
export function oneLine(text: string): string {
  const characters = Array.from(printable(text.slice(0, LONGEST_LABEL * 4).replace(/\s+/g, ' ')));
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL - 1).join('')}…`
    : characters.join('');
}

/** Every system reads `&` as the mark of a shortcut key. Electron escapes `_` for Linux itself. */
export function menuLabel(text: string): string {
  return oneLine(text).replaceAll('&', '&&');
}

export function routeTo(subject: string | undefined): Route {
  return { view: 'attention', subject };
}

/**
 * The choices that one click can carry out. The others are left to the window.
 * Each carries the finding's id, so it is refused if what it describes has changed since it was shown.
 */
export function quickFixes(finding: Finding): { label: string; act: Act }[] {
  const { id, subject, choices, labels } = finding;
  return choices
    .filter((choice) => !needsReview(choice) && !needsPreview(finding, choice))
    .map((choice) => ({
      label: labels[choice]!,
      act: { kind: 'run', command: { name: 'library.resolve', input: { id, choice } }, about: routeTo(subject) },
    }));
}

function runs(label: string, command: Command, checked?: boolean): Item {
  return { label, checked, act: { kind: 'run', command } };
}

function opens(label: string, route?: Route): Item {
  return { label, act: { kind: 'open', route } };
}

function findingItems(all: Finding[]): Item[] {
  const findings = all.filter(needsAttention);
  const items = findings.slice(0, MOST_FINDINGS).map((finding): Item => {
    const show = opens(finding.comparable ? 'Compare…' : 'Details…', routeTo(finding.subject));
    return { label: finding.title, items: separated([show], quickFixes(finding)) };
  });
  const left = all.length - items.length;
  if (left === 0) return items;
  const label = items.length > 0 ? `${count(left, 'more finding')}…` : `${count(left, 'note')}…`;
  return [...items, opens(label, routeTo(undefined))];
}

function harnessItems(harnesses: HarnessStatus[]): Item[] {
  // By name, so that an item stays in its place when it is switched.
  const items = harnesses
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map(({ id, name, enabled }) =>
      runs(name, { name: 'sync.switch', input: { harnesses: [id], on: !enabled } }, enabled === true),
    );
  return items.length > MOST_HARNESSES ? [{ label: 'Harnesses', items }] : items;
}

function setItems(sets: TrayState['sets']): Item[] {
  if (sets.length === 0) return [];
  const items = sets
    .slice(0, MOST_SETS)
    .map(({ name, on }) => runs(name, { name: 'sources.switchSet', input: { name, on: !on } }, on));
  if (sets.length > MOST_SETS) items.push(opens(`${count(sets.length - MOST_SETS, 'more set')}…`, { view: 'sets' }));
  return [{ label: 'Sets', items }];
}

function actionItems({ lastAction, paused, findings, config }: Status): Item[] {
  // Undo is refused until the config can be read.
  const canUndo = lastAction && !findings.some(({ kind, paths }) => kind === 'held' && paths[0] === config.path);
  return [
    ...(canUndo ? [runs(`Undo: ${lastAction.label}`, { name: 'library.undo', input: { id: lastAction.id } })] : []),
    runs('Sync now', { name: 'sync.run', input: {} }),
    runs(paused ? 'Resume' : 'Pause', { name: 'sync.pause', input: { paused: !paused } }),
  ];
}

function separated(...groups: Item[][]): Item[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index ? ['separator', ...group] : group));
}

export function menuOf(state: TrayState): Item[] {
  const { status, sets, failure } = state;
  const verdict: Item = { label: verdictOf(state) };
  const quit: Item = { label: 'Quit', act: { kind: 'quit' } };
  if (!status || failure) return separated([verdict], [opens('Open Skillkeep')], [quit]);
  if (!status.configured) return separated([verdict], [opens('Set up Skillkeep…')], [quit]);
  return separated(
    [verdict, ...findingItems(status.findings)],
    [...harnessItems(status.harnesses), ...setItems(sets)],
    actionItems(status),
    [
      opens('Open Skillkeep'),
      { label: 'Open library', act: { kind: 'open-folder', path: status.library.path } },
      opens('Settings…', { view: 'settings' }),
    ],
    [quit],
  );
}
