// What the config means for one skill in one harness: whether it is on, by what rule, and in what form.
import type { Ruling } from '../../core/catalog/context';
import type { Selection } from '../../core/selection';
import { PLAIN, type Treatment, treatmentOf } from '../../core/treatment';
import type { FoundSkill } from '../../disk/library';
import type { Project } from '../../disk/projects';
import { ownHeader, type SkillSummary } from '../../disk/state';
import type { Area, Layout, Target } from './layout';

export function selectionOf({ selector }: Layout, skill: FoundSkill, target: Target): Selection {
  return target.enabled ? selector.choose(skill, target.settings) : { wanted: false, rule: { by: 'harness-off' } };
}

/** What a project says of a skill. Without an answer, the harness has there whatever it has everywhere. */
export function selectionIn(
  { selector }: Layout,
  project: Project,
  skill: FoundSkill,
  target: Target,
): Selection | undefined {
  const { skip, also } = project.harnesses[target.id] ?? {};
  if (!target.enabled) return undefined;
  if (selector.names(also, skill)) return { wanted: true, rule: { by: 'project-also' } };
  if (selector.names(skip, skill) || selector.names(project.skip, skill))
    return { wanted: false, rule: { by: 'project-skip' } };
  // Of what is set for a harness, only its `skip` keeps a chosen skill from it.
  const isChosen = selector.names(project.skills, skill) || selector.inSets(skill, project.sets);
  return isChosen && !selector.names(target.settings.skip, skill)
    ? { wanted: true, rule: { by: 'project-also' } }
    : undefined;
}

/** The harnesses that a skill is switched on for in an area. */
export function wantedIn({ project }: Area, layout: Layout, skill: FoundSkill): Target[] {
  return layout.targets.filter(
    (target) => (project ? selectionIn(layout, project, skill, target) : selectionOf(layout, skill, target))?.wanted,
  );
}

export function treatmentFor(layout: Layout, skill: FoundSkill, target: Target, summary?: SkillSummary): Treatment {
  const { names } = layout.selector;
  const { manual, allow, settings = true } = target.settings;
  const build = summary?.variants?.find((id) => id === target.facts.id);
  // An author who publishes a build for a harness knows what that does with the skill's hooks.
  const all = ownHeader(summary)?.traits ?? [];
  const traits = build ? all.filter((trait) => trait !== 'guarded') : all;
  const treatment =
    traits.length === 0 && !manual
      ? PLAIN
      : treatmentOf(target.facts, traits, { manual: names(manual, skill), allow: names(allow, skill), settings });
  const plugin = treatment.as === 'plain' ? layout.plugins.giver(target.id, skill, summary?.version) : undefined;
  if (plugin !== undefined) return { as: 'supplied', plugin };
  return build && treatment.as !== 'withheld' ? { ...treatment, build } : treatment;
}

export function rulingFor(
  layout: Layout,
  skill: FoundSkill,
  target: Target,
  summary: SkillSummary | undefined,
  project?: Project,
): Ruling {
  const selection = (project && selectionIn(layout, project, skill, target)) ?? selectionOf(layout, skill, target);
  const { wanted, rule } = selection;
  const treatment = wanted ? treatmentFor(layout, skill, target, summary) : PLAIN;
  return rule ? { wanted, rule, treatment } : { wanted, treatment };
}
