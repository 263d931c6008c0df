import { defineHarness, evidence } from '../harness';
import { toleranceOf } from './tolerance';

const CLIENT = '@qwen-code/qwen-code 0.24.4';

export const QWEN = defineHarness(
  { id: 'qwen', name: 'Qwen Code' },
  {
    by: evidence('executed', CLIENT),
    roots: [{ path: '.qwen/skills', owned: ['auto-skill-*'] }, '.agents/skills', '~/.qwen/skills', '~/.agents/skills'],
    overrides: [{ variable: 'QWEN_HOME', replaces: '~/.qwen' }],
    installSigns: { programs: ['qwen'], state: ['~/.qwen/installation_id'] },
    walk: 'cwd',
    sameName: 'first',
    naming: { valid: /^[\p{L}\p{N}_:.-]+$/u },
    followsLinks: true,
    followsLinkedFile: true,
    hardLinks: true,
    mergesLinks: false,
    depth: 1,
    dotFolders: true,
    nested: false,
    nodeModules: true,
    ignoreFiles: false,
    rootFile: 'ignored',
    tolerates: toleranceOf('qwen'),
    switches: {
      files: ['~/.qwen/settings.json', '.qwen/settings.json'],
      local: '.qwen/settings.json',
      at: ['skills', 'disabled'],
      shape: 'names',
      defaults: ['defaultDisabled', 'enabled'],
      plugins: 'by-bare-name',
      ignoresCase: true,
    },
    extraFolders: { at: ['skills', 'directories'] },
    manual: 'flag',
    bundled: {
      clash: 'replaces',
      names: `
        batch browser-use computer-use dataviz extension-creator goal-draft loop new-app qc-helper review
        simplify stuck workflow-authoring workflow-creator`.match(/\S+/g)!,
    },
    plugins: { registry: 'extensions', at: '~/.qwen/extensions', manifests: ['qwen-extension.json'], prefixed: true },
    prompt: { overhead: 98, waitsForPaths: true },
  },
  { by: evidence('docs', CLIENT), reloads: true, skillHooks: true },
);
