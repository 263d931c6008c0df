import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { foldersAbove, sortIncoming } from '../../core/local';
import { entriesBeside } from '../../core/shape';
import { isBehind, versionOf } from '../../core/tree';
import { type Change, storedActions, type StoredContent } from '../../disk/actions';
import { lstat, realPath } from '../../disk/files';
import { type Listing, tryListing } from '../../disk/listing';
import { listLocal } from '../../disk/local-files';
import { bytesOf, holdsNothing, readPath } from '../../disk/path-content';
import { digestAt } from '../../disk/transfer';
import { holdsText } from '../../disk/tree';
import type { Keeper } from '../keeper';
import type { Workshop } from '../pass/run';
import { type Draft, keptLocalNote, type Put } from './draft';
import { isSame, recalled, ruleOf } from './effects';
import { planTransferBack } from './transfers';

/** Local files are no part of the answer, even those that were text when the content was stored. */
function stillHolds(
  { history }: Workshop,
  name: string,
  { held, present }: ReturnType<typeof readPath>,
  content: StoredContent,
): boolean {
  if (isSame(held, content) || (content.kind === 'absent' && holdsNothing(held))) return true;
  if (content.kind !== 'tree' || present.kind !== 'folder') return false;
  const then = history.manifest(name, content.version);
  return then !== undefined && holdsText(present.scan, then);
}

function slotOf({ after, slot, record }: Change): Put['slot'] {
  return slot || !after ? { record } : undefined;
}

function hasMovedOn(keeper: Keeper, change: Change): boolean {
  const { workshop, picture } = keeper;
  const now = readPath(change.path, keeper.host, ruleOf(workshop, picture!, { ...change, slot: slotOf(change) }));
  if (stillHolds(workshop, change.name, now, change.before)) return false;
  if (change.after) return !stillHolds(workshop, change.name, now, change.after);
  // The pass has had this slot since, so whatever is there is ours, unless the pass says that it is not.
  const report = keeper.picture!.reports.get(nameKey(change.name));
  return report?.findings.some(({ paths, kind }) => paths[0] === change.path && kind !== 'contested') ?? false;
}

/** The local files in a skill's folder that taking back the action's transfers leaves there. */
function laterLocalFiles({ transfers }: Draft, folder: string, { local }: Listing): string[] {
  const leaves = (file: string): boolean =>
    transfers.some((one) =>
      one.op === 'supply'
        ? one.folder === folder && one.expected.get(file) === digestAt(path.join(folder, file))
        : one.from === folder && one.entries.some((entry) => isBehind(entry)(file)),
    );
  const { files, uncopied } = listLocal(folder, local);
  return [...files.keys(), ...uncopied].filter((file) => !leaves(file));
}

/** Local files that a skill has made since neither block its undo nor become text, which would go to the remote. */
function keepLocal({ workshop, picture }: Keeper, action: Draft, put: Put): void {
  const { held, path: folder } = put;
  const rule = ruleOf(workshop, picture!, put);
  const listing = held.kind !== 'absent' && lstat(folder)?.isDirectory() ? tryListing(folder, rule) : undefined;
  if (!listing?.leftovers) return;
  const later = laterLocalFiles(action, folder, listing);
  const holdsLater = (entry: string): boolean =>
    later.some((file) => file === entry || foldersAbove(file).includes(entry));
  if (held.kind === 'link') action.setAside(folder, (entry) => !listing.local.includes(entry) || holdsLater(entry));
  if (held.kind !== 'tree') return;
  const { text, exposed } = sortIncoming(held.files, rule, entriesBeside(held, later));
  if (exposed.length === 0) return;
  action.notes.push(keptLocalNote(put.name, exposed));
  put.held = { ...held, files: text, version: versionOf(text) };
}

export function planUndo(keeper: Keeper, action: Draft): void {
  const last = storedActions(keeper.places.state.path).next().value;
  if (!last) throw new UserError('There is nothing to undo.');
  if (action.picture.hold && last.changes.some(({ after }) => !after)) {
    throw new UserError(`"${last.label}" cannot be undone while writes are on hold. Settle that first.`);
  }
  const moved = last.changes.find((change) => hasMovedOn(keeper, change));
  if (moved) {
    throw new UserError(
      `"${last.label}" cannot be undone: ${moved.path} has changed since, and that change would be lost. "skillkeep history" and "skillkeep restore" can bring back a single skill.`,
    );
  }
  // Slots first: one may be a link to a library skill that is about to go.
  for (const change of last.changes.toReversed()) {
    const { path: file, name, library } = change;
    const held = recalled(keeper.workshop, change, change.before);
    action.puts.set(file, { path: file, name, library, held, slot: slotOf(change), undoes: change });
  }
  for (const done of last.transfers?.toReversed() ?? []) planTransferBack(keeper.workshop, action, last, done);
  for (const put of action.puts.values()) if (put.library) keepLocal(keeper, action, put);
  action.prunes = last.made ?? [];
  const config = action.puts.get(realPath(keeper.places.config.path))?.held;
  if (config) action.configText = config.kind === 'file' ? bytesOf(config.files).toString() : undefined;
  action.memory = { ...last.memory };
  action.undoes = last.file;
  action.label = `Undo “${last.label}”`;
}
