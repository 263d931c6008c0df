import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { renameUnfollowed } from '../../../shared/findings/library';
import { kindOf } from '../../../shared/kinds';
import type { Outcome } from '../../../shared/status';
import { idOf } from '../../core/address';
import { hasInstructions } from '../../core/tree';
import { addressOf, type Change, storedActions } from '../../disk/actions';
import { erase } from '../../disk/files';
import type { Index } from '../index';
import type { Engine } from '../instance';
import type { PassRequest } from '../sync/context';
import type { PassResult } from '../sync/pass';
import { Action } from './action';
import type { Done } from './outcome';
import { perform } from './perform';

/** The user has undone the settling of this very edit, so it is theirs to settle again. */
function wasPutBack({ places }: Index, { copy, version }: FindingOf<'slot'>): boolean {
  const leftIt = (change: Change): boolean =>
    idOf(addressOf(change)) === copy &&
    change.after !== undefined &&
    'version' in change.after &&
    change.after.version === version;
  return [...storedActions(places.state.path)].some(({ reverses, changes }) => reverses && changes.some(leftIt));
}

/** Plans the merge of an edit, unless it needs a pick. */
async function planCleanMerge(action: Action, finding: FindingOf<'slot'>): Promise<boolean> {
  const [{ divergenceOfCopy, settleCopy }, { mergeOf }] = await Promise.all([
    import('../library/divergence'),
    import('./settle'),
  ]);
  const divergence = divergenceOfCopy(action, finding);
  const { tree } = mergeOf(divergence);
  // A SKILL.md that is gone or empty is an accident far more often than an edit.
  if (!divergence.base || !tree || (!kindOf(finding.item) && !hasInstructions(tree))) return false;
  if (divergence.widens?.(tree) || wasPutBack(action.index, finding)) return false;
  settleCopy(action, finding, divergence, { choice: 'merge' });
  return true;
}

/** What Skillkeep has done by itself. */
type Tally = Pick<Outcome, 'steps' | 'notes'>;

/** Plans and performs an action that nobody is waiting for. Returns what was done, or why it was refused. */
async function attempt(
  engine: Engine,
  tally: Tally,
  plan: (action: Action) => Promise<boolean>,
): Promise<Done | UserError | undefined> {
  try {
    const action = new Action(engine.index, []);
    if (!(await plan(action))) return undefined;
    const done = await perform(engine, action);
    tally.steps.push(...done.steps);
    tally.notes.push(`${action.label}.`, ...action.notes);
    return done;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tally.notes.push(error.message);
    return error;
  }
}

/** Has the switches, sets, source and history of what was renamed by hand follow it. Until they can, it is not placed. */
export async function followMoves(engine: Engine, tally: Tally): Promise<void> {
  const { listing, hold, places } = engine.index;
  const keys = [...listing.moves.keys(), ...listing.regroups.keys()];
  if (keys.length === 0 || hold) return;
  const { planMoves } = await import('../library/rename');
  const result = await attempt(engine, tally, async (action) => {
    planMoves(action);
    return true;
  });
  const names = keys.map((key) => listing.skills.get(key)!.name);
  if (result instanceof UserError)
    engine.index.troubles = [renameUnfollowed(names, places.config.path, result.message)];
  // An undo could not take back the user's own move, and would leave the skill without its switches.
  else if (result?.action) erase(result.action.file);
}

/** A finding that cannot be merged stays open, so the user is asked after all. */
async function mergeEdits(engine: Engine, tally: Tally): Promise<void> {
  const tried = new Set(engine.index.state.memory.dismissed);
  for (const [key] of engine.index.reports.notable()) {
    // Each merge changes the source, and with it the ids of the item's other findings.
    for (;;) {
      const { findings = [], disputes = [] } = engine.index.reports.get(key) ?? {};
      const finding = findings.find(({ id }) => !tried.has(id) && disputes.some(({ mergeable }) => mergeable === id));
      if (finding?.cause !== 'slot') break;
      tried.add(finding.id);
      await attempt(engine, tally, (action) => planCleanMerge(action, finding));
    }
  }
}

/**
 * A pass, and then what follows from it unasked: renames, and what `onDrift` and `onNew` say. The caller is in turn, and
 * holds the lock unless it only plans.
 */
export async function sync(engine: Engine, request: PassRequest): Promise<Tally & Pick<PassResult, 'scope'>> {
  const { steps, scope, mode, index } = (await engine.pass(request))!;
  const tally: Tally = { steps, notes: [] };
  if (mode !== 'apply' || request.signal?.aborted) return { ...tally, scope };
  // Until the library is quiet, a folder that has gone may still come back.
  if (request.timing !== 'settled') await followMoves(engine, tally);
  if (index.config.onDrift === 'merge') await mergeEdits(engine, tally);
  if (index.config.onNew === 'adopt') {
    const { planAdoption } = await import('../library/adopt');
    await attempt(engine, tally, (action) => planAdoption(action, engine, request.timing !== undefined));
  }
  return { ...tally, scope };
}
