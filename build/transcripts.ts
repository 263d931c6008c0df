// Runs the commands of each `console` block of the manual in a made-up home, and writes what they print back into it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CHECKOUT, offline } from '../test/desktop/support/launch';
import { SampleHome, sampleSkill } from './sample-home';

const ERASE_LINE = '\u001b[K';

type Shell = (line: string) => string;

function imported(home: SampleHome, shell: Shell): void {
  home.few();
  shell('skillkeep init && skillkeep import --all');
}

/** What each page finds in the home. Its blocks then run in order. */
const SCENES: Record<string, (home: SampleHome, shell: Shell) => void> = {
  'tour.md': (home) => home.few(),
  'not-loading.md'(home, shell) {
    imported(home, shell);
    home.edit('.skillkeep/skills/sql-tuning/SKILL.md', { '---\nname': '\ufeff---\nname' });
    shell('skillkeep sync');
  },
  'conflicts.md'(home, shell) {
    imported(home, shell);
    home.conflict();
  },
  'budget.md'(home, shell) {
    imported(home, shell);
    for (let number = 1; number <= 60; number++) {
      const description = `Runs the checks of service ${number}. ${'Use when its build, its deploy or its alerts fail. '.repeat(8)}`;
      home.write(`.skillkeep/skills/service-${number}/SKILL.md`, sampleSkill(`service-${number}`, description.trim()));
    }
    shell('skillkeep sync');
  },
};

function shellIn(home: string, bin: string): Shell {
  const env = { HOME: home, PATH: `${bin}:/usr/bin:/bin`, SHELL: '/bin/sh', LANG: 'C.UTF-8', NO_COLOR: '1' };
  return (line) => {
    // `script` gives the command a terminal, on which it wraps its lines.
    const [program, ...args] = offline(['script', '-qec', `stty cols 100 rows 50; ${line}`, '/dev/null']);
    const { stdout, status } = spawnSync(program!, args, { cwd: home, env, encoding: 'utf8' });
    // A progress bar is erased from its line before anything else is written there.
    const text = stdout
      .split('\r\n')
      .map((row) => row.split(ERASE_LINE).at(-1))
      .join('\n');
    if (status === null || status > 1 || text.includes(home) || text.includes('\u001b'))
      throw new Error(`${line} failed, or printed what the manual cannot show:\n${text}`);
    return text;
  };
}

for (const [name, setUp] of Object.entries(SCENES)) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-sample-')));
  try {
    const home = new SampleHome(path.join(scratch, 'home'));
    const command = `#!/bin/sh\nexec '${process.execPath}' '${CHECKOUT}/dist/cli/skillkeep.cjs' "$@"\n`;
    fs.writeFileSync(path.join(scratch, 'skillkeep'), command, { mode: 0o755 });
    const shell = shellIn(home.dir, scratch);
    setUp(home, shell);
    const file = path.join(CHECKOUT, 'docs', name);
    const page = fs.readFileSync(file, 'utf8').replace(/^```console\n([^]*?)^```$/gm, (_, block: string) => {
      const lines = block.split('\n').filter((line) => line.startsWith('$ '));
      return `\`\`\`console\n${lines.map((line) => `${line}\n${shell(line.slice(2))}`).join('')}\`\`\``;
    });
    fs.writeFileSync(file, page);
    console.log(name);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
