// How findings are put before a person, in the window, the tray and a notification alike.
import { groupBy } from '../collections';
import { withCommas } from '../text';
import type { Finding } from './finding';

/** From this many on, findings of one kind read as one group. */
const MANY = 3;

/** What follows the number in a group's title. */
const PLURALS: Record<string, string> = {
  'broken-link': 'dead links',
  collision: 'names are claimed by different skills',
  conflict: 'skills changed on both sides',
  damaged: 'skills are damaged',
  'dependency-missing': 'skills need something that is missing',
  drift: 'copies were edited',
  duplicate: 'duplicates',
  'high-risk': 'skills are high-risk',
  'project-drift': 'copies were edited in projects',
  'pull-waiting': 'changes were not pulled',
  'secret-withheld': 'skills were not pushed',
  shadowed: 'skills are shadowed',
  unmanaged: 'skills are not in the library',
};

export interface Group {
  key: string;
  title: string;
  findings: Finding[];
}

/** In their order. A finding with too few of its kind is a group of one, under its own title. */
export function grouped(findings: readonly Finding[]): Group[] {
  // One that stands for many skills is a group already.
  const kindOf = ({ severity, kind, cause, id }: Finding): string => (cause === 'many' ? id : `${severity} ${kind}`);
  const kinds = groupBy(findings, kindOf);
  return findings.flatMap((finding) => {
    const alike = kinds.get(kindOf(finding))!;
    if (alike.length < MANY) return { key: finding.id, title: finding.title, findings: [finding] };
    if (alike[0] !== finding) return [];
    const plural = PLURALS[finding.kind];
    const title = plural
      ? `${withCommas(alike.length)} ${plural}`
      : `${finding.title}, and ${withCommas(alike.length - 1)} more like it`;
    return { key: kindOf(finding), title, findings: alike };
  });
}

/** Whether a choice changes only what is listed, and no file. */
export function isFiling(choice: string): boolean {
  return choice === 'dismiss' || choice === 'reopen';
}

/** Its own subject, and those of the findings that it stands for, which may have been told apart before or after. */
export function subjectsOf({ subject, members = [] }: Finding): string[] {
  return [subject, ...members.flatMap(subjectsOf)];
}

/** What a subject leads to. Copies of one skill are decided together, but one skill of many can be decided alone. */
export function findingAbout(findings: readonly Finding[], subject: string): Finding | undefined {
  const found = findings.find((finding) => subjectsOf(finding).includes(subject));
  return found?.cause === 'many' && found.subject !== subject ? findingAbout(found.members, subject) : found;
}
