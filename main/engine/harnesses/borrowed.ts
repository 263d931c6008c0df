// A harness that has skills only through another's root, which one of its settings can turn off.
import type { Finding, FindingOf } from '../../../shared/findings/finding';
import { borrowedRoot } from '../../../shared/findings/harnesses';
import { editHarness } from '../../core/config-edits';
import { seesPlain } from '../../core/treatment';
import { isInside, portablePath } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Root, Target } from '../index/layout';

function holds(index: Index, root: Root, skill: FoundSkill): boolean {
  if (root.role === 'library' || isInside(skill.real, root.real)) return true;
  return index.slots(skill.key).some((slot) => slot.root === root.real);
}

function noteFor(index: Index, target: Target): Finding[] {
  const relied = index.layout.areas[0]!.roots.flatMap((root) =>
    root.readers.flatMap((reader) =>
      reader.target === target && reader.fact.reliable ? { root, ...reader.fact } : [],
    ),
  );
  const borrowed = relied.filter(({ spec }) => spec.setting !== undefined);
  const own = relied.find((fact) => fact.own);
  if (!own || borrowed.length === 0) return [];

  const lasting = relied.filter(({ spec }) => spec.setting === undefined);
  const needs = (root: Root, skill: FoundSkill): boolean => {
    if (!holds(index, root, skill) || lasting.some((other) => holds(index, other.root, skill))) return false;
    const { wanted, treatment } = index.ruling(skill, target.id);
    return wanted && seesPlain(treatment);
  };
  const skills = [...index.skills.values()];
  const needed = borrowed.filter(({ root }) => skills.some((skill) => needs(root, skill)));
  const paths = needed.map((fact) => fact.path);
  return needed[0] ? [borrowedRoot(target, paths, needed[0].spec.setting!, own.path)] : [];
}

export function borrowedRoots(index: Index): Finding[] {
  return index.targets.flatMap((target) => (target.enabled ? noteFor(index, target) : []));
}

export function planOwnRoot(action: Action, { harness, ownRoot }: FindingOf<'borrowed-root'>): void {
  action.editConfig((document) => editHarness(document, harness, { root: portablePath(ownRoot, action.index.host) }));
}
