import { ANY_DEPTH, defineHarness, evidence } from '../harness';
import { toleranceOf } from './tolerance';

const CLIENT = '@mariozechner/pi-coding-agent 0.73.1';

export const PI = defineHarness(
  { id: 'pi', name: 'Pi' },
  {
    by: evidence('executed', CLIENT),
    roots: [
      { path: '.pi/skills', looseFiles: true },
      { path: '.agents/skills', walk: 'up-always', notAtHome: true },
      { path: '~/.pi/agent/skills', looseFiles: true },
      '~/.agents/skills',
    ],
    overrides: [{ variable: 'PI_CODING_AGENT_DIR', replaces: '~/.pi/agent' }],
    installSigns: { programs: ['pi'], state: ['~/.pi/agent/auth.json'] },
    walk: 'cwd',
    sameName: 'first',
    naming: {},
    followsLinks: true,
    followsLinkedFile: true,
    hardLinks: true,
    mergesLinks: true,
    depth: ANY_DEPTH,
    dotFolders: false,
    nested: false,
    nodeModules: false,
    ignoreFiles: true,
    rootFile: 'only',
    tolerates: toleranceOf('pi'),
    switches: {
      files: ['~/.pi/agent/settings.json', '.pi/settings.json'],
      strict: true,
      at: ['skills'],
      shape: 'paths',
      plugins: 'never',
    },
    extraFolders: { at: ['skills'], first: true },
    manual: 'flag',
    plugins: { registry: 'pi', at: '~/.pi/agent/git', manifests: ['package.json'], lists: 'replaces', prefixed: false },
    prompt: { overhead: 97, path: 'absolute' },
  },
  { by: evidence('docs', CLIENT), reloads: false },
);
