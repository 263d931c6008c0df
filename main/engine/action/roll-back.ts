// Takes back an action that failed, was cancelled or was killed half way. Whatever someone else has saved since stays.
import type { Outcome } from '../../../shared/status';
import { type Content, identityOf } from '../../core/content';
import { EMPTY_VERSION, type Tree, type TreeFile, treeWhere, versionOf } from '../../core/tree';
import { addressOf, type Change, type ListedAction, type StoredContent } from '../../disk/actions';
import { observe } from '../../disk/containers';
import { contentAt } from '../../disk/containers/present';
import { erase, realPath, removeIfEmpty } from '../../disk/files';
import type { History } from '../../disk/history';
import { isInside } from '../../disk/host';
import { LocalRules } from '../../disk/local-rules';
import type { Stores } from '../stores';
import { Transaction } from '../sync/transaction';
import { transferredBack, transferSteps } from './transfers';

/** The content that a stored action names. Undefined if history no longer has it. */
export function recalled(history: History, name: string, content: StoredContent): Content | undefined {
  if (!('version' in content)) return content;
  const files = content.version === EMPTY_VERSION ? new Map() : history.of(name).tree(content.version);
  return files && { ...content, files };
}

/**
 * What an address should go back to, given that any part of the change may have been made. Undefined for a skill that was
 * written whole and has been edited since, which would be broken by taking the rest away from under the edit.
 */
function restored(now: Content, before: Content, { after, writes }: Change): Content | undefined {
  if (now.kind !== 'tree') return now.kind === 'absent' || identityOf(now) === identityOf(after!) ? before : now;
  const [written, old] = [new Map(writes), before.kind === 'tree' ? before.files : (new Map() as Tree)];
  const others = treeWhere(now.files, (file) => written.get(file) !== now.files.get(file)!.digest);
  if (others.size === 0 && before.kind !== 'tree') return before;
  const isEdit = ([file, { digest }]: [string, TreeFile]): boolean => old.get(file)?.digest !== digest;
  const isWritten = (file: string): boolean =>
    now.files.has(file) && (!others.has(file) || isEdit([file, others.get(file)!]));
  const edits = [...others].filter(([file]) => old.size === 0 || written.has(file));
  if (written.size > 0 && edits.some(isEdit) && [...written.keys()].every(isWritten)) return undefined;
  const files = new Map([...old, ...others]);
  return { ...(before.kind === 'tree' ? before : now), files, version: versionOf(files) };
}

/** What taking an action back came to. */
export type RolledBack = Pick<Outcome, 'steps' | 'notes'>;

function takeBack(stores: Stores, transaction: Transaction, change: Change, { steps, notes }: RolledBack): void {
  const { path: file, name, library, after, slot } = change;
  if (!after || !change.writes) return;
  transaction.clearAfter(realPath(file));
  const address = addressOf(change);
  const expected = observe(address, stores.host, new LocalRules(stores.host).at(library ?? file, file));
  const now = contentAt(file, expected);
  // What a write displaces is stored first, so a change whose content history lacks was never begun.
  const before =
    identityOf(now) === identityOf(change.before) ? undefined : recalled(stores.history, name, change.before);
  if (!before) return;
  const next = restored(now, before, change);
  if (!next) return void notes.push(`${file} has been edited since, so it stays as it is.`);
  if (identityOf(next) === identityOf(now)) return;
  transaction.write({ address, expected, next, name, origin: file, through: !slot, exactModes: true });
  const kind = next.kind === 'absent' ? 'remove' : 'write';
  if (!isInside(file, stores.places.state.path))
    steps.push({ kind, path: file, ...(library && { skill: name }), harnesses: [] });
}

/** It can be run again, so the action stays recorded as begun until all of it is back. */
export function rollBack(stores: Stores, action: ListedAction): RolledBack {
  const { changes, transfers = [], begun, memory = {}, made = [] } = action;
  const transaction = new Transaction(stores);
  const done: RolledBack = { steps: [], notes: [`“${action.label}” was interrupted, so it has been taken back.`] };
  try {
    for (const change of changes.slice(begun!.early).reverse()) takeBack(stores, transaction, change, done);
    for (const one of transfers.toReversed()) {
      const back = transferredBack(stores, one);
      transaction.transfer(back);
      done.steps.push(...transferSteps(back));
    }
    for (const change of changes.slice(0, begun!.early).reverse()) takeBack(stores, transaction, change, done);
  } finally {
    stores.staging.close();
  }
  removeIfEmpty(made);
  for (const record of begun!.records) stores.state.put(record);
  stores.state.remember(memory);
  erase(action.file);
  return done;
}
