/// <reference types="vite/client" />
import path from 'node:path';
import { stringify } from 'yaml';
import guideText from '../../../assets/skills/skillkeep/SKILL.md?raw';
import type { Input } from '../../../shared/commands';
import { GUIDE } from '../../../shared/guide';
import { UserError } from '../../../shared/errors';
import { capitalised, listed } from '../../../shared/text';
import { LIMITS } from '../../core/limits';
import { checkNewName, checkSkillName } from '../../core/names';
import { asSkill, parentsOf, SKILL_FILE } from '../../core/tree';
import { stat } from '../../disk/files';
import { isSkillFolder } from '../../disk/library';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { ensureConfig } from '../settings/init';
import { checkVacant } from './rename';

function groupFolder({ library, index }: Action, typed: string): string {
  const group = typed.trim().replaceAll('\\', '/').replace(/\/$/, '');
  for (const above of group ? parentsOf(`${group}/`) : []) {
    const folder = path.join(library, above);
    checkSkillName(above.split('/').at(-1)!, index.host.platform);
    if (stat(folder)?.isFile() || isSkillFolder(folder))
      throw new UserError(`${folder} is a skill or a file, so it cannot hold a skill.`);
  }
  return path.join(library, group);
}

/** Returns the path of its SKILL.md. */
function create(action: Action, name: string, group: string, text: string): string {
  ensureConfig(action);
  const folder = groupFolder(action, group);
  checkVacant(action.index, folder, name);
  action.createLibrary(action.library);
  action.putTree(path.join(folder, name), asSkill(text));
  action.afterwards.push(({ notes }, index) => {
    const skill = index.skills.get(name);
    const without = index.targets.filter(({ id, enabled }) => enabled && skill && !index.ruling(skill, id).wanted);
    if (without.length > 0)
      notes.push(`The config has ${name} off for ${listed(without.map((target) => target.name))}.`);
  });
  return path.join(folder, name, SKILL_FILE);
}

export function planNew(action: Action, { name, description = '', group = '' }: Input<'library.new'>): string {
  checkNewName(name, action.index.host.platform);
  const words = name.replaceAll('-', ' ');
  const about = description.trim().replace(/\s+/g, ' ') || `Use when the user asks for ${words}.`;
  if ([...about].length > LIMITS.descriptionLength)
    throw new UserError(`A description can have at most ${LIMITS.descriptionLength} characters.`);
  // YAML 1.1 quotes more, such as "yes", and some harnesses read by its rules.
  const fields = stringify({ name, description: about }, { lineWidth: 0, version: '1.1' });
  action.label = `Create ${name}`;
  return create(action, name, group, `---\n${fields}---\n\n# ${capitalised(words)}\n\nWrite the steps here.\n`);
}

export function planGuide(action: Action): void {
  if (action.index.skills.has(GUIDE)) throw new UserError(`The library has a skill named ${GUIDE} already.`);
  action.label = `Add the ${GUIDE} skill`;
  create(action, GUIDE, '', guideText);
}

/** As part of a first run, which a skill of that name must not stop. `index` is under the config that it writes. */
export function offerGuide(action: Action, { skills, spellings }: Index, imported: readonly string[]): void {
  if (skills.has(GUIDE) || spellings.has(GUIDE) || imported.includes(GUIDE))
    action.notes.push(`You have a skill named ${GUIDE} already, so the one that comes with Skillkeep was not added.`);
  else planGuide(action);
}
