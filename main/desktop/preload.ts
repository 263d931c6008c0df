// Runs sandboxed, apart from the page, which gets these functions and nothing of Electron's.
import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, Route } from '../../shared/bridge';
import { type Answer, Answers, patched, questionOf, STATUS, type Update } from '../../shared/delta';
import type { DaemonEvent } from '../../shared/status';
import { CHANNELS } from './channels';
import { valueOf } from './messages';

interface Feed<Message> {
  send(message: Message): void;
  /** A late listener first hears the last message that was kept. */
  listen(listener: (message: Message) => void): () => void;
}

function feed<Message>(kept: (message: Message) => boolean): Feed<Message> {
  const listeners = new Set<(message: Message) => void>();
  let latest: Message | undefined;
  return {
    send(message) {
      if (kept(message)) latest = message;
      for (const listener of listeners) listener(message);
    },
    listen(listener) {
      listeners.add(listener);
      if (latest) listener(latest);
      return () => void listeners.delete(listener);
    },
  };
}

const answers = new Answers();

function apply<Value>(question: string, base: Answer | undefined, { revision, since, delta }: Update): Value {
  const value = patched(since === undefined ? undefined : base!.value, delta);
  answers.keep(question, { revision, value });
  return value as Value;
}

const [events, routes] = [feed<DaemonEvent>(({ event }) => event === 'status'), feed<Route>(() => true)];
ipcRenderer.on(CHANNELS.event, (_, event: DaemonEvent) => events.send(event));
ipcRenderer.on(CHANNELS.route, (_, route: Route) => routes.send(route));
ipcRenderer.on(CHANNELS.status, (_, update: Update) => {
  const base = answers.baseFor(STATUS);
  // One that was sent before this page said hello is followed by a whole one.
  if (update.since === undefined || update.since === base?.revision)
    events.send({ event: 'status', status: apply(STATUS, base, update) });
});

const bridge: Bridge = {
  platform: process.platform,
  async run(name, input) {
    const question = questionOf(name, input);
    const base = answers.baseFor(question);
    return apply(question, base, valueOf(await ipcRenderer.invoke(CHANNELS.run, name, input, base?.revision)));
  },
  request: async (name, input) => valueOf(await ipcRenderer.invoke(CHANNELS.request, name, input)),
  onEvent: events.listen,
  onRoute: routes.listen,
};

contextBridge.exposeInMainWorld('skillkeep', bridge);
ipcRenderer.send(CHANNELS.hello);
