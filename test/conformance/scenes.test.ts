import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { tempFolder } from '../support/files';
import { TRUST } from './compare';
import { judge, namesIn, play, SCENE_RECORDING } from './judge';
import { DRIVEN } from './model';
import { SCENES } from './scenes';

const { scenes } = JSON.parse(fs.readFileSync(SCENE_RECORDING, 'utf8'));
const skip = process.platform !== 'linux';

async function run({ home: dir, env }, ...args) {
  const host = { home: dir, platform: 'linux', env: { HOME: dir, PATH: process.env.PATH, ...env, ...TRUST } };
  return (await runCli({ dir, host }, ...args, '--json')).json();
}

test.each(SCENES)(
  'in the scene $name, the real clients offered what was asked for and is predicted',
  { skip },
  async (scene) => {
    const { digest, written, answers } = scenes[scene.name];
    const played = await play(scene, tempFolder(), run);
    expect(
      [scene.digest, played.written],
      'The scene, or the settings written in it, have changed: record again.',
    ).toEqual([digest, written]);
    const names = namesIn(scene, played.harnesses);
    const judged = played.harnesses
      .filter(({ id }) => scene.clients.includes(id))
      .flatMap((harness) => judge(scene, names, harness, answers[harness.id], DRIVEN.includes(harness.id)).faults);
    expect([...played.faults, ...judged]).toEqual([]);
  },
);
