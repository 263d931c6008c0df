import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { byText } from '../../shared/text';
import { isIgnored } from '../core/ignored';
import { unlessFailing } from './files';
import type { Host } from './host';

/** The most folders listed: when the user asks, and when a pass looks for new repositories by itself. */
const MOST_FOLDERS = { asked: 50_000, unasked: 2000 };
/** Programs keep their data in these folders of the home, and macOS asks for permission to list parts of its one. */
const PROGRAM_DATA = ['Library', 'AppData'];

/** All that the search makes of one folder. */
export interface Entered {
  isRepository: boolean;
  folders: string[];
}

export interface Search {
  found: string[];
  complete: boolean;
}

export interface NearSearch extends Search {
  /** A new repository can only appear in one of these. */
  entered: Map<string, Entered>;
}

export function enter(folder: string, host: Host): Entered {
  const entries = unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  const isHome = folder === host.home;
  const isSearched = ({ name }: fs.Dirent): boolean =>
    !name.startsWith('.') && !isIgnored(name) && !(isHome && PROGRAM_DATA.includes(name));
  return {
    isRepository: !isHome && entries.some(({ name }) => name === '.git'),
    folders: entries.filter((entry) => entry.isDirectory() && isSearched(entry)).map(({ name }) => name),
  };
}

/** Lists the nearest folders first, and yields each that it goes on into. It enters no link, hidden folder or repository below the start. */
function* walk(start: string, host: Host, most: number, search: Search): Generator<[string, Entered]> {
  const queue = [start];
  for (const folder of queue) {
    const entered = enter(folder, host);
    if (entered.isRepository) search.found.push(folder);
    if (entered.isRepository && folder !== start) continue;
    yield [folder, entered];
    for (const name of entered.folders) {
      if (queue.length < most) queue.push(path.join(folder, name));
      else search.complete = false;
    }
  }
  search.found.sort(byText);
}

/** Working trees at or below a folder. */
export async function findRepositories(start: string, host: Host): Promise<Search> {
  const search: Search = { found: [], complete: true };
  const folders = walk(start, host, MOST_FOLDERS.asked, search);
  // The daemon answers this command, and must go on carrying edits meanwhile.
  for (let done = 1; !folders.next().done; done++) if (done % 200 === 0) await setImmediate();
  return search;
}

/** The same within bounds that a pass can afford. */
export function nearRepositories(start: string, host: Host): NearSearch {
  const search: Search = { found: [], complete: true };
  const entered = new Map(walk(start, host, MOST_FOLDERS.unasked, search));
  return { ...search, entered };
}
