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

interface Row {
  row: number;
  time: number;
  data: string;
}

/** The library frees a prepared statement only when it is collected, which would keep the file open after `close`. */
function selecting(database: Sqlite.DatabaseSyncInstance): (clauses: string) => Row[] {
  let rows: Row[] = [];
  database.function('take', (row: number, time: number, data: string) => rows.push({ row, time, data }));
  return (clauses) => {
    rows = [];
    database.exec(
      `select take(id, time_created, data) from (select rowid as id, time_created, data from part ${clauses})`,
    );
    return rows;
  };
}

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
    const select = selecting(database);
    const [{ row: last } = { row: 0 }] = select('order by rowid desc limit 1');
    const born = select('order by rowid limit 1')[0]?.time;
    const holdsNeedle = needles.map((needle) => `instr(data, '${needle.replaceAll("'", "''")}')`).join(' or ');
    const slices = new Slices();
    let complete = last;
    for (let from = after; from < last; from += ROWS_AT_ONCE) {
      const rows = select(`where rowid > ${from} and rowid <= ${from + ROWS_AT_ONCE} and (${holdsNeedle})`);
      for (const { row, time, data } of rows)
        if (!hear({ data: parseJson(data), time }) && Date.now() - time < LONGEST_CALL_MS)
          complete = Math.min(complete, row - 1);
      if (slices.isSpent()) await slices.pause();
    }
    return { after: complete, born };
  } finally {
    database.close();
  }
}
