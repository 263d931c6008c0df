// Takes back an action that failed, was cancelled or was killed half way. Whatever someone else has saved since stays.
import { type Content, identityOf } from '../../core/content';
import { EMPTY_VERSION, treeWhere, versionOf } from '../../core/tree';
import { addressOf, type Change, type ListedAction, type StoredContent } from '../../disk/actions';
import { observe } from '../../disk/containers';
import { contentAt } from '../../disk/containers/present';
import { erase, realPath, removeIfEmpty } from '../../disk/files';
import { History } from '../../disk/history';
import { LocalRules } from '../../disk/local-rules';
import type { Stores } from '../stores';
import { Transaction } from '../sync/transaction';
import { transferredBack } from './transfers';

/** The content that a stored action names. Undefined if history no longer has it. */
export function recalled(history: History, name: string, content: StoredContent): Content | undefined {
  if (!('version' in content)) return content;
  const files = content.version === EMPTY_VERSION ? new Map() : history.of(name).tree(content.version);
  return files && { ...content, files };
}

/** What an address should go back to, given that any part of the change may have been made. */
function restored(now: Content, before: Content, { after, writes }: Change): Content {
  if (now.kind !== 'tree') return now.kind === 'absent' || identityOf(now) === identityOf(after!) ? before : now;
  const written = new Map(writes);
  const others = treeWhere(now.files, (file) => written.get(file) !== now.files.get(file)!.digest);
  if (others.size === 0 && before.kind !== 'tree') return before;
  const files = new Map([...(before.kind === 'tree' ? before.files : []), ...others]);
  return { ...(before.kind === 'tree' ? before : now), files, version: versionOf(files) };
}

function takeBack(stores: Stores, transaction: Transaction, change: Change): void {
  const { path: file, name, library, after, slot } = change;
  if (!after || !change.writes) return;
  transaction.clearAfter(realPath(file));
  const address = addressOf(change);
  const expected = observe(address, stores.host, new LocalRules(stores.host).at(library ?? file, file));
  const now = contentAt(file, expected);
  // What a write displaces is stored first, so a change whose content history lacks was never begun.
  const before =
    identityOf(now) === identityOf(change.before) ? undefined : recalled(stores.history, name, change.before);
  const next = before && restored(now, before, change);
  if (!next || identityOf(next) === identityOf(now)) return;
  transaction.write({ address, expected, next, name, origin: file, through: !slot, exactModes: true });
}

/** It can be run again, so the action stays recorded as begun until all of it is back. */
export function rollBack(stores: Stores, action: ListedAction): void {
  const { changes, transfers = [], begun, memory = {}, made = [] } = action;
  const transaction = new Transaction(stores);
  try {
    for (const change of changes.slice(begun!.early).reverse()) takeBack(stores, transaction, change);
    for (const done of transfers.toReversed()) transaction.transfer(transferredBack(stores, done));
    for (const change of changes.slice(0, begun!.early).reverse()) takeBack(stores, transaction, change);
  } finally {
    stores.staging.close();
  }
  removeIfEmpty(made);
  for (const record of begun!.records) stores.state.put(record);
  stores.state.remember(memory);
  erase(action.file);
}
