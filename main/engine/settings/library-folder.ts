// Which folders can be the library, and which of the user's own would make a good one.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { LibrarySuggestion } from '../../../shared/commands/library';
import { UserError } from '../../../shared/errors';
import { namesIn, realPath, stat, unlessFailing } from '../../disk/files';
import { defaultLibrary, expandPath, type Host, isAtOrInside, isInside, type Places } from '../../disk/host';
import { findSkills, isSkillFolder } from '../../disk/library';
import { HARNESSES } from '../../harnesses/registry';
import { userRoots } from '../../harnesses/roots';

type Surroundings = { host: Host; places: Places };

const CODE_FOLDERS = ['', 'src', 'code', 'dev', 'git', 'projects', 'repos', 'Developer'];
const DOTFILES = ['.dotfiles', ...CODE_FOLDERS.map((folder) => path.join(folder, 'dotfiles'))];
/** Deep enough for a stow package, as in `agents/.config/opencode/skills/NAME`. */
const DEEPEST = 6;

function rootsOf(host: Host): { name: string; real: string }[] {
  return HARNESSES.flatMap((harness) =>
    userRoots(harness, host).map((root) => ({ name: harness.name, real: realPath(root.path) })),
  );
}

/** Why a folder cannot be the library, as a sentence that starts with it. */
function objectionTo(real: string, { host, places }: Surroundings, roots = rootsOf(host)): string | undefined {
  if (stat(real)?.isDirectory() === false) return 'is a file, and the library must be a folder.';
  if (isAtOrInside(realPath(host.home), real)) return 'is the home folder itself, or holds it. Choose a folder in it.';
  if (isAtOrInside(real, realPath(places.state.path)) || isInside(realPath(places.state.path), real))
    return "is, or holds, Skillkeep's own state. Choose another folder.";
  if (isSkillFolder(real))
    return `is one skill. The library is the folder of all of them, such as ${path.dirname(real)}.`;
  const root = roots.find((one) => isInside(one.real, real) && stat(path.dirname(one.real)));
  return root && `holds ${root.real}, which ${root.name} reads skills from. Choose a folder with only skills in it.`;
}

/** A relative path starts at the home folder, since the app's working folder means nothing to its user. */
export function libraryFolder(typed: string, around: Surroundings, mustExist = false): string {
  const folder = expandPath(typed.trim(), around.host, around.host.home);
  const objection = mustExist && !stat(folder) ? 'does not exist.' : objectionTo(realPath(folder), around);
  if (objection) throw new UserError(`${folder} ${objection}`);
  return folder;
}

/** The folders of skills in the user's dotfiles, and those that links in the roots lead to. The largest comes first. */
export function suggestLibraries(around: Surroundings): LibrarySuggestion[] {
  const { host, places } = around;
  const roots = rootsOf(host);
  const inDotfiles = DOTFILES.map((name) => path.join(host.home, name)).flatMap((top) => {
    const isTooDeep = (folder: string): boolean => path.relative(top, folder).split(path.sep).length > DEEPEST;
    return unlessFailing(() => findSkills(top, isTooDeep, { hidden: true }).skills.map(({ real }) => real)) ?? [];
  });
  const linked = roots
    .flatMap(({ real }) => namesIn(real).map((name) => realPath(path.join(real, name))))
    .filter((real) => /dotfiles/i.test(real) && unlessFailing(() => isSkillFolder(real)));
  // Grouping folders belong to the `skills` folder above them.
  const libraryOf = (skill: string): string => /^.*[/\\]skills(?=[/\\])/.exec(skill)?.[0] ?? path.dirname(skill);
  return [...groupBy(new Set([...inDotfiles, ...linked]), libraryOf)]
    .filter(([folder]) => folder !== realPath(defaultLibrary(places)) && !objectionTo(folder, around, roots))
    .map(([folder, skills]) => ({ path: folder, skills: skills.length }))
    .sort((a, b) => b.skills - a.skills);
}
