import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { finish } from '../../checks/rule';
import type { FoundSkill } from '../../disk/library';
import type { Action } from '../action/action';
import { selectionIn } from '../index/rulings';
import { planRestore } from '../library/restore';
import { skillNamed } from '../settings/settings';
import { planSwitch } from '../settings/switch';
import { versionBeforeRisk } from './earlier';
import { readSkill } from './read';

function planGoingBack(action: Action, { name, path }: FoundSkill): void {
  const { history, host } = action.index;
  const version = finish(versionBeforeRisk(history, readSkill(path, host)));
  if (!version) throw new UserError(`History no longer has a version of ${name} that is not high risk.`);
  planRestore(action, name, version);
}

/** A project can be given a skill that is off everywhere else, so each that asks for it is switched too. */
function planOffEverywhere(action: Action, skill: FoundSkill): void {
  const { layout, targets } = action.index;
  const off = { harnesses: [], on: false, skills: [skill.name] };
  for (const project of layout.projects) {
    if (targets.some((target) => selectionIn(layout, project, skill, target)?.wanted))
      planSwitch(action, { ...off, project: project.real });
  }
  planSwitch(action, off);
}

/** Carries out a choice on `high-risk` or `dependency-missing`. */
export function planCheckChoice(action: Action, { skill, harnesses, needs }: FindingOf<'check'>, choice: string): void {
  if (choice === 'switch-on') planSwitch(action, { harnesses, on: true, skills: needs });
  else if (choice === 'restore') planGoingBack(action, skillNamed(action.index, skill!));
  else planOffEverywhere(action, skillNamed(action.index, skill!));
}
