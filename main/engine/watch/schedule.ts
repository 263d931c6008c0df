import type { PassRequest } from '../sync/context';

type Due = Pick<PassRequest, 'scope' | 'relist' | 'timing'>;

/** After a folder came or went in the library: long enough for a copy to fill it. */
const FOLDER_MS = 25;
/** After the last event, before anything is repaired or reported. */
const SETTLE_MS = 150;
/** A stream of events that never ends must not put off that look for ever. */
const LONGEST_WAIT_MS = 2000;
/** After the library's last change, before a skill that left it leaves the harnesses. */
const QUIET_MS = 1000;

/** After a change that can wait, such as a line added to a log. Further ones do not put it off. */
const SLOW_MS = 500;

/** Turns hints into passes: an eager one at once for the library, and a settled one when the events have stopped. */
export class Schedule {
  private saved = new Set<string>();
  private unsettled = new Set<string>();
  private relist = { eager: false, settled: false };
  private everything = false;
  private libraryChanged = 0;
  private settleBy = Infinity;
  private readonly timers: Partial<Record<'eager' | 'settled', NodeJS.Timeout>> = {};
  private readonly revisits = new Map<string, { at: number; timer: NodeJS.Timeout }>();
  private stopped = false;

  /** `run` is told which pass is due, and calls `take` when it is ready to run it. `onHint` hears of every change. */
  constructor(
    private readonly run: (kind: 'eager' | 'settled') => void,
    private readonly onHint: () => void,
  ) {}

  isIdle(): boolean {
    return this.settleBy === Infinity;
  }

  /** No pass is due, now or in a moment. */
  isQuiet(): boolean {
    return this.isIdle() && this.revisits.size === 0;
  }

  /** The names that the next settled pass will look at. Undefined for everything. */
  pending(): Iterable<string> | undefined {
    return this.everything ? undefined : [...this.unsettled, ...this.revisits.keys()];
  }

  /** Something in the library changed: inside the named skill, or else in its folders. */
  library(name: string | undefined, folders: boolean): void {
    this.libraryChanged = Date.now();
    const isNew = this.saved.size === 0 && !this.timers.eager;
    if (name) this.saved.add(name);
    if (folders) this.relist = { eager: true, settled: true };
    if (folders) this.timers.eager ??= this.start('eager', FOLDER_MS);
    // A save waits only for the rest of this turn's events. The pass itself holds back a file that looks unfinished.
    else if (isNew) setImmediate(() => this.stopped || this.run('eager'));
    this.settle(name ? [name] : []);
  }

  /** Without names, everything. */
  settle(names?: Iterable<string>, wait = SETTLE_MS): void {
    this.onHint();
    if (names) for (const name of names) this.unsettled.add(name);
    else this.everything = true;
    this.settleBy = Math.min(this.settleBy, Date.now() + LONGEST_WAIT_MS);
    clearTimeout(this.timers.settled);
    this.timers.settled = this.start('settled', Math.min(wait, this.settleBy - Date.now()));
  }

  /** Looks at a skill at that time, or in a moment, without holding up any other. */
  revisit(name: string, at = Date.now() + SLOW_MS): void {
    const planned = this.revisits.get(name);
    if (this.stopped || (planned && planned.at <= at)) return;
    this.onHint();
    clearTimeout(planned?.timer);
    const timer = setTimeout(() => {
      this.revisits.delete(name);
      if (this.isIdle()) this.settle([name]);
      else this.unsettled.add(name);
    }, at - Date.now());
    this.revisits.set(name, { at, timer });
  }

  /** Comes back for skills that have left the library, once it has been quiet. */
  awaitQuiet(): void {
    this.settle([], Math.max(SETTLE_MS, this.libraryChanged + QUIET_MS - Date.now()));
  }

  take(kind: 'eager' | 'settled'): Due {
    clearTimeout(this.timers[kind]);
    delete this.timers[kind];
    const relist = this.relist[kind];
    this.relist[kind] = false;
    const { saved, unsettled, everything } = this;
    if (kind === 'eager') {
      this.saved = new Set();
      return { scope: saved, relist, timing: 'eager' };
    }
    this.unsettled = new Set();
    this.everything = false;
    this.settleBy = Infinity;
    const timing = Date.now() - this.libraryChanged >= QUIET_MS ? 'quiet' : 'settled';
    return { scope: everything ? undefined : unsettled, relist, timing };
  }

  stop(): void {
    this.stopped = true;
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    for (const { timer } of this.revisits.values()) clearTimeout(timer);
  }

  private start(kind: 'eager' | 'settled', wait: number): NodeJS.Timeout | undefined {
    return this.stopped ? undefined : setTimeout(() => this.run(kind), wait);
  }
}
