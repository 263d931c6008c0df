import type { Origin, Origins } from '../../core/origins';
import { originsPath, originsText, readOrigins } from '../../disk/origins';
import type { Action } from '../action/action';

/** Changes where skills came from, as part of an action. Call it once an action: it starts from the file on disk. */
export function editOrigins(action: Action, edit: (origins: Map<string, Origin>) => void): Origins {
  const { places } = action.index;
  action.readFile(originsPath(places));
  const origins = readOrigins(places);
  const before = originsText(origins);
  const own = [...origins].flatMap(([key, origin]) => (origin.own ? key : []));
  edit(origins);
  // No later version makes a skill that the library had first a member of its source's set.
  for (const key of own) if (origins.has(key)) origins.set(key, { ...origins.get(key)!, own: true });
  const after = originsText(origins);
  if (after !== before) action.putFile(originsPath(places), after);
  return origins;
}
