// Samples as each release stored them. They are never edited: every later release must open them whole.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseConfig } from '../../main/core/config';
import { storedActions } from '../../main/disk/actions';
import { State } from '../../main/disk/state';
import { stateOf } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const sample = (name) => fileURLToPath(new URL(`../formats/${name}`, import.meta.url));

test('config, format 1', () => {
  const text = fs.readFileSync(sample('config-1.yaml'), 'utf8');
  expect(parseConfig(text, 'config.yaml')).toEqual(parse(text));
});

test('state and its journal, format 1', () => {
  const state = new State(sample('state-1'));
  state.refresh();
  expect(state.memory).toMatchObject({ configured: true, paused: true });
  const { library, slots } = state.skills.get('notes');
  expect(slots).toMatchObject({
    '/home/sample/.claude/skills/notes': { method: 'link', target: library.path },
    '/home/sample/.continue/skills/notes': { method: 'mirror', base: library.summary.version },
  });
});

test('history and actions, format 1', async () => {
  const home = tempHome();
  fs.cpSync(sample('state-1/history'), stateOf(home, 'history'), { recursive: true });
  expect([...storedActions(stateOf(home))]).toMatchObject([
    {
      label: 'Use notes from Continue',
      changes: [{ before: { kind: 'tree' }, after: { kind: 'tree' } }, { record: { method: 'mirror' } }],
    },
  ]);
  const { versions } = await home.run('library.history', { skill: 'notes' });
  expect(versions.map(({ origin }) => origin)).toEqual(['library', '/home/sample/.continue/skills/notes', 'library']);
  await home.run('library.restore', { skill: 'notes', version: versions[2].version });
  expect(home.read(`${LIBRARY}/notes/SKILL.md`)).toBe(skillText('notes', 'First.\n'));
});

test('an action in format 2, and history with shapes and local files', async () => {
  const home = tempHome();
  fs.cpSync(sample('state-2/history'), stateOf(home, 'history'), { recursive: true });
  expect([...storedActions(stateOf(home))]).toMatchObject([
    {
      changes: [{ after: { shape: { modes: [['SKILL.md', 0o640]], empty: ['output/'] } } }],
      transfers: [{ op: 'supply', files: [['.env', expect.any(String)]] }],
      made: ['/home/sample/.skillkeep/skills/writing', '/home/sample/.continue/skills'],
    },
  ]);
  await home.run('library.restore', { skill: 'notes' });
  expect(home.contents(`${LIBRARY}/writing/notes`)).toEqual({
    'SKILL.md': expect.stringMatching(/^640 .*First/s),
    '.env': '644 MODE=a\n',
    output: expect.any(String),
  });
});
