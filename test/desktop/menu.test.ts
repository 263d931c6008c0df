import { expect, test } from 'vitest';
import { iconOf, menuLabel, menuOf, quickFixes } from '../../main/desktop/menu';
import { unmanaged } from '../../shared/findings/slots';
import { drift, status } from './support/samples';

const state = (change = {}, rest = {}) => ({ status: status(change), sets: [], working: false, ...rest });
const labels = (items) => items.filter((item) => item !== 'separator').map(({ label }) => label);
const size = (items) => items.reduce((sum, item) => sum + 1 + size(item.items ?? []), 0);
const unlike = (name) => ({ ...drift(name), kind: name });
const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(`n${index}`));

test('the icon shows the most pressing state', () => {
  const note = { ...drift('a'), severity: 'info' };
  expect(iconOf({ sets: [], working: false })).toBe('working');
  expect(iconOf(state({ findings: [note] }))).toBe('in-step');
  expect(iconOf(state({}, { working: true }))).toBe('working');
  expect(iconOf(state({ findings: [drift('a')] }, { working: true }))).toBe('attention');
  expect(iconOf(state({ findings: [drift('a')], paused: true }))).toBe('paused');
  expect(iconOf(state({ configured: false }))).toBe('attention');
  expect(iconOf(state({ paused: true }, { failure: 'out of memory' }))).toBe('attention');
});

test('the menu stays small with hundreds of findings, harnesses and sets', () => {
  const harnesses = many(60, (id) => ({ id, name: id, enabled: true }));
  const menu = menuOf(
    state({ findings: many(900, unlike), harnesses }, { sets: many(400, (name) => ({ name, on: true })) }),
  );
  expect(labels(menu)).toEqual(expect.arrayContaining(['895 more findings…', 'Harnesses', 'Sets']));
  expect(menu.length).toBeLessThan(22);
  expect(size(menu)).toBeLessThan(140);
});

test('the findings listed add up to those that need attention, and notes are counted apart', () => {
  const notes = many(4, (name) => ({ ...unlike(name), severity: 'info' }));
  const findings = [...many(4, drift), ...many(7, unlike), ...notes];
  expect(labels(menuOf(state({ findings }))).slice(1, 8)).toEqual([
    '4 copies were edited…',
    ...many(4, (name) => `${name} was edited`),
    '3 more findings…',
    '4 notes…',
  ]);
  expect(labels(menuOf(state({ findings: [...many(6, unlike), notes[0]] }))).slice(6, 8)).toEqual([
    '1 more finding…',
    '1 note…',
  ]);
});

test('an offer to import has no button that takes it, in the menu or on a notification', () => {
  const offer = unmanaged({ item: 'a', id: 'a', skill: 'a', path: '/root/a', readers: [] }, 'v1');
  expect(offer.choices).toContain('adopt');
  expect(labels(quickFixes(offer))).toEqual(['Dismiss']);
});

test('a quick fix carries the version that was shown', () => {
  const finding = drift('notes');
  const { items } = menuOf(state({ findings: [finding] }))[1];
  expect(labels(items)).toEqual(['Compare…', 'Adopt the edit', 'Keep the library’s', 'Dismiss']);
  expect(items[2].act.command).toEqual({ name: 'library.resolve', input: { id: finding.id, choice: 'adopt' } });
});

test.each(['merge', 'publish', 'allow'])('%s, which needs a review, is left to the window', (choice) => {
  const finding = { ...drift('notes'), choices: [choice, 'adopt'], labels: { [choice]: choice, adopt: 'Adopt' } };
  expect(labels(menuOf(state({ findings: [finding] }))[1].items)).toEqual(['Compare…', 'Adopt']);
});

test('Resume is offered only while paused, and Pause only while not', () => {
  const offered = (paused) => labels(menuOf(state({ paused }))).filter((label) => /^(Pause|Resume)$/.test(label));
  expect([offered(true), offered(false)]).toEqual([['Resume'], ['Pause']]);
});

test('Undo is offered only when there is something to take back', () => {
  expect(labels(menuOf(state())).join()).not.toContain('Undo');
  expect(labels(menuOf(state({ lastAction: { label: 'Add notes' } })))).toContain('Undo: Add notes');
});

test('nothing that writes is offered before the first run or while the engine is down', () => {
  expect(labels(menuOf(state({ configured: false })))).toEqual(['In step', 'Set up Skillkeep…', 'Quit']);
  expect(labels(menuOf(state({}, { failure: 'bug' })))).toEqual([
    'Restarting the engine: bug',
    'Open Skillkeep',
    'Quit',
  ]);
});

test('a label is one short line of plain text', () => {
  expect(menuLabel('R&D\tQ_A\nnext\u202e')).toBe('R&&D Q_A next\\u202e');
  expect(menuLabel('😀'.repeat(5000))).toBe(`${'😀'.repeat(63)}…`);
  expect(menuLabel('&'.repeat(100))).toBe(`${'&&'.repeat(63)}…`);
});
