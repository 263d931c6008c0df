// What else knows a skill by its name.
import path from 'node:path';
import { SKILL_LISTS } from '../../../shared/config/config';
import { listed, nameKey } from '../../../shared/text';
import { editHarness, putSet, without } from '../../core/config-edits';
import { configuredSets } from '../../core/selection';
import { isSkillFile } from '../../core/tree';
import { readBytes, unlessFailing } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { editEveryProject } from '../../disk/project-config';
import type { Action } from '../action/action';
import type { Index } from '../index';

/** Skills that stay and point into one of these, as in `../name/`. */
export function dependents(index: Index, removed: ReadonlySet<string>): string[] {
  const pointsThere = ({ key, path: folder }: FoundSkill): boolean => {
    const file = index.summary(key)?.headers.find(([name]) => isSkillFile(name))?.[0];
    const text = (file && unlessFailing(() => readBytes(path.join(folder, file)).toString())) ?? '';
    return [...text.matchAll(/\.\.\/([^/\s.][^/\s]{0,254})\//g)].some((match) => removed.has(nameKey(match[1]!)));
  };
  return [...index.skills.values()]
    .filter((skill) => !removed.has(skill.key) && pointsThere(skill))
    .map(({ name }) => name);
}

/** Takes the names out of sets, harnesses and projects, where they would otherwise govern a later skill of that name. */
export function forgetInConfig(action: Action, names: string[]): void {
  const { index } = action;
  const mentions = (list: readonly string[] = []): boolean => without(list, names).length < list.length;
  const sets = [...configuredSets(index.config).values()].filter(({ skills }) => mentions(skills));
  const targets = index.targets.filter(({ settings }) => SKILL_LISTS.some((list) => mentions(settings[list])));
  if (sets.length > 0) action.notes.push(`Sets affected: ${listed(sets.map(({ name }) => name))}.`);
  if (sets.length + targets.length === 0 && !index.config.projects?.length) return;
  action.editConfig((document) => {
    for (const { name, on, skills } of sets) putSet(document, name, on, without(skills, names));
    for (const { id, settings } of targets) {
      editHarness(document, id, Object.fromEntries(SKILL_LISTS.map((list) => [list, without(settings[list], names)])));
    }
    editEveryProject(document, ({ skills, skip, harnesses }) => ({
      skills: without(skills, names),
      skip: without(skip, names),
      harnesses: Object.fromEntries(
        Object.entries(harnesses).map(([id, own]) => [
          id,
          { skip: without(own.skip, names), also: without(own.also, names) },
        ]),
      ),
    }));
  });
}
