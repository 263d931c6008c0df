// What Skillkeep keeps of the harnesses' logs: the names of skills, counts and times, and how far each log has been read.
import path from 'node:path';
import * as z from 'zod/mini';
import { getOrCreate } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import { TRACES, type Traces } from '../../harnesses/traces';
import { exists, unlessFailing } from '../files';
import { type Account, locate } from '../harness-settings';
import type { Host } from '../host';
import { DurableJson } from '../store';
import { type Counted, countedBy } from './counter';
import { readDatabase } from './database';
import { LogReader, logsIn } from './logs';

const pairs = <Value extends z.ZodMiniType>(
  value: Value,
): z.ZodMiniArray<z.ZodMiniTuple<[z.ZodMiniString, Value], null>> => z.array(z.tuple([z.string(), value]));

const ofHarness = z.object({
  since: z.optional(z.number()),
  /** By a log's id. */
  cursors: pairs(z.number()),
  /** By skill: the time and count of each use. Logs repeat and copy their records, and the time tells them apart. */
  uses: pairs(z.array(z.tuple([z.number(), z.number()]))),
});
type Stored = z.infer<typeof ofHarness>;
const schema = z.object({ harnesses: pairs(ofHarness) });

export interface UseRecord {
  /** By the name that the harness has for a skill. */
  skills: Map<string, Counted>;
  /** The time that its logs go back to. */
  since?: number;
  /** Why the rest could not be read. */
  problem?: string;
}

async function advance(
  account: Account,
  host: Host,
  traces: Traces,
  stored: Stored,
): Promise<[Stored, problem?: string]> {
  const uses = new Map(stored.uses.map(([skill, times]) => [skill, new Map(times)]));
  const [known, cursors] = [new Map(stored.cursors), new Map<string, number>()];
  let [since, problem]: [number, string?] = [stored.since ?? Infinity];
  const hear = (record: unknown): boolean => {
    const traced = traces.read(record);
    for (const { skill, at, count = 1 } of traced ?? []) {
      getOrCreate(uses, skill, () => new Map()).set(at, count);
      since = Math.min(since, at);
    }
    return traced !== null;
  };

  let reader: LogReader | undefined;
  for (const folder of traces.logs?.folders ?? []) {
    for (const log of await logsIn(locate(account, host, folder), traces.logs!)) {
      const from = (known.get(log.id) ?? 0) <= log.size ? (known.get(log.id) ?? 0) : 0;
      cursors.set(
        log.id,
        from === log.size ? from : await (reader ??= new LogReader()).read(log, from, traces.needles, hear),
      );
      since = Math.min(since, log.born);
    }
  }
  const data = host.env.XDG_DATA_HOME || path.join(host.home, '.local/share');
  const database = traces.database && path.join(data, traces.database);
  if (database && exists(database)) {
    cursors.set('rows', known.get('rows') ?? 0);
    try {
      const { after, born = Infinity } = await readDatabase(database, cursors.get('rows')!, traces.needles, hear);
      cursors.set('rows', after);
      since = Math.min(since, born);
    } catch (error) {
      problem = errorMessage(error);
    }
  }
  const times = [...uses].map(([skill, counts]): Stored['uses'][number] => [skill, [...counts]]);
  return [{ since: since < Infinity ? since : undefined, cursors: [...cursors], uses: times }, problem];
}

function recordOf(account: Account, host: Host, { uses, since }: Stored): UseRecord {
  const skills = countedBy(account, host);
  for (const [skill, times] of uses) {
    // A counter misses uses that come close together, and logs are deleted, so the larger is the nearer.
    const { uses: counted = 0, last = 0 } = skills.get(skill) ?? {};
    const logged = times.reduce((sum, [, count]) => sum + count, 0);
    skills.set(skill, {
      uses: Math.max(counted, logged),
      last: times.reduce((most, [at]) => Math.max(most, at), last),
    });
  }
  return { skills, since };
}

/** By the id of each harness that leaves a trace. With `keeps`, the next call goes on from here. */
export async function readUsage(
  accounts: readonly Account[],
  host: Host,
  stateFolder: string,
  keeps: boolean,
): Promise<Map<string, UseRecord>> {
  const store = new DurableJson(path.join(stateFolder, 'usage.json'), { version: 1, schema });
  const stored = new Map(store.read()?.harnesses);
  const before = JSON.stringify([...stored]);
  const records = new Map<string, UseRecord>();
  for (const account of accounts) {
    const traces = TRACES.get(account.facts.id);
    if (!traces) continue;
    const [now, problem] = await advance(account, host, traces, stored.get(account.id) ?? { cursors: [], uses: [] });
    if (now.since !== undefined) stored.set(account.id, now);
    records.set(account.id, { ...recordOf(account, host, now), problem });
  }
  // Each process writes a whole and true account, so it needs no lock.
  if (keeps && JSON.stringify([...stored]) !== before) unlessFailing(() => store.write({ harnesses: [...stored] }));
  return records;
}
