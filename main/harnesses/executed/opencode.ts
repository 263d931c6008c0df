import { ANY_DEPTH, defineHarness, evidence } from '../harness';
import { toleranceOf } from './tolerance';

export const OPENCODE = defineHarness(
  { id: 'opencode', name: 'OpenCode' },
  {
    by: evidence('executed', 'opencode-ai 1.19.5'),
    roots: [
      '.opencode/skills',
      { path: '.opencode/skill', odd: true },
      { path: '.agents/skills', dotFolders: true },
      { path: '.claude/skills', dotFolders: true },
      '~/.config/opencode/skills',
      { path: '~/.config/opencode/skill', odd: true },
      { path: '~/.opencode/skills', odd: true },
      { path: '~/.agents/skills', dotFolders: true },
      { path: '~/.claude/skills', dotFolders: true },
    ],
    overrides: [
      { variable: 'XDG_CONFIG_HOME', replaces: '~/.config' },
      { variable: 'OPENCODE_CONFIG_DIR', adds: 'skills' },
      { variable: 'OPENCODE_DISABLE_CLAUDE_CODE_SKILLS', drops: ['.claude/skills', '~/.claude/skills'] },
      {
        variable: 'OPENCODE_DISABLE_EXTERNAL_SKILLS',
        drops: ['.claude/skills', '~/.claude/skills', '.agents/skills', '~/.agents/skills'],
      },
    ],
    installSigns: { programs: ['opencode'], state: ['~/.local/share/opencode'] },
    walk: 'up-always',
    sameName: 'unpredictable',
    naming: {},
    followsLinks: true,
    followsLinkedFile: true,
    hardLinks: true,
    mergesLinks: false,
    depth: ANY_DEPTH,
    dotFolders: false,
    nested: true,
    nodeModules: true,
    ignoreFiles: false,
    rootFile: 'also',
    tolerates: toleranceOf('opencode'),
    switches: {
      files: [
        '~/.config/opencode/opencode.json',
        '~/.config/opencode/opencode.jsonc',
        'opencode.json',
        'opencode.jsonc',
      ],
      at: ['permission', 'skill'],
      shape: 'map',
      off: 'deny',
    },
    bundled: { clash: 'replaces', names: ['customize-opencode'] },
    prompt: { overhead: 97, path: 'absolute' },
  },
);
