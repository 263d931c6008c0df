import type { Origin, Origins } from '../../core/origins';
import { originsPath, originsText, parseOrigins, readOrigins } from '../../disk/origins';
import type { Action } from '../action/action';
import { plannedAt } from './records';

/** Changes where skills came from, as part of an action. */
export function editOrigins(action: Action, edit: (origins: Map<string, Origin>) => void): Origins {
  const { places } = action.index;
  const file = originsPath(places);
  action.readFile(file);
  const planned = plannedAt(action, file);
  const origins = planned ? parseOrigins(planned, file) : readOrigins(places);
  const before = originsText(origins);
  const own = [...origins].flatMap(([key, origin]) => (origin.own ? key : []));
  edit(origins);
  // No later version makes a skill that the library had first a member of its source's set.
  for (const key of own) if (origins.has(key)) origins.set(key, { ...origins.get(key)!, own: true });
  const after = originsText(origins);
  if (after !== before) action.putFile(file, after);
  return origins;
}
