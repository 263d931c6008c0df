import { addTo, distinct, groupBy } from '../../../shared/collections';
import { highRisk, needsSkills } from '../../../shared/findings/checks';
import type { Finding } from '../../../shared/findings/finding';
import { byText, nameKey } from '../../../shared/text';
import type { Result } from '../../disk/check-results';
import type { FoundSkill } from '../../disk/library';
import type { Index } from '../index';
import { canSwitchOn, Catalogs, lacksInLibrary, librarySkill } from './dependencies';
import { receiversOf } from './read';

type Checked = Result & { skill: FoundSkill };

function dangers(index: Index, results: readonly Checked[]): Finding[] {
  return results.flatMap(({ skill, danger, riskScore }) => {
    const harnesses = danger ? receiversOf(index, skill).map(({ id }) => id) : [];
    if (!danger || harnesses.length === 0) return [];
    return highRisk({ ...danger, name: skill.name, path: skill.path, riskScore, harnesses });
  });
}

interface Gap {
  skill: FoundSkill;
  needed: string;
  harness: string;
  remedy: 'switch-on' | 'withheld' | 'absent';
}

function gapsIn(index: Index, results: readonly Checked[]): Gap[] {
  const catalogs = new Catalogs(index.host, index);
  return results.flatMap(({ skill, needs }) =>
    lacksInLibrary(index, skill, needs).flatMap(({ name, harnesses }) => {
      const other = librarySkill(index, name);
      const without = index.targets.filter((target) => harnesses.includes(target.id) && !catalogs.has(target, name));
      return without.map((target): Gap => {
        const remedy = !other ? 'absent' : canSwitchOn(index, other, target) ? 'switch-on' : 'withheld';
        return { skill, needed: other?.name ?? name, harness: target.id, remedy };
      });
    }),
  );
}

/** One for each skill that is needed. Those that the same skills lack in the same harnesses share one. */
function missing(index: Index, results: readonly Checked[]): Finding[] {
  const alike = new Map<string, Gap[][]>();
  for (const gaps of groupBy(gapsIn(index, results), ({ needed, remedy }) => `${remedy}/${needed}`).values()) {
    addTo(alike, distinct(gaps.map(({ skill, harness, remedy }) => `${remedy}/${harness}/${skill.key}`)).join(), gaps);
  }
  return [...alike.values()].map((groups) => {
    const gaps = groups.flat();
    const needs = distinct(gaps.map(({ needed }) => needed)).sort(byText);
    return needsSkills({
      skills: distinct(gaps.map(({ skill }) => skill)),
      needs,
      places: needs.flatMap((name) => librarySkill(index, name)?.path ?? []),
      harnesses: index.targets.filter(({ id }) => gaps.some(({ harness }) => harness === id)),
      remedy: gaps[0]!.remedy,
    });
  });
}

/** The few results that stand as open findings. The rest belong on the skill's page. */
export function openFindings(index: Index, results: Iterable<Result>): Finding[] {
  const checked = [...results]
    .sort((a, b) => byText(a.name, b.name))
    .flatMap((result) => {
      const skill = index.skills.get(nameKey(result.name));
      return skill ? { ...result, skill } : [];
    });
  return [...dangers(index, checked), ...missing(index, checked)];
}
