// Takes back the part of an action that moved or added files outside a skill's text.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import type { StoredAction, Supplied } from '../../disk/actions';
import { gitEntryAbove, readClone } from '../../disk/clone';
import { lstat } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import { tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { namesIn } from '../../disk/programs';
import { carriedBack, type Carry, isLibraryMove, type Supply, type Transfer } from '../../disk/transfer';
import type { Workshop } from '../pass/run';
import { Draft } from './draft';

type Done = NonNullable<StoredAction['transfers']>[number];

const isOfClone = (entry: string): boolean => entry.split('/').includes('.git');

function suppliedBack({ history, host }: Workshop, { name, folder, files, folders, replaced }: Supplied): Supply {
  const entry = history.of(localHistoryName(name)).entries.find(({ version }) => version === replaced);
  const old = (entry && history.of(localHistoryName(name)).tree(entry.version)) ?? new Map();
  // A clone's files only make sense together, so one that git has worked in since stays whole.
  const clone = files.filter(([file]) => isOfClone(file));
  const tops = [...new Set(clone.map(([file]) => gitEntryAbove(file)))];
  const now = tops.length > 0 ? readClone(folder, tops, undefined, host)?.files : undefined;
  const isAsGiven = now?.size === clone.length && clone.every(([file, digest]) => now.get(file)?.digest === digest);
  const goes = (inner: string): boolean => isAsGiven || !isOfClone(inner);
  const expected = new Map(files.filter(([file]) => goes(file)));
  const content = { files: old, shape: entry?.shape };
  return { op: 'supply', name, folder, expected, content, prune: folders.filter(goes) };
}

export function transferredBack(workshop: Workshop, done: Done): Transfer {
  return done.op === 'carry' ? carriedBack(done) : suppliedBack(workshop, done);
}

/** The library goes back as it is now, so a root that it was has to give up the slots that were placed in it since. */
function planLibraryBack({ state }: Workshop, action: Draft, done: Carry): void {
  const entries = namesIn(done.to).filter((entry) => !done.earlier?.includes(entry));
  for (const entry of entries) {
    const place = path.join(done.from, entry);
    if (!lstat(place)) continue;
    const slot = action.world.slots(nameKey(entry)).find((one) => one.path === place);
    if (!slot?.inStep || !state.skills.get(nameKey(entry))?.slots[place]) {
      throw new UserError(`The library cannot go back while ${place} is there. Move it away first.`);
    }
    action.puts.set(place, { path: place, name: entry, held: { kind: 'absent' }, slot: { record: undefined } });
  }
  action.transfers.push({ ...carriedBack(done), entries });
}

export function planTransferBack(
  workshop: Workshop,
  action: Draft,
  { transfers = [] }: StoredAction,
  done: Done,
): void {
  if (isLibraryMove(done)) return planLibraryBack(workshop, action, done);
  const back = transferredBack(workshop, done);
  const undone = back.op === 'carry' ? action.puts.get(back.from) : undefined;
  // A skill that goes back where it came from takes along the local files that it has made since.
  const isFirst = (from: string): boolean => transfers.find((one) => one.op === 'carry' && one.to === from) === done;
  if (back.op === 'carry' && undone?.held.kind === 'absent' && isFirst(back.from)) {
    const later = tryListing(back.from, localRuleAt(back.from, workshop.host))?.local ?? [];
    back.entries = [...new Set([...back.entries, ...later.map((entry) => entry.replace(/\/$/, ''))])];
  }
  action.transfers.push(back);
}
