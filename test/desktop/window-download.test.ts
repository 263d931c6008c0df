import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { electronExecutable } from '../../build/runtime';
import { zip } from '../sources/archives';
import { steps } from '../sources/repositories';
import { tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { button, goTo, shows } from './window-helpers';

/** The app has a network of its own, so the server starts there, as the app's child, and ends with it. */
const SERVER = `
  const fs = require('node:fs');
  const server = require('node:http').createServer((request, response) => {
    if (request.url === '/kit.zip') response.end(fs.readFileSync(__dirname + '/kit.zip'));
    else response.writeHead(200, { 'Content-Length': 5 * 2 ** 20 }).write('PK');
  });
  const app = process.ppid;
  // Opening the window runs the command a second time.
  if (fs.existsSync(__dirname + '/port')) process.exit();
  server.listen(0, '127.0.0.1', () => fs.writeFileSync(__dirname + '/port', String(server.address().port)));
  setInterval(() => process.ppid === app || process.exit(), 100);
`;

desktopTest('a download shows its progress in the dialog, can be cancelled, and gives its skills', async () => {
  const home = tempHome({ files: { 'kit.zip': zip({ 'SKILL.md': steps('charts') }), 'server.cjs': SERVER } });
  const script = `'${process.execPath}' '${home.path('server.cjs')}' >/dev/null 2>&1 3>&- 4>&- & exec "$@"`;
  const checkout = fileURLToPath(new URL('../..', import.meta.url));
  const app = await startApp(home, { command: ['sh', '-c', script, 'sh', electronExecutable(), checkout] });
  const page = await app.openWindow();
  const dialog = page.getByRole('dialog');
  await expect.poll(() => home.read('port')).toMatch(/\d/);
  const url = `http://127.0.0.1:${home.read('port')}`;

  await goTo(page, 'Sources');
  await button(page, 'Add skills…').click();
  await page.keyboard.type(`${url}/slow.zip\n`);
  await shows(dialog, 'Downloading 0.0 of 5.0 MB');
  await button(dialog, 'Cancel').click();
  await shows(dialog, 'Cancelled.');
  await dialog.getByLabel('Source').fill(`${url}/kit.zip`);
  await page.keyboard.press('Enter');
  await shows(dialog, 'charts');
});
