// Sharing a large library between two homes, through a bare repository on the same disk.
import fs from 'node:fs';
import path from 'node:path';
import { count } from '../../../shared/text';
import { assertCopies } from '../support/corpus';
import { duration, judged, megabytes } from '../support/figures';
import { git } from '../support/home';

/** The peak is that of the largest process, which may be one of git's. */
async function exchange(home, way, amount) {
  const run = await home.cli('remote', 'sync', '--json');
  const crossed = JSON.parse(run.stdout)[way].length;
  if (crossed !== amount) throw new Error(`${count(crossed, 'skill')} ${way}, and not ${amount}.`);
  return run;
}

export async function remote(stage) {
  const { library, home } = await stage.shared(stage.large);
  const bare = stage.folder('remote');
  git(bare, 'init', '-q', '--bare', '-b', 'main');
  const empty = stage.library(0);
  fs.mkdirSync(empty.folder);
  const second = stage.home(empty, { mode: 'link' });
  for (const one of [home, second]) await one.cli('remote', 'set', bare);
  stage.atEnd(() => home.cli('remote', 'unset'));

  const runs = {
    'first push': await exchange(home, 'pushed', library.names.length),
    'first pull': await exchange(second, 'pulled', library.names.length),
  };
  assertCopies(library.folder, [empty.folder]);
  fs.appendFileSync(path.join(library.folder, library.names[0], 'SKILL.md'), 'One more line.\n');
  runs['one edit'] = await exchange(home, 'pushed', 1);

  const ours = Object.entries(runs).map(([name, { mb, ms }]) => `${name} ${megabytes(mb)} in ${duration(ms)}`);
  const value = Math.max(...Object.values(runs).map(({ mb }) => mb));
  const measure = `\`remote sync\` at ${count(library.names.length, 'skill')}, the highest peak of memory`;
  return [judged(measure, { ours: ours.join('; '), value, format: megabytes, must: 400, aim: 250 })];
}
