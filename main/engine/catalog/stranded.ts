// A switch that the user set in a harness may go by a path, which stops matching when Skillkeep moves or copies the skill.
import path from 'node:path';
import { nameKey } from '../../../shared/text';
import { forward } from '../../core/catalog/switches';
import type { Switch } from '../../core/catalog/view';
import { SKILL_FILE } from '../../core/tree';
import { lstat, realPath, unlessFailing } from '../../disk/files';
import type { Index } from '../index';
import type { Target } from '../index/layout';

/** The key of the library skill that a switch turns off by its path in the library, or by one that it has left. */
export function skillByPath(
  { skills }: Index,
  { roots }: Target,
  { on, match, effect, source }: Switch,
): string | undefined {
  if (on === 'name' || typeof match !== 'string' || effect !== 'off' || source.scope !== 'user') return undefined;
  const folder = path.posix.basename(match) === SKILL_FILE ? path.posix.dirname(match) : match;
  const skill = skills.get(nameKey(path.posix.basename(folder)));
  const isRoot = ({ path: root }: Target['roots'][number]): boolean =>
    [root, realPath(root)].map(forward).includes(path.posix.dirname(folder));
  const isIts =
    skill && (folder === forward(skill.real) || (roots.some(isRoot) && !unlessFailing(() => lstat(folder))));
  return isIts ? skill.key : undefined;
}
