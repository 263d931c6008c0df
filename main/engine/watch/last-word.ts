import path from 'node:path';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import type { Status } from '../../../shared/status';
import { BUDGET_VARIABLES } from '../../core/catalog/view';
import { erase } from '../../disk/files';
import { installCheck } from '../../disk/installed';
import { CacheJson } from '../../disk/store';
import { known } from '../../harnesses/harness';
import { HARNESSES } from '../../harnesses/registry';
import { variablesOf } from '../../harnesses/roots';
import { configStampOf } from '../index/survey';
import type { Engine } from '../instance';

const schema = z.object({ given: z.string(), status: z.custom<Status>((status) => status instanceof Object) });

const VARIABLES = [
  ...BUDGET_VARIABLES,
  ...HARNESSES.flatMap((harness) => [...variablesOf(harness), known(harness.trust)?.variable ?? []].flat()),
];

/** The status that a daemon last told, kept in a file so that `status` costs the same for a library of any size. */
export class LastWord {
  private readonly json: CacheJson<z.infer<typeof schema>>;
  private readonly file: string;
  private kept?: string;

  constructor(private readonly engine: Engine) {
    this.file = path.join(engine.places.state.path, 'status.json');
    this.json = new CacheJson(this.file, { version: 1, schema });
  }

  /** An idle daemon writes nothing. Returns whether the file now holds this status. */
  keep(status: Status): boolean {
    const word = { given: this.given(), status };
    const text = JSON.stringify(word);
    if (text !== this.kept) this.kept = this.json.write(word) ? text : undefined;
    return this.kept !== undefined;
  }

  /** Only while the daemon stands by it, and only if this process would come to the same. */
  recall(): Status | undefined {
    const word = this.engine.settled.isHeld() ? this.json.read() : undefined;
    return word && word.given === this.given() ? word.status : undefined;
  }

  /** Its findings may quote a skill. */
  erase(): void {
    erase(this.file);
    this.kept = undefined;
  }

  /** What a terminal may see otherwise than the daemon, or may have written a moment ago. */
  private given(): string {
    const { host, places, stores } = this.engine;
    return JSON.stringify([
      version,
      host.home,
      places,
      configStampOf(stores),
      stores.state.signatures(),
      VARIABLES.flatMap((name) => (host.env[name] ? [[name, host.env[name]]] : [])),
      HARNESSES.filter(installCheck(host)).map(({ id }) => id),
    ]);
  }
}
