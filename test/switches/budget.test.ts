// What a catalog costs, who loses when it is over budget, and the ways back within it.
import { expect, test } from 'vitest';
import { on, skill, withHeader } from '../catalog/support';
import { runCli } from '../cli/run';
import { findingOf, kinds, resolve, syncedHome } from '../support/engine';
import { cellOf, flip, sentOf, SETTINGS } from './support';

const names = Array.from({ length: 30 }, (_, at) => `s${String(at).padStart(2, '0')}`);
const library = Object.fromEntries(
  names.map((name, at) => [name, withHeader(`name: ${name}\ndescription: ${'x'.repeat(900 + at)}`)]),
);
const counter = (used) =>
  JSON.stringify({
    skillUsage: Object.fromEntries(used.map((name) => [name, { usageCount: 1, lastUsedAt: Date.now() }])),
  });
const crowded = (id, files = {}) => syncedHome({ config: { harnesses: on(id) }, library, files });

test('the finding names who loses a description, and so does each cell', async () => {
  const home = await crowded('claude-code', { '.claude.json': counter(['s29']) });
  expect((await findingOf(home, 'over-budget')).message).toContain('no description of s24, s25, s26, s27 and s28');
  expect([await sentOf(home, 's28'), await sentOf(home, 's29')]).toEqual([
    { 'claude-code': 'name' },
    { 'claude-code': 'full' },
  ]);
  expect((await cellOf(home, 's28', 'claude-code')).state).toBe('name-only');
});

test.each([
  ['claude-code', 'make-manual'],
  ['claude-code', 'switch-off'],
  ['copilot', 'make-manual'],
])('in %s, %s takes out no more unused skills than it must, as previewed', async (id, choice) => {
  const home = await crowded(id, { '.claude.json': counter(['s29', 's00']) });
  const before = home.snapshot();
  const preview = await resolve(home, 'over-budget', choice, { dryRun: true });
  expect(home.snapshot()).toEqual(before);
  const { findings, costs, steps } = await resolve(home, 'over-budget', choice, { plan: preview.plan });
  expect([findings, costs, steps]).toEqual([[], preview.costs, preview.steps]);
  expect(costs[0].budget - costs[0].after).toSatisfy((spare) => spare >= 0 && spare < 260);
  expect((await sentOf(home, id === 'copilot' ? 's00' : 's29'))[id]).toBe('full');
});

test('when the unused are too few, the result says that the catalog is still over', async () => {
  const home = await crowded('claude-code', { '.claude.json': counter(names.slice(1)) });
  expect((await resolve(home, 'over-budget', 'switch-off')).unmet).toEqual([
    expect.stringContaining('still over budget'),
  ]);
  await expect(resolve(home, 'over-budget', 'switch-off')).rejects.toThrow('has been used');
});

test('a skill that replaces a bundled one is not switched off for the budget, since that one would come back', async () => {
  const files = { '.skillkeep/skills/claude-api': withHeader(`name: claude-api\ndescription: ${'x'.repeat(1000)}`) };
  const home = await crowded('claude-code', files);
  const { findings, notes } = await resolve(home, 'over-budget', 'switch-off');
  expect([kinds({ findings }), notes[0]]).toEqual([['collision'], expect.not.stringContaining('claude-api')]);
});

test('the daemon follows a setting that changes the budget', async () => {
  const home = await crowded('claude-code');
  const daemon = await home.daemon();
  expect(kinds({ findings: daemon.findings() })).toEqual(['over-budget']);
  home.write(SETTINGS['claude-code'], '{ "skillListingMaxDescChars": 500 }');
  await expect.poll(daemon.findings).toEqual([]);
});

test('previews of import, add and enable show the cost before and after', async () => {
  const home = await syncedHome({
    library: ['notes', 'pdf'],
    files: { 'kit/more': skill('more'), '.continue/skills/mine': skill('mine') },
  });
  await flip(home, 'claude-code', 'pdf', false);
  for (const command of [
    ['import', '--all'],
    ['add', home.path('kit')],
    ['enable', 'claude-code', '--skill', 'pdf'],
  ]) {
    const { stdout } = await runCli(home, ...command, '--dry-run');
    expect(stdout).toMatch(/^claude-code +1 to 2 +14 to \d\d +within its budget of 5,9\d\d/m);
  }
});

test('a command that a skill hides is a finding, and any other takes its share of the budget', async () => {
  const home = await syncedHome({
    files: { '.claude/commands/notes.md': 'Mine.\n', '.claude/commands/ship.md': 'Ship.\n' },
  });
  expect((await findingOf(home, 'shadowed')).title).toBe('notes hides a command in Claude Code');
  expect((await home.run('catalog.grid')).columns[0].cost.skills).toBe(2);
  expect((await resolve(home, 'shadowed', 'keep-both')).findings).toEqual([]);
});
