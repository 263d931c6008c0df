// A click on a skill's cell in the real tray app, until the window draws the engine's answer.
import fs from 'node:fs';
import path from 'node:path';
import { electronExecutable } from '../../../build/runtime';
import { count } from '../../../shared/text';
import { startDesktop, whyNoDesktop } from '../../desktop/support/desktop';
import { launchApp } from '../../desktop/support/launch';
import { interleaved, judged, median, notMeasured, number, spread, times } from '../support/figures';
import { calm } from './live';

/** As many rows as the window draws without scrolling. */
const ROWS = 8;
/** The first harness. */
const COLUMN = 2;

/**
 * Runs in the page. The switch takes its side from the engine's grid alone, and the cell says "Switching" until that
 * arrives. The clock stops after the frame that draws it.
 */
const TIME_CLICK = `(id) => new Promise((resolve, reject) => {
  const toggle = () => document.querySelector(id + ' .switch');
  const isOn = () => toggle()?.classList.contains('on');
  const on = !isOn();
  const observer = new MutationObserver(() => {
    if (isOn() !== on || document.querySelector(id).textContent.includes('Switching')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve({ on, ms: performance.now() - from })));
  });
  observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  setTimeout(() => reject(new Error('A cell did not switch in 120 s.')), 120000);
  const from = performance.now();
  toggle().click();
})`;

/** Opens the window on a desktop of its own, and gives what times one click. Each skill goes off, and then on. */
async function clicker(stage, { home, roots }) {
  const desktop = await startDesktop();
  stage.atEnd(desktop.stop);
  const app = await launchApp({ home: home.dir, desktop, command: [electronExecutable(), home.checkout] });
  stage.atEnd(app.stop);
  const page = await app.openWindow();
  const timeout = 600_000;
  await page.getByRole('navigation', { name: 'Views' }).getByText('Skills').click({ timeout });
  await page.locator(`#cell-0-${COLUMN} .switch`).waitFor({ state: 'attached', timeout });
  await page.locator('.checking').waitFor({ state: 'detached', timeout });
  await calm(app.process);
  const rows = Math.min(ROWS, await page.locator('.grid-row').count());

  return async (round) => {
    const row = Math.floor(round / 2) % rows;
    const name = await page.locator(`#cell-${row}-0 .skill-name`).textContent();
    const { on, ms } = await page.evaluate(`(${TIME_CLICK})('#cell-${row}-${COLUMN}')`);
    const held = roots.filter((root) => fs.existsSync(path.join(root, name))).length;
    if (held !== roots.length - (on ? 0 : 1)) throw new Error(`The window switched ${name} before the disk did.`);
    // What follows a click must not land in the other contender's turn.
    await calm(app.process);
    return ms;
  };
}

async function compareClicks(outer, homes) {
  const stage = outer.fresh();
  try {
    const contenders = {};
    for (const [name, home] of Object.entries(homes)) contenders[name] = await clicker(stage, home);
    return await interleaved(stage.rounds * 2, contenders);
  } finally {
    await stage.close();
  }
}

async function atScale(stage, measure) {
  const homes = { large: await stage.shared(stage.large), small: await stage.shared(stage.small) };
  const { large, small } = await compareClicks(stage, homes);
  const figures = { ours: spread(large), against: spread(small), value: median(large) / median(small) };
  return judged(measure, { ...figures, format: times, must: 1.5, aim: 1 });
}

async function againstBefore(stage, measure) {
  if (!stage.before) return notMeasured(measure, 'no --before');
  const library = stage.library(stage.skills);
  const home = stage.home(library, { mode: 'link' }, stage.before);
  const homes = { ours: await stage.shared(stage.skills), before: { home, roots: await home.sync() } };
  const { ours, before } = await compareClicks(stage, homes);
  const figures = { ours: spread(ours), against: spread(before), value: median(before) / median(ours) };
  return judged(measure, { ...figures, format: times, must: 5, aim: 10 });
}

export async function click(stage) {
  const measures = [
    `A click on a cell until the window shows it, at ${count(stage.large, 'skill')} against ${number(stage.small)}`,
    `The same at ${count(stage.skills, 'skill')}, times faster than the earlier build`,
  ];
  if (whyNoDesktop()) return measures.map((measure) => notMeasured(measure, whyNoDesktop()));
  return [await atScale(stage, measures[0]), await againstBefore(stage, measures[1])];
}
