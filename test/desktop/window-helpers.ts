import fs from 'node:fs';
import { expect } from 'vitest';

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const shows = (within, text) => within.getByText(text).first().waitFor();
export const undo = (page) => button(page.getByRole('contentinfo'), 'Undo').click();
export const goTo = (page, name) => button(page.getByRole('navigation'), new RegExp(`^${name}`)).click();

/** Presses a dialog's main button and waits for the work to end. */
export async function confirm(page, name) {
  await button(page.getByRole('dialog'), name).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Waits until each of these files holds the text. */
export async function expectText(home, files, text) {
  const read = (file) => (fs.existsSync(home.path(file)) ? home.read(file) : null);
  await expect.poll(() => files.map(read)).toEqual(files.map(() => text));
}
