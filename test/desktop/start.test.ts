// `npm start`, in a copy of the sources with nothing built.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { electronExecutable } from '../../build/runtime';
import { tempFolder } from '../support/files';
import { tempHome } from '../support/home';
import { desktopTest, fileDesktop } from './support/app';
import { CHECKOUT, offline } from './support/launch';
import { TrayDriver } from './support/tray';

function start(env) {
  const clone = tempFolder();
  for (const name of ['package.json', 'tsconfig.json', 'assets', 'build', 'main', 'renderer', 'shared']) {
    fs.cpSync(path.join(CHECKOUT, name), path.join(clone, name), { recursive: true });
  }
  fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), path.join(clone, 'node_modules'), 'junction');
  const home = tempHome({ library: ['notes'] });
  const [program, ...args] = offline([process.execPath, '--import', 'tsx', 'build/start.ts']);
  const child = spawn(program, args, { cwd: clone, env: { ...env, ...home.host.env } });
  const ended = once(child, 'exit');
  const stop = () => (child.kill(), ended);
  onTestFinished(stop);
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const synced = () => expect.poll(() => home.list('.claude/skills'), { timeout: 50_000 }).toEqual(['notes']);
  return { synced, stop, said: () => said };
}

// On Windows, ending the script would leave the daemon that it started.
test.skipIf(process.platform === 'win32').each([
  ['display', { SSH_CONNECTION: '::1' }],
  ['Electron runtime', { DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: 'nowhere' }],
])('with no %s it says so in one line and runs the daemon', async (missing, env) => {
  const { synced, said } = start(env);
  await synced();
  expect(said()).toMatch(new RegExp(`^There is no ${missing}.*without the tray\\.\n$`));
});

desktopTest('on a desktop it opens the tray app, which ends with it', async () => {
  const desktop = await fileDesktop();
  const tray = new TrayDriver(desktop);
  const { synced, stop } = start({ ...desktop.env, ELECTRON_OVERRIDE_DIST_PATH: path.dirname(electronExecutable()) });
  await synced();
  await expect.poll(() => tray.labels()).toContain('Claude Code');
  await stop();
  await expect.poll(() => tray.icons()).toEqual([]);
});
