import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../main/engine/engine';
import { harnessById } from '../../main/harnesses/registry';
import { tempFolder, writeFiles } from '../support/files';
import { CLIENTS, compare, CONFIG, RECORDING, TRUST } from './compare';
import { build, layoutOf, SEEDS } from './layout';

const recording = JSON.parse(fs.readFileSync(RECORDING, 'utf8'));
// The answers are those of Linux, where `skill.md` is not `SKILL.md`.
const skip = process.platform !== 'linux';

async function faultsIn(seed) {
  const [layout, base, { digest, answers }] = [layoutOf(seed), tempFolder(), recording.layouts[seed]];
  expect(layout.digest, 'The layouts have changed: record again.').toBe(digest);
  const { home, dir, env } = build(layout, base);
  writeFiles(home, { '.skillkeep': { 'config.yaml': CONFIG, skills: {} } });
  const { harnesses } = await createEngine({ host: { home, env: { ...env, ...TRUST }, platform: 'linux' } }).run(
    'catalog.diagnose',
    { dir },
  );
  expect(harnesses.map(({ id }) => id)).toEqual(CLIENTS);
  return harnesses.flatMap((harness) => compare(layout, base, harness, answers[harness.id]).faults);
}

test.each(SEEDS)('layout %i is predicted as the real clients listed it', { skip }, async (seed) => {
  expect(await faultsIn(seed)).toEqual([]);
});

test.each([
  ['claude-code', 'followsLinks', false],
  ['codex', 'sameName', 'first'],
  ['gemini', 'sameName', 'unknown'],
])('a wrong fact about %s is caught', { skip }, async (id, fact, value) => {
  const harness = harnessById(id);
  const right = harness[fact];
  onTestFinished(() => void (harness[fact] = right));
  harness[fact] = value;
  expect([...(await faultsIn(1)), ...(await faultsIn(2))]).toContainEqual(expect.stringMatching(`^${id} `));
});

test('the registry names the versions that were recorded', () => {
  for (const id of CLIENTS) expect(harnessById(id).evidence.tolerates.source).toContain(recording.clients[id]);
});
