import { afterAll, onTestFinished, test } from 'vitest';
import { startDesktop, whyNoDesktop } from './desktop';
import { launchApp } from './launch';

// One desktop for each test file, so that files can run side by side.
let desktop;
afterAll(async () => (await desktop)?.stop());

export function fileDesktop() {
  return (desktop ??= startDesktop());
}

/** A test that needs a desktop. Without one it skips, unless TEST_REQUIRE_DESKTOP makes that a failure. */
export function desktopTest(name, story) {
  // oxlint-disable-next-line vitest/valid-title, vitest/expect-expect -- the caller supplies both
  test(name, { timeout: 120_000 }, async (context) => {
    const reason = whyNoDesktop();
    if (reason && process.env.TEST_REQUIRE_DESKTOP) throw new Error(`No desktop: ${reason}`);
    if (reason) context.skip(reason);
    await story(context);
  });
}

/** The real app in a `tempHome`, stopped when the test ends. */
export async function startApp(home, options = {}) {
  const app = await launchApp({ home: home.dir, env: home.host.env, desktop: await fileDesktop(), ...options });
  onTestFinished(() => app.stop());
  return app;
}
