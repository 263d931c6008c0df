import { setImmediate as breathe } from 'node:timers/promises';
import type { Step } from '../../../shared/status';
import { LocalRules } from '../../disk/local-rules';
import { startAhead } from './ahead';
import { finish, keepToBudget, prepare } from './housekeeping';
import type { PassRequest, Picture, Run, Workshop } from './run';
import { passSkill } from './skill';
import { type Survey, survey } from './survey';

export interface PassResult {
  picture: Picture;
  /** The keys that may have changed. Null for everything. */
  scope: ReadonlySet<string> | null;
  /** The mode that it ran in, which a hold may have lowered. */
  mode: PassRequest['mode'];
  steps: Step[];
}

/** One pass. Unless it only looks, the caller holds the lock. Returns nothing if an eager pass must give way to a full one. */
export async function pass(
  workshop: Workshop,
  request: PassRequest,
  before?: Picture,
): Promise<PassResult | undefined> {
  // Read the config, list the library and the roots, and guard against a hold.
  const surveyed = survey(workshop, request, before);
  if (!surveyed) return undefined;
  const { picture, scope } = surveyed;
  const run = startRun(workshop, request, surveyed);

  if (run.mode === 'write') prepare(run, scope);
  // For each name: read, capture, place, reconcile and write.
  await passEach(run, keysOf(run, scope));
  if (run.mode !== 'look') keepToBudget(run, scope);
  if (run.mode === 'write') await finish(run, scope);

  return { picture, scope: request.reselect ? null : scope, mode: run.mode, steps: run.steps };
}

function modeFor({ hold, configText }: Picture, asked: PassRequest['mode']): PassRequest['mode'] {
  if (asked === 'look' || (configText === undefined && !hold)) return 'look';
  // Links stay live under a hold, so history goes on.
  return hold ? 'keep' : asked;
}

function startRun(workshop: Workshop, request: PassRequest, { picture, listings, scope }: Survey): Run {
  return {
    ...workshop,
    request,
    mode: modeFor(picture, request.mode),
    picture,
    records: request.supposed?.records ?? workshop.state.skills,
    listings,
    hasHistory: scope ? () => true : workshop.history.stored(),
    rules: new LocalRules(workshop.host),
    steps: [],
    fresh: [],
  };
}

/** Without a scope, every name that the library, the state or a root has. */
function keysOf({ picture, records }: Run, scope: Survey['scope']): ReadonlySet<string> {
  const { hold, library, spellings } = picture;
  if (hold && ['missing', 'unreadable'].includes(hold.cause)) return new Set();
  if (hold?.cause === 'config') return new Set(library.skills.keys());
  return scope ?? new Set([...library.skills.keys(), ...records.keys(), ...spellings.keys()]);
}

const SLICE_MS = 10;

/** File calls are synchronous, for speed. Between slices the watcher gets to empty the kernel's queue. */
async function passEach(run: Run, keys: ReadonlySet<string>): Promise<void> {
  const ahead = await startAhead(run, keys);
  let done = 0;
  let sliceEnds = performance.now() + SLICE_MS;
  try {
    for (const key of keys) {
      const report = ahead ? await ahead.passSkill(key) : passSkill(run, key);
      if (run.request.timing !== 'eager') run.picture.reports.set(key, report);
      done++;
      if (performance.now() < sliceEnds) continue;
      run.progress({ label: run.mode === 'write' ? 'Syncing' : 'Reading', done, total: keys.size });
      await breathe();
      sliceEnds = performance.now() + SLICE_MS;
    }
  } finally {
    await ahead?.stop();
  }
}
