import path from 'node:path';
import { tempFolder } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { bareRepository, git, steps } from './repositories';

export const TOKEN = ['ghp', 'Zq7Lm2Xv9Rt4Kd8Wn3Bc6Hj1Fs5Pg0Ya7Ue2'].join('_');

export function machine(remote, names = [], config = {}) {
  const library = Object.fromEntries(names.map((name) => [name, { 'SKILL.md': steps(path.basename(name)) }]));
  const home = tempHome({ config: { remote: remote.dir, ...config }, library });
  return {
    ...home,
    exchange: (input) => home.run('sources.syncRemote', input),
    edit: (name, changes) => home.write(`${LIBRARY}/${name}/SKILL.md`, steps(name, changes)),
    text: (name) => home.read(`.claude/skills/${name}/SKILL.md`),
  };
}

export async function inTurn(...machines) {
  for (const each of machines) await each.exchange();
}

export async function pair(names = ['notes', 'pdf']) {
  const remote = bareRepository();
  const [a, b] = [machine(remote, names), machine(remote)];
  await inTurn(a, b);
  return { remote, a, b };
}

/** Commits to the remote as a person with a clone would. */
export function byHand(remote, change) {
  const clone = tempFolder();
  git(clone, 'clone', '-q', remote.dir, '.');
  change(clone);
  git(clone, 'add', '-A');
  git(clone, 'commit', '-q', '-m', 'By hand');
  git(clone, 'push', '-q', 'origin', 'HEAD:main');
}
