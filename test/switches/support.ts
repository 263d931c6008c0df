import { skillText } from '../support/files';
import { tempHome } from '../support/home';

export const SETTINGS = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/config.toml',
  copilot: '.copilot/settings.json',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/opencode.json',
  qwen: '.qwen/settings.json',
  pi: '.pi/agent/settings.json',
  openclaw: '.openclaw/openclaw.json',
};
export const EIGHT = Object.keys(SETTINGS);

export const withFields = (name, fields) => ({ 'SKILL.md': skillText(name).replace('\n---\n', `\n${fields}\n---\n`) });
export const manual = (name) => withFields(name, 'disable-model-invocation: true');

/** The library is the shared root, and Claude Code's root links to it, so that no placement can keep a skill from anyone. */
export async function exposedHome({ harnesses = EIGHT, names = ['notes', 'pdf'], files = {}, config = {} } = {}) {
  const listed = Array.isArray(harnesses) ? Object.fromEntries(harnesses.map((id) => [id, true])) : harnesses;
  const skills = Object.fromEntries(names.map((name) => [name, { 'SKILL.md': skillText(name) }]));
  const home = tempHome({
    config: { library: '~/.agents/skills', harnesses: listed, ...config },
    files: { '.agents/skills': skills, ...files },
  });
  home.link('.claude/skills', '.agents/skills');
  await home.sync();
  return home;
}

export const flip = (home, harnesses, skill, on, more = {}) =>
  home.run('sync.switch', { harnesses: [harnesses].flat(), skills: [skill], on, ...more });

/** By harness: what its model is sent of a skill. */
export async function sentOf(home, skill, dir?) {
  const { harnesses } = await home.run('catalog.diagnose', { dir });
  const of = ({ loads }) =>
    loads
      .filter(({ name }) => name.replace(/^.*:/, '') === skill)
      .map(({ sent }) => sent)
      .join() || 'gone';
  return Object.fromEntries(harnesses.map((harness) => [harness.id, of(harness)]));
}

export async function cellOf(home, skill, harness, project?) {
  const { rows, columns, cells } = await home.run('catalog.grid', { project });
  const row = rows.find(({ name, origin }) => name === skill && origin === 'library');
  return cells[row.cells[columns.findIndex(({ id }) => id === harness)]];
}

/** A plugin that Claude Code and Codex both have on. */
export function pluginFiles(home, skills) {
  const claude = '.claude/plugins/cache/shop/kit/1';
  const plugin = { '.claude-plugin/plugin.json': '{ "name": "kit" }', skills };
  return {
    [claude]: plugin,
    '.codex/plugins/cache/shop/kit/1.0.0': plugin,
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'kit@shop': [{ installPath: home.path(claude) }] },
    }),
    [SETTINGS['claude-code']]: '{ "enabledPlugins": { "kit@shop": true } }',
    [SETTINGS.codex]: '[plugins."kit@shop"]\nenabled = true\n',
  };
}
