import { defineHarness, evidence } from '../harness';
import { toleranceOf } from './tolerance';

const CLIENT = 'openclaw 2026.9.6';

export const OPENCLAW = defineHarness(
  { id: 'openclaw', name: 'OpenClaw' },
  {
    by: evidence('executed', CLIENT),
    // Its workspace is a configured folder, wherever it is started.
    roots: [
      { path: '~/.openclaw/workspace/skills', odd: true, followsLinks: false },
      { path: '~/.openclaw/workspace/.agents/skills', odd: true, followsLinks: false },
      '~/.agents/skills',
      '~/.openclaw/skills',
    ],
    overrides: [
      { variable: 'OPENCLAW_WORKSPACE_DIR', replaces: '~/.openclaw/workspace' },
      { variable: 'OPENCLAW_STATE_DIR', replaces: '~/.openclaw', drops: ['~/.agents/skills'] },
    ],
    installSigns: { programs: ['openclaw'], state: ['~/.openclaw/state'] },
    sameName: 'first',
    naming: {},
    followsLinks: true,
    followsLinkedFile: false,
    hardLinks: false,
    containedLinks: true,
    mergesLinks: false,
    depth: 6,
    dotFolders: false,
    nested: false,
    nodeModules: false,
    ignoreFiles: false,
    rootFile: 'only',
    tolerates: toleranceOf('openclaw'),
    limits: { skillsPerRoot: 200, fileBytes: 256_000 },
    switches: {
      files: ['~/.openclaw/openclaw.json'],
      at: ['skills', 'entries'],
      shape: 'map',
      values: { on: true, off: false },
      field: 'enabled',
      byKey: true,
    },
    extraFolders: { at: ['skills', 'load', 'extraDirs'] },
    manual: 'flag',
    plugins: {
      registry: 'openclaw',
      at: '~/.openclaw/extensions',
      manifests: ['openclaw.plugin.json', '.codex-plugin/plugin.json', '.claude-plugin/plugin.json'],
      lists: 'replaces',
      prefixed: false,
    },
    bundled: {
      clash: 'replaces',
      names: `
        1password add-model-provider apple-notes apple-reminders bear-notes blogwatcher blucli
        browser-automation camsnap canvas clawhub cloud-image-bake coding-agent configure-channel control-ui
        diagnose-gateway diagram-maker eightctl gemini gh-issues gifgrep github gog goplaces healthcheck
        himalaya mcporter meme-maker model-usage nano-pdf node-connect node-inspect-debugger notion obsidian
        openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag sherpa-onnx-tts
        skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac
        tmux trello visualize weather xurl`.match(/\S+/g)!,
    },
  },
  {
    by: evidence('source', CLIENT),
    prompt: {
      overhead: 97,
      path: 'absolute',
      budget: { spending: 'in-order', characters: 18_000, skills: 150 },
    },
  },
  { by: evidence('docs', CLIENT), reloads: true },
);
