import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../main/core/tree';
import { ODD_TEXTS, PLAIN } from './texts';

export const SEEDS = Array.from({ length: 32 }, (_, index) => index + 1);

// Written out, not taken from the registry, so that a root missing from it is caught. Some are read by nobody.
const under = (folders) => folders.split(' ').map((folder) => `${folder}/skills`);
const USER_ROOTS = [
  ...under('.agents .agents .agents .claude .claude .codex .copilot .gemini .config/opencode .opencode .qwen .cline'),
  ...under('.openclaw .openclaw/workspace .openclaw/workspace/.agents .pi/agent .continue .config/agents .cursor'),
  '.config/opencode/skill',
];
const PROJECT_ROOTS = [
  ...under('.agents .agents .claude .claude .codex .github .gemini .opencode .qwen .cline .clinerules .pi .continue'),
  '.opencode/skill',
  'skills',
];
const VARIABLES = {
  CLAUDE_CONFIG_DIR: ['skills'],
  CODEX_HOME: ['skills'],
  COPILOT_HOME: ['skills'],
  COPILOT_SKILLS_DIRS: [''],
  GEMINI_CLI_HOME: ['.gemini/skills', '.agents/skills'],
  XDG_CONFIG_HOME: ['opencode/skills'],
  OPENCODE_CONFIG_DIR: ['skills'],
  QWEN_HOME: ['skills'],
  CLINE_DIR: ['skills'],
  OPENCLAW_STATE_DIR: ['skills', 'workspace/skills'],
  OPENCLAW_WORKSPACE_DIR: ['skills', '.agents/skills'],
  PI_CODING_AGENT_DIR: ['skills'],
  CONTINUE_GLOBAL_DIR: ['skills'],
};
const SHARED_NAMES = ['commit', 'deploy', 'notes', 'slides', 'triage', 'plan', 'audit', 'skill-creator', 'simplify'];

/** Mulberry32. */
export function randomFrom(seed) {
  let state = seed * 0x9e3779b9;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function settingsFor(name, level) {
  const json = JSON.stringify;
  return {
    'home/.claude/settings.json': json({ skillOverrides: { [name()]: 'off' }, enabledPlugins: { 'kit@shop': true } }),
    'home/.codex/config.toml': `[[skills.config]]\nname = "${name()}"\nenabled = false\n`,
    'home/.copilot/settings.json': json({ disabledSkills: [name()] }),
    'home/.gemini/settings.json': json({ skills: { disabled: [name().toUpperCase()] } }),
    'home/.qwen/settings.json': json({ skills: { disabled: [name()] } }),
    'home/.openclaw/openclaw.json': `// Mine\n{ skills: { entries: { '${name()}': { enabled: false } } } }`,
    'home/.pi/agent/settings.json': json({ skills: [`!${name()}`, `-skills/${name()}/SKILL.md`] }),
    [`${level}/.claude/settings.local.json`]: json({ skillOverrides: { [name()]: 'off' } }),
    [`${level}/.gemini/settings.json`]: json({ skills: { disabled: [name()] } }),
    [`${level}/.qwen/settings.json`]: json({ skills: { disabled: [name()] } }),
    [`${level}/.pi/settings.json`]: json({ skills: [`!${name()}`] }),
  };
}

/** A home and a project, as data. Paths are relative to the folder that it is built in, which BASE stands for. */
export function layoutOf(seed) {
  const random = randomFrom(seed);
  const chance = (share) => random() < share;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const top = pick(['home/src/shop', 'home/src/shop', 'work/shop']);
  const levels = [top, `${top}/packages`, `${top}/packages/web`];
  const layout = { dir: pick([top, top, ...levels]), env: {}, files: {}, links: {}, hardLinks: {}, skills: [] };
  const { files, links, skills } = layout;
  if (seed % 8 === 0) layout.dir = 'home';
  if (chance(0.8))
    Object.assign(files, {
      [`${top}/.git/HEAD`]: 'ref: refs/heads/main\n',
      [`${top}/.git/objects/.keep`]: '',
      [`${top}/.git/refs/.keep`]: '',
    });

  const roots = USER_ROOTS.map((root) => `home/${root}`);
  for (const [variable, inside] of Object.entries(VARIABLES)) {
    if (!chance(0.15)) continue;
    layout.env[variable] = `BASE/moved/${variable}`;
    files[`moved/${variable}/.keep`] = '';
    roots.push(...inside.map((root) => path.posix.join('moved', variable, root)));
  }
  if (chance(0.15)) layout.env[pick(['OPENCODE_DISABLE_CLAUDE_CODE_SKILLS', 'OPENCODE_DISABLE_EXTERNAL_SKILLS'])] = '1';
  const anyLevel = () => pick([layout.dir, layout.dir, top, ...levels, path.posix.dirname(top)]);
  const anyRoot = () => (chance(0.55) ? pick(roots) : `${anyLevel()}/${pick(PROJECT_ROOTS)}`);

  const taken = new Set();
  const write = (file, name, text = PLAIN) => {
    files[file] = text.replaceAll('NAME', name).replaceAll('MARK', `mark-${skills.length}`);
    skills.push(file);
    return file;
  };
  const stored = (name, text) => path.posix.dirname(write(`store/${skills.length}/${name}/SKILL.md`, name, text));
  const shapes = {
    plain: (at, name, text) => write(`${at}/SKILL.md`, name, text),
    renamed: (at, name, text) => write(`${at}-old/SKILL.md`, name, text),
    backup: (at, name) => write(`${at}.bak/SKILL.md`, name),
    dotted: (at, name) => write(`${path.posix.dirname(at)}/.${name}.tmp/SKILL.md`, name),
    grouped: (at, name, text) =>
      write(`${at}-group/${'deeper/'.repeat(pick([0, 0, 1, 4, 5]))}${name}/SKILL.md`, name, text),
    beside(at, name) {
      write(`${at}/SKILL.md`, name);
      pick([shapes.renamed, shapes.backup, shapes.dotted, shapes.grouped])(at, name);
    },
    lowerCase: (at, name) => write(`${at}/skill.md`, name),
    loose: (at, name) => write(`${at}.md`, name),
    nested(at, name, text) {
      write(`${at}/SKILL.md`, name, text);
      write(`${at}/${pick(['examples', 'node_modules', '.cache'])}/in-${name}/SKILL.md`, `in-${name}`);
    },
    linked: (at, name, text) => (links[at] = stored(name, text)),
    linkedEverywhere(at, name, text) {
      const target = (links[at] = stored(name, text));
      for (const other of [anyRoot(), anyRoot(), anyRoot()].map((root) => `${root}/${name}`)) {
        if (!taken.has(other)) links[other] = target;
        taken.add(other);
      }
    },
    linkedFile: (at, name) => (links[`${at}/SKILL.md`] = `${stored(name)}/SKILL.md`),
    hardLinked: (at, name) => (layout.hardLinks[`${at}/SKILL.md`] = `${stored(name)}/SKILL.md`),
    dead: (at) => (links[at] = 'store/gone'),
    fromPlugin(at, name) {
      files[`store/kit-${skills.length}/.claude-plugin/plugin.json`] = '{ "name": "kit" }';
      links[at] = path.posix.dirname(write(`store/kit-${skills.length}/skills/${name}/SKILL.md`, name));
    },
  };
  for (let index = 0; index < 130; index++) {
    const name = chance(0.4) ? pick(SHARED_NAMES) : `solo-${index}`;
    const at = `${anyRoot()}/${name}`;
    if (taken.has(at)) continue;
    taken.add(at);
    const shape = chance(0.55) ? shapes.plain : pick(Object.values(shapes));
    shape(at, name, chance(0.4) ? pick(Object.values(ODD_TEXTS)) : PLAIN);
  }

  if (chance(0.5))
    Object.assign(
      files,
      settingsFor(() => pick(SHARED_NAMES), layout.dir),
    );
  if (chance(0.3)) files['home/.agents/skills/.gitignore'] = `${pick(SHARED_NAMES)}/\nsolo-1*\n`;
  if (chance(0.15)) write(`${pick(roots)}/SKILL.md`, 'whole-root');
  if (chance(0.3)) write('home/.claude/skills/synced/from-account/SKILL.md', 'from-account');
  for (const client of ['gemini', 'qwen'].filter(() => chance(0.4))) {
    const name = pick(SHARED_NAMES);
    files[`home/.${client}/extensions/kit/${client}-extension.json`] = '{ "name": "kit", "version": "1.0.0" }';
    write(`home/.${client}/extensions/kit/skills/${name}/SKILL.md`, name);
  }
  if (chance(0.6)) addClaudePlugin(files, (folder) => write(`${folder}/skills/commit/SKILL.md`, 'commit'));
  // Past OpenClaw's limit for one root.
  if (seed % 15 === 0)
    for (let index = 0; index < 210; index++) shapes.plain(`home/.openclaw/skills/many-${index}`, `many-${index}`);
  return { ...layout, digest: sha256(JSON.stringify(layout)).slice(0, 12) };
}

function addClaudePlugin(files, addSkill) {
  const plugins = 'home/.claude/plugins';
  const folder = `${plugins}/cache/shop/kit/1.0.0`;
  const lastUpdated = '2026-01-01T00:00:00Z';
  const install = {
    scope: 'user',
    installPath: `BASE/${folder}`,
    version: '1.0.0',
    installedAt: lastUpdated,
    lastUpdated,
  };
  const market = {
    source: { source: 'github', repo: 'example/shop' },
    installLocation: `BASE/${plugins}/marketplaces/shop`,
    lastUpdated,
  };
  const listing = { name: 'shop', owner: { name: 'shop' }, plugins: [{ name: 'kit', source: './kit' }] };
  files[`${plugins}/installed_plugins.json`] = JSON.stringify({ version: 2, plugins: { 'kit@shop': [install] } });
  files[`${plugins}/known_marketplaces.json`] = JSON.stringify({ shop: market });
  files[`${plugins}/marketplaces/shop/.claude-plugin/marketplace.json`] = JSON.stringify(listing);
  files[`${folder}/.claude-plugin/plugin.json`] = '{ "name": "kit", "version": "1.0.0" }';
  addSkill(folder);
}

/** Writes a layout into an empty folder. Returns its home, starting folder and variables. */
export function build(layout, base) {
  const prepared = (relative) => {
    const file = path.join(base, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return file;
  };
  for (const [file, text] of Object.entries(layout.files))
    fs.writeFileSync(prepared(file), text.replaceAll('BASE', base));
  for (const [file, target] of Object.entries(layout.links)) fs.symlinkSync(path.join(base, target), prepared(file));
  for (const [file, target] of Object.entries(layout.hardLinks)) fs.linkSync(path.join(base, target), prepared(file));
  const dir = path.join(base, layout.dir);
  fs.mkdirSync(dir, { recursive: true });
  const env = Object.fromEntries(
    Object.entries(layout.env).map(([name, value]) => [name, value.replace('BASE', base)]),
  );
  return { home: path.join(base, 'home'), dir, env };
}
