// Runs sandboxed, apart from the page, which gets these functions and nothing of Electron's.
import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, Route } from '../../shared/bridge';
import type { DaemonEvent } from '../../shared/status';
import { CHANNELS } from './channels';
import { valueOf } from './messages';

/** Subscribes to a channel. A late listener first hears the last message that `kept` accepted. */
function feed<Message>(
  channel: string,
  kept: (message: Message) => boolean,
): (listener: (message: Message) => void) => () => void {
  const listeners = new Set<(message: Message) => void>();
  let latest: Message | undefined;
  ipcRenderer.on(channel, (_event, message: Message) => {
    if (kept(message)) latest = message;
    for (const listener of listeners) listener(message);
  });
  return (listener) => {
    listeners.add(listener);
    if (latest) listener(latest);
    return () => void listeners.delete(listener);
  };
}

const bridge: Bridge = {
  platform: process.platform,
  run: async (name, input) => valueOf(await ipcRenderer.invoke(CHANNELS.run, name, input)),
  request: async (name, input) => valueOf(await ipcRenderer.invoke(CHANNELS.request, name, input)),
  onEvent: feed<DaemonEvent>(CHANNELS.event, ({ event }) => event === 'status'),
  onRoute: feed<Route>(CHANNELS.route, () => true),
};

contextBridge.exposeInMainWorld('skillkeep', bridge);
ipcRenderer.send(CHANNELS.hello);
