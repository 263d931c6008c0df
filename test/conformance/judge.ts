// Holds what a client offered in a scene to what was asked for, and to what `diagnose` predicted.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../main/core/tree';
import { build } from './layout';

export const SCENE_RECORDING = new URL('scenes.json', import.meta.url);

/** Builds a scene and runs its commands. `run` takes the built home and the arguments, and gives the JSON. */
export async function play(scene, base, run) {
  const built = build(scene, base);
  execFileSync('git', ['init', '-q', built.dir], { env: { PATH: process.env.PATH, HOME: built.home } });
  await scene.prepare?.(built);
  const faults = [];
  const steps = [];
  for (const command of [['sync'], ...scene.commands]) {
    const outcome = await run(built, ...command.map((word) => word.replace('BASE', base)));
    steps.push(...outcome.steps);
    const isImpossible = command.some((word) => scene.impossible.includes(word));
    // Cline and Continue have no switch, and no way to keep a skill manual.
    const unmet = outcome.unmet.filter((sentence) => !/ in (Cline|Continue|Cline and Continue):/.test(sentence));
    if (unmet.length > 0 && !isImpossible) faults.push(`${command.join(' ')} falls short: ${unmet.join(' ')}`);
    if (unmet.length === 0 && scene.impossible.includes(command[3]))
      faults.push(`${command.join(' ')} says that it is done`);
  }
  const files = [...new Set(steps.flatMap(({ kind, path: file }) => (kind === 'write' ? file : [])))].sort();
  const texts = files.map((file) => file + (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''));
  const { harnesses, findings } = await run(built, 'diagnose', built.dir);
  // The recording holds for exactly the settings that the clients were shown.
  return { built, faults, harnesses, findings, written: sha256(texts.join().replaceAll(base, '')).slice(0, 12) };
}

const plainly = (name) => name.replace(/^.*:/, '');

/** The name of each skill in a scene, with those of the copies that Skillkeep makes. */
export function namesIn(scene, harnesses) {
  const files = [...Object.keys(scene.files), ...harnesses.flatMap(({ loads }) => loads.map((one) => one.path))];
  const folders = files.filter((file) => file.endsWith('/SKILL.md')).map((file) => path.basename(path.dirname(file)));
  return [...new Set([...folders, ...harnesses.flatMap(({ loads }) => loads.map(({ name }) => plainly(name)))])].sort();
}

/** One letter for each name: `f` with its description, `n` without, `-` not at all. `2` is a second listing. */
export function lettersOf(names, sent) {
  const byName = new Map();
  for (const [name, how] of sent)
    if (how !== 'none') byName.set(plainly(name), byName.has(plainly(name)) ? '2' : how[0]);
  return names.map((name) => byName.get(name) ?? '-').join('');
}

/** `isRequest` is false for a client's own listing, which has manual skills too and says nothing of descriptions. */
export function judge(scene, names, { id, loads, skips, bundled, cost }, letters, isRequest) {
  const listedAs = ({ name, path: file }) => (id === 'claude-code' ? path.basename(path.dirname(file)) : name);
  const predicted = lettersOf(
    names,
    new Map(loads.map((one) => [one.name.includes(':') ? one.name : listedAs(one), isRequest ? one.sent : 'full'])),
  );
  const inDoubt = new Set([...skips.filter(({ certain }) => !certain), ...bundled].map(({ name }) => plainly(name)));
  const wrong = names.filter((name, at) => letters[at] !== predicted[at] && !inDoubt.has(name));
  const isManual = (name) => !isRequest && loads.some((one) => one.name === name && one.sent === 'none');
  const faults = names.flatMap((name, at) => {
    const isMeant = scene.offers?.(id, name);
    if (letters[at] === '2' && scene.offers) return `${id} offers ${name} twice`;
    if (isMeant === undefined || isMeant === (letters[at] !== '-') || isManual(name)) return [];
    return `${id} ${isMeant ? 'lacks' : 'offers'} ${name}`;
  });
  // Codex sends no descriptions by default, so there only a skill that is left out has lost anything.
  const kept = id === 'codex' && /no descriptions/.test(cost.note) ? 'n2' : 'f2';
  const offered = new Set(loads.filter(({ note }) => !note?.startsWith('Only you')).map(listedAs));
  const hasLost = names.some((name, at) => offered.has(name) && !kept.includes(letters[at]));
  if (cost.over && !hasLost) faults.push(`${id} is said to be over budget, and loses nothing`);
  const allowed = scene.offers ? 0 : 0.02 * loads.length;
  if (wrong.length > allowed)
    faults.push(`${id} is not sent ${wrong.slice(0, 8).join(', ')} as predicted (${wrong.length} in all)`);
  return { faults, skills: loads.length, wrong: wrong.length };
}
