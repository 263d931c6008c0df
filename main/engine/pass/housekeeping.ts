import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFailed } from '../../../shared/findings/slots';
import { LIMITS } from '../../core/limits';
import { versionsInActions } from '../../disk/actions';
import { failureReason } from '../../disk/files';
import { fileHistoryName, LIBRARY_ORIGIN } from '../../disk/history';
import { fileContent } from '../../disk/path-content';
import { TICK_MS } from '../../disk/stamp';
import type { Run } from './run';

/** The daemon folds the journal into the state file only now and then, since that costs as much as the library is large. */
const DAEMON_JOURNAL_BYTES = 2 ** 20;
/** Fewer stale stamps than this cost less to work around than "nothing to do writes nothing" is worth. */
const MOST_STALE_STAMPS = 250;

const MANY_MIRRORS = 50;

function chore(run: Run, work: () => void): void {
  try {
    work();
  } catch (error) {
    run.picture.troubles = [writeFailed(run.places.state.path, ['The state'], failureReason(error), [])];
  }
}

/** Clears what a killed pass left. */
function sweep(run: Run): void {
  const { layout } = run.picture;
  const roots = [...layout.roots.values()].filter(({ role }) => role === 'ordinary').map(({ real }) => real);
  const formerRoots = [...run.records.values()].flatMap(({ slots }) =>
    Object.keys(slots).map((file) => path.dirname(file)),
  );
  run.staging.sweep([...new Set([layout.library.real, ...roots, ...formerRoots])]);
}

/** Before a writing pass: records what must outlive the config and the shell. */
export function prepare(run: Run, scope: ReadonlySet<string> | null): void {
  const { layout, configText } = run.picture;
  if (run.request.timing === 'eager') return;
  if (!scope) sweep(run);
  chore(run, () => {
    run.writer.makeFolder(layout.library.real);
    if (run.request.supposed) return;
    run.state.remember({ configured: true, environment: layout.environment });
    run.history.keep(fileHistoryName(run.places.config.path), fileContent(Buffer.from(configText!)), LIBRARY_ORIGIN);
  });
}

function thinHistory({ history, places, picture, state }: Run): void {
  let undoable: Set<string> | undefined;
  history.thin(LIMITS.historyBytes, (key) => {
    const { slots = {}, library } = state.skills.get(key) ?? {};
    const bases = Object.values(slots).flatMap(({ base, stored, pending = [] }) => [base, stored, ...pending]);
    const own = new Set([
      ...bases,
      library?.summary.version,
      ...(picture.reports.get(key)?.shown.map(({ version }) => version) ?? []),
    ]);
    undoable ??= versionsInActions(places.state.path);
    return { has: (version) => own.has(version) || undoable!.has(version) };
  });
}

/** After every pass that may have stored something. It costs nothing while the store is known to have room. */
export function keepToBudget(run: Run, scope: ReadonlySet<string> | null): void {
  if (run.request.timing === 'eager') return;
  if (!scope) run.history.doubtSize();
  chore(run, () => thinHistory(run));
}

/** After a writing pass. An eager one does nothing that can wait. */
export async function finish(run: Run, scope: ReadonlySet<string> | null): Promise<void> {
  const { state, request } = run;
  run.staging.close();
  // After a long pass, one tick's wait spares every later pass from reading the last mirrors again.
  if (run.fresh.length > MANY_MIRRORS) await sleep(TICK_MS + 2);
  chore(run, () => {
    if (request.timing === 'eager') return;
    const now = Date.now();
    for (const { record, stamp, from } of run.fresh) if (from < now) record.stamp = stamp;
    const hasManyStamps = !scope && state.restamped + run.fresh.length > MOST_STALE_STAMPS;
    if (hasManyStamps || state.needsCheckpoint(request.timing ? DAEMON_JOURNAL_BYTES : 0)) state.checkpoint();
  });
}
