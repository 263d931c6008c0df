import { addTo } from '../../shared/collections';
import { evidence, type Evidence } from './harness';

/** What a harness calls things, as far as a skill's text can come to depend on it. */
interface Vocabulary {
  harness: string;
  /** The names of its tools. */
  tools?: Words;
  /** Variables that it sets for hooks and scripts. Those that move its roots are in the registry. */
  variables?: Words;
  /** Text that it replaces in a `SKILL.md` before the model reads it. */
  tokens?: Words;
  /** The context file that is named after it. */
  contextFile?: Words;
  hooks?: HookDialect;
  /** The size of body that it is made for. */
  bodyTokens?: { limit: number; evidence: Evidence };
  /** It sends the path of every bundled file to the model on each activation. */
  listsFiles?: { tokensPerFile: number; except: string; evidence: Evidence };
  /** Without a person to ask, it refuses to run a bundled script, whatever `allowed-tools` says. */
  blocksScripts?: Evidence;
}

export type Words = { words: string[]; evidence: Evidence }[];

/** `exit-2` is the exit status. The others are fields of the JSON that a hook prints. */
export type HookSignal = 'exit-2' | 'decision' | 'permissionDecision';

export interface HookDialect {
  /** Any one of these denies a tool call. */
  denies: HookSignal[];
  /** A hook that prints nothing has no objection. */
  allowsBySilence: boolean;
  /** "allow" in this field approves the call without asking the user. */
  approves?: HookSignal;
  evidence: Evidence;
}

const words = (list: string, by: Evidence): Words => [{ words: list.split(' '), evidence: by }];
const offered = (client: string): Evidence => evidence('executed', `the tools in a request from ${client}`);

const CLAUDE = '@anthropic-ai/claude-code 2.1.358';
const CODEX = '@openai/codex 0.177.4';
const GEMINI = '@google/gemini-cli 0.72.0';
const QWEN = '@qwen-code/qwen-code 0.24.4';
const MATRIX = evidence('reported', 'curtisgalloway/public-skills, harness-matrix.md', '2026-08-11');
const COMPARISON = evidence('reported', 'agent-ecosystem/agent-skill-implementation, guidance', '2026-11-01');

export const VOCABULARIES: readonly Vocabulary[] = [
  {
    harness: 'claude-code',
    tools: [
      ...words('Agent Bash Edit Read Skill ToolSearch Write', offered(CLAUDE)),
      ...words('Glob Grep Task', MATRIX),
      ...words(
        'AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree MultiEdit NotebookEdit SendMessage TaskCreate ' +
          'TaskList TaskUpdate TodoWrite WebFetch WebSearch',
        evidence('source', CLAUDE),
      ),
    ],
    variables: words(
      'CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_ENV_FILE CLAUDE_SKILL_DIR CLAUDE_SESSION_ID',
      evidence('source', CLAUDE),
    ),
    tokens: words('$ARGUMENTS !`', evidence('reported', 'accounts of code.claude.com/docs/en/skills', '2026-09-22')),
    contextFile: words('CLAUDE.md', MATRIX),
    hooks: {
      denies: ['exit-2', 'permissionDecision'],
      allowsBySilence: true,
      approves: 'permissionDecision',
      evidence: MATRIX,
    },
    blocksScripts: COMPARISON,
  },
  {
    harness: 'codex',
    tools: [
      ...words('exec_command write_stdin view_image web_search', offered(CODEX)),
      ...words('apply_patch update_plan spawn_agent request_user_input', evidence('source', CODEX)),
    ],
  },
  {
    harness: 'copilot',
    tools: words('bash read_bash stop_bash view create edit grep glob task skill', offered('@github/copilot 1.0.102')),
    listsFiles: { tokensPerFile: 20, except: 'vendor/', evidence: COMPARISON },
    blocksScripts: COMPARISON,
  },
  {
    harness: 'gemini',
    tools: [
      ...words(
        'read_file write_file replace list_directory glob grep_search run_shell_command web_fetch google_web_search ' +
          'write_todos enter_plan_mode invoke_agent activate_skill',
        offered(GEMINI),
      ),
      ...words('ask_user read_many_files', evidence('source', GEMINI)),
    ],
    variables: words('GEMINI_PROJECT_DIR GEMINI_SESSION_ID GEMINI_CWD', evidence('source', GEMINI)),
    contextFile: words('GEMINI.md', MATRIX),
  },
  {
    harness: 'opencode',
    tools: words('bash edit glob grep read skill task todowrite webfetch write', offered('opencode-ai 1.19.5')),
  },
  {
    harness: 'qwen',
    tools: words(
      'agent edit glob grep_search notebook_edit read_file run_shell_command skill write_file',
      offered(QWEN),
    ),
    variables: words('QWEN_PROJECT_DIR', evidence('docs', `${QWEN}, docs/features/hooks.md`)),
  },
  {
    harness: 'cline',
    bodyTokens: { limit: 5000, evidence: evidence('docs', 'https://docs.cline.bot/customization/skills') },
  },
  { harness: 'openclaw', tokens: words('{baseDir}', evidence('docs', 'openclaw 2026.9.6, docs/tools/skills.md')) },
  { harness: 'pi', tools: words('read bash edit write', offered('@mariozechner/pi-coding-agent 0.73.1')) },
  {
    harness: 'continue',
    tools: words('Read Write Edit List Bash Fetch Checklist AskQuestion Skills', offered('@continuedev/cli 1.5.47')),
  },
  {
    harness: 'antigravity',
    tools: words(
      'view_file read_file write_file edit_file list_dir grep_search codebase_search run_command read_url_content ' +
        'search_web invoke_subagent',
      MATRIX,
    ),
    contextFile: words('GEMINI.md', MATRIX),
    hooks: { denies: ['decision'], allowsBySilence: false, evidence: MATRIX },
  },
];

type WordKind = 'tools' | 'variables' | 'tokens' | 'contextFile';

/** Each word of this kind, with the harnesses that know it, in the registry's order. */
export function speakersOf(kind: WordKind): Map<string, string[]> {
  const speakers = new Map<string, string[]>();
  for (const { harness, [kind]: groups = [] } of VOCABULARIES) {
    for (const word of groups.flatMap((group) => group.words)) addTo(speakers, word, harness);
  }
  return speakers;
}
