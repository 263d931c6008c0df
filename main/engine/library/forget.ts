// Erases every copy of a skill that Skillkeep itself keeps, for when a secret was saved in it.
import fs from 'node:fs';
import type { Output } from '../../../shared/commands/index';
import { nameKey } from '../../../shared/text';
import { resemblanceTo, SURELY_RENAMED } from '../../core/resemblance';
import { dropAction, storedActions } from '../../disk/actions';
import { Archive } from '../../disk/archive';
import { unlessAbsent } from '../../disk/files';
import { fileHistoryName, gitHistoryName, isSkillHistory, LIBRARY_ORIGIN, localHistoryName } from '../../disk/history';
import { isInside } from '../../disk/host';
import { eraseResults } from '../checks/stored';
import { Keeper } from '../keeper';
import { formerFolder } from '../pass/rules';
import { eraseKeptTrees } from '../sources/records';
import { remoteOf } from '../sources/remote/address';
import { eraseRemoteCopy, hasRemoteCopy, remoteHasHad, withRemoteLock } from '../sources/remote/copy';
import { archiveOf } from './history';

type Forgotten = Omit<Output<'library.forget'>, 'dryRun'>;

/** Its own archives, and those of single files that an action wrote inside it. */
function archivesOf({ workshop: { history }, picture }: Keeper, { name, entries }: Archive): Archive[] {
  const folders = [
    picture!.library.skills.get(nameKey(name))?.real ?? formerFolder({ history }, picture!, name),
    ...entries.flatMap(({ origin }) => (origin === LIBRARY_ORIGIN ? [] : origin)),
  ];
  const isOfSkill = (archive: Archive): boolean =>
    archive.name.startsWith(fileHistoryName('')) &&
    folders.some((folder) => isInside(archive.entries[0]?.origin ?? '', folder));
  return [
    ...[name, localHistoryName(name), gitHistoryName(name)].map((one) => history.of(one)),
    ...[...history.all()].filter(isOfSkill),
  ];
}

/** Skills that have left the library, and whose last version this one began as. A guess is no ground for erasing them. */
function formerNames({ workshop: { history }, picture }: Keeper, own: Archive): string[] {
  const first = own.tree(own.entries[0]!.version);
  const isFormer = (other: Archive): boolean => {
    const key = nameKey(other.name);
    if (!first || !isSkillHistory(key) || key === nameKey(own.name) || picture!.library.skills.has(key)) return false;
    const last = other.entries.findLast(({ version }) => other.isSkill(version));
    const tree = last && other.tree(last.version);
    return tree !== undefined && resemblanceTo(tree)(first) > SURELY_RENAMED;
  };
  return [...history.all()].filter(isFormer).map(({ name }) => name);
}

function erase({ workshop, places }: Keeper, name: string, archives: readonly Archive[]): void {
  const { history, state, staging } = workshop;
  const keys = new Set(archives.map((archive) => nameKey(archive.name)));
  // An action that could not be undone without them goes too.
  for (const { file, changes, transfers = [] } of storedActions(places.state.path)) {
    const needsText = changes.some((change) => keys.has(nameKey(change.name)) && 'version' in change.before);
    const needsLocal = transfers.some((one) => one.op === 'supply' && one.replaced && keys.has(nameKey(one.name)));
    if (needsText || needsLocal) dropAction(file);
  }
  for (const archive of archives) history.erase(archive.name);
  eraseKeptTrees(places, nameKey(name));
  eraseRemoteCopy(places);
  staging.sweep([]);
  // The state, its journal and the checks' results quote earlier descriptions.
  const record = state.skills.get(nameKey(name));
  if (record?.library)
    state.put({ ...record, library: { path: record.library.path, summary: { version: '', headers: [] } } });
  state.checkpoint();
  eraseResults(places);
  unlessAbsent(() => fs.unlinkSync(`${state.files[0]}.damaged`));
}

export async function forget(keeper: Keeper, skill: string, dryRun: boolean): Promise<Forgotten> {
  const world = await keeper.glance();
  const { places, host } = keeper;
  const work = async (): Promise<Forgotten> => {
    const own = archiveOf(keeper, skill);
    const archives = archivesOf(keeper, own);
    const isPushed = await remoteHasHad(places, host, own.name);
    const remote = isPushed ? (remoteOf(world.config)?.shown ?? 'that was set before') : null;
    const notes = [
      remote &&
        `The remote ${remote} has versions of ${own.name} in its git history, and so does every machine that syncs with it. Skillkeep cannot erase those, and the next "remote sync" fetches them again. Change the secret.`,
      ...formerNames(keeper, own).map(
        (name) => `History also has ${name}, which looks like an earlier name of ${own.name}. Forget that too.`,
      ),
      world.skills.has(nameKey(own.name)) &&
        `${own.name} is still in the library, so the next sync stores it as it is now.`,
    ].filter((note) => typeof note === 'string');
    const bytes = archives.reduce((sum, { size }) => sum + size, 0);
    if (!dryRun)
      await keeper.locked(() => {
        keeper.memory();
        erase(keeper, own.name, archives);
      });
    return { skill: own.name, versions: own.entries.length, bytes, remote, notes };
  };
  return dryRun || !hasRemoteCopy(places) ? work() : withRemoteLock(places, work);
}
