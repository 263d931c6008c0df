import type { Origin, Origins } from '../../core/origins';
import { originsPath, originsText, readOrigins } from '../../disk/origins';
import type { Action } from '../action/action';

/** Changes where skills came from, as part of an action. Call it once an action: it starts from the file on disk. */
export function editOrigins(action: Action, edit: (origins: Map<string, Origin>) => void): Origins {
  const { places } = action.index;
  action.readFile(originsPath(places));
  const origins = readOrigins(places);
  const before = originsText(origins);
  edit(origins);
  const after = originsText(origins);
  if (after !== before) action.putFile(originsPath(places), after);
  return origins;
}
