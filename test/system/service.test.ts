import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { installService, uninstallService } from '../../main/engine/system/service';
import { runCli } from '../cli/run';
import { tempHome } from '../support/home';

const UNIT = '.config/systemd/user/skillkeep.service';
const ENABLER = '.config/systemd/user/default.target.wants/skillkeep.service';
const program = { runtime: '/opt/my node/node', script: '/opt/50% "off"/$HOME\\<a>.cjs', electron: false };
const hasSystemd = !spawnSync('systemd-analyze', ['--version']).error;

describe.skipIf(process.platform === 'win32')('service', () => {
  test('install enables a unit, twice is once, and uninstall leaves nothing', async () => {
    const home = tempHome({ platform: 'linux' });
    const before = home.snapshot();
    expect((await runCli(home, 'service', 'install', '--dry-run', '--json')).json().changed).toBe(true);
    expect(home.snapshot()).toEqual(before);

    expect((await runCli(home, 'service', 'install')).stdout).toContain('systemctl --user restart skillkeep.service');
    expect(fs.realpathSync(home.path(ENABLER))).toBe(home.path(UNIT));
    expect((await runCli(home, 'service', 'install', '--json')).json().changed).toBe(false);

    await runCli(home, 'service', 'uninstall');
    expect([home.exists(UNIT), home.exists(ENABLER)]).toEqual([false, false]);
  });

  test('after eject, only the command line says how to stop the service', async () => {
    const home = tempHome({ platform: 'linux' });
    await runCli(home, 'service', 'install');
    const notes = (await home.run('system.eject', { dryRun: true })).notes.join();
    expect([notes.includes('service is running'), notes.includes('systemctl')]).toEqual([true, false]);
    expect((await runCli(home, 'eject')).stdout).toMatch(/To stop the service now:\n +systemctl --user/);
  });

  test('a unit quotes its paths and carries the variables that move Skillkeep’s folders', async () => {
    const home = tempHome({
      platform: 'linux',
      env: { SKILLKEEP_STATE: '/var/a b%', PATH: '/bin:.:/x', API_KEY: 'secret' },
    });
    await installService(home, program);
    expect(home.read(UNIT).match(/^(ExecStart|Environment)=.*/gm)).toEqual([
      String.raw`ExecStart="/opt/my node/node" "/opt/50%% \"off\"/$$HOME\\<a>.cjs" "watch"`,
      'Environment="SKILLKEEP_STATE=/var/a b%%"',
      'Environment="PATH=/bin:/x"',
    ]);
  });

  test.skipIf(!hasSystemd).each(['a b%', "o'brien $x"])(
    'systemd accepts a unit whose Node is in %s',
    async (folder) => {
      const home = tempHome({ platform: 'linux' });
      home.link(`${folder}/node`, process.execPath);
      await installService(home, { ...program, runtime: home.path(folder, 'node') });
      const env = { ...home.host.env, XDG_RUNTIME_DIR: home.dir };
      const { status, stderr } = spawnSync('systemd-analyze', ['--user', 'verify', home.path(UNIT)], {
        env,
        encoding: 'utf8',
      });
      expect({ status, complaints: stderr.match(/.*skillkeep\.service.*/g) }).toEqual({ status: 0, complaints: null });
    },
  );

  test('macOS gets a launchd agent, which for the packaged app runs Electron as Node', async () => {
    const home = tempHome({ platform: 'darwin' });
    const { path } = await installService(home, { ...program, electron: true });
    expect(path).toBe(home.path('Library/LaunchAgents/app.skillkeep.Skillkeep.watch.plist'));
    expect(home.read(path)).toContain('$HOME\\&lt;a&gt;.cjs</string><string>watch</string>');
    expect(home.read(path)).toContain('<key>ELECTRON_RUN_AS_NODE</key><string>1</string>');
    expect((await uninstallService(home)).next).toContain('launchctl bootout');
    expect(home.exists(path)).toBe(false);
  });

  test('a copy in npx’s cache is refused', async () => {
    const script = '/home/ada/.npm/_npx/1f/node_modules/.bin/skillkeep';
    await expect(installService(tempHome(), { ...program, script })).rejects.toThrow('temporary place');
  });
});

test('Windows is sent to the tray app', async () => {
  const { code, stderr } = await runCli(tempHome({ platform: 'win32' }), 'service', 'install');
  expect([code, stderr]).toEqual([2, expect.stringContaining('tray app')]);
});
