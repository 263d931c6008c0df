import { spawn, spawnSync, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { chromium, type Browser, type ConnectOverCDPTransport, type Page } from 'playwright-core';
import { electronExecutable, sandboxArguments } from '../../../build/runtime';
import { startDesktop, until, windowsOn, type Desktop } from './desktop';
import { watchNotifications, type NotificationDriver } from './notifications';
import { TrayDriver } from './tray';

export const CHECKOUT = path.join(import.meta.dirname, '..', '..', '..');

export interface LaunchOptions {
  /** A scratch folder. */
  home: string;
  env?: Record<string, string>;
  /** Without one, a desktop is started for this app and stopped with it. */
  desktop?: Desktop;
  /** The program and its arguments. By default, the built app of this checkout. */
  command?: string[];
}

export interface App {
  desktop: Desktop;
  process: ChildProcess;
  tray: TrayDriver;
  notifications: NotificationDriver;
  /** What it has printed. */
  output(): string;
  hasWindow(): Promise<boolean>;
  /** Waits for the window to be open. */
  window(): Promise<Page>;
  /** Launches the app a second time, which opens the first one's window. */
  openWindow(): Promise<Page>;
  closeWindow(): Promise<void>;
  /** Of the whole screen. */
  screenshot(file: string): Promise<void>;
  stop(): Promise<void>;
}

/** Puts a command where loopback is the only network, if this machine lets us make such a place. */
export function offline(command: string[]): string[] {
  const unshare = ['unshare', '--net', ...(process.getuid?.() === 0 ? [] : ['--map-current-user'])];
  if (spawnSync(unshare[0]!, [...unshare.slice(1), 'true']).status !== 0) return command;
  return [...unshare, 'sh', '-c', 'ip link set lo up 2>/dev/null; exec "$@"', 'sh', ...command];
}

/** DevTools messages over a pair of pipes, which unlike a port reach into the app's network namespace. */
function pipeTransport(child: ChildProcess): ConnectOverCDPTransport {
  const [input, output] = [child.stdio[3] as Writable, child.stdio[4] as Readable];
  const transport: ConnectOverCDPTransport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void input.end(),
  };
  let partial = '';
  output.setEncoding('utf8').on('data', (text: string) => {
    const messages = (partial + text).split('\0');
    partial = messages.pop()!;
    for (const message of messages) setImmediate(() => transport.onmessage?.(JSON.parse(message)));
  });
  output.on('close', () => transport.onclose?.());
  for (const pipe of [input, output]) pipe.on('error', () => transport.onclose?.());
  return transport;
}

/** Starts the real app, and resolves once its tray menu shows the engine's first report. */
export async function launchApp(options: LaunchOptions): Promise<App> {
  if (path.resolve(options.home) === os.userInfo().homedir) throw new Error('The home must be a scratch folder.');
  const desktop = options.desktop ?? (await startDesktop());
  const notifications = await watchNotifications(desktop);
  const tray = new TrayDriver(desktop);
  const command = [...(options.command ?? [electronExecutable(), CHECKOUT]), ...sandboxArguments()];
  const env = { ...desktop.env, HOME: options.home, ...options.env };
  const start = (stdio: StdioOptions, ...extra: string[]): ChildProcess => {
    const [program, ...args] = offline([...command, ...extra]);
    return spawn(program!, args, { cwd: options.home, env, stdio });
  };

  const child = start(['ignore', 'pipe', 'pipe', 'pipe', 'pipe'], '--remote-debugging-pipe');
  const ended = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (text) => (output += text));
  let browser: Promise<Browser> | undefined;
  const frames = () => windowsOn(desktop, '--name', '^Skillkeep|Skillkeep$');

  const app: App = {
    desktop,
    process: child,
    tray,
    notifications,
    output: () => output,
    hasWindow: async () => (await frames()).length > 0,
    async window() {
      await until('the window', app.hasWindow);
      // With no colour scheme forced, so that the page looks as it does to a user.
      browser ??= chromium.connectOverCDP(pipeTransport(child), { noDefaults: true });
      const [context] = (await browser).contexts();
      const page = await until('the page', () => context!.pages().find((open) => open.url().startsWith('skillkeep:')));
      await page.waitForLoadState();
      return page;
    },
    async openWindow() {
      await once(start('ignore'), 'exit');
      return app.window();
    },
    async closeWindow() {
      const [frame] = await frames();
      await desktop.exec('xdotool', 'windowactivate', '--sync', frame!.id, 'key', 'alt+F4');
      await until('the window to close', async () => !(await app.hasWindow()));
    },
    screenshot: async (file) => void (await desktop.exec('import', '-window', 'root', file)),
    async stop() {
      child.kill();
      const impatience = setTimeout(() => child.kill('SIGKILL'), 10_000);
      await ended;
      clearTimeout(impatience);
      notifications.stop();
      if (!options.desktop) return desktop.stop();
      // Leave the desktop clear for the next app.
      await desktop.call(
        'org.freedesktop.Notifications',
        '/org/freedesktop/Notifications',
        'org.dunstproject.cmd0',
        'NotificationCloseAll',
      );
      await until('the tray icon to go', async () => (await tray.icons()).length === 0);
    },
  };
  try {
    await until('the first status', async () =>
      (await tray.labels()).some((label) => /^(Sync now|Set up)/.test(label)),
    );
  } catch (cause) {
    await app.stop();
    throw new Error(`The app did not start. It printed:\n${output}`, { cause });
  }
  return app;
}
