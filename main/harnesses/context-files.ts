/** The cross-tool file of instructions for a project. */
export const SHARED_CONTEXT_FILE = 'AGENTS.md';

export interface ContextFile {
  name: string;
  /** The harness that reads it in place of the shared file. */
  harness: string;
}

/**
 * Executed on 2027-01-01 with Claude Code 2.1.358 and Gemini CLI 0.72.0: with both files present, each sends the model
 * only its own. Each sends the shared file, once, when its own is a link to it or holds `@./AGENTS.md`.
 */
export const CONTEXT_FILES: readonly ContextFile[] = [
  { name: 'CLAUDE.md', harness: 'claude-code' },
  { name: 'GEMINI.md', harness: 'gemini' },
];
