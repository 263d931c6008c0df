import { UserError } from '../../shared/errors';
import type { Finding } from '../../shared/findings/finding';
import { nameKey } from '../../shared/text';
import type { Context } from './context';

const WHOLE_ID = /^[\da-f]{10}-[\da-f]{6}$/i;

/** The open findings of a skill whose name was typed in place of an id. */
async function findingsOfSkill({ run }: Context, typed: string): Promise<Finding[]> {
  if (WHOLE_ID.test(typed)) return [];
  const { findings } = await run('sync.status', {});
  return findings.filter(({ skill }) => skill !== undefined && nameKey(skill) === nameKey(typed.trim()));
}

function idNeeded(typed: string, findings: readonly Finding[]): UserError {
  const lines = findings.map(({ id, title }) => `  ${id}  ${title}`);
  return new UserError([`${typed} is a skill. Give the id of its finding:`, ...lines].join('\n'));
}

/** A skill's name will do when just one of its findings has two sides. */
export async function idToCompare(context: Context, typed: string): Promise<string> {
  const findings = await findingsOfSkill(context, typed);
  const comparable = findings.filter((finding) => finding.comparable);
  if (comparable.length > 1) throw idNeeded(typed, comparable);
  return (comparable[0] ?? findings[0])?.id ?? typed;
}

/** Only an id says which content was seen, so a choice cannot be made by name. */
export async function refuseSkillName(context: Context, typed: string): Promise<void> {
  const findings = await findingsOfSkill(context, typed);
  if (findings.length > 0) throw idNeeded(typed, findings);
}
