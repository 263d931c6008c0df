import axe from 'axe-core';
import { expect } from 'vitest';
import { SampleHome } from '../../build/sample-home';
import { tour } from '../../build/tour';
import { tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';

/** Runs in the page. */
async function problems(rules) {
  const { violations } = await window.axe.run({ resultTypes: ['violations'], ...(rules && { runOnly: rules }) });
  const found = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
  for (const element of document.querySelectorAll('.scroll, .dialog-body, .frame-foot, footer, header')) {
    if (element.scrollWidth > element.clientWidth) found.push(`too wide: ${element.className}`);
  }
  for (const element of document.querySelectorAll('footer button')) {
    if (element.getBoundingClientRect().bottom > innerHeight) found.push(`out of view: ${element.textContent}`);
  }
  return found;
}

desktopTest('every view passes axe and fits the smallest window, in light and dark', async () => {
  const home = tempHome({ config: null });
  const sample = new SampleHome(home.dir);
  sample.scatter();
  const page = await (await startApp(home)).window();
  const found = [];
  page.on('pageerror', (error) => found.push(error.message));
  await page.setViewportSize({ width: 760, height: 520 });
  await page.evaluate(axe.source);

  await tour(page, sample, async (view) => {
    for (const [colorScheme, rules] of [['light'], ['dark', ['color-contrast']]]) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      found.push(...(await page.evaluate(problems, rules)).map((problem) => `${view}, ${colorScheme}: ${problem}`));
    }
  });
  expect(found).toEqual([]);
});
