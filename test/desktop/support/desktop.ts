import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import which from 'which';
import { electronExecutable, sandboxProblem } from '../../../build/runtime';

const PROGRAMS = ['Xvfb', 'dbus-daemon', 'busctl', 'openbox', 'xfce4-panel', 'dunst', 'xdotool', 'import'];

export interface Desktop {
  env: Record<string, string>;
  /** Runs a program on this desktop and gives its output. */
  exec(program: string, ...args: string[]): Promise<string>;
  /** Calls a method on the session bus and gives its return values. */
  call<Values>(destination: string, object: string, face: string, ...rest: string[]): Promise<Values>;
  stop(): Promise<void>;
}

export function whyNoDesktop(): string | undefined {
  if (process.platform !== 'linux') return 'the test desktop runs only on Linux';
  const missing = PROGRAMS.filter((program) => !which.sync(program, { nothrow: true }));
  if (missing.length > 0) return `missing ${missing.join(', ')}; .ci/install-desktop installs them`;
  const executable = electronExecutable();
  return fs.existsSync(executable)
    ? sandboxProblem(executable)
    : 'no Electron runtime; npx install-electron fetches it';
}

/** Resolves with the first truthy result. A probe that throws is tried again. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  const deadline = Date.now() + 40_000;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

export async function startDesktop(): Promise<Desktop> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-desktop-'));
  const basics = { PATH: process.env.PATH!, LANG: 'C.UTF-8' };
  const script = spawn(path.join(import.meta.dirname, 'desktop.sh'), [folder], {
    env: basics,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(script, 'exit');
  const [display] = await Promise.race([once(script.stdout, 'data'), ended]);
  if (script.exitCode !== null) throw new Error('The test desktop did not start.');
  const env = {
    ...basics,
    HOME: folder,
    DISPLAY: String(display).trim(),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/bus`,
    XDG_RUNTIME_DIR: folder,
    XDG_CURRENT_DESKTOP: 'XFCE',
    NO_AT_BRIDGE: '1',
  };
  const exec: Desktop['exec'] = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  return {
    env,
    exec,
    // A method with no return value prints nothing.
    call: async (...args) =>
      JSON.parse((await exec('busctl', '--user', '--json=short', '--', 'call', ...args)) || '{}').data,
    async stop() {
      script.stdin.end();
      await ended;
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export interface Box {
  id: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The windows on screen that `xdotool search` finds with these arguments. */
export async function windowsOn(desktop: Desktop, ...search: string[]): Promise<Box[]> {
  // It exits with 1 when there are none.
  const text = await desktop
    .exec('xdotool', 'search', '--onlyvisible', ...search, 'getwindowgeometry', '%@')
    .catch(() => '');
  return [...text.matchAll(/Window (\d+)\s+Position: (-?\d+),(-?\d+).*\s+Geometry: (\d+)x(\d+)/g)].map(
    ([, id, x, y, width, height]) => ({
      id: id!,
      x: Number(x),
      y: Number(y),
      width: Number(width),
      height: Number(height),
    }),
  );
}

export async function clickAt(desktop: Desktop, x: number, y: number, button = 1): Promise<void> {
  const [left, top] = [Math.round(x), Math.round(y)];
  // A menu follows the pointer's motion, not its place.
  const move = ['mousemove', left - 1, top, 'mousemove', left, top, 'sleep', 0.05];
  await desktop.exec('xdotool', ...[...move, 'click', button].map(String));
}
