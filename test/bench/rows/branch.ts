import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../../../shared/text';
import { contentOf, differences, generateSkills } from '../support/corpus';
import { duration, judged } from '../support/figures';
import { commitAll, git } from '../support/home';
import { calm } from './live';

/** Half of the library differs between the branches: most of those are edited, a tenth added and a tenth removed. */
function makeBranches({ folder, names }) {
  const changes = Math.ceil(names.length / 2);
  const tenth = Math.floor(changes / 10);
  commitAll(folder);
  git(folder, 'checkout', '-qb', 'other');
  generateSkills(folder, tenth, 'added');
  for (const name of names.slice(0, tenth)) fs.rmSync(path.join(folder, name), { recursive: true });
  for (const name of names.slice(tenth, changes - tenth)) {
    fs.appendFileSync(path.join(folder, name, 'SKILL.md'), 'Changed on the branch.\n');
    fs.writeFileSync(path.join(folder, name, 'branch.md'), `Notes on ${name}.\n`);
  }
  commitAll(folder);
  git(folder, 'checkout', '-q', 'main');
  return changes;
}

export async function branch(stage) {
  const library = stage.library(stage.skills);
  const changes = makeBranches(library);
  const home = stage.home(library);
  const roots = await home.sync();
  const daemon = await home.daemon();
  const switches = [];
  for (const name of ['other', 'main']) {
    await calm(daemon);
    await sleep(2000);
    const from = performance.now();
    git(library.folder, 'checkout', '-q', name);
    const lastWrite = () => daemon.named('steps').findLast(({ at }) => at > from)?.at;
    // The roots are compared only once the writes pause, since reading them takes the processor from the daemon.
    const isSettled = () => {
      if (!(performance.now() - lastWrite() > 3000)) return false;
      const wanted = contentOf(library.folder);
      return roots.every((root) => differences(wanted, contentOf(root)).length === 0);
    };
    await daemon.until('the mirrors to follow the branch', isSettled, { seconds: 300, everyMs: 1000 });
    await sleep(2000);
    switches.push({ ms: lastWrite() - from, raised: daemon.named('announce').filter(({ at }) => at > from).length });
  }
  return [
    judged(`Notifications from a branch switch that changes ${count(changes, 'skill')}`, {
      ours: `settled in ${duration(switches[0].ms)}, and back in ${duration(switches[1].ms)}`,
      value: Math.max(...switches.map(({ raised }) => raised)),
      format: String,
      must: 1,
    }),
  ];
}
