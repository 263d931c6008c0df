import type { Document } from 'yaml';
import type { Config, HarnessSettings } from '../../../shared/config/config';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { unknownHarness } from '../../core/config';
import { editHarness, including, putSet, settingsIn, without } from '../../core/config-edits';
import type { Origins } from '../../core/origins';
import { configuredSets, type Selectable, selector } from '../../core/selection';
import { editProject } from '../../disk/project-config';
import { harnessById } from '../../harnesses/registry';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Target } from '../index/layout';

/** A set that is switched off keeps its skills from every harness, while projects still get them. */
const PROJECT_ONLY = 'project-only';

export interface Arrival extends Selectable {
  /** False for a skill that the library had already, which nobody loses. */
  fresh: boolean;
}

export function targetNamed(index: Index, typed: string): Target | undefined {
  return index.targets.find(({ id }) => nameKey(id) === nameKey(typed.trim()));
}

/** From the config being edited, which on a first run is newer than the index. */
function listedIn(document: Document): Map<string, HarnessSettings> {
  const config = document.toJS() as Config;
  return new Map(Object.keys(config.harnesses ?? {}).map((id) => [id, settingsIn(config, id)]));
}

function harnessIds(listed: Map<string, HarnessSettings>, typed: readonly string[]): Set<string> {
  const isOn = (id: string): boolean => listed.get(id)?.enabled !== false;
  const idsOf = (name: string): string[] => {
    const key = nameKey(name.trim());
    if (key === 'all') return [...listed.keys()].filter(isOn);
    const id = [...listed.keys()].find((other) => nameKey(other) === key) ?? harnessById(key)?.id;
    if (!id) throw new UserError(unknownHarness(name, [...listed.keys()]));
    if (!isOn(id))
      throw new UserError(`${id} is switched off. Switch it on first.`, { advice: `Run "skillkeep enable ${id}".` });
    return [id];
  };
  return new Set(typed.flatMap(idsOf));
}

/**
 * Gives the skills to these harnesses, and keeps new ones from the rest. Without `origins` they are for a project, where
 * only `skip` counts, and no harness gets them in its own roots.
 */
export function giveToHarnesses(
  action: Action,
  skills: Arrival[],
  typed: readonly string[],
  origins: Origins | undefined,
): void {
  const { index } = action;
  const { wants } = origins ? selector(index.config, origins) : selector({}, new Map());
  const rulesOf = (settings: HarnessSettings): HarnessSettings => (origins ? settings : { skip: settings.skip });
  const names = skills.map(({ name }) => name);
  const namesOf = (test: (skill: Arrival) => boolean): string[] => skills.filter(test).map(({ name }) => name);
  action.editConfig((document) => {
    const listed = listedIn(document);
    const chosen = harnessIds(listed, typed);
    for (const [id, settings] of listed) {
      if (chosen.delete(id)) {
        const skip = without(settings.skip, names);
        const lacking = namesOf((skill) => !wants(skill, rulesOf({ ...settings, skip })));
        if (lacking.length > 0 || skip.length < (settings.skip?.length ?? 0)) {
          editHarness(document, id, { skip, also: including(settings.also, lacking) });
        }
      } else if (settings.enabled !== false) {
        const unwanted = namesOf((skill) => skill.fresh && wants(skill, rulesOf(settings)));
        if (unwanted.length > 0) editHarness(document, id, { skip: including(settings.skip, unwanted) });
      }
    }
    for (const id of chosen) {
      editHarness(document, id, { sets: [], also: origins ? names : [] });
      action.notes.push(`${id} was not in the config, so it gets only what you give it by name.`);
    }
  });
}

/** Gives the skills to a project, and keeps new ones out of the user's own roots. */
export function giveToProject(action: Action, skills: Arrival[], folder: string): void {
  const { index } = action;
  const fresh = skills.filter((skill) => skill.fresh).map(({ name }) => name);
  const names = skills.map(({ name }) => name);
  const set = configuredSets(index.config).get(PROJECT_ONLY);
  action.editConfig((document) => {
    editProject(document, folder, index, (current) => ({ skills: including(current.skills, names) }));
    if (fresh.length > 0) putSet(document, set?.name ?? PROJECT_ONLY, false, including(set?.skills, fresh));
  });
}
