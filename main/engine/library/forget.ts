// Erases every copy of a skill that Skillkeep itself keeps, for when a secret was saved in it.
import type { Output } from '../../../shared/commands';
import { kindOf } from '../../../shared/kinds';
import { listed, nameKey } from '../../../shared/text';
import { isAway, type SlotRecord } from '../../core/reconcile';
import { resemblance, SURELY_RENAMED } from '../../core/resemblance';
import { storedActions } from '../../disk/actions';
import type { Archive } from '../../disk/archive';
import { erase } from '../../disk/files';
import {
  copiesHistoryName,
  fileHistoryName,
  gitHistoryName,
  isSkillHistory,
  LIBRARY_ORIGIN,
  localHistoryName,
  sourceHistoryName,
} from '../../disk/history';
import { isInside } from '../../disk/host';
import { eraseResults } from '../../disk/check-results';
import type { Engine } from '../instance';
import { itemNameOf, viewOf } from '../items/documents';
import { remoteOf } from '../../core/remote-address';
import { remoteHasHad } from '../sources/remote/agreement';
import { eraseRemoteCopy, hasRemoteCopy, withRemoteLock } from '../../disk/remote-copy';
import { originalOf } from '../sync/rules';
import { LastWord } from '../watch/last-word';
import { archiveOf } from './history';

type Forgotten = Omit<Output<'library.forget'>, 'dryRun'>;

/** Its own archives, and those of single files that an action wrote inside it. */
function archivesOf({ history, index }: Engine, { name, entries }: Archive, all: readonly Archive[]): Archive[] {
  const folders = [
    originalOf(index, nameKey(name), name),
    ...entries.flatMap(({ origin }) => (origin === LIBRARY_ORIGIN ? [] : origin)),
  ];
  const isOfSkill = (archive: Archive): boolean =>
    archive.name.startsWith(fileHistoryName('')) &&
    folders.some((folder) => isInside(archive.entries[0]?.origin ?? '', folder));
  return [
    ...[name, localHistoryName(name), gitHistoryName(name), sourceHistoryName(name), copiesHistoryName(name)].map(
      (one) => history.of(one),
    ),
    ...all.filter(isOfSkill),
  ];
}

/** Skills that have left the library, and whose last version this one began as. A guess is no ground for erasing them. */
function formerNames({ index }: Engine, own: Archive, all: readonly Archive[]): string[] {
  const first = own.tree(own.entries[0]!.version);
  const isFormer = (other: Archive): boolean => {
    const key = nameKey(other.name);
    if (!first || !isSkillHistory(key) || key === nameKey(own.name) || index.listing.skills.has(key)) return false;
    const last = other.entries.findLast(({ version }) => other.isSkill(version));
    const tree = last && other.tree(last.version);
    return tree !== undefined && resemblance(tree, first) > SURELY_RENAMED;
  };
  return all.filter(isFormer).map(({ name }) => name);
}

function eraseAll(engine: Engine, name: string, archives: readonly Archive[]): void {
  const { stores, places } = engine;
  const { history, state, staging } = stores;
  const keys = new Set(archives.map((archive) => nameKey(archive.name)));
  // An action that could not be undone without them goes too.
  for (const { file, changes, transfers = [] } of storedActions(places.state.path)) {
    const needsText = changes.some((change) => keys.has(nameKey(change.name)) && 'version' in change.before);
    const needsLocal = transfers.some((one) => one.op === 'supply' && one.replaced && keys.has(nameKey(one.name)));
    if (needsText || needsLocal) erase(file);
  }
  for (const archive of archives) history.erase(archive.name);
  eraseRemoteCopy(places);
  staging.sweep([]);
  // The state, its journal and the checks' results quote earlier descriptions.
  const record = state.skills.get(nameKey(name));
  if (record?.library)
    state.put({
      ...record,
      dirty: true,
      library: { path: record.library.path, summary: { version: '', headers: [] } },
    });
  const { slots, ...item } = state.others.get(nameKey(name)) ?? {};
  const bare = Object.entries(slots ?? {}).flatMap(([id, slot]): [string, SlotRecord][] => {
    if (slot.displaced === undefined) return [[id, slot]];
    // The place is still its owner's, so turning the kind off must not empty it.
    return isAway(slot) ? [] : [[id, { ...slot, displaced: undefined, found: 'mirror' }]];
  });
  if (slots) state.put({ name, ...item, slots: Object.fromEntries(bare) });
  state.checkpoint();
  eraseResults(places);
  engine.part(LastWord).erase();
  erase(`${state.files[0]}.damaged`);
}

export async function forget(engine: Engine, skill: string, dryRun: boolean): Promise<Forgotten> {
  const index = await engine.glance();
  const { places, host } = engine;
  const work = async (): Promise<Forgotten> => {
    const [own, all] = [archiveOf(index, itemNameOf(index, skill) ?? skill), [...index.history.all()]];
    // A name that another skill has since taken is not this one's to erase.
    const former = [...index.history.lineage(own.name).keys()].slice(1).filter((key) => !index.skills.has(key));
    const archives = [own, ...former.map((key) => index.history.of(key))].flatMap((one) =>
      archivesOf(engine, one, all),
    );
    const isPushed = await remoteHasHad(places, host, own.name);
    const remote = isPushed ? (remoteOf(index.config)?.shown ?? 'that was set before') : null;
    const notes = [
      former.length > 0 && `That includes its history as ${listed(former)}.`,
      remote &&
        `The remote ${remote} has versions of ${own.name} in its git history, and so does every machine that syncs with it. Skillkeep cannot erase those, and the next "remote sync" fetches them again. Change the secret.`,
      ...formerNames(engine, own, all)
        .filter((name) => !former.includes(nameKey(name)))
        .map((name) => `History also has ${name}, which looks like an earlier name of ${own.name}. Forget that too.`),
      (kindOf(own.name) ? viewOf(index, own.name).items : index.skills).has(nameKey(own.name)) &&
        `${own.name} is still in the library, so the next sync stores it as it is now.`,
    ].filter((note) => typeof note === 'string');
    const bytes = archives.reduce((sum, { size }) => sum + size, 0);
    if (!dryRun)
      await engine.locked(() => {
        engine.memory();
        eraseAll(engine, own.name, archives);
      });
    return {
      skill: own.name,
      versions: archives
        .filter(({ name }) => isSkillHistory(name) || kindOf(name))
        .flatMap(({ entries }) => entries.filter(({ was, becomes }) => !was && !becomes)).length,
      bytes,
      remote,
      notes,
    };
  };
  return dryRun || !hasRemoteCopy(places) ? work() : withRemoteLock(places, work);
}
