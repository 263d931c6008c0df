import type { Finding } from '../../../shared/findings/finding';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { openFindings } from './open';
import { Results } from './results';

/** A burst of saves is checked once, after the pass that carries it. */
const CHECK_AFTER_MS = 300;
/** Saving costs as much as the library is large, so it must not follow every edit. */
const SAVE_AFTER_MS = 10_000;

/** Checks what changed, in the daemon and off the sync path. */
export class Background {
  private readonly results: Results;
  private pending: Set<string> | null = new Set();
  private index?: Index;
  private checkTimer?: NodeJS.Timeout;
  private saveTimer?: NodeJS.Timeout;

  constructor(
    private readonly engine: Engine,
    private readonly stopped: AbortSignal,
  ) {
    this.results = engine.part(Results);
    stopped.addEventListener('abort', () => {
      clearTimeout(this.checkTimer);
      clearTimeout(this.saveTimer);
      this.results.save();
    });
  }

  /** A skill keeps its last result until it is checked again, so that an edit does not raise one alarm twice. */
  inspect(index: Index, changed: ReadonlySet<string> | null): Finding[] {
    if (changed === null) this.pending = null;
    for (const key of changed ?? []) this.pending?.add(key);
    this.index = index;
    if (this.pending?.size !== 0 && !this.stopped.aborted) {
      this.checkTimer ??= setTimeout(() => this.check().catch(process.emitWarning), CHECK_AFTER_MS);
    }
    return openFindings(index, this.results.notable.values());
  }

  private async check(): Promise<void> {
    const { pending, index } = this;
    this.pending = new Set();
    this.checkTimer = undefined;
    if (!index) return;
    const isNews = await this.results.refresh(index, pending, this.stopped);
    if (this.stopped.aborted) return;
    if (isNews) {
      this.results.save();
      this.engine.reinspect();
    }
    this.saveTimer ??= setTimeout(() => {
      this.saveTimer = undefined;
      this.results.save();
    }, SAVE_AFTER_MS);
  }
}
