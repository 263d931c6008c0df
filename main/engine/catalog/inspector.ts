import { reloadNote } from '../../../shared/findings/catalog';
import type { Step } from '../../../shared/status';
import { abridged } from '../../../shared/text';
import { namesIn } from '../../disk/files';
import { locateAll } from '../../disk/harness-settings';
import { isInside } from '../../disk/host';
import { known } from '../../harnesses/harness';
import { projectRoots } from '../../harnesses/roots';
import type { Index } from '../index';
import type { Inspector } from '../inspection';
import { catalogFindings, ledgersOf } from './inspect';

/** Said only of a harness that gains a skill, which is when people look for it and do not find it. */
function notes({ targets }: Index, steps: readonly Step[]): string[] {
  const moved = new Set(steps.flatMap(({ skill, keptBy = [] }) => keptBy.map((id) => `${id}/${skill}`)));
  const gaining = new Set(
    steps.flatMap(({ kind, skill, harnesses }) =>
      kind === 'link' || kind === 'mirror' ? harnesses.filter((id) => !moved.has(`${id}/${skill}`)) : [],
    ),
  );
  const stale = targets.filter(({ id, enabled, facts }) => enabled && gaining.has(id) && facts.reloads === false);
  return stale.length > 0 ? [reloadNote(stale)] : [];
}

/** A switch that goes by name also hides every project's own skill of that name. */
function notesOnNames({ targets, layout }: Index, steps: readonly Step[]): string[] {
  const isOfUser = (step: Step): boolean => !layout.projects.some(({ real }) => isInside(step.path, real));
  return targets.flatMap(({ id, name, facts, env }) => {
    const own = steps.filter((step) => step.switches && step.harnesses.includes(id) && isOfUser(step));
    const skills = own.flatMap((step) =>
      step.switches!.flatMap(({ skill, to }) => (to === 'off' || to === 'manual' ? skill : [])),
    );
    if (skills.length === 0 || !['names', 'map'].includes(known(facts.switches)!.shape)) return [];
    const twinned = layout.projects.filter(({ real }) => {
      const present = new Set(projectRoots(facts, real, env).flatMap((root) => namesIn(root.path)));
      return skills.some((skill) => present.has(skill));
    });
    const such = twinned.length > 0 ? `, as in ${abridged(twinned.map((project) => project.name))}` : '';
    const which = skills.length === 1 ? `named ${skills[0]}` : 'of one of these names';
    return `${name}'s switch goes by name, so it also applies to a project's own skill ${which}${such}.`;
  });
}

/** Plugins, commands, and roots that get no slots. Producers watch the settings, and others the rest of the roots. */
function watched({ targets, host, layout: { projects } }: Index): string[] {
  const files = targets.flatMap((target) => {
    const { trust, plugins, commands } = target.facts;
    const spelled = [known(trust)?.file ?? [], known(plugins)?.at ?? [], known(commands) ?? []].flat();
    const others = [undefined, ...projects].flatMap((project) => locateAll(target, host, spelled, project?.real));
    return target.enabled
      ? [...target.roots.filter(({ writable }) => !writable), ...others].map(({ path }) => path)
      : [];
  });
  return [...new Set(files)];
}

export function catalogInspector(): Inspector {
  return {
    inspect: ({ index, changed }) => catalogFindings(index, changed ?? []),
    costs: (index) => new Map([...ledgersOf(index)].map(([id, ledger]) => [id, ledger.cost()])),
    notes: (index, steps) => [...notesOnNames(index, steps), ...notes(index, steps)],
    watched,
  };
}
