import type { SkillResults } from '../../../shared/commands/checks';
import type { Handlers } from '../session';
import { skillNamed } from '../sync/settings';
import type { LibrarySkill } from '../world';
import { examining } from './examine';
import { planRepairs } from './fix';
import { Neighbours } from './neighbours';
import { readersOf, readSkill } from './read';
import { lint, scan, validate } from './reports';
import { Results } from './results';
import { Slices } from './slices';
import type { Result } from './stored';

function shown(
  skill: LibrarySkill,
  { version, risk, riskScore, counts, repairs }: Result,
  lacks: number,
): SkillResults {
  const validate = { ...counts.validate, warning: counts.validate.warning + lacks };
  return { name: skill.name, path: skill.path, version, risk, riskScore, counts: { ...counts, validate }, repairs };
}

export const commands: Handlers<'checks'> = {
  'checks.validate': validate,
  'checks.lint': lint,
  'checks.scan': scan,

  'checks.fix': (session, { dryRun, skill, version }) =>
    session.act(dryRun, (action) => planRepairs(action, [skillNamed(action.world, skill).path], version)),

  async 'checks.summary'(session) {
    const { world } = await session.look();
    const results = Results.of(session);
    if (await results.refresh(world, null)) session.reinspect();
    results.save();
    const neighbours = new Neighbours(session.host, world);
    const skills: SkillResults[] = [];
    for (const skill of world.skills.values()) {
      const result = world.summary(skill.key) && results.all.get(skill.key);
      if (result) skills.push(shown(skill, result, (await neighbours.findings(skill, result.needs)).length));
    }
    return { skills };
  },

  async 'checks.skill'(session, input) {
    const { world } = await session.look();
    const skill = skillNamed(world, input.skill);
    const { result, findings, skipped } = await new Slices().run(
      examining(readSkill(skill.path, world.host, readersOf(world))),
    );
    const missing = await new Neighbours(session.host, world).findings(skill, result.needs);
    return { ...shown(skill, result, missing.length), findings: [...findings, ...missing], skipped };
  },
};
