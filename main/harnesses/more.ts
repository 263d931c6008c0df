import { defineHarness, evidence, type Harness } from './harness';
import { TABLED, seenAt } from './tabled';

const trusted = (...paths: string[]): { path: string; needsTrust: true }[] =>
  paths.map((path) => ({ path, needsTrust: true }));

/** Less common harnesses whose roots come from their makers. None of them was run. */
const FROM_MAKERS: Harness[] = [
  defineHarness(
    { id: 'deepagents', name: 'Deep Agents' },
    {
      by: evidence('docs', 'https://reference.langchain.com/python/deepagents-code/skills/load/list_skills'),
      roots: [
        // Its maker calls these two experimental.
        { path: '.claude/skills', odd: true },
        { path: '~/.claude/skills', odd: true },
        '.agents/skills',
        '.deepagents/skills',
        '~/.agents/skills',
        '~/.deepagents/agent/skills',
      ],
      sameName: 'first',
    },
    seenAt('~/.deepagents'),
  ),
  defineHarness(
    { id: 'kimi', name: 'Kimi Code' },
    {
      by: evidence('docs', 'MoonshotAI/kimi-code at 048419601, docs/en/customization/skills.md'),
      roots: ['.kimi-code/skills', '.agents/skills', '~/.kimi-code/skills', '~/.agents/skills'],
      overrides: [{ variable: 'KIMI_CODE_HOME', replaces: '~/.kimi-code' }],
      walk: 'git-root',
      tolerates: { 'no-name': false, 'no-description': false },
    },
    seenAt('~/.kimi-code'),
  ),
  defineHarness(
    { id: 'letta', name: 'Letta Code' },
    {
      by: evidence('source', 'letta-ai/letta-code at 1f4d3e3ea, src/agent/skills.ts', '2026-08-22'),
      roots: ['.agents/skills', { path: '.skills', odd: true }, '~/.letta/skills'],
      installSigns: { folders: ['~/.letta'] },
      walk: 'cwd',
      sameName: 'first',
    },
  ),
  defineHarness(
    { id: 'mistral-vibe', name: 'Mistral Vibe' },
    {
      by: evidence('docs', 'mistralai/mistral-vibe at ac8f1a0, README.md', '2026-07-01'),
      roots: [...trusted('.vibe/skills', '.agents/skills'), '~/.vibe/skills', '~/.agents/skills'],
      overrides: [{ variable: 'VIBE_HOME', replaces: '~/.vibe' }],
    },
    seenAt('~/.vibe'),
  ),
  defineHarness(
    { id: 'pochi', name: 'Pochi' },
    {
      by: evidence('docs', 'TabbyML/pochi at 7bbd5c1c5, packages/docs/content/docs/skills.mdx', '2026-08-08'),
      roots: ['.pochi/skills', '.agents/skills', '~/.pochi/skills', '~/.agents/skills'],
      sameName: 'first',
    },
    seenAt('~/.pochi'),
  ),
  defineHarness(
    { id: 'xum', name: 'Xum (formerly Mux)' },
    {
      by: evidence('docs', 'coder/mux at f2160b194, docs/agents/agent-skills.mdx', '2026-08-22'),
      roots: ['.xum/skills', { path: '.mux/skills', odd: true }, '.agents/skills', '~/.xum/skills', '~/.agents/skills'],
      installSigns: { folders: ['~/.xum'] },
      walk: 'up',
      sameName: 'first',
    },
  ),
];

export const MORE: Harness[] = [...FROM_MAKERS, ...TABLED];
