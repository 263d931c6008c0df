import type { CheckFinding } from '../../shared/commands/checks';
import { isOfVariant } from '../core/variants';
import { findingsOf } from './report';
import { finish, RuleSet, type Work } from './rule';
import { Subject, type Skill } from './skill';
import { BODY_RULES } from './validate/body';
import { FIELD_RULES } from './validate/fields';
import { FILE_RULES, HARNESS_REFUSES } from './validate/file';

const RULES = [...FILE_RULES, ...FIELD_RULES, ...BODY_RULES, HARNESS_REFUSES];
const reads = (path: string): boolean => !isOfVariant(path);

export const VALIDATE = new RuleSet(RULES, { reads });
/** The same rules, each at the level of what it does to the harnesses that get the skill. */
export const VALIDATE_IN_USE = new RuleSet(RULES, { reads, revises: (found) => ({ ...found, ...found.inUse }) });

export function* validating(skill: Skill | Subject, rules = VALIDATE): Work<CheckFinding[]> {
  const subject = Subject.of(skill);
  return findingsOf('validate', subject, yield* rules.run(subject));
}

/** The specification's rules. Whether the skills that it needs are there depends on its place: see `needs.ts`. */
export function validateSkill(skill: Skill): CheckFinding[] {
  return finish(validating(skill));
}
