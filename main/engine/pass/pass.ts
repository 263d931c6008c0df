import { setImmediate as breathe } from 'node:timers/promises';
import type { Step } from '../../../shared/status';
import { finish, prepare } from './housekeeping';
import type { PassRequest, Picture, Run, Workshop } from './run';
import { passSkill } from './skill';
import { surveyAll, surveySome } from './survey';

export interface PassResult {
  picture: Picture;
  /** The keys that may have changed. Null for everything. */
  scope: ReadonlySet<string> | null;
  /** The mode that it ran in, which a hold may have lowered. */
  mode: PassRequest['mode'];
  steps: Step[];
}

/** File calls are synchronous, for speed. Between slices the watcher gets to empty the kernel's queue. */
const SLICE_MS = 10;

function modeFor({ hold, configText }: Picture, asked: PassRequest['mode']): PassRequest['mode'] {
  if (configText === undefined) return 'look';
  // What is left after a mass deletion is still worth keeping. Under any other hold it cannot be trusted.
  return !hold || asked === 'look' ? asked : hold.cause === 'vanished' ? 'keep' : 'look';
}

/** One pass. Unless it only looks, the caller holds the lock. Returns nothing if an eager pass must give way to a full one. */
export async function pass(
  workshop: Workshop,
  request: PassRequest,
  before?: Picture,
): Promise<PassResult | undefined> {
  const { state } = workshop;
  const scoped = request.scope && before ? surveySome(workshop, request, before) : undefined;
  if (!scoped && request.timing === 'eager') return undefined;
  const { picture, listings, scope } = scoped ?? surveyAll(workshop, request, before);
  const records = request.supposed?.records ?? state.skills;
  const hasHistory = scope ? () => true : workshop.history.stored();
  const run: Run = {
    ...workshop,
    request,
    mode: modeFor(picture, request.mode),
    picture,
    records,
    listings,
    hasHistory,
    steps: [],
    fresh: [],
  };

  const canScan = !picture.hold || !['config', 'missing', 'unreadable'].includes(picture.hold.cause);
  const keys = canScan
    ? (scope ?? new Set([...picture.library.skills.keys(), ...records.keys(), ...picture.spellings.keys()]))
    : new Set<string>();

  if (run.mode === 'write') prepare(run, scope);
  let done = 0;
  let sliceEnds = performance.now() + SLICE_MS;
  for (const key of keys) {
    const report = passSkill(run, key);
    if (request.timing !== 'eager') picture.reports.set(key, report);
    done++;
    if (performance.now() < sliceEnds) continue;
    workshop.progress({ label: run.mode === 'write' ? 'Syncing' : 'Reading', done, total: keys.size });
    await breathe();
    sliceEnds = performance.now() + SLICE_MS;
  }
  if (run.mode === 'write') await finish(run, scope);
  return { picture, scope: request.reselect ? null : scope, mode: run.mode, steps: run.steps };
}
