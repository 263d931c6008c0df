import { errorMessage } from '../../shared/errors';
import { watchLimit } from '../../shared/findings/library';
import type { DaemonEvent, Outcome, Status } from '../../shared/status';
import { stat, unlessFailing } from '../disk/files';
import type { Host } from '../disk/host';
import { gitOperation } from '../disk/working-tree';
import { Announcer } from './announcer';
import { FEATURES } from './features';
import { Keeper } from './keeper';
import type { PassRequest } from './pass/run';
import { sync } from './sync/sync';
import { Schedule } from './watch/schedule';
import { watchList } from './watch/targets';
import { WatchSet } from './watch/watch-set';

const TICK_MS = 1000;
/** A backstop for what no watcher reports, such as a write through a hard link. */
const RESCAN_MS = 15 * 60_000;
/** While watches are refused or a write keeps failing. Never more than a twentieth of the time is spent on it. */
const RETRY_MS = { watching: 3000, writing: 60_000 };
/** Shorter work does not make the icon flicker. */
const BUSY_MS = 200;

/** The daemon at work: hints from the watchers become passes, and what they find becomes events. */
export class Loop {
  readonly keeper: Keeper;
  private readonly schedule = new Schedule((kind) =>
    this.guarded(() => (kind === 'eager' ? this.eager() : this.settled())),
  );
  private readonly watches = new WatchSet(() => this.schedule.settle());
  private readonly announcer: Announcer;
  private readonly tasks = new Set<Promise<unknown>>();
  private stops: (() => void)[] = [];
  private lastFull = { at: Date.now(), took: 0 };
  private lastTick = Date.now();
  private failed = false;
  private stopped = false;

  constructor(
    host: Host,
    private readonly emit: (event: DaemonEvent) => void,
  ) {
    this.keeper = new Keeper(host, (progress) => emit({ event: 'progress', ...progress }));
    this.announcer = new Announcer(this.keeper, this.schedule, emit);
  }

  async start(): Promise<void> {
    const { keeper, watches } = this;
    keeper.live = {
      findings: () => (watches.limit ? [watchLimit(keeper.picture!.layout.library.path, watches.limit)] : []),
      rescan: () => this.schedule.settle(),
      refresh: () => this.guarded(() => this.publish()),
    };
    // Mirrors are filled before they are watched, and looked at again once they are.
    await this.syncWhatIsDue(true);
    await watches.update(watchList(keeper, this.schedule));
    await this.syncWhatIsDue(true);
    await this.publish();
    if (this.stopped) return;
    const ticker = setInterval(() => this.guarded(() => this.tick()), TICK_MS);
    this.stops = [
      () => clearInterval(ticker),
      ...FEATURES.flatMap((feature) => feature.background?.(keeper, () => keeper.world()) ?? []),
    ];
    this.emit({ event: 'ready' });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.schedule.stop();
    for (const stop of this.stops) stop();
    while (this.tasks.size > 0) await Promise.allSettled(this.tasks);
    await this.keeper.inTurn(() => {});
    await this.watches.update([]);
  }

  /** Until it is, nothing is written, not even the lock or the log. */
  isSetUp(): boolean {
    const { places, workshop } = this.keeper;
    return workshop.state.memory.configured || unlessFailing(() => stat(places.config.path)) !== undefined;
  }

  wake(): void {
    this.guarded(() => this.watches.rebuild());
  }

  /** Work that `stop` must wait for. */
  track<T>(task: Promise<T>): Promise<T> {
    const forget = (): void => void this.tasks.delete(task);
    this.tasks.add(task);
    task.then(forget, forget);
    return task;
  }

  /** Follows a command that may have written. */
  afterCommand(outcome: Status & Partial<Outcome>): void {
    const { steps, dryRun: _dryRun, summary: _summary, undoable: _undoable, notes: _notes, ...status } = outcome;
    if (steps?.length) this.emit({ event: 'steps', steps });
    this.emit({ event: 'status', status });
    this.guarded(async () => {
      await this.rewatch();
      await this.announcer.announce(status);
    });
  }

  private guarded(work: () => Promise<void>): void {
    if (this.stopped) return;
    this.track(work()).catch((error: unknown) => {
      this.failed = true;
      this.emit({ event: 'error', message: errorMessage(error) });
    });
  }

  /** Runs a pass in the mode that is allowed. */
  private inTurn<T>(work: (mode: PassRequest['mode']) => Promise<T>): Promise<T> {
    const { keeper } = this;
    if (!this.isSetUp()) return keeper.inTurn(() => work('look'));
    return keeper.locked(() => work(keeper.memory().paused ? 'keep' : 'write'));
  }

  private async eager(): Promise<void> {
    const result = await this.inTurn((mode) => this.keeper.pass({ mode, ...this.schedule.take('eager') }));
    if (!result) return;
    this.schedule.settle(result.scope!);
    if (result.steps.length > 0) this.emit({ event: 'steps', steps: result.steps });
  }

  private async settled(): Promise<void> {
    await this.syncWhatIsDue(false);
    await this.publish();
    await this.rewatch();
  }

  private async syncWhatIsDue(everything: boolean): Promise<void> {
    const { keeper, schedule } = this;
    let busy = false;
    const timer = setTimeout(() => {
      busy = true;
      this.emit({ event: 'working', working: true });
    }, BUSY_MS);
    try {
      await this.inTurn(async (mode) => {
        const due = schedule.take('settled');
        const [before, started] = [keeper.picture, Date.now()];
        const { steps } = await sync(keeper, { mode, ...due, ...(everything && { scope: undefined }) });
        if (keeper.picture !== before) this.lastFull = { at: Date.now(), took: Date.now() - started };
        if (steps.length > 0) this.emit({ event: 'steps', steps });
        const { library, hold, reports } = keeper.picture!;
        for (const [key, { revisitAt }] of reports)
          if (revisitAt && revisitAt > started) schedule.revisit(library.skills.get(key)?.name ?? key, revisitAt);
        if (due.timing !== 'quiet' && !hold && library.vanished.length > 0) schedule.awaitQuiet();
      });
    } finally {
      clearTimeout(timer);
      if (busy) this.emit({ event: 'working', working: false });
    }
  }

  private async rewatch(): Promise<void> {
    // Whatever changed between the pass and the new watch raised no event.
    if (!this.stopped && (await this.watches.update(watchList(this.keeper, this.schedule)))) this.schedule.settle();
  }

  private async publish(): Promise<void> {
    const status = await this.keeper.status();
    this.failed = status.findings.some(({ kind }) => kind === 'write-failed' || kind === 'unreadable');
    this.emit({ event: 'status', status });
    await this.announcer.announce(status);
  }

  private rescanInterval(): number {
    if (this.watches.limit) return RETRY_MS.watching;
    return this.failed ? RETRY_MS.writing : RESCAN_MS;
  }

  private async tick(): Promise<void> {
    const now = Date.now();
    const hasSlept = now - this.lastTick > 30 * TICK_MS;
    this.lastTick = now;
    if (hasSlept) return this.watches.rebuild();
    const { hold, layout } = this.keeper.picture!;
    const isDue = now - this.lastFull.at > Math.max(this.rescanInterval(), 20 * this.lastFull.took);
    if (isDue) this.lastFull.at = now;
    const hasGitFinished = (): boolean => hold?.cause === 'git' && !gitOperation(layout.library.real, this.keeper.host);
    if (isDue || hasGitFinished()) this.schedule.settle();
    else if (this.announcer.owed) await this.announcer.announce(await this.keeper.status());
    await this.watches.check();
  }
}
