import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { shellWord } from '../../shared/quoting';
import { CLI, tempHome } from '../support/home';
import { runCli } from './run';

const TRAP = 'x$(touch ran)';

async function offered(home, line) {
  const { stdout } = await runCli(home, '__complete', '--', ...line.split(' '));
  return stdout.match(/^[^\t\n]+/gm);
}

test.each([
  ['st', ['words', 'status']],
  ['service ', ['words', 'install', 'uninstall']],
  ['sync --d', ['words', '--dry-run']],
  ['configure --mode ', ['words', 'auto', 'link', 'mirror']],
  ['configure --mode = m', ['words', 'mirror']],
  ['enable --skill notes codex claude-c', ['words', 'claude-code']],
  ['disable codex --skill n', ['words', 'notes']],
  ['init --library ', ['folders']],
  ['import a b', ['files']],
  ['undo ', ['words']],
])('"%s" completes', async (line, expected) => {
  expect(await offered(tempHome({ library: ['notes', 'other'] }), line)).toEqual(expected);
});

test('a finding completes, and then its choices', async () => {
  const home = tempHome({ library: ['notes'], files: { '.claude/skills/notes/SKILL.md': 'Mine.' } });
  const [{ id }] = (await home.sync()).findings;
  expect(await offered(home, 'resolve ')).toContain(id);
  expect(await offered(home, `resolve ${id} keep`)).toEqual(['words', 'keep-library', 'keep-both']);
});

const SHELLS = {
  bash: [
    'source ./script; COMP_WORDS=(skillkeep restore x); COMP_CWORD=2; _skillkeep; eval "echo ${COMPREPLY[0]}"',
    TRAP,
  ],
  // Zsh completes only inside its line editor, so this one types into a second shell once that is listening.
  zsh: [
    `zmodload zsh/zpty; zpty z zsh -f
     zpty -w z 'autoload compinit; compinit -u; source ./script; zle-line-init() { echo RE""ADY }; zle -N zle-line-init'; zpty -r z seen '*READY*'
     zpty -w z $'skillkeep restore x\\t\\C-a\\edecho\\C-e EN""D'
     zpty -r z seen '*END*'; zpty -d z; print -r -- $seen`,
    `restore ${TRAP} END`,
  ],
  fish: ['source ./script; complete -C "skillkeep restore x"', TRAP],
};

describe.each(Object.entries(SHELLS))('%s', (shell, [program, expected]) => {
  const isMissing = process.platform === 'win32' || spawnSync(shell, ['--version']).error;

  test.skipIf(isMissing)('completes a skill’s name without running it', async () => {
    const home = tempHome({ library: [TRAP] });
    home.write('script', (await runCli(home, 'completion', shell)).stdout);
    home.write('bin/skillkeep', `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(CLI)} "$@"\n`);
    fs.chmodSync(home.path('bin/skillkeep'), 0o755);
    const env = { ...home.host.env, PATH: `${home.path('bin')}:${process.env.PATH}`, TERM: 'xterm' };

    const { stdout } = spawnSync(shell, ['-c', program], { cwd: home.dir, env, encoding: 'utf8', timeout: 50_000 });
    expect(stdout).toContain(expected);
    expect(home.exists('ran')).toBe(false);
  });
});
