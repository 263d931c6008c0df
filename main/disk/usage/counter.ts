// Claude Code's own count of each skill's uses. It decides which descriptions survive its budget.
import path from 'node:path';
import { isRecord, valueAt } from '../../../shared/collections';
import { TRACES } from '../../harnesses/traces';
import { stat, unlessFailing } from '../files';
import { fs } from '../fs';
import { type Account, locate } from '../harness-settings';
import type { Host } from '../host';
import { parseJson } from '../store';

const DAY_MS = 24 * 3600_000;

export interface Counted {
  uses: number;
  last: number;
}

/** By the name of a skill's folder. */
export function countedBy(account: Account, host: Host): Map<string, Counted> {
  const { counter } = TRACES.get(account.facts.id) ?? {};
  if (!counter) return new Map();
  // The file lies beside the harness's folder, or inside that once it has been moved.
  const folder = locate(account, host, counter.replace(/\.json$/, ''));
  const beside = path.join(host.home, counter.slice(1));
  const file = `${folder}.json` === beside ? beside : path.join(folder, path.basename(counter));
  const text = unlessFailing(() => (stat(file)?.isFile() ? fs.readFileSync(file, 'utf8') : ''));
  const usage = text?.includes('"skillUsage"') ? valueAt(parseJson(text), ['skillUsage']) : undefined;
  return new Map(
    Object.entries(isRecord(usage) ? usage : {}).flatMap(([name, entry]): [string, Counted][] => {
      const [uses, last] = [valueAt(entry, ['usageCount']), valueAt(entry, ['lastUsedAt'])];
      return typeof uses === 'number' && typeof last === 'number' ? [[name, { uses, last }]] : [];
    }),
  );
}

/** A use counts half as much after each week, and never less than a tenth. */
export function favouritesOf(account: Account, host: Host): Map<string, number> {
  const now = Date.now();
  const valueOf = ({ uses, last }: Counted): number => uses * Math.max(0.1, 0.5 ** ((now - last) / (7 * DAY_MS)));
  return new Map([...countedBy(account, host)].map(([name, counted]) => [name, valueOf(counted)]));
}
