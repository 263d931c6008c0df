import { skillText } from '../../support/files';
import { tempHome } from '../../support/home';

/** A home in which Claude Code gets copies, and a way to edit one of them as Claude Code would. */
export function mirroredHome(library = ['notes']) {
  const home = tempHome({ config: { mode: 'mirror' }, library });
  const slot = (skill) => `.claude/skills/${skill}/SKILL.md`;
  return { ...home, slot, edit: (skill) => home.write(slot(skill), skillText(skill, 'Edited.\n')) };
}
