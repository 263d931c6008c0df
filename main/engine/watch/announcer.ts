import type { Finding } from '../../../shared/findings/finding';
import type { Announcement, DaemonEvent, Status } from '../../../shared/status';
import { count, withTilde } from '../../../shared/text';
import type { Engine } from '../instance';
import type { Schedule } from './schedule';

/** Findings that follow a notification this closely wait, and share the next. */
const GAP_MS = 2000;

/** The findings that deserve a notification. */
function noteworthy(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ notify, severity }) => notify ?? severity !== 'info');
}

/** One notification, however many findings are new. */
function announcementOf(findings: Finding[], home: string): Announcement {
  const [first] = findings as [Finding];
  if (findings.length === 1)
    return { title: first.title, body: withTilde(first.message, home), subject: first.subject, findings };
  const lines = findings.slice(0, 3).map(({ title }) => title);
  if (findings.length > 3) lines.push(`and ${findings.length - 3} more`);
  return { title: `${count(findings.length, 'finding')} need attention`, body: lines.join('\n'), findings };
}

/** Announces each subject once for as long as it is open, across restarts and across daemons. */
export class Announcer {
  /** The last call put something off, so another is due. */
  owed = false;
  private lastAt = 0;

  constructor(
    private readonly engine: Engine,
    private readonly schedule: Schedule,
    private readonly emit: (event: DaemonEvent) => void,
  ) {}

  async announce({ findings, settings, configured }: Status): Promise<void> {
    const { engine } = this;
    const { state } = engine.stores;
    const open = noteworthy(findings);
    const subjects = open.map(({ subject }) => subject);
    this.owed = false;
    if (!configured || state.memory.announced.join() === subjects.join()) return;
    const isMidBurst = !this.schedule.isIdle() && engine.index.listing.vanished.length > 0;
    this.owed = isMidBurst || Date.now() - this.lastAt < GAP_MS;
    if (this.owed) return;

    await engine.locked(() => {
      const known = new Set(engine.memory().announced);
      const fresh = open.filter(({ subject }) => !known.has(subject));
      if (fresh.length > 0 && settings.notifications) {
        this.lastAt = Date.now();
        this.emit({ event: 'announce', ...announcementOf(fresh, engine.host.home) });
      }
      // A hold hides other findings without settling them.
      const announced = engine.index.hold ? [...known, ...fresh.map(({ subject }) => subject)] : subjects;
      state.remember({ announced });
    });
  }
}
