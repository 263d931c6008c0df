// Claude Code prefers the user's skill to a project's, and its switch goes by folder name, so it hides both. Where the
// library's copy is off in a project, the project's own is therefore given a mirror under another folder name.
import path from 'node:path';
import { HarnessFiles } from '../../disk/harness-settings';
import { known } from '../../harnesses/harness';
import type { Index } from '../index';
import type { Sighting } from '../projects/own-skills';
import type { ProjectRoot } from '../projects/roots';

/** The roots in which a project's own skill needs such a mirror. */
export function standInRoots(
  index: Index,
  project: string,
  key: string,
  sightings: readonly Sighting[],
): ProjectRoot[] {
  const skill = index.skills.get(key);
  const hidesBoth = ({ target }: ProjectRoot['readers'][number]): boolean =>
    known(target.facts.naming)?.byFolder === true &&
    index.ruling(skill!, target.id, project).rule?.by === 'project-skip' &&
    index.ruling(skill!, target.id).wanted &&
    'file' in new HarnessFiles(index.host).editable(target, project);
  return sightings.flatMap(({ root, path: at }) =>
    skill && at === path.join(root.path, skill.name) && root.readers.some(hidesBoth) ? root : [],
  );
}
