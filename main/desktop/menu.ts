// What the tray shows, as plain data.
import type { Route } from '../../shared/bridge';
import { type Finding, needsAttention, needsPreview, needsReview, safeRepairs } from '../../shared/findings/finding';
import { type Group, grouped } from '../../shared/findings/listing';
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
    .filter((choice) => !needsReview(choice, finding) && !needsPreview(finding, choice))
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

function groupItem({ title, findings: [finding, ...more] }: Group): Item {
  if (!finding || more.length > 0) return opens(`${title}…`, routeTo(undefined));
  const show = opens(finding.comparable ? 'Compare…' : 'Details…', routeTo(finding.subject));
  return { label: title, items: separated([show], quickFixes(finding)) };
}

/** These add up to the number in the verdict, which leaves notes out. */
function findingItems(findings: Finding[]): Item[] {
  const groups = grouped(findings.filter(needsAttention));
  const items = groups.slice(0, MOST_FINDINGS).map(groupItem);
  const left = groups.slice(MOST_FINDINGS).flatMap((group) => group.findings).length;
  return left === 0 ? items : [...items, opens(`${count(left, 'more finding')}…`, routeTo(undefined))];
}

function repairItems(findings: Finding[]): Item[] {
  const choices = safeRepairs(findings);
  if (choices.length === 0) return [];
  const command: Command = { name: 'library.resolveAll', input: { choices } };
  return [
    { label: `Make ${count(choices.length, 'safe repair')}`, act: { kind: 'run', command, about: routeTo(undefined) } },
  ];
}

function noteItems(findings: Finding[]): Item[] {
  const notes = findings.filter((finding) => !needsAttention(finding)).length;
  return notes === 0 ? [] : [opens(`${count(notes, 'note')}…`, { view: 'attention', notes: true })];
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
    [...repairItems(status.findings), ...noteItems(status.findings)],
    [...harnessItems(status.harnesses), ...setItems(sets)],
    actionItems(status),
    [
      opens('Open Skillkeep'),
      opens('New skill…', { view: 'skills', create: true }),
      opens('Activity', { view: 'activity' }),
      { label: 'Open library', act: { kind: 'open-folder', path: status.library.path } },
      opens('Settings…', { view: 'settings' }),
    ],
    [quit],
  );
}
