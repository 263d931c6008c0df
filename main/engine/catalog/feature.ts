import { reloadNotes } from '../../../shared/findings/catalog';
import type { Step } from '../../../shared/status';
import { projectsOf } from '../../disk/projects';
import { known } from '../../harnesses/harness';
import type { Draft } from '../action/draft';
import type { Feature } from '../feature';
import type { Keeper } from '../keeper';
import type { World } from '../world';
import { inspect } from './inspect';
import { locate, settingsFiles } from './observer';

function notes({ targets }: World, steps: readonly Step[]): string[] {
  const reloading = (answer: boolean, among: readonly Step[]): World['targets'] => {
    const ids = new Set(among.flatMap(({ skill, harnesses }) => (skill === undefined ? [] : harnesses)));
    return targets.filter(({ id, enabled, facts }) => enabled && ids.has(id) && facts.reloads === answer);
  };
  const arrivals = steps.filter(({ kind }) => kind === 'link' || kind === 'mirror');
  return reloadNotes(reloading(true, arrivals), reloading(false, steps));
}

/** The harnesses' own settings, plugins and roots that get no slots. Others watch the rest of the roots. */
function watched({ targets, config, host, places }: World): string[] {
  const dirs = [undefined, ...projectsOf(config, host, places).map(({ real }) => real)];
  const files = targets.flatMap((target) => {
    const others = [known(target.facts.trust)?.file, known(target.facts.plugins)?.at].filter(
      (file) => file !== undefined,
    );
    const readOnly = target.roots.filter(({ writable }) => !writable).map(({ path }) => path);
    const settings = dirs.flatMap((dir) => settingsFiles(target, host, dir).map(({ path }) => path));
    return target.enabled ? [...settings, ...readOnly, ...others.map((file) => locate(target, host, file))] : settings;
  });
  return [...new Set(files)];
}

export const feature: Feature = {
  inspect,
  notes,
  watched,
  // Switches and modes are edited by the engine's own planners, which take its fuller types.
  resolve: async (action, finding, input, session) =>
    (await import('./choices')).resolve(action as Draft, finding, input, session as Keeper),
  compare: async (world, finding) => (await import('./choices')).compare(world, finding),
};
