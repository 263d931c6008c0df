import { getOrCreate } from '../../../shared/collections';
import { type Finding, needsAttention } from '../../../shared/findings/finding';
import type { Announcement, DaemonEvent, Status } from '../../../shared/status';
import { count, nameKey, withTilde } from '../../../shared/text';
import { noteworthy, topicsOf } from '../index/topics';
import type { Engine } from '../instance';
import type { Schedule } from './schedule';

/** Findings that are `passing` wait until all of them have stayed the same for a while, but not for ever. */
const PAUSE_MS = { calm: 5000, longest: 60_000 };
/** Findings that follow a notification this closely wait, and share the next. */
const GAP_MS = 2000;
/** A trouble that went by itself is no news if it is back within this time. */
const LINGER_MS = 10 * 60_000;

/** One notification, however many findings are new. */
function announcementOf(findings: Finding[], home: string): Announcement {
  const [first] = findings as [Finding];
  if (findings.length === 1)
    return { title: first.title, body: withTilde(first.message, home), subject: first.subject, findings };
  const lines = findings.slice(0, 3).map(({ title }) => title);
  if (findings.length > 3) lines.push(`and ${findings.length - 3} more`);
  const pressing = findings.filter(needsAttention).length;
  const areOffers = findings.every(({ kind }) => kind === 'unmanaged');
  const title =
    pressing > 0
      ? `${count(pressing, 'finding needs', 'findings need')} attention`
      : areOffers
        ? `${count(findings.length, 'skill')} can be imported`
        : count(findings.length, 'new note');
  return { title, body: lines.join('\n'), findings };
}

/** Announces each topic once, across restarts and across daemons. */
export class Announcer {
  private lastAt = 0;
  private timer?: NodeJS.Timeout;
  /** When each finding that has not been announced was first seen as it is now. */
  private waiting = new Map<string, number>();
  /** When each announced topic was first seen to have gone. */
  private closed = new Map<string, number>();

  /** `again` is called when something that was put off is due. */
  constructor(
    private readonly engine: Engine,
    private readonly schedule: Schedule,
    private readonly emit: (event: DaemonEvent) => void,
    private readonly again: () => void,
  ) {}

  stop(): void {
    clearTimeout(this.timer);
  }

  async announce({ findings, settings, configured }: Status): Promise<void> {
    const { engine } = this;
    if (!configured) return;
    const open = noteworthy(findings);
    const stored = engine.stores.state.memory.announced;
    const expired = this.expired(stored, new Set(topicsOf(open)));
    const known = new Set(stored.filter((topic) => !expired.has(topic)));
    const isIn = (topics: ReadonlySet<string>) => (one: Finding) => topicsOf([one]).some((topic) => topics.has(topic));
    const due = this.due(open.filter((one) => !isIn(known)(one)));
    const told = topicsOf([...open.filter(isIn(known)), ...due]);
    if (expired.size === 0 && told.every((topic) => known.has(topic))) return;

    await engine.locked(() => {
      // Another daemon, or a command, may have told of them meanwhile.
      const now = new Set(engine.memory().announced.filter((topic) => !expired.has(topic)));
      const fresh = due.filter((one) => !isIn(now)(one));
      if (fresh.length > 0 && settings.notifications) {
        this.lastAt = Date.now();
        this.emit({ event: 'announce', ...announcementOf(fresh, engine.host.home) });
      }
      engine.stores.state.remember({ announced: [...new Set([...now, ...told])] });
    });
  }

  private expired(announced: readonly string[], open: ReadonlySet<string>): Set<string> {
    const now = Date.now();
    // A hold hides other findings without settling them.
    if (this.engine.index.hold) return new Set();
    const expired = new Set(announced.filter((topic) => now - (this.closed.get(topic) ?? now) > LINGER_MS));
    const gone = announced.filter((topic) => !open.has(topic) && !expired.has(topic));
    this.closed = new Map(gone.map((topic) => [topic, this.closed.get(topic) ?? now]));
    return expired;
  }

  /** Those that have waited long enough. It comes back for the rest. */
  private due(fresh: readonly Finding[]): Finding[] {
    const { index } = this.engine;
    const now = Date.now();
    const isMidBurst = !this.schedule.isIdle() && index.listing.vanished.length > 0;
    const earliest = isMidBurst ? now + GAP_MS : this.lastAt + GAP_MS;
    const [earlier, waiting] = [this.waiting, (this.waiting = new Map<string, number>())];
    const since = fresh.map(({ id, subject, skill = '', passing }) => {
      const state = passing ? id + index.summary(nameKey(skill))?.version : subject;
      return getOrCreate(waiting, state, () => earlier.get(state) ?? now);
    });
    // An installer brings one skill after another, and they share a notification.
    const lastChange = since.reduce((last, at, which) => (fresh[which]!.passing ? Math.max(last, at) : last), 0);
    const calmAt = (first: number): number => Math.min(lastChange + PAUSE_MS.calm, first + PAUSE_MS.longest);
    const times = since.map((at, which) => Math.max(earliest, fresh[which]!.passing ? calmAt(at) : at));
    const next = times.reduce((soonest, at) => (at > now ? Math.min(soonest, at) : soonest), Infinity);
    clearTimeout(this.timer);
    if (next < Infinity) this.timer = setTimeout(this.again, next - now).unref();
    return fresh.filter((_, at) => times[at]! <= now);
  }
}
