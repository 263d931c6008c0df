// The real tray app, on the throwaway desktop of the desktop tests.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { electronExecutable } from '../../../build/runtime';
import { count } from '../../../shared/text';
import { startDesktop, until, whyNoDesktop } from '../../desktop/support/desktop';
import { launchApp } from '../../desktop/support/launch';
import { assertCopies, writeSkill } from '../support/corpus';
import { added, duration, interleaved, judged, median, megabytes, notMeasured, spread } from '../support/figures';
import { CHECKOUT } from '../support/home';
import { pssOf } from '../support/processes';

/** Its one menu item is what `launchApp` waits for. */
const EMPTY_APP = {
  'package.json': JSON.stringify({ name: 'empty-tray', main: 'main.js' }),
  'main.js': `const { app, Menu, Tray } = require('electron');
app.whenReady().then(() => {
  globalThis.tray = new Tray(${JSON.stringify(path.join(CHECKOUT, 'assets/icons/256x256.png'))});
  tray.setContextMenu(Menu.buildFromTemplate([{ label: 'Sync now' }]));
});`,
};

export async function setUp(stage) {
  const library = stage.library(Math.min(100, stage.skills));
  const home = stage.home(library);
  const roots = await home.sync();
  const desktop = await startDesktop();
  stage.atEnd(desktop.stop);
  /** One app at a time: two would share pages, and so halve each other's PSS. */
  const withApp = async (options, work) => {
    const app = await launchApp({ home: home.dir, desktop, ...options });
    try {
      return await work(app);
    } finally {
      await app.stop();
    }
  };
  return { library, home, roots, withApp, size: count(library.names.length, 'skill') };
}

export async function tray(stage) {
  const measure = 'Tray app, window closed again, PSS over an empty Electron tray app';
  if (whyNoDesktop()) return [notMeasured(measure, whyNoDesktop())];
  const { withApp, size } = await setUp(stage);
  const empty = stage.folder('empty-app');
  writeSkill(empty, EMPTY_APP);
  const settled = async (app) => {
    await sleep(5000);
    return pssOf(app.process.pid);
  };
  const results = await interleaved(stage.rounds, {
    ours: () =>
      withApp({}, async (app) => {
        await app.tray.clickIcon();
        await until('the window', app.hasWindow);
        await sleep(2000);
        await app.closeWindow();
        return settled(app);
      }),
    empty: () => withApp({ home: stage.folder('home'), command: [electronExecutable(), empty] }, settled),
  });
  const [mine, theirs] = [median(results.ours), median(results.empty)];
  const figures = { ours: megabytes(mine), against: megabytes(theirs), value: mine - theirs };
  return [judged(`${measure}, at ${size}`, { ...figures, format: added(megabytes), must: 60, aim: 30 })];
}

/** The page's own record of when its largest part was painted. Nothing is attached to the page until afterwards. */
async function timeOpening(app) {
  await sleep(2000);
  await app.desktop.exec('xdotool', 'mousemove', '15', '16', 'mousemove', '16', '16');
  const from = Date.now();
  await app.desktop.exec('xdotool', 'click', '1');
  await sleep(3000);
  const page = await app.window();
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  const painted = await page.evaluate(`new Promise((resolve) => {
    new PerformanceObserver((list) => {
      const { element, startTime } = list.getEntries().at(-1);
      resolve(element?.isConnected && performance.timeOrigin + startTime);
    }).observe({ type: 'largest-contentful-paint', buffered: true });
  })`);
  if (!painted) throw new Error('The largest paint was of something that is no longer shown.');
  return { page, ms: painted - from };
}

/** From the click that confirms a switch until the root holds every skill, or none. */
async function timeToggle(page, root, wanted, label) {
  // The daemon looks again at what the last switch wrote. A pass after the preview would have it made twice.
  await sleep(500);
  await page.getByRole('switch', { name: 'Claude Code' }).click();
  const confirm = page.getByRole('dialog').getByRole('button', { name: label });
  await confirm.click({ trial: true });
  await sleep(500);
  let done;
  const watcher = fs.watch(root, () => {
    if (fs.readdirSync(root).length === wanted) done ??= Date.now();
  });
  try {
    const from = await confirm.evaluate((button) => {
      const now = Date.now();
      button.click();
      return now;
    });
    return (await until(`${root} to hold ${wanted} skills`, () => done)) - from;
  } finally {
    watcher.close();
  }
}

export async function window(stage) {
  const measures = ['Click on the tray icon to usable window', 'Harness toggle to disk, the slower of off and on'];
  if (whyNoDesktop()) return measures.map((measure) => notMeasured(measure, whyNoDesktop()));
  const { library, roots, withApp, size } = await setUp(stage);
  const root = roots.find((candidate) => candidate.includes('.claude'));
  const [openings, offs, ons] = [[], [], []];
  for (let round = 0; round < stage.rounds; round++) {
    await withApp({}, async (app) => {
      const { page, ms } = await timeOpening(app);
      openings.push(ms);
      await page.getByRole('navigation', { name: 'Views' }).getByText('Settings').click();
      offs.push(await timeToggle(page, root, 0, 'Switch off'));
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      ons.push(await timeToggle(page, root, library.names.length, 'Switch on'));
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      assertCopies(library.folder, [root]);
    });
  }
  const toggles = { ours: `off ${spread(offs)}; on ${spread(ons)}`, value: Math.max(median(offs), median(ons)) };
  return [
    judged(`${measures[0]}, at ${size}`, {
      ours: spread(openings),
      value: median(openings),
      format: duration,
      must: 700,
      aim: 400,
    }),
    judged(`${measures[1]}, at ${size}`, { ...toggles, format: duration, must: 200, aim: 100 }),
  ];
}
