// Tells a skill whose folder the user has renamed from one that went and another that came.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { readHeader } from '../../core/header';
import { pairRenames } from '../../core/resemblance';
import { folderSets } from '../../core/selection';
import { skillFileOf, type Tree } from '../../core/tree';
import { lstat } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { isInside, relativePath } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import { readTree } from '../../disk/tree';
import type { Stores } from '../stores';
import type { Layout } from './layout';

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

/** By the key of each skill in a renamed grouping folder that was off, in whole or in part: its former and present set. */
export function regroupsIn(
  { state }: Pick<Stores, 'state'>,
  { library, selector, targets }: Layout,
  skills: ReadonlyMap<string, FoundSkill>,
): Map<string, [from: string, to: string]> {
  const moved = [...skills.values()].flatMap((skill) => {
    const last = state.skills.get(skill.key)?.library?.path;
    if (!last || last === skill.path || !isInside(last, library.real)) return [];
    const group = relativePath(library.real, path.dirname(last));
    const [before, after] = [folderSets(group), folderSets(skill.group)];
    const at = before.findIndex((set, depth) => set !== after[depth]);
    return before[at] && after[at] ? { skill, group, pair: [before[at], after[at]] as [string, string] } : [];
  });
  const comesOn = ({ skill, group }: (typeof moved)[number]): boolean =>
    targets.some(
      ({ settings: { skipSets } }) =>
        selector.wants(skill, { skipSets }) && !selector.wants({ ...skill, group }, { skipSets }),
    );
  const wasUsed = (folder: string): boolean =>
    [...state.skills.values()].some((record) => record.library && isInside(record.library.path, folder));
  const renamed = [...groupBy(moved, ({ pair }) => pair.join('\0')).values()].filter((some) => {
    const [from, to] = some[0]!.pair.map((set) => path.join(library.real, set));
    return some.some(comesOn) && !lstat(from!) && !wasUsed(to!);
  });
  return new Map(renamed.flat().map(({ skill, pair }) => [skill.key, pair]));
}
