// Plays each scene, and asks the real clients what they then offer to the model.
import fs from 'node:fs';
import path from 'node:path';
import { askCatalog } from '../../main/disk/clients/ask';
import { withScratch } from '../../main/disk/clients/scratch';
import { findSkills } from '../../main/disk/library';
import { question, skillkeep } from './clients';
import { judge, lettersOf, namesIn, play, SCENE_RECORDING } from './judge';
import { converse, DRIVEN, sentIn } from './model';
import { MANUAL, sceneOf, SCENES } from './scenes';

async function sentBy(id, built) {
  if (DRIVEN.includes(id)) return sentIn(id, await converse(id, built));
  const listings = await askCatalog(question(id, built));
  return listings.filter(({ builtin, disabled }) => !builtin && !disabled).map(({ name }) => [name, 'full']);
}

/** Copilot starts a skill by hand only in its terminal interface. */
async function notStartedByHand(built) {
  const faults = [];
  for (const id of DRIVEN.filter((one) => one !== 'copilot')) {
    for (const name of MANUAL) {
      const request = await converse(id, built, { prompt: `/${name}` }).catch(() => '');
      if (!request.includes(`The steps of ${name}.`)) faults.push(`${id} cannot start ${name} by hand`);
    }
  }
  return faults;
}

/** Libraries of public skills, each taken from another place in the list. They are never recorded. */
function realScenes(folder) {
  const all = [...new Map(findSkills(folder).skills.map((skill) => [skill.key, skill])).values()];
  return [30, 60, 94, 213, all.length].map((amount) => {
    const some = all
      .toSorted((a, b) => ((a.name.length * amount) % 7) - ((b.name.length * amount) % 7))
      .slice(0, amount);
    const prepare = ({ home }) => {
      for (const { name, real } of some)
        fs.cpSync(real, path.join(home, '.skillkeep/skills', name), { recursive: true, dereference: true });
    };
    return {
      ...sceneOf({ files: {}, clients: ['claude-code', 'codex', 'copilot'] }),
      name: `${amount} public skills`,
      prepare,
    };
  });
}

export async function runScenes({ record, real, only }, cache) {
  const recording = { version: 1, scenes: {} };
  const totals = {};
  let isRight = true;
  for (const scene of real ? realScenes(real) : SCENES.filter(({ name }) => name.includes(only ?? ''))) {
    await withScratch(async (base) => {
      const { built, faults, harnesses, written } = await play(scene, base, skillkeep);
      fs.symlinkSync(cache, path.join(built.home, '.cache'));
      const names = namesIn(scene, harnesses);
      const answers = {};
      for (const harness of harnesses.filter(({ id }) => scene.clients.includes(id))) {
        const { id } = harness;
        answers[id] = lettersOf(names, await sentBy(id, built));
        const result = judge(scene, names, harness, answers[id], DRIVEN.includes(id));
        faults.push(...result.faults);
        const { skills = 0, wrong = 0, over = 0 } = totals[id] ?? {};
        totals[id] = {
          skills: skills + result.skills,
          wrong: wrong + result.wrong,
          over: over + Number(harness.cost.over),
        };
      }
      if (scene.startsByHand) faults.push(...(await notStartedByHand(built)));
      recording.scenes[scene.name] = { digest: scene.digest, written, answers };
      console.log([`${scene.name}: ${faults.length === 0 ? 'right' : 'WRONG'}`, ...faults].join('\n  '));
      isRight &&= faults.length === 0;
    });
  }
  if (record) fs.writeFileSync(SCENE_RECORDING, `${JSON.stringify(recording, null, 1)}\n`);
  console.table(totals);
  return isRight;
}
