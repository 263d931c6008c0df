import { reloadNotes } from '../../../shared/findings/catalog';
import type { Step } from '../../../shared/status';
import { projectsOf } from '../../disk/projects';
import { known } from '../../harnesses/harness';
import type { Index } from '../index';
import type { Inspector } from '../inspection';
import { CatalogFindings } from './inspect';
import { locate, settingsFiles } from './observer';

function notes({ targets }: Index, steps: readonly Step[]): string[] {
  const reloading = (answer: boolean, among: readonly Step[]): Index['targets'] => {
    const ids = new Set(among.flatMap(({ skill, harnesses }) => (skill === undefined ? [] : harnesses)));
    return targets.filter(({ id, enabled, facts }) => enabled && ids.has(id) && facts.reloads === answer);
  };
  const arrivals = steps.filter(({ kind }) => kind === 'link' || kind === 'mirror');
  return reloadNotes(reloading(true, arrivals), reloading(false, steps));
}

/** The harnesses' own settings, plugins and roots that get no slots. Others watch the rest of the roots. */
function watched({ targets, config, host, places }: Index): string[] {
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

export function catalogInspector(): Inspector {
  const catalog = new CatalogFindings();
  return { inspect: (inspection) => catalog.inspect(inspection), notes, watched };
}
