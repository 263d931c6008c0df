// The part of an action that moves or adds files outside a skill's text: how it is stored, and how it is taken back.
import path from 'node:path';
import type { Step } from '../../../shared/status';
import { foldersOf } from '../../core/shape';
import { type Versioned, versionOf } from '../../core/tree';
import type { StoredAction, Supplied } from '../../disk/actions';
import { gitEntryAbove, readClone } from '../../disk/clone';
import { lstat } from '../../disk/files';
import { localHistoryName } from '../../disk/history';
import type { Host } from '../../disk/host';
import { listLocal, readLocal } from '../../disk/local-files';
import { carriedBack, isLibraryMove, type Supply, type Transfer } from '../../disk/transfer';
import type { Stores } from '../stores';

export type StoredTransfer = NonNullable<StoredAction['transfers']>[number];

/** `replaced` are the local files that it overwrites. */
export function plannedTransfer(
  what: Transfer,
  host: Host,
): { what: Transfer; stored: StoredTransfer; replaced?: Versioned } {
  if (what.op === 'carry') return { what, stored: what };
  const { name, folder, expected, content } = what;
  const old = [...expected.keys()].filter((file) => lstat(path.join(folder, file)));
  const local = old.length > 0 ? readLocal(folder, listLocal(folder, old), host) : undefined;
  const replaced = local && { ...local, version: versionOf(local.files) };
  const isNew = (inner: string): boolean =>
    inner !== '' && (!lstat(folder)?.isDirectory() || !lstat(path.join(folder, inner)));
  const files = [...content.files].map(([file, { digest }]): [string, string] => [file, digest]);
  return {
    what,
    replaced,
    stored: {
      op: 'supply',
      name,
      folder,
      files,
      folders: [...foldersOf(content)].filter(isNew),
      replaced: replaced?.version,
    },
  };
}

export function transferSteps(what: Transfer): Step[] {
  if (what.op === 'supply') return [{ kind: 'write', path: what.folder, skill: what.name, harnesses: [] }];
  const left: Step[] = isLibraryMove(what) ? [{ kind: 'remove', path: what.from, harnesses: [] }] : [];
  return [{ kind: 'write', path: what.to, skill: what.name, harnesses: [] }, ...left];
}

const isOfClone = (entry: string): boolean => entry.split('/').includes('.git');

function suppliedBack(
  { history, host }: Pick<Stores, 'history' | 'host'>,
  { name, folder, files, folders, replaced }: Supplied,
): Supply {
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

export function transferredBack(stores: Pick<Stores, 'history' | 'host'>, done: StoredTransfer): Transfer {
  return done.op === 'carry' ? carriedBack(done) : suppliedBack(stores, done);
}
