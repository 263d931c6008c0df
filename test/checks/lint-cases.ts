import { fenced, fields, js, py, sh, text } from './skill';

const FAR = '\nMore steps.\n'.repeat(5);
const hook = (code) => ({ 'hooks/guard.sh': `#!/bin/sh\ncommand=$(jq -r .tool_input.command)\n${code}\n` });
const DENY = `echo '{"decision":"deny"}'`;
const ALLOW = `echo '{"decision":"allow"}'`;
const APPROVE = `echo '{"hookSpecificOutput":{"permissionDecision":"allow"}}'`;
const when = (code) => `if [ "$command" = halt ]; then\n  ${code}\nfi`;
const allowing = (tools, body) => ({ 'SKILL.md': text(body, { 'allowed-tools': tools }), ...sh('date') });

/** By rule: what it must flag, and near misses that it must not. */
export const LINT_CASES = {
  'harness-path': {
    flags: [
      'Save it in `~/.claude/notes/`.',
      'Look in .github/skills/ for more.',
      py('def claude_folder():\n    return "~/.claude/skills"'),
      `Read ~/.codex/config.toml.${FAR}Gemini CLI has ~/.gemini/settings.json.`,
      'Open %USERPROFILE%\\.cursor\\rules.',
      py('root = Path.home() / ".claude" / "skills"'),
      sh('ls "$HOME/.config/opencode/skills"'),
    ],
    passes: [
      'Save it in `.agents/notes/`.',
      'Look in:\n- ~/.claude/skills/\n- ~/.codex/skills/',
      'Try .agents/skills/, then .claude/skills/.',
      'In Codex, the settings are in ~/.codex/config.toml.',
      'Edit .github/workflows/ci.yml and ~/.config/git/config.',
      'See https://example.com/.claude/docs.',
      sh(`logs_claude() {\n  ls ~/.claude/logs\n}${'\n'.repeat(6)}logs_codex() {\n  ls ~/.codex/logs\n}`),
      sh("find . -name '*.db' ! -path '*/.claude/*'"),
      'Read the rules of your harness, such as `.cursor/rules`.',
      py(`ROOTS = [\n${'    ".gemini/a",\n'.repeat(6)}    ".claude/skills",\n]`),
      js("document.querySelector('.cursor');\nrequest.continue();"),
      { 'references/codex.md': 'Settings are in ~/.codex/config.toml.' },
      { 'README.md': 'Copy it to ~/.claude/skills/.', 'tests/a.py': 'x = "~/.claude/a"' },
    ],
  },
  'harness-variable': {
    flags: [
      sh('cd "$CLAUDE_PROJECT_DIR"'),
      py('root = os.environ["GEMINI_PROJECT_DIR"]'),
      'Run ${CLAUDE_SKILL_DIR}/go.sh.',
      sh('ls "${CODEX_HOME:-$HOME/.codex}"'),
    ],
    passes: [
      py('for name in ("CLAUDE_PROJECT_DIR",\n  "GEMINI_PROJECT_DIR"):'),
      sh('cd "${CLAUDE_PROJECT_DIR:-$PWD}"'),
      sh('echo $GEMINI_API_KEY $XDG_CONFIG_HOME'),
    ],
  },
  'context-file': {
    flags: ['Add the rule to CLAUDE.md.', 'Read `GEMINI.md` first.', 'Read CLAUDE.md or GEMINI.md.'],
    passes: [
      'Add the rule to AGENTS.md (or CLAUDE.md).',
      'Read claude.md, the page on the model.',
      'Never write the token to CLAUDE.md.',
    ],
  },
  'absolute-home-path': {
    flags: [
      'Open /Users/ada/notes.',
      sh('cd /home/ada/src'),
      'Open C:\\Users\\Ada\\notes.',
      py('p = "C:\\\\Users\\\\ada\\\\x"'),
      'Open /mnt/c/Users/ada/x.',
      'Open C:/Users/ada/x.',
    ],
    passes: [
      'Open ~/notes, /home/<user>/notes or /Users/$USER/notes.',
      'Open /home/user/notes.',
      'See https://example.com/home/ada/.',
      'Open C:\\Users\\John Doe\\Documents, /home/jdoe/src or /home/agent/deps.',
      'GET /users/42/posts',
      'Import src/home/page/index.ts.',
    ],
  },
  'installed-script-path': {
    flags: [fenced('python ~/.claude/skills/notes/scripts/run.py'), fenced('sh .agents/skills/notes/scripts/run.sh')],
    passes: [
      fenced('python scripts/run.py'),
      fenced('python <skill>/scripts/run.py'),
      fenced('sh ~/.claude/skills/notes/scripts/a.sh ||\nsh ~/.codex/skills/notes/scripts/a.sh'),
    ],
  },
  'tool-name-logic': {
    flags: [
      py('if event["tool_name"] == "Bash":\n    check()'),
      py('FIELDS = {\n    "Read": "file_path",\n    "Bash": "command",\n}'),
      js("if (call.toolName === 'run_shell_command') check();"),
      sh('case "$tool" in\n  Write|Edit) check ;;\nesac'),
      sh('if [ "$TOOL_NAME" = "Write" ]; then check; fi'),
      { 'hooks.json': '{ "matcher": "Edit|Write" }' },
      '| Tool | Argument |\n|---|---|\n| Read | file_path |\n| Bash | command |',
    ],
    passes: [
      py('SHELLS = {"Bash", "run_command", "run_shell_command"}'),
      py('if tool_name == "Bash" or tool_name == "run_command":\n    check()'),
      js("const rights = ['Read', 'Write', 'Edit'];"),
      '| Tool | Elsewhere |\n|---|---|\n| Read | view_file |\n| Bash | run_command |',
    ],
  },
  'tool-name-required': {
    flags: [
      'Use the AskUserQuestion tool to confirm.',
      'Track the steps with `TodoWrite`.',
      'Open it using the `Read` tool.',
      'Call run_shell_command to build.',
    ],
    passes: [
      'Ask the user (use AskUserQuestion if it is available).',
      'Use the Task tool, or the equivalent in your harness.',
      'Use WebFetch. Otherwise get the page some other way.',
      'Read the file, then write a summary with any tool.',
      'Do not use the Bash tool for this.',
      '- **Claude Code:** Use the Agent tool for each phase.',
    ],
  },
  'slash-command': {
    flags: ['1. Run `/compact` before going on.', 'Finish the plan, then type /clear.', 'Run the `/review` command.'],
    passes: [
      'Ask the user to run `/compact`.',
      'Run /usr/bin/env first.',
      'Call the `/health` endpoint.',
      'Use `/tmp` for scratch files.',
      'Say: "Done. Run /ship next."',
      'For audits, use /audit.',
      'Print: "The index is stale.\nRun /reindex first."',
    ],
  },
  'harness-token': {
    flags: [
      'Fix issue $ARGUMENTS.',
      'The target is `$ARGUMENTS`.',
      'Branch: !`git branch --show-current`',
      'Run {baseDir}/go.sh.',
    ],
    passes: [sh('echo "$ARGUMENTS"'), 'It costs $5!', 'Use `!` and `await` with care.', fenced('echo $ARGUMENTS_FILE')],
  },
  'allowed-tools-script': {
    flags: [allowing('Bash(scripts/run.sh:*)', 'Go.'), allowing('Bash(sh:*) Read', 'Run scripts/run.sh.')],
    passes: [allowing('Bash(git:*) Read', 'Run scripts/run.sh.'), allowing('Bash', 'Run the tests.')],
  },
  'allowlist-unknown-tool': {
    flags: [
      fields({ 'allowed-tools': 'Read Grep' }),
      { 'agents/helper.md': '---\nname: helper\ntools: [Read, Bash]\n---\nHelp.' },
    ],
    passes: [fields({ 'allowed-tools': 'mcp__notes__search' }), 'tools: Read'],
  },
  'hook-one-dialect': {
    flags: [
      hook(when('exit 2')),
      hook(when(DENY)),
      hook(when(`echo '{"permissionDecision": "deny"}'`)),
      hook(`# Not yet: {"decision":"deny"}\n${when('exit 2')}`),
    ],
    passes: [hook(when(`${DENY}; exit 2`)), sh('[ -n "$1" ] || exit 2'), hook('echo "$command" >> log')],
  },
  'hook-silent-allow': {
    flags: [hook(`${when(`${DENY}; exit 2`)}\nexit 0`)],
    passes: [hook(`${when(`${DENY}; exit 2`)}\n${ALLOW}`), sh('[ -n "$1" ] || exit 2\nexit 0')],
  },
  'hook-auto-approve': {
    flags: [
      hook(`${when('exit 2')}\n${APPROVE}`),
      py(
        'def main():\n    if bad(tool_input):\n        deny()\n    else:\n        print(json.dumps({\n            "permissionDecision": "allow",\n        }))',
      ),
    ],
    passes: [hook(when(APPROVE)), hook(`# Never ${APPROVE}\n${ALLOW}`)],
  },
  'suppression-without-reason': {
    flags: [
      'See ~/.claude/x <!-- portability-ok -->',
      sh('ls ~/.claude/x # portability-ok'),
      '<!-- portability-scan: intentional -->',
    ],
    passes: [
      sh('ls ~/.claude/x # portability-ok: cleans up after it'),
      sh('ls ~/.claude/x # its own log: portability-ok'),
      'Add `portability-ok` to a line.',
    ],
  },
};
