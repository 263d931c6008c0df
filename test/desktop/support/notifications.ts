import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { clickAt, until, windowsOn, type Desktop } from './desktop';

export interface NotificationDriver {
  /** Every one raised so far, as the notification daemon received it. */
  list(): { title: string; body: string }[];
  onScreen(): Promise<boolean>;
  /** Waits for one to be on screen, and clicks the top one with the mouse. */
  click(): Promise<void>;
  stop(): void;
}

export async function watchNotifications(desktop: Desktop): Promise<NotificationDriver> {
  const raised: { title: string; body: string }[] = [];
  const match = "--match=interface='org.freedesktop.Notifications',member='Notify'";
  const monitor = spawn('busctl', ['--user', '--json=short', match, 'monitor'], { env: desktop.env });
  readline.createInterface(monitor.stdout).on('line', (line) => {
    const [, , , title, body] = JSON.parse(line).payload.data;
    raised.push({ title, body });
  });
  // It says so when it is listening.
  await once(monitor.stderr, 'data');
  const shown = async () => (await windowsOn(desktop, '--class', 'dunst'))[0];
  return {
    list: () => [...raised],
    onScreen: async () => Boolean(await shown()),
    async click() {
      const { x, y, width } = await until('a notification', shown);
      await clickAt(desktop, x + width / 2, y + 20);
    },
    stop: () => void monitor.kill(),
  };
}
