import path from 'node:path';
import type { Clash } from '../../../shared/commands/sources';
import { unfolded } from '../../../shared/findings/finding';
import type { Status } from '../../../shared/status';
import { nameKey, someSkills } from '../../../shared/text';
import type { Conflict } from '../../disk/source-records';

/** The findings, open or dismissed, on which these skills' clashes wait. */
export function clashesOf(
  { findings, dismissed }: Pick<Status, 'findings' | 'dismissed'>,
  kind: Conflict['kind'],
  skills: readonly string[],
): Clash[] {
  const keys = new Set(skills.map(nameKey));
  const aside = unfolded(dismissed);
  return [...unfolded(findings), ...aside].flatMap((one) =>
    one.cause === 'upstream' && path.basename(one.record).startsWith(kind) && keys.has(nameKey(one.skill!))
      ? { skill: one.skill!, finding: one.id, subject: one.subject, dismissed: aside.includes(one) }
      : [],
  );
}

/** For an outcome's `unmet`. `other` is what they clash with, such as "the update". */
export function unmetClashes(skills: readonly string[], clashes: readonly Clash[], other: string): string[] {
  const dismissed = clashes.filter((clash) => clash.dismissed).map(({ skill }) => skill);
  const open = skills.filter((skill) => !dismissed.some((one) => nameKey(one) === nameKey(skill)));
  return [
    ...(open.length > 0
      ? [`Your edits to ${someSkills(open)} clash with ${other}, and stay in use until you choose.`]
      : []),
    ...(dismissed.length > 0
      ? [`Your edits to ${someSkills(dismissed)} still clash with ${other}. You dismissed that: reopen it to choose.`]
      : []),
  ];
}
