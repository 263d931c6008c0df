import path from 'node:path';
import * as z from 'zod/mini';
import manifest from '../../package.json';
import { erase } from './files';
import type { Places } from './host';
import { CacheJson } from './store';

/** Results of other rules are thrown away. Raise the number when a rule changes between releases. */
export const RULES = `${manifest.version}/7`;

const tally = z.object({ error: z.number(), warning: z.number(), info: z.number() });
const result = z.object({
  name: z.string(),
  version: z.string(),
  riskScore: z.number(),
  risk: z.enum(['none', 'low', 'medium', 'high']),
  /** Without missing dependencies, which change with the switches and not with the skill. */
  counts: z.object({ validate: tally, lint: tally, scan: tally }),
  repairs: z.array(z.string()),
  needs: z.array(z.object({ name: z.string(), file: z.string(), line: z.number(), inside: z.optional(z.string()) })),
  danger: z.optional(z.object({ cause: z.string(), detected: z.string(), restorable: z.optional(z.boolean()) })),
  /** The ids of the harnesses that it was judged for. */
  readers: z.optional(z.string()),
});
const schema = z.object({ rules: z.string(), readers: z.string(), results: z.array(result) });

export type Result = z.infer<typeof result>;
export type Stored = z.infer<typeof schema>;

/** Whether it can lead to an open finding. */
export function isNotable({ danger, needs }: Result): boolean {
  return danger !== undefined || needs.length > 0;
}

const NAMES = ['results', 'notable'] as const;
const fileOf = (places: Places, name: string): string => path.join(places.state.path, `checks-${name}.json`);

export function eraseResults(places: Places): void {
  for (const name of NAMES) erase(fileOf(places, name));
}

/** `notable` repeats the few results that `status` needs, so that it does not parse them all. */
export class ResultFile {
  private readonly json: CacheJson<Stored>;

  constructor(places: Places, name: (typeof NAMES)[number]) {
    this.json = new CacheJson(fileOf(places, name), { version: 1, schema });
  }

  read(): Stored | undefined {
    const stored = this.json.read();
    return stored?.rules === RULES ? stored : undefined;
  }

  write(readers: string, results: Result[]): void {
    this.json.write({ rules: RULES, readers, results });
  }
}
