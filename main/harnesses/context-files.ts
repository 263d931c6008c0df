/** The cross-tool file of instructions for a project. */
export const SHARED_CONTEXT_FILE = 'AGENTS.md';

export interface ContextFile {
  name: string;
  /** The harness that reads it in place of the shared file. */
  harness: string;
}

export const CONTEXT_FILES: readonly ContextFile[] = [
  { name: 'CLAUDE.md', harness: 'claude-code' },
  { name: 'GEMINI.md', harness: 'gemini' },
];
