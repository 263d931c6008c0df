// Writes one planned action, and runs the pass that carries it to the harnesses.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { editConfigText } from '../../core/config';
import { identityOf } from '../../core/content';
import { isLibraryKey } from '../../core/item-keys';
import { type Change, completeAction } from '../../disk/actions';
import { realPath, removeIfEmpty } from '../../disk/files';
import { isInside } from '../../disk/host';
import { originsPath } from '../../disk/origins';
import { unsettledKeys } from '../index';
import type { Engine } from '../instance';
import type { Stores } from '../stores';
import type { PassRequest } from '../sync/context';
import type { Action } from './action';
import { commit } from './commit';
import { noteDisplaced, together } from './displaced';
import { operationsOf } from './operations';
import { digestOf, type Done } from './outcome';

/** Undoing a first run takes the config away, so what was placed under it has to go first. What was found stays. */
async function withdraw(engine: Engine, action: Action): Promise<Step[]> {
  const { state } = engine.stores;
  for (const record of state.all()) {
    const placed = Object.entries(record.slots).filter(([id, { found }]) => !found && !action.puts.has(id));
    state.put({ ...record, slots: Object.fromEntries(placed) });
  }
  const configText = editConfigText(action.index.configText!, (document) => document.set('harnesses', {}));
  const { steps } = (await engine.pass({ mode: 'apply', configText }))!;
  for (const { name, key } of state.all()) state.put({ name, key, slots: {} });
  action.memory = { configured: false, environment: {}, indexed: undefined };
  return steps;
}

/** A skill whose folder was moved by hand is not lost, and its old slots may go. */
function release({ state }: Stores, name: string): void {
  const record = state.skills.get(nameKey(name));
  if (record?.library) state.put({ ...record, library: undefined, dirty: true });
}

/** The keys that an action makes dirty, or undefined for all. The survey works out those of a config edit itself. */
function dirtyKeys(action: Action): string[] | undefined {
  const { places, listing, library } = action.index;
  const own = [places.config.path, originsPath(places)].map((file) => realPath(file));
  const skillAbove = (file: string): string | undefined =>
    listing.keys.get(file) ?? (isInside(file, library.real) ? skillAbove(path.dirname(file)) : undefined);
  const others = [...action.puts.values()].flatMap(({ address: { path: file }, library: isSkill, slot, item }) =>
    isSkill || slot || item || own.includes(file) || isInside(file, realPath(places.state.path))
      ? []
      : [skillAbove(file)],
  );
  return others.includes(undefined) ? undefined : [...action.keys(), ...(others as string[])];
}

/** Tells the writes that were due before the action and are about other items, and so are no part of it. */
function dueAnyway({ index }: Action, keys: readonly string[]): (step: Step) => boolean {
  const own = new Set(keys.map((key) => (isLibraryKey(key) ? nameKey(key) : key)));
  const due = index.reports.notable().flatMap(([key, report]) => (own.has(key) ? [] : report.due));
  const others = new Set(due.map((step) => `${step.kind} ${step.path}`));
  return (step) => others.has(`${step.kind} ${step.path}`);
}

/** The caller holds the lock, or is a preview. `plan` is what the user confirmed. */
export async function perform(
  engine: Engine,
  action: Action,
  { plan, signal }: { plan?: string; signal?: AbortSignal } = {},
): Promise<Done> {
  const { stores } = engine;
  const { index, label } = action;
  const withdraws = index.configText !== undefined && action.configText === undefined;
  const withdrawn = withdraws ? await withdraw(engine, action) : [];
  const planned = operationsOf(action);
  const digest = digestOf([
    label,
    planned.changes.map(({ change: { path: file, before, after } }) => [
      file,
      identityOf(before),
      after && identityOf(after),
    ]),
  ]);
  if (plan !== undefined && !plan.startsWith(digest)) throw notAsShown();

  const keys = dirtyKeys(action);
  const isDueAnyway = dueAnyway(action, keys ?? action.keys());
  const displaced: Change[] = [];
  const request: PassRequest = {
    mode: action.syncs === 'nothing' ? 'plan' : 'apply',
    scope:
      keys && !withdraws && !action.memory.environment && !action.memory.linkless
        ? new Set([...keys, ...unsettledKeys(index)])
        : undefined,
    relist: keys?.length !== 0,
    // The action has only just looked at them.
    trusts: (key, slot) => !action.puts.has(slot) && index.slots(key).some((seen) => seen.path === slot && seen.inStep),
    postpones: stores.state.memory.paused && action.syncs !== 'despite-pause' ? isDueAnyway : undefined,
    vacated: new Set(action.undoes?.vacated),
    onDisplace: noteDisplaced(action, isDueAnyway, displaced),
    signal,
  };
  const made: string[] = (stores.writer.madeFolders = []);
  try {
    const listed = await commit(stores, action, planned, signal);
    removeIfEmpty(action.prunes);
    for (const [from] of action.renames) release(stores, from);
    const { steps } = (await engine.pass(request))!;
    for (const [from, to] of action.renames) stores.history.noteRename(from, to);
    removeIfEmpty(action.prunes);
    const complete = listed && {
      ...listed,
      changes: together(listed.changes, displaced),
      made,
      vacated: steps.flatMap((step) => (step.kind === 'remove' && step.skill ? step.path : [])),
      library: engine.index.library.real,
    };
    if (complete) completeAction(stores.places.state.path, complete);
    return { steps: [...withdrawn, ...planned.steps, ...steps], notes: action.notes, label, digest, action: complete };
  } finally {
    stores.writer.madeFolders = undefined;
  }
}

export function notAsShown(): UserError {
  return new UserError('Something has changed since this was previewed, so nothing was done. Check what it does now.');
}
