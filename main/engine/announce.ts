import type { Finding } from '../../shared/findings/finding';
import type { Announcement } from '../../shared/status';
import { count, withTilde } from '../../shared/text';

/** The findings that deserve a notification. */
export function noteworthy(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ notify, severity }) => notify ?? severity !== 'info');
}

/** One notification, however many findings are new. */
export function announcementOf(findings: Finding[], home: string): Announcement {
  const [first] = findings as [Finding];
  if (findings.length === 1)
    return { title: first.title, body: withTilde(first.message, home), subject: first.subject, findings };
  const lines = findings.slice(0, 3).map(({ title }) => title);
  if (findings.length > 3) lines.push(`and ${findings.length - 3} more`);
  return { title: `${count(findings.length, 'finding')} need attention`, body: lines.join('\n'), findings };
}
