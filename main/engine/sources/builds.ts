// Asks the catalog whether each harness really loads the build that was made for it.
import type { Offer } from '../../../shared/commands/sources';
import { OWN_BUILD, ruleText } from '../../../shared/findings/rules';
import { nameKey } from '../../../shared/text';
import { gridOf } from '../../core/catalog/grid';
import { contextOf } from '../catalog/context';
import { NarrowLook } from '../catalog/narrow';
import type { Index } from '../index';

/** Sets `doubtfulBuilds` on offers that are in the library by now. */
export function noteDoubtfulBuilds(index: Index, offers: readonly Offer[], project: string | undefined): void {
  const built = new Map(
    offers.flatMap((offer) => {
      const skill = index.skills.get(nameKey(offer.name));
      const builds = (skill && index.summary(skill.key)?.variants) ?? [];
      return skill && builds.length > 0 ? [[skill.path, { offer, skill, builds }] as const] : [];
    }),
  );
  const targets = index.targets.filter(({ facts }) => [...built.values()].some((one) => one.builds.includes(facts.id)));
  if (targets.length === 0) return;
  const skills = [...built.values()].map(({ skill: { key, name, group, path } }) => ({ key, name, group, path }));
  const look = new NarrowLook(
    index,
    targets,
    skills.map(({ key }) => key),
  );
  const rows = skills.map((skill) => ({ ...skill, description: '' }));
  const grid = gridOf(look.catalogs(project), rows, contextOf(index, project));
  for (const row of grid.rows) {
    const { offer, builds } = (row.origin === 'library' && built.get(row.path)) || {};
    if (!offer) continue;
    offer.doubtfulBuilds = grid.columns.flatMap(({ id, name }, at) => {
      const { wanted, state, reason, rule } = grid.cells[row.cells[at]!]!;
      const hasBuild = builds!.includes(targets.find((target) => target.id === id)!.facts.id);
      if (!hasBuild || !wanted || state === 'withheld' || reason.includes(OWN_BUILD)) return [];
      return { harness: id, name, reason: (rule ? reason.replace(ruleText(rule), '') : reason).trim() };
    });
  }
}
