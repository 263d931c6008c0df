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
  ['disable no', ['words', 'notes']],
  ['lint n', ['words', 'notes']],
  ['lint ./n', ['files']],
  ['scan sk', ['files']],
  ['edit n', ['words', 'notes']],
  ['rename n', ['words', 'notes']],
  ['rename notes ', ['words']],
  ['new ', ['words']],
  ['new a --group ', ['words', 'work']],
  ['configure --on-new ', ['words', 'ask', 'adopt']],
  ['import --k', ['words', '--keep-reach']],
  ['init --g', ['words', '--guide']],
  ['resolve --s', ['words', '--safe']],
])('"%s" completes', async (line, expected) => {
  expect(await offered(tempHome({ library: ['notes', 'work/other'] }), line)).toEqual(expected);
});

test('a finding completes, and then its choices', async () => {
  const home = tempHome({ library: ['notes'], files: { '.claude/skills/notes/SKILL.md': 'Mine.' } });
  const [{ id }] = (await home.sync()).findings;
  expect(await offered(home, 'resolve ')).toContain(id);
  expect(await offered(home, `resolve ${id} keep`)).toEqual(['words', 'keep-library', 'keep-both']);
  expect(await offered(home, 'resolve col')).toEqual(['words', 'collision']);
  expect(await offered(home, 'resolve collision ad')).toEqual(['words', 'adopt']);
  await runCli(home, 'resolve', id, 'dismiss');
  expect(await offered(home, `resolve ${id} re`)).toEqual(['words', 'reopen']);
});

test('a removed skill completes only where it can be used', async () => {
  const home = tempHome({ library: ['notes'] });
  await runCli(home, 'remove', 'notes');
  expect([await offered(home, 'restore n'), await offered(home, 'edit n')]).toEqual([['words', 'notes'], ['words']]);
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
