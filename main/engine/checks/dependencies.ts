import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import type { Lack } from '../../../shared/findings/checks';
import { nameKey } from '../../../shared/text';
import type { Need } from '../../checks/needs';
import { catalogOf } from '../../core/catalog/catalog';
import { reportOf } from '../../core/catalog/report';
import { isSkillFile } from '../../core/tree';
import { exists } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { isGiven } from '../../core/catalog/context';
import type { Account } from '../../disk/harness-settings';
import type { Host } from '../../disk/host';
import { Observer } from '../catalog/observer';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import { treatmentFor } from '../index/rulings';

export function hasSkill(root: string, name: string): boolean {
  return exists(path.join(root, name, 'SKILL.md'));
}

export function lackOf(need: Need, without: readonly Account[]): Lack[] {
  if (without.length === 0) return [];
  return [{ ...need, harnesses: without.map(({ id }) => id), names: without.map(({ name }) => name) }];
}

/** For a link into a skill that is there, whether its file is too. */
export function missingFile(need: Need, folder: string): Lack[] {
  const isThere = need.inside === undefined || exists(path.join(folder, need.inside));
  return isThere ? [] : [{ ...need, harnesses: [], names: [], onlyFile: true }];
}

/** By its folder, or else by the name that it declares, which is what most harnesses call it. */
export function librarySkill(index: Index, name: string): FoundSkill | undefined {
  const key = nameKey(name);
  const declares = (skill: FoundSkill): boolean =>
    index.summary(skill.key)?.headers.some(([file, header]) => isSkillFile(file) && header.name === key) ?? false;
  return index.skills.get(key) ?? [...index.skills.values()].find(declares);
}

/** Whether only its switch keeps the skill from this harness. */
export function canSwitchOn(index: Index, skill: FoundSkill, target: Target): boolean {
  const ruling = index.ruling(skill, target.id);
  const treatment = treatmentFor(index.layout, skill, target, index.summary(skill.key));
  return !ruling.wanted && isGiven({ ...ruling, wanted: true, treatment });
}

/** What harnesses load besides the library's skills: those that come with them, with a plugin, or from their user. */
export class Catalogs {
  private readonly names = new Map<string, Set<string>>();

  constructor(
    private readonly host: Host,
    private readonly index: Index | undefined,
  ) {}

  has(harness: Account, name: string): boolean {
    return getOrCreate(this.names, harness.id, () => this.read(harness)).has(nameKey(name));
  }

  private read(harness: Account): Set<string> {
    const { host, index } = this;
    const [view] = new Observer([harness], host, { index, withoutLibrary: true }).views();
    const { loads, bundled } = reportOf(view!, catalogOf(view!));
    return new Set([...loads, ...bundled].map(({ name }) => nameKey(name.replace(/.*:/, ''))));
  }
}

/** Whether the harness gets this skill at user scope, from the library or from anyone else. */
export function hasAtUserScope(harness: Pick<Account, 'id' | 'roots'>, name: string, index?: Index): boolean {
  const skill = index && librarySkill(index, name);
  return (
    (skill && index && isGiven(index.ruling(skill, harness.id))) ||
    harness.roots.some((root) => hasSkill(root.path, name))
  );
}

/** What a library skill needs, for each harness that gets it and not the other. */
export function lacksInLibrary(index: Index, skill: FoundSkill, needs: readonly Need[]): Lack[] {
  const readers = index.targets.filter(({ id }) => isGiven(index.ruling(skill, id)));
  return needs.flatMap((need) => {
    const other = librarySkill(index, need.name);
    const lacks = lackOf(
      need,
      readers.filter((reader) => !hasAtUserScope(reader, need.name, index)),
    );
    return lacks.length === 0 && other ? missingFile(need, other.path) : lacks;
  });
}
