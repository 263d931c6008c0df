import { ANY_DEPTH, defineHarness, evidence } from '../harness';
import { toleranceOf } from './tolerance';

export const COPILOT = defineHarness(
  { id: 'copilot', name: 'Copilot CLI' },
  {
    by: evidence('executed', '@github/copilot 1.0.102'),
    roots: [
      '.github/skills',
      '.agents/skills',
      { path: '.claude/skills', notAtHome: true },
      '~/.copilot/skills',
      '~/.agents/skills',
    ],
    overrides: [
      { variable: 'COPILOT_HOME', replaces: '~/.copilot', drops: ['~/.agents/skills'] },
      { variable: 'COPILOT_SKILLS_DIRS', adds: '', separator: ',' },
    ],
    installSigns: { programs: ['copilot'], state: ['~/.cache/copilot'] },
    walk: 'up-to-home',
    sameName: 'first',
    naming: { valid: /^[a-z\d][\w.: -]*$/i, hyphenates: / /g },
    followsLinks: true,
    followsLinkedFile: true,
    hardLinks: true,
    mergesLinks: true,
    depth: ANY_DEPTH,
    dotFolders: false,
    nested: false,
    nodeModules: true,
    ignoreFiles: false,
    rootFile: 'only',
    tolerates: toleranceOf('copilot'),
    switches: { files: ['~/.copilot/settings.json'], at: ['disabledSkills'], shape: 'names' },
    bundled: { clash: 'replaces', names: ['customize-cloud-agent', 'github-pr-media'] },
    prompt: { overhead: 91, budget: { characters: 15_000, loses: 'descriptions' }, hides: ['manual-only'] },
  },
);
