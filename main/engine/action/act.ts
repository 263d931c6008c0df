// How every command that writes is run: look, plan, write, sync, and answer. A preview is the same over an overlay.
import type { ContextCost } from '../../../shared/commands/catalog';
import { UserError } from '../../../shared/errors';
import { type Finding, unfolded } from '../../../shared/findings/finding';
import type { Outcome } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { lastAction, type ListedAction, summaryOf } from '../../disk/actions';
import { ChangedMeanwhile } from '../../disk/containers/present';
import { erase, realPath, realPlace } from '../../disk/files';
import { costsUnder } from '../catalog/predict';
import { unsettledKeys } from '../index';
import { withDismissed } from '../index/findings';
import { announcedAfter } from '../index/topics';
import { Engine } from '../instance';
import { Action } from './action';
import { costChanges, type Done, outcomeOf } from './outcome';
import { notAsShown, perform } from './perform';
import type { RolledBack } from './roll-back';
import { followMoves } from './sync';
import { planUndo } from './undo';

/** What every such command is given. */
export interface WriteRequest {
  dryRun?: boolean;
  plan?: string;
  signal?: AbortSignal;
}

interface Manner {
  /** The only skills that the plan needs a fresh look at. Without it, a command looks at all of them. */
  about?: readonly string[];
  /** It runs under a wrong config, which it puts right or does not need. */
  despiteConfig?: boolean;
}

/** A hand edit to the config in mid-action is planned around this often, and then the action is refused. */
const ATTEMPTS = 3;

/** A daemon that has heard of no change since a preview need not make it again. The action's own writes are still compared. */
function isStillAsPreviewed({ live, previewed, stores }: Engine, plan: string): boolean {
  const heard = live?.unsettled();
  return previewed === plan && heard !== undefined && [...heard].length === 0 && !stores.state.isStale();
}

/** Runs `work` under the lock, or for a dry run with a second engine whose writes stay in memory. */
export function runOrPreview(
  engine: Engine,
  { dryRun, plan }: WriteRequest,
  work: (engine: Engine, recovered: RolledBack, dryRun: boolean) => Promise<Outcome>,
): Promise<Outcome> {
  const preview = async (): Promise<Outcome> => {
    const { withOverlay } = await import('../../disk/overlay');
    const outcome = await withOverlay(() => {
      const twin = new Engine({ ...engine.options, buildThread: undefined });
      return work(twin, twin.recover(), true);
    });
    engine.previewed = outcome.plan;
    const last = lastAction(engine.places.state.path);
    return { ...outcome, lastAction: last ? summaryOf(last) : null };
  };
  if (dryRun) return engine.inTurn(preview);
  return engine.locked(async (recovered) => {
    if (plan !== undefined && !isStillAsPreviewed(engine, plan) && (await preview()).plan !== plan) throw notAsShown();
    const release = engine.options.whileWriting?.(() => engine.cancel());
    try {
      const outcome = await work(engine, recovered, false);
      engine.live?.acted(outcome);
      return outcome;
    } catch (error) {
      engine.live?.refresh();
      const { notes } = recovered;
      throw error instanceof UserError && notes.length > 0
        ? new UserError([...notes, error.message].join(' '), error)
        : error;
    } finally {
      release?.();
    }
  });
}

/** For a pass that was cancelled with no action to take back. */
export function stopIfCut(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new UserError('Cancelled. The next sync goes on from here.');
}

/** A daemon has looked at everything but what its watchers have only just heard of. */
function scopeBefore({ live, index }: Engine, about: Manner['about']): Set<string> | undefined {
  const names = live ? live.unsettled() : about;
  return names && new Set([...names, ...(about ?? []), ...(index ? unsettledKeys(index) : [])]);
}

/** Folders that have only just come are of no concern to a command about skills that a daemon has. */
function knowsAll({ live, index }: Engine, about: Manner['about']): boolean {
  return live !== undefined && about?.every((name) => index.skills.has(nameKey(name))) === true;
}

/** Leaves no trace of an action that was cancelled or turned out wrong, not even a redo. */
async function takeBack(engine: Engine, done: ListedAction): Promise<void> {
  await engine.pass({ mode: 'capture', scope: new Set() });
  const action = new Action(engine.index, []);
  planUndo(action, done);
  const { action: undo } = await perform(engine, action);
  // Taking back an undo leaves the action that it had replaced, which must stay listed.
  if (undo && !done.reverses) erase(undo.file);
}

/** The user has just chosen between these copies and others, and is not asked again until one changes. */
async function dismissLeft(engine: Engine, left: ReadonlySet<string>): Promise<void> {
  const isSettled = ({ kind, paths }: Finding): boolean =>
    ['unmanaged', 'collision', 'shadowed', 'duplicate'].includes(kind) && paths.some((one) => left.has(realPlace(one)));
  const { state } = engine.stores;
  const ids = unfolded(await engine.findings()).flatMap((one) => (isSettled(one) ? one.id : []));
  state.remember({ dismissed: withDismissed(state.memory, ids) });
}

export function act(
  given: Engine,
  request: WriteRequest,
  plan: (action: Action, engine: Engine) => void | Promise<void>,
  { about, despiteConfig }: Manner = {},
): Promise<Outcome> {
  const { signal } = request;
  if (!despiteConfig) given.checkConfig();
  return runOrPreview(given, request, async (engine, recovered, dryRun) => {
    let before = new Map<string, ContextCost>();
    const earlier = { steps: [...recovered.steps], notes: [...recovered.notes] };
    const planAndPerform = async (attempt: number): Promise<[Action, Done]> => {
      await engine.pass({
        mode: 'capture',
        scope: attempt === 1 ? scopeBefore(given, about) : undefined,
        relist: !knowsAll(given, about),
        signal,
      });
      signal?.throwIfAborted();
      if (!despiteConfig) engine.needConfig();
      await followMoves(engine, earlier);
      const action = new Action(engine.index, await engine.findings());
      before = engine.inspections.costs(engine.index);
      try {
        await plan(action, engine);
        if (action.index.configText === undefined && action.configText) before = costsUnder(action.configText, engine);
        return [action, await perform(engine, action, dryRun ? { signal } : request)];
      } catch (error) {
        const isConfig = error instanceof ChangedMeanwhile && error.file === realPath(engine.places.config.path);
        if (!isConfig || despiteConfig || attempt === ATTEMPTS) throw error;
        return planAndPerform(attempt + 1);
      }
    };
    const [action, done] = await planAndPerform(1);
    try {
      if (!done.action) stopIfCut(signal);
      signal?.throwIfAborted();
      if (action.leaves.size > 0) await dismissLeft(engine, action.leaves);
      const outcome = await outcomeOf(engine, earlier, done, dryRun);
      outcome.costs = costChanges(before, engine.inspections.costs(engine.index));
      for (const check of action.afterwards) check(outcome, engine.index);
      const { state } = engine.stores;
      if (state.memory.configured)
        state.remember({ announced: announcedAfter(state.memory.announced, action.findings, outcome.findings) });
      return outcome;
    } catch (error) {
      if (done.action && error instanceof UserError) await takeBack(engine, done.action);
      throw error;
    }
  });
}
