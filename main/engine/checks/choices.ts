import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { BaseFinding } from '../../../shared/findings/finding';
import { someSkills } from '../../../shared/text';
import { finish } from '../../checks/rule';
import type { Action } from '../action/action';
import { planRestore } from '../library/restore';
import { planSwitch } from '../settings/switch';
import { versionBeforeRisk } from './earlier';
import { readSkill } from './read';

function planGoingBack(action: Action, folders: readonly string[]): void {
  const { history, host } = action.index;
  for (const folder of folders) {
    const skill = readSkill(folder, host);
    const version = finish(versionBeforeRisk(history, skill));
    if (!version) throw new UserError(`History no longer has a version of ${skill.name} that is not high risk.`);
    planRestore(action, skill.name, version);
  }
  if (folders.length > 1) action.label = `Restore ${someSkills(folders.map((folder) => path.basename(folder)))}`;
}

/** Carries out a choice on `high-risk` or `dependency-missing`. */
export function planCheckChoice(action: Action, finding: BaseFinding & { needs?: string[] }, choice: string): void {
  const { paths, harnesses, needs } = finding;
  if (choice === 'restore') planGoingBack(action, paths);
  else if (choice === 'switch-on') planSwitch(action, { harnesses, on: true, skills: needs });
  else planSwitch(action, { harnesses: [], on: false, skills: paths.map((folder) => path.basename(folder)) });
}
