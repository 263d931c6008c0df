import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEngineThread } from '../../main/desktop/engine-thread';
import { tempFolder, writeFiles } from '../support/files';

// Speaks the engine thread's protocol, and dies or hangs when told to.
const WORKER = `
const { parentPort: port } = require('node:worker_threads');
port.postMessage({ kind: 'event', event: { event: 'ready' } });
port.on('message', ({ kind, id, name }) => {
  if (kind === 'stop') process.exit();
  if (kind === 'wake') port.postMessage({ kind: 'event', event: { event: 'working' } });
  if (name === 'die') throw new Error('a bug');
  if (name === 'spin') for (;;);
  if (name === 'echo' || kind === 'notify') port.postMessage({ kind: 'reply', id, reply: { value: id } });
  if (name === 'refuse') port.postMessage({ kind: 'reply', id, reply: { error: 'No such skill.' } });
});`;

function thread(source = WORKER) {
  const folder = tempFolder();
  writeFiles(folder, { 'worker.cjs': source });
  const [events, deaths] = [[], []];
  const engine = startEngineThread(path.join(folder, 'worker.cjs'), {
    onEvent: ({ event }) => events.push(event),
    onDeath: (reason, delay) => deaths.push([reason, delay]),
  });
  onTestFinished(() => engine.stop());
  return { engine, events, deaths };
}

test('answers, refusals, wake-ups and notification clicks cross the thread', async () => {
  const { engine, events } = thread();
  engine.wake();
  expect(await Promise.all([engine.run('echo'), engine.run('echo')])).toEqual([1, 2]);
  await expect(engine.run('refuse')).rejects.toThrow('No such skill.');
  await new Promise((resolve) => engine.notify({ title: 'a', body: 'b' }, resolve));
  expect(events).toEqual(['ready', 'working']);
});

test('a thread that dies fails the calls in flight and starts again', async () => {
  const { engine, events } = thread();
  const calls = await Promise.allSettled([engine.run('unanswered'), engine.run('die')]);
  expect(calls.map(({ reason }) => reason.message)).toEqual(
    Array(2).fill('The engine stopped before it answered: a bug'),
  );
  await expect(engine.run('echo')).rejects.toThrow('about to start again');

  await expect.poll(() => events).toEqual(['ready', 'ready']);
  expect(await engine.run('echo')).toBe(3);
});

test('a thread that cannot start is tried less and less often', async () => {
  const { deaths } = thread('throw new Error("no start")');
  await expect.poll(() => deaths.length).toBeGreaterThanOrEqual(3);
  expect(deaths.slice(0, 3)).toEqual([250, 500, 1000].map((delay) => ['no start', delay]));
});

test('a thread that hangs cannot keep the app from quitting', async () => {
  const { engine, deaths } = thread();
  const call = engine.run('spin').catch((error) => error.message);
  await engine.stop();
  expect(await call).toContain('stopped before it answered');
  expect(deaths).toEqual([]);
});
