import { ANY_DEPTH, defineHarness, evidence, type Claims, type Harness } from './harness';

const pathTables = evidence(
  'reported',
  'vercel-labs/skills src/agents.ts; runkids/skillshare internal/config/targets.yaml',
  '2026-07-21',
);
const folder = (...folders: string[]): Claims => ({ by: pathTables, installSigns: { folders } });
const skillsIn = (...folders: string[]): string[] => folders.map((name) => `${name}/skills`);
const atHome = (...folders: string[]): string[] => folders.map((name) => `~/${name}/skills`);

const WARP_ALSO_READS = [
  '.agents',
  '.claude',
  '.codex',
  '.cursor',
  '.gemini',
  '.copilot',
  '.factory',
  '.github',
  '.opencode',
];
const CRUSH_USER_ROOTS = atHome('.config/crush', '.config/agents', '.agents', '.claude');

/** Harnesses known from their source, their docs or reports. None of them was run. */
export const DOCUMENTED: Harness[] = [
  defineHarness(
    { id: 'cursor', name: 'Cursor' },
    {
      by: evidence('docs', 'https://cursor.com/docs/skills'),
      roots: [
        ...skillsIn('.agents', '.cursor', '.claude', '.codex'),
        ...atHome('.agents', '.cursor', '.claude', '.codex'),
      ],
      depth: ANY_DEPTH,
      naming: { byFolder: true },
      manual: 'flag',
    },
    folder('~/.cursor'),
  ),
  defineHarness(
    { id: 'antigravity', name: 'Antigravity' },
    {
      by: evidence('reported', 'agent-ecosystem/agent-skill-implementation at cb3708f; path lists of installers'),
      roots: [
        '.agents/skills',
        { path: '.agent/skills', odd: true },
        '~/.gemini/config/skills',
        ...atHome('.gemini/antigravity-cli', '.gemini/antigravity').map((path) => ({ path, odd: true })),
      ],
      installSigns: { programs: ['agy'], folders: ['~/.gemini/antigravity'] },
      depth: 1,
      sameName: 'first',
    },
    { by: evidence('reported', 'https://github.com/vercel-labs/skills/issues/633', '2026-03'), followsLinks: false },
  ),
  defineHarness(
    { id: 'windsurf', name: 'Windsurf' },
    {
      by: evidence('docs', 'https://docs.windsurf.com/windsurf/cascade/skills'),
      roots: ['.windsurf/skills', '~/.codeium/windsurf/skills'],
    },
    {
      by: evidence('reported', 'A summary of https://docs.devin.ai/desktop/cascade/skills', '2026-11-17'),
      roots: [...skillsIn('.devin', '.agents'), ...atHome('.config/devin', '.agents')],
    },
    folder('~/.codeium/windsurf'),
  ),
  defineHarness(
    { id: 'roo', name: 'Roo Code', legacy: true },
    {
      by: evidence('source', 'RooCodeInc/Roo-Code at cb83656718, src/services/skills/SkillsManager.ts', '2026-04-14'),
      roots: [...skillsIn('.roo', '.agents'), ...atHome('.roo', '.agents')],
      followsLinks: true,
      depth: 1,
      sameName: 'first',
      reloads: true,
      tolerates: { 'name-mismatch': false, 'long-description': false },
    },
    folder('~/.roo'),
  ),
  defineHarness(
    { id: 'zed', name: 'Zed' },
    {
      by: evidence('docs', 'https://zed.dev/docs/ai/skills'),
      roots: [{ path: '.agents/skills', needsTrust: true }, '~/.agents/skills'],
      walk: 'git-root',
      followsLinks: true,
      depth: 1,
      sameName: 'first',
      reloads: true,
      prompt: { overhead: 0, budget: { spending: 'in-order', characters: 50_000 } },
      manual: 'flag',
      tolerates: { 'name-mismatch': false, 'long-description': false },
    },
    folder('~/.config/zed', '~/AppData/Roaming/Zed'),
  ),
  defineHarness(
    { id: 'replit', name: 'Replit' },
    { by: evidence('reported', 'A summary of https://docs.replit.com/replitai/skills'), roots: ['.agents/skills'] },
    { by: pathTables, roots: ['~/.config/agents/skills'] },
  ),
  defineHarness(
    { id: 'junie', name: 'Junie' },
    {
      by: evidence('reported', 'Summaries of https://junie.jetbrains.com/docs/agent-skills.html'),
      roots: ['.junie/skills', { path: '.agents/skills', needsTrust: true }, ...atHome('.junie', '.agents')],
    },
    folder('~/.junie'),
  ),
  defineHarness(
    { id: 'openhands', name: 'OpenHands' },
    {
      by: evidence(
        'source',
        'OpenHands/software-agent-sdk at 611629e69, openhands-sdk/openhands/sdk/skills',
        '2026-08-22',
      ),
      roots: [
        ...skillsIn('.agents', '.openhands'),
        { path: '.openhands/microagents', odd: true },
        '~/.agents/skills',
        { path: '~/.openhands/skills', owned: ['installed'], reserved: ['installed'] },
        { path: '~/.openhands/microagents', odd: true },
      ],
      walk: 'cwd-and-git-root',
      followsLinks: true,
      depth: 1,
      sameName: 'first',
      tolerates: { 'name-mismatch': false },
    },
    folder('~/.openhands'),
  ),
  defineHarness(
    { id: 'goose', name: 'Goose' },
    {
      by: evidence('source', 'aaif-goose/goose, crates/goose/src/skills/mod.rs'),
      roots: [
        ...skillsIn('.agents', '.goose', '.claude'),
        ...atHome('.agents', '.config/goose', '.claude', '.config/agents'),
      ],
      walk: 'cwd',
      followsLinks: true,
      followsLinkedFile: false,
      depth: ANY_DEPTH,
      sameName: 'first',
    },
    folder('~/.config/goose'),
  ),
  defineHarness(
    { id: 'hermes', name: 'Hermes' },
    {
      by: evidence('source', 'NousResearch/hermes-agent, agent/skill_utils.py'),
      roots: [
        ...skillsIn('.hermes', '.agents').map((path) => ({ path, needsTrust: true })),
        { path: '~/.hermes/skills', owned: ['.hub', '.archive'], reserved: ['.hub', '.archive'] },
      ],
      overrides: [{ variable: 'HERMES_HOME', replaces: '~/.hermes' }],
      installSigns: { state: ['~/.hermes/config.yaml'] },
      walk: 'git-root',
      followsLinks: true,
      depth: ANY_DEPTH,
      sameName: 'first',
      switches: { files: ['~/.hermes/config.yaml'], at: ['skills', 'disabled'], shape: 'names' },
      prompt: { overhead: 8, description: 60 },
    },
  ),
  defineHarness(
    { id: 'aider-desk', name: 'AiderDesk' },
    {
      by: evidence('source', 'hotovo/aider-desk at 194a0e10, src/main/skills/skill-manager.ts', '2026-08-22'),
      roots: ['.aider-desk/skills', '~/.aider-desk/skills'],
      overrides: [{ variable: 'AIDER_DESK_HOME_DIR', replaces: '~/.aider-desk' }],
      installSigns: { folders: ['~/.aider-desk'] },
      followsLinks: true,
      depth: 1,
      sameName: 'first',
    },
  ),
  defineHarness(
    { id: 'aider', name: 'Aider', support: 'converted' },
    {
      by: evidence('source', 'Aider-AI/aider at 5dc9490bb, aider/main.py', '2026-05-22'),
      installSigns: { programs: ['aider'], state: ['~/.aider/installs.json'] },
    },
  ),
  defineHarness(
    { id: 'amp', name: 'Amp' },
    {
      by: evidence('reported', 'Summaries of https://ampcode.com/docs/customize/skills'),
      roots: [
        ...atHome('.config/agents', '.agents'),
        { path: '~/.config/amp/skills', own: true },
        { path: '.agents/skills', own: true },
        '.claude/skills',
        '~/.claude/skills',
      ],
      sameName: 'first',
    },
    folder('~/.config/amp'),
  ),
  defineHarness(
    { id: 'kiro', name: 'Kiro' },
    {
      by: evidence('reported', 'Summaries of https://kiro.dev/docs/skills/'),
      roots: ['.kiro/skills', '~/.kiro/skills'],
    },
    { by: evidence('reported', 'kirodotdev/Kiro issues 6401, 8265 and 9070', '2026-06'), followsLinks: false },
    folder('~/.kiro'),
  ),
  defineHarness(
    { id: 'kilo', name: 'Kilo Code' },
    {
      by: evidence('docs', 'https://kilo.ai/docs/customize/skills'),
      roots: [...skillsIn('.kilo', '.agents', '.claude'), '~/.kilo/skills'],
      depth: 1,
      sameName: 'first',
    },
    { ...folder('~/.kilo', '~/.kilocode'), roots: [{ path: '~/.kilocode/skills', odd: true }] },
  ),
  defineHarness(
    { id: 'crush', name: 'Crush' },
    {
      by: evidence(
        'source',
        'charmbracelet/crush at 37f36e938, internal/config/load.go and internal/skills/skills.go',
        '2026-08-21',
      ),
      roots: [...skillsIn('.agents', '.crush', '.claude', '.cursor'), ...CRUSH_USER_ROOTS],
      overrides: [{ variable: 'CRUSH_SKILLS_DIR', adds: '', drops: CRUSH_USER_ROOTS }],
      walk: 'cwd-and-git-root',
      followsLinks: true,
      depth: ANY_DEPTH,
      sameName: 'last-path',
      tolerates: { 'name-mismatch': false, 'long-description': false },
    },
    folder('~/.config/crush'),
  ),
  defineHarness(
    { id: 'warp', name: 'Warp' },
    {
      by: evidence('source', 'warpdotdev/warp, crates/ai/src/skills/skill_provider.rs'),
      roots: [...skillsIn('.warp', ...WARP_ALSO_READS), ...atHome('.warp', ...WARP_ALSO_READS)],
      followsLinks: true,
      sameName: 'distinct',
    },
    folder('~/.warp'),
  ),
  defineHarness(
    { id: 'droid', name: 'Factory Droid' },
    {
      by: evidence('reported', 'Summaries of https://docs.factory.ai/cli/configuration/skills'),
      roots: ['.factory/skills', '~/.factory/skills'],
    },
    folder('~/.factory'),
  ),
  defineHarness({ id: 'trae', name: 'Trae' }, { ...folder('~/.trae'), roots: ['.trae/skills', '~/.trae/skills'] }),
  defineHarness(
    { id: 'augment', name: 'Augment' },
    {
      by: evidence('reported', 'A summary of https://docs.augmentcode.com/cli/skills'),
      roots: [...atHome('.augment', '.claude', '.agents'), ...skillsIn('.augment', '.claude', '.agents')],
      sameName: 'first',
    },
    folder('~/.augment'),
  ),
];
