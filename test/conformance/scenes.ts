// Homes in which Skillkeep switches skills, and what each client must then offer. Paths are as in `layout.ts`.
import { sha256 } from '../../main/core/tree';
import { CLIENTS } from './compare';
import { randomFrom } from './layout';

/** Those that have a switch of their own. */
export const SWITCHED = CLIENTS.filter((id) => id !== 'cline' && id !== 'continue');
const BUDGETED = ['claude-code', 'codex', 'copilot'];
const LIBRARY = 'home/.skillkeep/skills';
const json = JSON.stringify;
const skill = (name, more = '', description = `About ${name}.`) =>
  `---\nname: ${name}\ndescription: ${json(description)}\n${more}---\nThe steps of ${name}.\n`;
const skillsIn = (folder, names, more) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}/SKILL.md`, skill(name, more)]));
const GUARD =
  'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./check.sh\n';

/** A skill for each client that is off for it alone. */
const ALONE = SWITCHED.map((id) => `not-${id}`);
const DISABLE = SWITCHED.map((id) => ['disable', id, '--skill', `not-${id}`]);
/** Manual by the flag, by the sidecar, and by the config. */
export const MANUAL = ['flagged', 'explicit', 'chosen'];
const manualIn = (folder) => ({
  ...skillsIn(folder, ['flagged'], 'disable-model-invocation: true\n'),
  ...skillsIn(folder, ['explicit', 'chosen']),
  [`${folder}/explicit/agents/openai.yaml`]: 'policy:\n  allow_implicit_invocation: false\n',
  [`${folder}/chosen/agents/openai.yaml`]:
    'interface:\n  display_name: Chosen\npolicy:\n  allow_implicit_invocation: true',
});
const offeredAlone = (id, name) => name !== `not-${id}` && !MANUAL.includes(name);

const THEIR_SETTINGS = {
  'home/.claude/settings.json': '{\n  "theme": "dark",\n  "skillOverrides": { "not-claude-code": "name-only" }\n}\n',
  'home/.codex/config.toml':
    '# Mine.\nmodel_reasoning_effort = "low"\n\n[projects."/elsewhere"]\ntrust_level = "trusted"\n',
  'home/.copilot/settings.json': '// Mine.\n{ "disabledSkills": ["other"] }',
  'home/dotfiles/gemini.json': '{\r\n\t// Mine.\r\n\t"skills": {}\r\n}\r\n',
  'home/.config/opencode/opencode.jsonc': '{\n  // Mine.\n  "permission": { "skill": { "*": "allow" } },\n}\n',
  'home/.openclaw/openclaw.json': "// Mine.\n{ skills: { entries: { 'not-openclaw': { enabled: true } } } }\n",
  'home/.pi/agent/settings.json': '{"quietStartup":true}',
};

/** One plugin, as each client installs it, with the same skills as the library. */
function pluginsWith(names) {
  const places = {
    claude: 'home/.claude/plugins/cache/shop/kit/1',
    codex: 'home/.codex/plugins/cache/shop/kit/1.0.0',
    copilot: 'home/.copilot/installed-plugins/shop/kit',
    gemini: 'home/.gemini/extensions/kit',
    qwen: 'home/.qwen/extensions/kit',
    openclaw: 'home/.openclaw/extensions/kit',
    pi: 'home/packages/kit',
  };
  const market = 'home/.claude/plugins/marketplaces/shop';
  const manifest = json({ name: 'kit', version: '1.0.0', skills: ['./skills', './more/listed'] });
  const installed = { name: 'kit', marketplace: 'shop', installed_at: '2027-01-01T00:00:00Z', enabled: true };
  return Object.assign(
    {
      'home/.claude/plugins/installed_plugins.json': json({
        version: 2,
        plugins: { 'kit@shop': [{ scope: 'user', installPath: `BASE/${places.claude}`, version: '1' }] },
      }),
      'home/.claude/plugins/known_marketplaces.json': json({
        shop: {
          source: { source: 'github', repo: 'example/shop' },
          installLocation: `BASE/${market}`,
          lastUpdated: installed.installed_at,
        },
      }),
      [`${market}/.claude-plugin/marketplace.json`]: json({
        name: 'shop',
        owner: { name: 'shop' },
        plugins: [{ name: 'kit', source: './kit', skills: ['./more/by-entry'] }],
      }),
      'home/.claude/settings.json': json({ enabledPlugins: { 'kit@shop': true } }),
      'home/.codex/config.toml': '[plugins."kit@shop"]\nenabled = true\n',
      'home/.copilot/config.json': json({ installedPlugins: [{ ...installed, cache_path: `BASE/${places.copilot}` }] }),
      'home/.copilot/settings.json': json({ skillDirectories: ['BASE/home/extra'] }),
      'home/.config/opencode/opencode.json': json({ skills: { paths: ['~/extra'] } }),
      'home/.qwen/settings.json': json({ skills: { directories: ['~/extra'], defaultDisabled: ['dormant'] } }),
      'home/.openclaw/openclaw.json': json({ skills: { load: { extraDirs: ['~/extra'] } } }),
      'home/.pi/agent/settings.json': json({ packages: ['../../packages/kit'], skills: ['~/extra'] }),
      [`${places.gemini}/gemini-extension.json`]: json({ name: 'kit', version: '1.0.0' }),
      [`${places.qwen}/qwen-extension.json`]: json({ name: 'kit', version: '1.0.0' }),
      'home/.gemini/extensions/old/gemini-extension.json': json({ name: 'old', version: '1.0.0' }),
      'home/.gemini/extensions/extension-enablement.json': json({ old: { overrides: ['!BASE/*'] } }),
      'home/.claude/skills/lying/.claude-plugin/plugin.json': json({ name: 'lying' }),
      'home/.claude/commands/plain.md': 'Hidden by the skill.\n',
      ...skillsIn('home/.gemini/extensions/old/skills', ['retired']),
      ...skillsIn('home/.claude/skills/lying/skills', ['in-root']),
      ...skillsIn('home/extra', ['extra', 'dormant']),
    },
    ...Object.values(places).map((folder) => ({
      [`${folder}/.claude-plugin/plugin.json`]: manifest,
      ...skillsIn(`${folder}/skills`, names),
      ...skillsIn(`${folder}/more`, ['listed', 'by-entry', 'unlisted']),
    })),
  );
}

const SWITCHING = {
  'shared roots': {
    files: {
      ...skillsIn(LIBRARY, ['plain', ...ALONE]),
      ...manualIn(LIBRARY),
      ...skillsIn(LIBRARY, ['guarded'], GUARD),
    },
    commands: [...DISABLE, ['enable', '--skill', 'chosen', '--manual']],
    offers: (id, name) => (name === 'guarded' ? id === 'claude-code' || id === 'qwen' : offeredAlone(id, name)),
    startsByHand: true,
  },
  'the library is a root, and roots link into dotfiles': {
    config: { library: '~/dotfiles/skills' },
    files: {
      ...skillsIn('home/dotfiles/skills', ['plain', ...ALONE]),
      ...manualIn('home/dotfiles/skills'),
      ...THEIR_SETTINGS,
    },
    links: {
      'home/.agents/skills': 'home/dotfiles/skills',
      'home/.claude/skills': 'home/dotfiles/skills',
      'home/.gemini/settings.json': 'home/dotfiles/gemini.json',
    },
    commands: [...DISABLE, ['enable', '--skill', 'chosen', '--manual']],
    // OpenClaw prefers the library's own copy to a marked one, so there the skill is switched off.
    impossible: ['chosen'],
    offers: offeredAlone,
    startsByHand: true,
  },
  'linked clones': {
    files: {
      'home/src/kit/.claude-plugin/plugin.json': json({ name: 'kit' }),
      ...skillsIn('home/src/kit/skills', ['plain', ...ALONE]),
    },
    links: Object.fromEntries(
      ['plain', ...ALONE].flatMap((name) =>
        [LIBRARY, 'home/.agents/skills', 'home/.claude/skills'].map((root) => [
          `${root}/${name}`,
          root === 'home/.agents/skills' ? `home/src/kit/skills/${name}` : `home/.agents/skills/${name}`,
        ]),
      ),
    ),
    commands: DISABLE,
    offers: offeredAlone,
  },
  'plugins, extra folders and commands': {
    files: { ...skillsIn(LIBRARY, ['plain', 'given', ...ALONE]), ...pluginsWith(['given', ...ALONE]) },
    commands: DISABLE,
    // These two can switch a plugin off only as a whole, which the result must say.
    impossible: ['not-claude-code', 'not-pi'],
    offers: (id, name) =>
      /^(not-|plain|given)/.test(name) ? offeredAlone(id, name) || ['claude-code', 'pi'].includes(id) : undefined,
  },
  'one project': {
    files: {
      ...skillsIn(LIBRARY, ['plain', 'away', 'twin', 'only-here']),
      'work/shop/.claude/skills/twin/SKILL.md': skill('twin', '', 'Ours.'),
    },
    commands: [
      ['disable', '--skill', 'away', '--project', 'BASE/work/shop'],
      ['disable', 'claude-code', '--skill', 'twin', '--project', 'BASE/work/shop'],
      ['disable', '--skill', 'only-here'],
      ['enable', '--skill', 'only-here', '--project', 'BASE/work/shop'],
    ],
    impossible: ['away', 'only-here'],
    offers(id, name) {
      if (name === 'away') return ['codex', 'copilot', 'pi', 'openclaw'].includes(id);
      if (name.startsWith('twin')) return id === 'claude-code' ? name === 'twin-project' : undefined;
      return name === 'plain' || id !== 'openclaw';
    },
  },
};

const WORDS = [
  'review',
  'the',
  'changes',
  "user's",
  '"quoted"',
  'a<b>',
  'R&D',
  '—',
  'naïve',
  '周报',
  'deploy\n',
  'tests',
];

function crowded(seed, amount, settings = {}, env = {}) {
  const random = randomFrom(seed);
  const upTo = (most) => Math.floor(random() * most);
  const files = { ...settings };
  for (let at = 0; at < amount; at++) {
    const name = `${WORDS[upTo(3)]}${'-x'.repeat(upTo(6))}-${at}`;
    const description = Array.from(
      { length: 2 + upTo(upTo(8) === 0 ? 150 : 70) },
      () => WORDS[upTo(WORDS.length)],
    ).join(' ');
    const root = [LIBRARY, 'work/shop/.claude/skills', 'work/shop/.agents/skills', 'home/.copilot/skills'][
      Math.max(0, upTo(20) - 16)
    ];
    files[`${root}/${name}/SKILL.md`] = skill(
      name,
      upTo(9) === 0 ? 'when_to_use: When asked.\n' : '',
      `Use ${description}.`,
    );
    // The counter's time is in the distant past, so that the order does not change as the recording ages.
    if (at % 25 === 3 && seed % 2 === 0)
      files.usage = { ...files.usage, [name]: { usageCount: 1 + upTo(9), lastUsedAt: 1e12 } };
  }
  const { usage, ...rest } = files;
  return {
    clients: BUDGETED,
    env,
    files: { ...rest, ...(usage && { 'home/.claude.json': json({ skillUsage: usage }) }) },
  };
}

const CROWDED = {
  '30 skills': crowded(1, 30),
  '94 skills': crowded(2, 94),
  '213 skills': crowded(3, 213),
  '700 skills': crowded(4, 700),
  'smaller budgets': crowded(
    6,
    150,
    {
      'home/.claude/settings.json': json({
        skillListingBudgetFraction: 0.005,
        skillListingMaxDescChars: 200,
        skillOverrides: { loop: 'off' },
      }),
      'home/.codex/config.toml': '[skills]\nmax_context_tokens = 1200\n',
      'home/.claude/commands/ship.md': '---\ndescription: Ships it.\n---\nShip.\n',
    },
    { SKILL_CHAR_BUDGET: '6000' },
  ),
  'other models': crowded(7, 600, {
    'home/.claude/settings.json': json({ model: 'claude-sonnet-4-5[1m]' }),
    'home/.codex/config.toml': 'model = "gpt-6.2-sol"\n\n[features]\nomit_skill_descriptions = false\n',
  }),
};

export function sceneOf({ config, clients = SWITCHED, files, ...rest }) {
  const harnesses = Object.fromEntries((clients === SWITCHED ? CLIENTS : clients).map((id) => [id, true]));
  const all = {
    ...files,
    'home/.skillkeep/config.yaml': json({ ...config, harnesses }),
    'work/shop/README.md': 'Shop\n',
  };
  const scene = {
    dir: 'work/shop',
    env: {},
    links: {},
    hardLinks: {},
    commands: [],
    impossible: [],
    clients,
    files: all,
    ...rest,
  };
  return { ...scene, digest: sha256(json(scene)).slice(0, 12) };
}

export const SCENES = Object.entries({ ...SWITCHING, ...CROWDED }).map(([name, scene]) => ({
  name,
  ...sceneOf(scene),
}));
