import { expect, test } from 'vitest';
import { placesOf } from '../../main/disk/host';
import { anonymous } from '../../main/engine/system/anonymous';
import { eventLogger } from '../../main/engine/system/event-log';
import { runCli } from '../cli/run';
import { skillText, tempFolder } from '../support/files';
import { tempHome } from '../support/home';

test('the report shows the set-up and nothing private', async () => {
  const home = tempHome({
    config: {
      harnesses: { 'claude-code': true, 'ada-work': { root: `${tempFolder()}/Ada/skills` } },
      remote: 'https://ada:secret@example.com/r.git',
    },
    library: ['secret-plan'],
    files: { '.claude/skills/secret-plan/SKILL.md': skillText('secret-plan', 'secret\n') },
    env: { USER: 'ada', API_KEY: 'secret' },
  });
  await home.sync();
  eventLogger(placesOf(home.host))({ event: 'error', message: "ENOSPC: no space left, open 'secret-plan'" });

  const { code, stdout } = await runCli(home, 'doctor');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/USER-work[^]*collision \(error\) +1[^]*ENOSPC/)]);
  expect(stdout).not.toMatch(/secret|\bada\b|example\.com/i);
  expect(stdout).not.toContain(home.dir);
});

test('a broken config is a problem, and is not quoted', async () => {
  const home = tempHome();
  home.write('.skillkeep/config.yaml', 'mode: secret\nsecret: [');
  const { code, stdout } = await runCli(home, 'doctor');
  expect([code, stdout]).toEqual([1, expect.stringContaining('The config cannot be read')]);
  expect(stdout).not.toContain('secret');
});

test('a state folder that cannot be made is a problem', async () => {
  const home = tempHome({ files: { blocked: '' } });
  home.host.env.SKILLKEEP_STATE = home.path('blocked/state');
  expect((await home.run('system.doctor')).problems.join()).toContain('cannot be written to');
});

test('on a new machine it finds no problem and writes nothing', async () => {
  const home = tempHome({ config: null });
  expect((await home.run('system.doctor')).problems).toEqual([]);
  expect(home.snapshot()).toEqual({});
});

test.each([
  ['/home/pi/.pi/agent/skills', '~/.pi/agent/skills'],
  ['/mnt/c/Users/Ada Lovelace/skills', '/mnt/c/Users/USER/skills'],
  ['/srv/PI/api/pi2', '/srv/USER/api/USER2'],
])('for a user called pi, %s is shown as %s', (text, shown) => {
  expect(anonymous(text, '/home/pi', ['pi'])).toBe(shown);
});

test('the report, which the window shows, names no command', async () => {
  const home = tempHome();
  eventLogger(placesOf(home.host))({ event: 'error', message: 'Something odd' });
  home.write('.skillkeep/config.yaml', 'mode: [');
  expect((await home.run('system.doctor')).report).not.toMatch(/skillkeep [a-z]/);
  expect((await runCli(home, 'doctor')).stdout).toContain('skillkeep status');
});
