// The built command, for what only a real process shows: signals, pipes and the notifier.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { skillText } from '../support/files';
import { CLI, tempHome } from '../support/home';

function start(home, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: home.dir, env: home.host.env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const run = { child, lines: [], stderr: '', closed: once(child, 'close') };
  createInterface({ input: child.stdout }).on('line', (line) => run.lines.push(line));
  child.stderr.on('data', (text) => (run.stderr += text));
  return run;
}

async function watching(home) {
  const run = start(home, 'watch', '--json');
  await expect.poll(() => run.lines).toContain('{"event":"ready"}');
  return run;
}

test('a closed pipe neither stops a sync nor makes noise', async () => {
  const home = tempHome({ library: ['notes'] });
  const run = start(home, 'sync');
  run.child.stdout.destroy();
  expect([await run.closed, run.stderr, home.list('.claude/skills')]).toEqual([[0, null], '', ['notes']]);
});

describe.skipIf(process.platform === 'win32')('watch', () => {
  test.each(['SIGINT', 'SIGTERM'])('sets up a new machine, syncs, and stops cleanly on %s', async (signal) => {
    const home = tempHome({
      config: null,
      files: { '.claude/skills/found/SKILL.md': skillText('found') },
      env: { PATH: '' },
    });
    const run = await watching(home);
    home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes'));
    await expect.poll(() => home.list('.claude/skills')).toEqual(['found', 'notes']);

    run.child.kill(signal);
    expect([await run.closed, run.stderr]).toEqual([[0, null], '']);
    expect(run.lines.map((line) => JSON.parse(line).event)).toContain('steps');
  });

  test('carries on where there is no notifier', async () => {
    const home = tempHome({
      library: ['notes'],
      files: { '.claude/skills/notes/SKILL.md': 'Mine.' },
      env: { PATH: '' },
    });
    const run = await watching(home);
    await expect.poll(() => run.lines.some((line) => line.includes('"event":"announce"'))).toBe(true);
    home.write('.skillkeep/skills/later/SKILL.md', skillText('later'));
    await expect.poll(() => home.exists('.claude/skills/later')).toBe(true);
    expect(run.stderr).toBe('');
  });

  test.runIf(process.platform === 'linux')('hands notify-send a skill’s name as inert text', async () => {
    const name = '--icon=<b>&$(id)';
    const home = tempHome({
      library: [name],
      files: { [`.claude/skills/${name}/SKILL.md`]: 'Mine.', [`.claude/skills/${name}/a\\074i`]: '' },
    });
    home.write('bin/notify-send', `#!/bin/sh\nprintf '%s\\n' "$@" > "$HOME/sent"\n`);
    fs.chmodSync(home.path('bin/notify-send'), 0o755);
    home.host.env.PATH = home.path('bin');
    await watching(home);

    await expect.poll(() => home.exists('sent') && home.read('sent')).toContain('--icon');
    const [title, body] = home.read('sent').split('\n--\n')[1].split('\n');
    expect(title).toContain(name);
    expect(body).toContain('--icon=&lt;b&gt;&amp;$(id)');
    expect(body).toContain('a\\\\074i');
  });
});
