import type { CheckFinding } from '../../shared/commands/checks';
import { isOfVariant } from '../core/variants';
import { findingsOf } from './report';
import { finish, RuleSet, type Work } from './rule';
import { Subject, type Skill } from './skill';
import { BODY_RULES } from './validate/body';
import { FIELD_RULES } from './validate/fields';
import { FILE_RULES, HARNESS_REFUSES } from './validate/file';

export const VALIDATE = new RuleSet([...FILE_RULES, ...FIELD_RULES, ...BODY_RULES, HARNESS_REFUSES], {
  reads: (path) => !isOfVariant(path),
});

export function* validating(skill: Skill): Work<CheckFinding[]> {
  const subject = Subject.of(skill);
  return findingsOf('validate', subject, yield* VALIDATE.run(subject));
}

/** The specification's rules. Whether the skills that it needs are there depends on its place: see `needs.ts`. */
export function validateSkill(skill: Skill): CheckFinding[] {
  return finish(validating(skill));
}
