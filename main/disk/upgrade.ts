// Folds two stores of format 1 into the state and history: `projects.json`, and the archives in `sources/versions`.
import path from 'node:path';
import * as z from 'zod/mini';
import { idOf } from '../core/address';
import { identityOf } from '../core/content';
import { excludeAddress } from '../core/git-exclude';
import { excludeKey, sharedKey } from '../core/item-keys';
import type { SlotRecord } from '../core/reconcile';
import { type Change, completeAction, storedActions } from './actions';
import { Archive, renamedArchive } from './archive';
import { erase, exists, namesIn, readBytes, writeDurably } from './files';
import type { History } from './history';
import { sourceHistoryName } from './history';
import type { State } from './state';
import { DurableJson } from './store';

const projects = z.object({
  slots: z.record(z.string(), z.custom<SlotRecord & { project: string; source: string }>()),
  /** How slots stood before the latest choices. `versions` are the slot's and its source's. */
  choices: z.array(
    z.object({
      slot: z.string(),
      source: z.string(),
      versions: z.string(),
      record: z.optional(z.custom<SlotRecord & { project: string }>()),
    }),
  ),
  excludes: z.record(z.string(), z.unknown()),
});

const oldStores = (folder: string): [projects: string, versions: string] => [
  path.join(folder, 'projects.json'),
  path.join(folder, 'sources', 'versions'),
];

export function needsUpgrade(stateFolder: string): boolean {
  return oldStores(stateFolder).some(exists);
}

/** Undoing a choice about a shared mirror must bring back its base, which these actions do not have. */
function addRecordsToActions(stateFolder: string, choices: z.infer<typeof projects>['choices']): void {
  for (const action of storedActions(stateFolder)) {
    for (const { slot, source, versions, record } of choices) {
      const [ofSlot, ofSource] = versions.split(' ') as [string, string];
      const replaced = (file: string, version: string): Change | undefined =>
        action.changes.find(
          ({ path: at, before }) => at === file && identityOf(before) === identityOf({ kind: 'tree', version }),
        );
      const own = replaced(slot, ofSlot);
      if (!record || own?.item || !(own ?? replaced(source, ofSource))) continue;
      const name = path.basename(slot);
      const change: Change = {
        path: slot,
        name,
        before: { kind: 'tree', version: ofSlot },
        ...own,
        item: sharedKey(record.project, name),
        folder: source,
        slot: true,
        record,
      };
      action.changes = [...action.changes.filter((other) => other !== own), change];
      completeAction(stateFolder, action);
    }
  }
}

/** Call it under the lock. An old store goes only after the new ones have its content, so it can be killed and run again. */
export function upgrade(stateFolder: string, state: State, history: History): void {
  const [projectsFile, versions] = oldStores(stateFolder);
  state.refresh();
  const old = new DurableJson(projectsFile, { version: 1, schema: projects }).read();
  for (const [slot, { source, ...record }] of Object.entries(old?.slots ?? {})) {
    const key = sharedKey(record.project, path.basename(slot));
    state.put({
      key,
      name: path.basename(slot),
      folder: source,
      slots: { ...state.record(key)?.slots, [slot]: record },
    });
  }
  for (const file of Object.keys(old?.excludes ?? {})) {
    const address = excludeAddress(file);
    state.put({
      key: excludeKey(file),
      name: path.basename(file),
      slots: { [idOf(address)]: { method: 'mirror', address } },
    });
  }
  // From here on an older program refuses this state, and so cannot miss what moves below.
  state.checkpoint();
  addRecordsToActions(stateFolder, old?.choices ?? []);
  erase(projectsFile);
  for (const file of namesIn(versions).filter((name) => !name.includes('.'))) {
    const archive = new Archive(path.join(versions, file), '');
    if (archive.entries.length === 0) continue;
    const name = sourceHistoryName(archive.name);
    writeDurably(history.of(name).file, renamedArchive(readBytes(archive.file), name), 0o600);
  }
  erase(versions);
}
