import { execFileSync } from 'node:child_process';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';

export const SHOP = 'src/shop';
export const THREE = { 'claude-code': true, codex: true, continue: true };

export function git(home, folder, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const options = { cwd: home.path(folder), env: { ...home.host.env, GIT_CONFIG_NOSYSTEM: '1' }, stdio: 'pipe' };
  return execFileSync('git', [...identity, ...args], options).toString();
}

export function commit(home, folder = SHOP) {
  if (!home.exists(`${folder}/.git`)) git(home, folder, 'init', '-q', '-b', 'main');
  git(home, folder, 'add', '-A');
  git(home, folder, 'commit', '-qm', 'Change', '--allow-empty');
}

export const gitStatus = (home, folder = SHOP) => git(home, folder, 'status', '--porcelain', '-uall');

export const ownSkill = (name, body) => ({ 'SKILL.md': skillText(name, body), 'scripts/deep/run.sh': 'echo 1\n' });

/** A home with one registered repository, whose files are committed. */
export function shopHome({ files = {}, project = {}, harnesses = THREE, config = {}, ...rest } = {}) {
  const home = tempHome({
    config: { harnesses, projects: [{ path: `~/${SHOP}`, ...project }], ...config },
    files: { [SHOP]: { 'README.md': 'Shop\n', ...files } },
    ...rest,
  });
  commit(home);
  return home;
}

export const ofProjects = ({ findings }) => findings.filter(({ kind }) => /^(project|context)-/.test(kind));

export async function choose(home, choice, more = {}) {
  const [{ id }] = ofProjects(await home.run('sync.status'));
  return home.run('library.resolve', { id, choice, ...more });
}
