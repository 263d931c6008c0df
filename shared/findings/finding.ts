import { count, listed } from '../text';

export type Severity = 'error' | 'warning' | 'info';

/** Which copy of a name one harness loads, and by what rule. `path` is null where it picks unpredictably. */
export interface Winner {
  harness: string;
  path: string | null;
  rule: string;
}

export interface Finding {
  /** The subject plus the content shown, so a choice made on an old id is refused. */
  id: string;
  /** Names the trouble whatever its content. Notifications are raised once per subject and open by it. */
  subject: string;
  kind: string;
  severity: Severity;
  skill?: string;
  harnesses: string[];
  paths: string[];
  /** A few words, for a menu or the heading of a notification. */
  title: string;
  /** What happened, where, and what to do. */
  message: string;
  /** Most likely choice first. */
  choices: string[];
  /** Button text for each choice. */
  labels: Record<string, string>;
  /** `library.diff` has two sides to show. */
  comparable?: boolean;
  /** Overrides the default, which is to notify of errors and warnings. */
  notify?: boolean;
  line?: number;
  winners?: Winner[];
}

interface FindingDraft extends Omit<Finding, 'id' | 'subject' | 'choices' | 'labels'> {
  /** Choice to button text. `dismiss` is added unless `lasting` is set. */
  choices?: Record<string, string>;
  /** Cannot be dismissed: it goes when its cause does. */
  lasting?: boolean;
  /** The versions involved. When they change, so does the id, and a dismissed finding returns. */
  content?: string;
}

/** 32-bit FNV-1a. It only has to tell open findings apart, and this folder cannot import `node:crypto`. */
function shortHash(text: string, seed: number): string {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

export function finding({ choices, lasting, content = '', ...rest }: FindingDraft): Finding {
  const about = [rest.kind, rest.skill, rest.line, ...rest.paths].join('\0');
  const subject = shortHash(about, 0x811c9dc5) + shortHash(about, 0x1b873593).slice(0, 2);
  const labels = lasting ? { ...choices } : { ...choices, dismiss: 'Dismiss' };
  const id = `${subject}-${shortHash(content, 0x811c9dc5).slice(0, 6)}`;
  return { id, subject, ...rest, choices: Object.keys(labels), labels };
}

/** Whether a choice is offered only beside the details. A merge may need picks, and consent must not be a stray click. */
export function needsReview(choice: string): boolean {
  return ['merge', 'publish', 'allow'].includes(choice);
}

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** "2 errors and 1 warning", or "" for none. */
export function tally(findings: readonly Finding[]): string {
  return listed(
    SEVERITIES.flatMap((severity) => {
      const total = findings.filter((finding) => finding.severity === severity).length;
      return total === 0 ? [] : [count(total, severity === 'info' ? 'note' : severity)];
    }),
  );
}
