// This machine's copy of the remote: a bare repository in the state folder, which any sync can fetch again.
import path from 'node:path';
import { nameKey } from '../../../../shared/text';
import { tryRun } from '../../../disk/bare-repository';
import { erase, exists } from '../../../disk/files';
import type { Host, Places } from '../../../disk/host';
import { withLock } from '../../../disk/lock';
import { recordsPath } from '../../../disk/source-records';
import { agreedSkills } from './agreement';

export const SKILLS_FOLDER = 'skills';

export function remoteCopyPath(places: Places): string {
  return recordsPath(places, 'remote', 'objects.git');
}

export function hasRemoteCopy(places: Places): boolean {
  return exists(path.join(remoteCopyPath(places), 'objects'));
}

/** A lock of its own, held while the network is waited for, so that passes go on meanwhile. Take it before theirs. */
export function withRemoteLock<T>(places: Places, work: () => Promise<T>): Promise<T> {
  return withLock(recordsPath(places, 'remote', 'lock'), work);
}

/** Whether any commit that was fetched or pushed holds this skill. */
export async function remoteHasHad(places: Places, host: Host, name: string): Promise<boolean> {
  if (agreedSkills(places).has(nameKey(name))) return true;
  if (!hasRemoteCopy(places)) return false;
  const pathspec = `:(glob,icase)${SKILLS_FOLDER}/**/${name.replace(/[\\*?[]/g, '\\$&')}/skill.md`;
  const { stdout } = await tryRun({ host, folder: remoteCopyPath(places) }, [
    'rev-list',
    '-1',
    '--all',
    '--',
    pathspec,
  ]);
  return stdout.length > 0;
}

export function eraseRemoteCopy(places: Places): void {
  erase(remoteCopyPath(places));
}
