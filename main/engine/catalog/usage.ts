// How often each library skill was used. Logs are read only when this is asked, and never in the engine's turn.
import type { Usage, Use } from '../../../shared/commands/catalog';
import { getOrCreate } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { Turns } from '../../core/turns';
import { ownHeader } from '../../disk/state';
import { readUsage, type UseRecord } from '../../disk/usage/store';
import { TRACES } from '../../harnesses/traces';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import type { Engine } from '../instance';

const isoOf = (time?: number): string | null => (time ? new Date(time).toJSON() : null);

function noteOn({ name, facts }: Target, record?: UseRecord): string {
  if (!record) return `${name} leaves no trace of use that Skillkeep can read.`;
  if (record.problem) return `${name}'s record cannot be read: ${record.problem}.`;
  const { counter, caveat } = TRACES.get(facts.id)!;
  const counts = counter && record.skills.size > 0 ? ', and its own count may be older' : '';
  if (!record.since)
    return record.skills.size > 0 ? `${name}'s own count has no starting date.` : `${name} has no record yet.`;
  return `${name}'s record goes back to ${isoOf(record.since)!.slice(0, 10)}${counts}${caveat ? `; ${caveat}` : ''}.`;
}

function usageOf(index: Index, records: ReadonlyMap<string, UseRecord>): Usage {
  const { skills, targets } = index;
  const declared = new Map(
    [...skills.values()].map((skill) => {
      const header = ownHeader(index.summary(skill.key));
      return [nameKey(header?.name ?? skill.name), skill];
    }),
  );
  const uses = new Map<string, Use[]>();
  targets.forEach(({ id }, column) => {
    for (const [traced, { uses: times, last }] of records.get(id)?.skills ?? []) {
      // A plugin's name may come before the skill's.
      const keys = [traced, traced.replace(/^.*:/, '')].map(nameKey);
      const [named] = keys.flatMap((key) => skills.get(key) ?? declared.get(key) ?? []);
      const skill = named ?? skills.get(nameKey(index.history.successorOf(traced) ?? ''));
      if (!skill) continue;
      const use = getOrCreate(uses, skill.name, () => targets.map(() => ({ uses: 0, lastUsed: null })))[column]!;
      use.uses += times;
      if ((isoOf(last) ?? '') > (use.lastUsed ?? '')) use.lastUsed = isoOf(last);
    }
  });
  return {
    harnesses: targets.map((target) => {
      const record = records.get(target.id);
      const { id, name } = target;
      return { id, name, since: isoOf(record?.since), traced: record !== undefined, note: noteOn(target, record) };
    }),
    skills: [...uses].map(([name, some]) => ({ name, uses: some })),
  };
}

export class UsageReader {
  /** A second question waits for the first, so that no log is read twice. */
  private readonly turns = new Turns();

  constructor(private readonly engine: Engine) {}

  /** A dry run passes `keeps: false`, since it writes nothing. */
  async usage({ keeps = true } = {}): Promise<Usage> {
    const { index } = await this.engine.look({ asksDaemon: true });
    const { targets, host, places, state } = index;
    const records = await this.turns.take(() =>
      readUsage(targets, host, places.state.path, keeps && state.memory.configured),
    );
    return usageOf(index, records);
  }
}
