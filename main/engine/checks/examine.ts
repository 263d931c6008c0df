import type { Check, CheckFinding, SkillResults, Skipped } from '../../../shared/commands/checks';
import { linting } from '../../checks/lint';
import { needsOf } from '../../checks/needs';
import type { Work } from '../../checks/rule';
import { scanning } from '../../checks/scan';
import { Subject } from '../../checks/skill';
import { VALIDATE_IN_USE, validating } from '../../checks/validate';
import { repairsOf } from '../../checks/validate/file';
import { sha256 } from '../../core/tree';
import type { History } from '../../disk/history';
import { versionBeforeRisk } from './earlier';
import type { ReadSkill } from './read';
import type { Result } from '../../disk/check-results';

interface Examined {
  result: Result;
  findings: CheckFinding[];
  skipped: Skipped[];
}

function countsOf(findings: readonly CheckFinding[]): SkillResults['counts'] {
  const none = (): SkillResults['counts'][Check] => ({ error: 0, warning: 0, info: 0 });
  const counts = { validate: none(), lint: none(), scan: none() };
  for (const { check, severity } of findings) counts[check][severity]++;
  return counts;
}

function dangerOf(findings: readonly CheckFinding[]): Result['danger'] {
  const serious = findings.filter(({ severity }) => severity !== 'info');
  const [worst] = serious;
  const detected = sha256(
    serious
      .map(({ kind, file, excerpt }) => [kind, file, excerpt].join('\0'))
      .sort()
      .join('\0'),
  );
  return worst && { cause: `${worst.file}:${worst.line}: ${worst.reason}`, detected: detected.slice(0, 16) };
}

/** All three checks of one skill. With `history`, a high risk comes with whether a restore would end it. */
export function* examining(skill: ReadSkill, history?: History): Work<Examined> {
  const subject = Subject.of(skill);
  const valid = yield* validating(subject, VALIDATE_IN_USE);
  const portable = yield* linting(subject);
  const { risk, riskScore, skipped, findings: risky } = yield* scanning(subject);
  const findings = [...valid, ...portable, ...risky];
  const danger = risk === 'high' ? dangerOf(risky) : undefined;
  const earlier = danger && history && (yield* versionBeforeRisk(history, skill));
  const result: Result = {
    name: skill.name,
    version: skill.version,
    risk,
    riskScore,
    counts: countsOf(findings),
    repairs: repairsOf(subject),
    needs: needsOf(subject),
    danger: danger && { ...danger, restorable: earlier !== undefined },
  };
  return { result, findings, skipped: [...skill.unread, ...skipped] };
}
