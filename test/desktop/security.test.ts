import fs from 'node:fs';
import { expect } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';

const call = (page, method, name, input) =>
  page.evaluate(
    ([kind, ...args]) => window.skillkeep[kind](...args).catch((error) => error.message),
    [method, name, input],
  );

desktopTest('the page has the bridge and nothing else', async () => {
  const home = tempHome({
    library: ['notes'],
    files: { 'outside.js': 'window.ran = true', 'outside.html': 'outside' },
  });
  const app = await startApp(home);
  const page = await app.openWindow();
  const address = page.url();

  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.skillkeep).sort()])).toEqual([
    'undefined',
    'undefined',
    ['onEvent', 'onRoute', 'platform', 'request', 'run'],
  ]);
  expect(await call(page, 'run', 'sync.status', {})).toMatchObject({ skills: 1 });
  expect(await call(page, 'run', 'constructor', {})).toBe('There is no command named constructor.');
  expect(await call(page, 'run', 'sync.pause', { paused: 'yes' })).toContain('Wrong input for sync.pause');
  expect(await call(page, 'request', 'reveal', {})).toContain('Wrong input for reveal');

  const outcome = await page.evaluate(async (folder) => {
    const loads = (properties) =>
      new Promise((resolve) => {
        const handlers = { onload: () => resolve(true), onerror: () => resolve(false) };
        document.head.append(Object.assign(document.createElement('script'), properties, handlers));
      });
    void loads({ text: 'window.ran = true' });
    const climb = `skillkeep://app/${'..%2f'.repeat(12)}${folder}/outside.js`;
    const sources = [`file://${folder}/outside.js`, climb, 'data:text/javascript,window.ran=true'];
    const loaded = await Promise.all(sources.map((src) => loads({ src })));
    const opened = window.open('about:blank');
    location.href = 'skillkeep://app/other.html';
    return { loaded, opened, ran: window.ran ?? false, permission: await Notification.requestPermission() };
  }, home.dir);
  expect(outcome).toEqual({ loaded: [false, false, false], opened: null, ran: false, permission: 'denied' });
  expect(await page.evaluate(() => location.href)).toBe(address);
});

desktopTest('Open in editor hands the system a Markdown file and never a script', async () => {
  const home = tempHome({
    library: { notes: { 'SKILL.md': skillText('notes') }, trap: { 'run.desktop': skillText('trap') } },
    files: { 'bin/xdg-open': '#!/bin/sh\nrealpath -s "$1" >>"$HOME/opened"\n' },
  });
  fs.chmodSync(home.path('bin/xdg-open'), 0o755);
  home.link(`${LIBRARY}/trap/SKILL.md`, `${LIBRARY}/trap/run.desktop`);
  const app = await startApp(home, { env: { PATH: `${home.path('bin')}:${process.env.PATH}` } });
  const page = await app.openWindow();

  expect(await call(page, 'request', 'editSkill', { skill: 'trap' })).toBeUndefined();
  expect(await call(page, 'request', 'editSkill', { skill: 'notes' })).toBeUndefined();
  // With no file manager on the bus, showing a file opens a folder above it.
  const opened = () => home.read('opened').trim().split('\n');
  await expect.poll(opened).toHaveLength(2);
  expect(opened().filter((target) => !fs.statSync(target).isDirectory())).toEqual([
    home.path(LIBRARY, 'notes/SKILL.md'),
  ]);
});
