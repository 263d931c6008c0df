import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { placesOf } from '../../main/disk/host';
import { appendLog, LOG_BYTES, logFile, readLog } from '../../main/disk/log';
import { eventLogger } from '../../main/engine/system/event-log';
import { runCli } from '../cli/run';
import { tempHome } from '../support/home';

const messages = (places) => readLog(places, 1000).map(({ message }) => message);

test('the log rotates, stays bounded and is read across both files', () => {
  const places = placesOf(tempHome().host);
  for (let index = 0; index < 2000; index++)
    appendLog(places, [{ level: 'info', message: `${index} ${'x'.repeat(1900)}` }]);

  const folder = path.dirname(logFile(places));
  expect(fs.readdirSync(folder)).toEqual(['skillkeep.log', 'skillkeep.log.1']);
  for (const name of fs.readdirSync(folder))
    expect(fs.statSync(path.join(folder, name)).size).toBeLessThan(LOG_BYTES + 4096);
  expect(readLog(places, 600).map(({ message }) => parseInt(message))).toEqual(
    Array.from({ length: 600 }, (_, index) => 1400 + index),
  );
});

test.skipIf(process.platform === 'win32')('the log is private', () => {
  const places = placesOf(tempHome().host);
  appendLog(places, [{ level: 'info', message: 'x' }]);
  expect(fs.statSync(logFile(places)).mode & 0o077).toBe(0);
});

test('a name cannot forge an entry, and an unwritable log stops nothing', () => {
  const home = tempHome({ files: { blocked: '' } });
  const places = placesOf(home.host);
  appendLog(places, [{ level: 'info', message: 'a\n2030-01-01T00:00:00.000Z error forged' }]);
  expect(readLog(places, 10)).toMatchObject([{ level: 'info' }]);
  expect(() =>
    appendLog({ ...places, state: { path: home.path('blocked') } }, [{ level: 'info', message: 'x' }]),
  ).not.toThrow();
});

test('only changes are logged, without skill text or credentials', () => {
  const places = placesOf(tempHome().host);
  const log = eventLogger(places);
  const found = {
    subject: 's',
    kind: 'drift',
    severity: 'error',
    paths: ['/r/notes'],
    title: 'SECRET',
    message: 'SECRET',
  };
  const failure = { event: 'error', message: 'https://me:SECRET@example.com/r.git?token=SECRET' };
  for (const event of [
    { event: 'status', status: { paused: false, findings: [found] } },
    { event: 'working', working: true },
    { event: 'status', status: { paused: false, findings: [found] } },
    { event: 'announce', title: 'SECRET', body: 'SECRET', findings: [found] },
    failure,
    failure,
    { event: 'status', status: { paused: true, findings: [] } },
  ]) {
    log(event);
  }
  expect(messages(places)).toEqual([
    'Found drift: /r/notes',
    'Failed: https://example.com/r.git',
    'Paused',
    'Settled drift: /r/notes',
  ]);
});

test('a daemon logs its work, and nothing for a pass with nothing to do', async () => {
  const home = tempHome({ library: ['notes'] });
  const daemon = await home.daemon();
  const logged = messages(placesOf(home.host));
  await daemon.run('sync.run', {});

  expect(messages(placesOf(home.host))).toEqual(logged);
  expect((await runCli(home, 'log')).stdout).toMatch(/(link|mirror) ~.\.claude.skills.notes\n[^]*is watching/);
});
