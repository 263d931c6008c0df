import { expect } from 'vitest';
import { skill, withHeader } from '../catalog/support';
import { tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, confirm, goTo, shows } from './window-helpers';

const wordy = (name) => [name, withHeader(`name: ${name}\ndescription: ${'x'.repeat(900)}`)];

desktopTest('an over-budget catalog is within budget three clicks from its notification', async () => {
  const home = tempHome({
    config: { harnesses: { 'claude-code': true } },
    library: Object.fromEntries(Array.from({ length: 30 }, (_, at) => wordy(`s${10 + at}`))),
  });
  const app = await startApp(home);
  await expect.poll(() => app.notifications.list()).toHaveLength(1);

  await app.notifications.click();
  const page = await app.window();
  await button(page, /manual/).click();
  await shows(page.getByRole('dialog'), 'within its budget');
  await confirm(page, 'Apply');

  await shows(page, 'Nothing needs attention');
  const [{ loads }] = (await home.run('catalog.diagnose', {})).harnesses;
  expect(loads).toHaveLength(30);
  expect(loads.filter(({ sent }) => sent === 'name')).toEqual([]);
  expect(home.read('.claude/settings.json')).toContain('user-invocable-only');
});

desktopTest('a cell names the rule behind its state, and the rule can be removed there', async () => {
  const home = tempHome({
    config: { harnesses: { 'claude-code': { manual: ['notes'] } } },
    library: { notes: skill('notes') },
  });
  const app = await startApp(home);
  const page = await app.openWindow();
  await goTo(page, 'Skills');
  await page.getByRole('gridcell').filter({ hasText: 'Manual' }).getByText('Manual').click();
  await shows(page, 'You made it manual for this harness.');
  await button(page, 'Offer it again').click();
  await expect.poll(() => home.read('.skillkeep/config.yaml')).not.toContain('notes');
});
