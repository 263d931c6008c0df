// Reads what has been added to OpenCode's database, a few rows at a time, so that no save waits for it.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type * as Sqlite from '@photostructure/sqlite';
import { Slices } from '../../core/slices';
import { exists } from '../files';
import { parseJson } from '../store';

const ROWS_AT_ONCE = 100;
/** A call that has not ended after this long never will. */
const LONGEST_CALL_MS = 3600_000;

/** `hear` says whether the row is complete. Returns the row to go on after, and the time of the first. */
export async function readDatabase(
  file: string,
  after: number,
  needles: readonly string[],
  hear: (row: { data: unknown; time: number }) => boolean,
): Promise<{ after: number; born?: number }> {
  const { DatabaseSync } = createRequire(import.meta.url)('@photostructure/sqlite') as typeof Sqlite;
  const location = pathToFileURL(file);
  // Without a log beside it nobody has it open, and even a reader would otherwise leave one there.
  location.search = exists(`${file}-wal`) ? 'mode=ro' : 'immutable=1';
  const database = new DatabaseSync(location, { readOnly: true });
  try {
    const { last = 0 } = database.prepare('select rowid as last from part order by rowid desc limit 1').get() ?? {};
    const { born } = database.prepare('select time_created as born from part order by rowid limit 1').get() ?? {};
    const rows = database.prepare(
      `select rowid as row, time_created as time, data from part where rowid > ? and rowid <= ? and (${needles.map(() => 'instr(data, ?)').join(' or ')})`,
    );
    const slices = new Slices();
    let complete: number = last;
    for (let from = after; from < last; from += ROWS_AT_ONCE) {
      for (const { row, time, data } of rows.all(from, from + ROWS_AT_ONCE, ...needles))
        if (!hear({ data: parseJson(data), time }) && Date.now() - time < LONGEST_CALL_MS)
          complete = Math.min(complete, row - 1);
      if (slices.isSpent()) await slices.pause();
    }
    return { after: complete, born };
  } finally {
    database.close();
  }
}
