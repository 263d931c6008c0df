import { expect } from 'vitest';
import { desktopTest, startApp } from './support/app';
import { mirroredHome } from './support/mirrored';

const routeOf = (page) => page.evaluate(() => new Promise((resolve) => window.skillkeep.onRoute(resolve)));

async function subjectOf(home, skill) {
  const { findings } = await home.run('sync.status');
  return findings.find((finding) => finding.kind === 'drift' && finding.skill === skill).subject;
}

desktopTest('a click opens its finding, with the window closed and with it open', async () => {
  const home = mirroredHome(['notes', 'plans']);
  await home.sync();
  const app = await startApp(home);

  home.edit('notes');
  await app.notifications.click();
  const page = await app.window();
  expect(await routeOf(page)).toEqual({ view: 'attention', subject: await subjectOf(home, 'notes') });

  home.edit('plans');
  await app.notifications.click();
  await expect.poll(() => routeOf(page)).toEqual({ view: 'attention', subject: await subjectOf(home, 'plans') });
  expect(app.notifications.list()).toHaveLength(2);
});

desktopTest('a burst is one notification, which a restart does not repeat', async () => {
  const burst = ['a', 'b', 'c', 'd', 'e', 'f'];
  const home = mirroredHome([...burst, 'later']);
  await home.sync();
  const first = await startApp(home);
  burst.forEach(home.edit);
  await expect.poll(() => first.notifications.list()).toMatchObject([{ title: expect.stringContaining('6') }]);
  await first.stop();

  const second = await startApp(home);
  home.edit('later');
  await expect.poll(() => second.notifications.list()).toMatchObject([{ title: expect.stringContaining('later') }]);

  // Settled somewhere else, it leaves the screen by itself.
  await expect.poll(() => second.notifications.onScreen()).toBe(true);
  home.remove('.claude/skills/later');
  await expect.poll(() => second.notifications.onScreen()).toBe(false);
});

desktopTest('markup in a skill’s name reaches the notification as text', async () => {
  const name = '<a href="x">&<i>';
  const home = mirroredHome([name]);
  await home.sync();
  home.edit(name);
  const app = await startApp(home);
  const bodies = () =>
    app.notifications
      .list()
      .map(({ body }) => body)
      .join('\n');
  await expect.poll(bodies).toContain('&lt;a href="x"&gt;&amp;&lt;i&gt;');
  expect(bodies()).not.toMatch(/[<>]/);
});
