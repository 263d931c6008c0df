import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { byText } from '../../shared/text';
import { isIgnored } from '../core/ignored';
import { unlessFailing } from './files';
import type { Host } from './host';

const MAX_FOLDERS = 50_000;
/** Programs keep their data in these folders of the home, and macOS asks for permission to list parts of its one. */
const PROGRAM_DATA = ['Library', 'AppData'];

/** Working trees at or below a folder, nearest first. It enters no link, hidden folder or repository below the start. */
export async function findRepositories(start: string, host: Host): Promise<{ found: string[]; complete: boolean }> {
  const found: string[] = [];
  const queue = [start];
  let complete = true;
  for (const [index, folder] of queue.entries()) {
    // The daemon answers this command, and must go on carrying edits meanwhile.
    if (index % 200 === 199) await setImmediate();
    const entries = unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    const isHome = folder === host.home;
    if (!isHome && entries.some(({ name }) => name === '.git')) {
      found.push(folder);
      if (folder !== start) continue;
    }
    for (const entry of entries) {
      const { name } = entry;
      if (!entry.isDirectory() || name.startsWith('.') || isIgnored(name)) continue;
      if (isHome && PROGRAM_DATA.includes(name)) continue;
      if (queue.length < MAX_FOLDERS) queue.push(path.join(folder, name));
      else complete = false;
    }
  }
  return { found: found.sort(byText), complete };
}
