// Tells a skill whose folder the user has renamed from one that went and another that came.
import { nameKey } from '../../../shared/text';
import { readHeader } from '../../core/header';
import { pairRenames } from '../../core/resemblance';
import { skillFileOf, type Tree } from '../../core/tree';
import { lstat } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { isInside } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import { readTree } from '../../disk/tree';
import type { Stores } from '../stores';

/** A whole library may be read here, so nothing else of each skill is kept. */
function onlySkillFile(tree: Tree | undefined): Tree {
  const file = tree && skillFileOf(tree);
  return new Map(file ? [[file, tree.get(file)!]] : []);
}

const declaredIn = (tree: Tree): string | undefined => readHeader([...tree.values()][0]!.bytes).name;

/** By the key of each moved skill: its former name. */
export function movesIn(
  { state, history, host }: Pick<Stores, 'state' | 'history' | 'host'>,
  library: string,
  { vanished, skills }: { vanished: string[]; skills: ReadonlyMap<string, FoundSkill> },
): Map<string, string> {
  const lastOf = (name: string): string => state.skills.get(nameKey(name))!.library!.path;
  const lost = vanished.filter((name) => isInside(lastOf(name), library));
  const arrived = lost.length > 0 ? [...skills.keys()].filter((key) => !state.skills.get(key)?.library) : [];
  if (arrived.length === 0) return new Map();

  const stored = new Map(lost.map((name) => [name, history.of(name).latest(LIBRARY_ORIGIN)]));
  const gone = new Map(
    lost.map((name) => [name, onlySkillFile(history.of(name).tree(stored.get(name)?.version ?? ''))]),
  );
  const come = new Map<string, Tree>();
  for (const key of arrived) {
    try {
      come.set(key, onlySkillFile(readTree(skills.get(key)!.path, host)));
    } catch (error) {
      if (!(error instanceof UnreadableTree)) throw error;
    }
  }
  // Skills from one template are alike too. A moved one still declares its old name, or has a folder that is not new.
  const isMoved = (name: string, key: string): boolean =>
    (declaredIn(come.get(key)!) ?? '') === declaredIn(gone.get(name)!) ||
    (lstat(skills.get(key)!.path)?.birthtimeMs ?? Infinity) < stored.get(name)!.at;
  return pairRenames(gone, come, isMoved);
}
