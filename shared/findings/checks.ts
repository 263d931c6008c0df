import type { CheckFinding, Risk } from '../commands/checks';
import { count } from '../text';
import { finding, type Finding } from './finding';

type Draft = Omit<CheckFinding, 'id' | 'subject' | 'paths' | 'message' | 'choices' | 'labels'> & {
  path: string;
  /** Further lines of the file that break the same rule. */
  more?: number;
};

/** The rules word their own reason and fix. */
export function checkFinding({ path, more, check, file, fix, excerpt, fixable, ...draft }: Draft): CheckFinding {
  const { reason: cause, ...rest } = draft;
  const reason = more ? `${cause} The same goes for ${count(more, 'more line')} of this file.` : cause;
  const message = `${path}:${draft.line}: ${reason} ${fix}`;
  return {
    ...finding({ ...rest, paths: [path], message, lasting: true, content: cause }),
    check,
    file,
    line: draft.line,
    reason,
    fix,
    ...(excerpt && { excerpt }),
    ...(fixable && { fixable }),
  };
}

/** A static scan cannot know that a skill is safe, so it never says so. */
export function riskText({ risk, riskScore }: Risk): string {
  return risk === 'none' ? 'nothing detected' : `risk ${riskScore} of 100 (${risk})`;
}

export interface HighRisk {
  skill: string;
  path: string;
  harnesses: string[];
  riskScore: number;
  /** The heaviest finding, with its place. */
  cause: string;
  /** Names what was detected, so that a dismissal outlasts unrelated edits but not new danger. */
  detected: string;
}

export function highRisk({ skill, path, harnesses, riskScore, cause, detected }: HighRisk): Finding {
  return finding({
    kind: 'high-risk',
    severity: 'warning',
    skill,
    harnesses,
    paths: [path],
    title: `${skill} is high risk`,
    message: `${path} scores ${riskScore} of 100. ${cause} Read it before an agent does: it is still being synced. If you did not expect this, restore an earlier version or switch the skill off.`,
    content: detected,
  });
}
