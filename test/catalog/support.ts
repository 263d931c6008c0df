import { skillText } from '../support/files';

export const on = (...ids) => Object.fromEntries(ids.map((id) => [id, true]));
export const skill = (name, body?) => ({ 'SKILL.md': skillText(name, body) });
export const withHeader = (header) => ({ 'SKILL.md': `---\n${header}\n---\nSteps.\n` });
export const REPOSITORY = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };

export const ofKind = ({ findings }, ...kinds) => findings.filter(({ kind }) => kinds.includes(kind));
export const choose = (home, { id }, choice, more = {}) => home.run('library.resolve', { id, choice, ...more });

/** By harness: the folders that it loads, relative to the home. */
export async function loaded(home, dir?) {
  const { harnesses } = await home.run('catalog.diagnose', { dir });
  const folders = ({ loads }) =>
    loads.map(({ path }) => path.slice(home.dir.length + 1, -'/SKILL.md'.length).replaceAll('\\', '/'));
  return Object.fromEntries(harnesses.map((harness) => [harness.id, folders(harness)]));
}
