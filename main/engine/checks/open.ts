import { highRisk, needsSkills } from '../../../shared/findings/checks';
import type { Finding } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import { isGiven } from '../../core/catalog/context';
import type { Index } from '../index';
import { lacksInLibrary } from './dependencies';
import type { Result } from '../../disk/check-results';

/** The few results that stand as open findings. The rest belong on the skill's page. */
export function openFindings(index: Index, results: Iterable<Result>): Finding[] {
  const findings: Finding[] = [];
  for (const { name, danger, riskScore, needs } of results) {
    const skill = index.skills.get(nameKey(name));
    if (!skill) continue;
    const about = { skill: skill.name, path: skill.path };
    const harnesses = index.targets.filter(({ id }) => isGiven(index.ruling(skill, id))).map(({ id }) => id);
    if (danger) findings.push(highRisk({ ...about, ...danger, riskScore, harnesses }));
    // A skill that the library lacks may come from a plugin, and finding that out is left to `validate`.
    const switchedOff = needs.filter((need) => index.skills.has(nameKey(need.name)));
    const lacks = lacksInLibrary(index, skill, switchedOff).filter(({ onlyFile }) => !onlyFile);
    if (lacks.length > 0) findings.push(needsSkills(about, lacks));
  }
  return findings;
}
