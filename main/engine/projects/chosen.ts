import { nameKey } from '../../../shared/text';
import { without } from '../../core/config-edits';
import { sourceName } from '../../core/origins';
import { configuredSets, folderSets, setKey } from '../../core/selection';
import { readOrigins } from '../../disk/origins';
import type { Index } from '../index';

export interface Chosen {
  skills: string[];
  sets: string[];
}

export function setNames({ config, skills, places }: Index): string[] {
  const groups = new Set([...skills.values()].map(({ group }) => group));
  const sources = new Set([...readOrigins(places).values()].map(({ source }) => source));
  const named = [...configuredSets(config).values()].map(({ name }) => name);
  return [...named, ...[...groups].flatMap(folderSets), ...[...sources].map(sourceName)];
}

/** Tells, of the skills and sets chosen for a project, which name nothing. */
export function unknownIn(index: Index): (chosen: Chosen) => Chosen {
  let keys: Set<string> | undefined;
  return ({ skills, sets }) => ({
    skills: skills.filter((name) => !index.skills.has(nameKey(name.trim()))),
    sets: sets.filter((name) => !(keys ??= new Set(setNames(index).map(setKey))).has(setKey(name))),
  });
}

/** Compares as the library does, so that `Notes` takes `notes` off a list. */
export function unchosen(names: readonly string[], dropped: readonly string[] = []): string[] {
  return without(names, dropped, setKey);
}
