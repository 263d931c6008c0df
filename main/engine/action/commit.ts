import { errorMessage, UserError } from '../../../shared/errors';
import type { Versioned } from '../../core/tree';
import { amendAction, dropAction, storeAction, stored } from '../../disk/actions';
import { isSystemError, removeIfEmpty, unlessFailing } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import { isInside } from '../../disk/host';
import { withoutLocalCopies } from '../../disk/local-copies';
import { holdsNothing, readPath, writePath } from '../../disk/path-content';
import type { Memory } from '../../disk/state';
import { isLibraryMove, transfer } from '../../disk/transfer';
import type { Workshop } from '../pass/run';
import type { Draft } from './draft';
import { type Effects, isSame, recalled, type Write } from './effects';
import { transferredBack } from './transfers';

/** One write of an action, and what takes it back if a later one fails. */
interface Operation {
  apply(): void;
  revert(): void;
}

function putOperation(workshop: Workshop, { put, change, rule, ends }: Write): Operation {
  const manner = { through: !put.slot, exact: put.undoes !== undefined };
  let isBegun = false;
  return {
    apply() {
      const { held, present } = readPath(put.path, workshop.host, rule);
      if (!isSame(held, change.before)) throw new UserError(`${put.path} has just changed. Try again.`);
      isBegun = true;
      const secure = (local: Versioned): void => workshop.history.secure(localHistoryName(put.name), local, put.path);
      if (ends && present.kind === 'folder')
        present.scan = withoutLocalCopies(ends, present.scan, workshop.host, secure);
      writePath(workshop, put.path, put.held, present, manner);
    },
    revert() {
      if (!isBegun) return;
      const { held, present } = readPath(put.path, workshop.host, rule);
      // Someone may have saved there in the meantime.
      if ('version' in held && held.files.size > 0) workshop.history.secure(change.name, held, put.path);
      if (isSame(held, change.before)) return;
      writePath(workshop, put.path, recalled(workshop, change, change.before), present, { ...manner, exact: true });
    },
  };
}

/** A skill is there before its local files are carried to it, and goes only after they have left. */
function operationsOf(workshop: Workshop, draft: Draft, { writes, transfers }: Effects): Operation[] {
  const move = draft.transfers.find(isLibraryMove);
  // The move makes the library's new folder, with the mode of the old one.
  const comesFirst = ({ put: { path: file, held, slot } }: Write): boolean =>
    held.kind !== 'link' && (slot !== undefined || (!holdsNothing(held) && !(move && isInside(file, move.to))));
  return [
    ...writes.filter(comesFirst).map((write) => putOperation(workshop, write)),
    ...draft.transfers.map((what, index) => ({
      apply: () => transfer(workshop, what),
      revert: () => transfer(workshop, transferredBack(workshop, transfers[index]!)),
    })),
    ...writes.filter((write) => !comesFirst(write)).map((write) => putOperation(workshop, write)),
  ];
}

/**
 * Writes all of it or none. It is stored first, so that even half an action, left by a crash, can be undone. Returns
 * the file that it is stored in, unless there is nothing to undo.
 */
export function commit(workshop: Workshop, draft: Draft, effects: Effects): string | undefined {
  const { state, staging, places, writer } = workshop;
  const { changes, transfers, records } = effects;
  const keys = Object.keys(draft.memory) as (keyof Memory)[];
  const memory = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, state.memory[key]])) : undefined;
  const isUndoable = !draft.undoes && (changes.length + transfers.length > 0 || memory !== undefined);
  const file = isUndoable
    ? storeAction(places.state.path, { label: draft.label, at: Date.now(), changes, transfers, memory })
    : undefined;
  const begun: Operation[] = [];
  try {
    if (draft.createsLibrary) writer.makeFolder(draft.library);
    for (const operation of operationsOf(workshop, draft, effects)) {
      begun.push(operation);
      operation.apply();
    }
  } catch (error) {
    const isReverted = ({ revert }: Operation): boolean => unlessFailing(() => revert() ?? true) ?? false;
    const undone = begun.reverse().map(isReverted).every(Boolean);
    removeIfEmpty(writer.madeFolders ?? []);
    if (file && undone) dropAction(file);
    if (!isSystemError(error)) throw error;
    throw new UserError(
      `${draft.label} failed: ${errorMessage(error)}. ${undone ? 'Nothing was changed.' : 'What it replaced is in history.'}`,
    );
  } finally {
    staging.close();
  }
  // A link that was put back shows what its target holds, which need not be what was planned.
  const relinked = effects.writes.filter(({ put }) => 'links' in put.held && put.held.links);
  for (const { put, change, rule } of file ? relinked : [])
    change.after = stored(readPath(put.path, workshop.host, rule).held);
  if (file && relinked.length > 0) amendAction(file, (action) => ({ ...action, changes }));
  for (const record of records.values()) state.put(record);
  state.remember(draft.memory);
  if (draft.undoes) dropAction(draft.undoes);
  return file;
}
