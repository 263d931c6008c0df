// Changes what is remembered of sources as part of an action, so that undo takes it back too.
import { exists } from '../../disk/files';
import { type Conflict, conflictPath, readAllowed, RECORD_VERSION, recordsPath } from '../../disk/source-records';
import type { Action } from '../action/action';

export function putRecord(action: Action, file: string, data: object): void {
  const content = JSON.stringify({ version: RECORD_VERSION, ...data });
  if (action.readFile(file)?.toString() !== content) action.putFile(file, content);
}

export function dropConflict(action: Action, kind: Conflict['kind'], key: string): void {
  const file = conflictPath(action.index.places, kind, key);
  if (exists(file)) action.putFile(file, null);
}

export function allow(action: Action, permits: readonly string[]): void {
  const { places } = action.index;
  putRecord(action, recordsPath(places, 'allowed.json'), {
    versions: [...new Set([...readAllowed(places), ...permits])],
  });
}
