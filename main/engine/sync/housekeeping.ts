import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getOrCreate } from '../../../shared/collections';
import { writeFailed } from '../../../shared/findings/slots';
import { nameKey } from '../../../shared/text';
import { fileContent } from '../../core/content';
import { LIMITS } from '../../core/limits';
import { versionsInActions } from '../../disk/actions';
import { failureReason } from '../../disk/files';
import { fileHistoryName, LIBRARY_ORIGIN } from '../../disk/history';
import { basesOfSources } from '../../disk/source-records';
import { TICK_MS } from '../../disk/stamp';
import { indexedAs } from '../index/dirty';
import { isSettled, type Report } from '../index/report';
import { recordPickings } from '../projects/gone';
import type { Pass } from './context';
import { Transaction } from './transaction';

/** Folding the journal into the state file costs as much as the library is large, so only a command's full pass that wrote always does. */
const JOURNAL_BYTES = 2 ** 20;
/** Fewer stale stamps than this cost less to work around than "nothing to do writes nothing" is worth. */
const MOST_STALE_STAMPS = 250;

const MANY_MIRRORS = 50;

function chore(pass: Pass, work: () => void): void {
  try {
    work();
  } catch (error) {
    pass.index.troubles = [writeFailed(pass.places.state.path, ['The state'], failureReason(error), [])];
  }
}

/** Clears what a killed pass left. */
function sweep(pass: Pass): void {
  const { layout } = pass.index;
  const roots = [...layout.roots.values()].filter(({ role }) => role === 'ordinary').map(({ real }) => real);
  const folders = new Set([layout.library.real, ...roots]);
  // A root that has left the config is known only by its slots, and no skill with one there is settled.
  for (const { slots, dirty, key } of pass.state.all()) {
    if (pass.isIndexed && !dirty && !key) continue;
    for (const [file, { address }] of Object.entries(slots)) if (!address) folders.add(path.dirname(file));
  }
  pass.staging.sweep([...folders]);
}

/** Before a writing pass: records what must outlive the config and the shell. */
export function prepare(pass: Pass): void {
  const { layout, configText } = pass.index;
  if (pass.request.timing === 'eager') return pass.staging.hurry();
  if (!pass.scope) sweep(pass);
  chore(pass, () => {
    // A pass that is cut short leaves some skills placed for one config and some for another.
    if (pass.state.memory.indexed !== indexedAs(pass.index)) pass.state.remember({ indexed: undefined });
    if (pass.request.configText !== undefined) return;
    new Transaction(pass).makeFolder(layout.library.real);
    pass.state.remember({ configured: true, environment: layout.environment });
    recordPickings(pass);
    pass.history.keep(fileHistoryName(pass.places.config.path), fileContent(Buffer.from(configText!)), LIBRARY_ORIGIN);
  });
}

/** By the name of an archive: the versions that a base, a finding or an undo needs. */
function neededVersions({ state, index, places }: Pass): (name: string) => Pick<Set<string>, 'has'> {
  const needed = new Map<string, (string | undefined)[]>();
  for (const record of state.all()) {
    const bases = Object.values(record.slots).flatMap((slot) => [
      slot.base,
      slot.stored,
      slot.renderedFrom,
      ...(slot.pending ?? []),
    ]);
    getOrCreate(needed, nameKey(record.name), () => []).push(...bases, record.library?.summary.version);
  }
  const disputed = index.reports.notable().flatMap(([, { disputes }]) => disputes.map(({ version }) => version));
  const anywhere = new Set([...disputed, ...versionsInActions(places.state.path), ...basesOfSources(places)]);
  return (name) => {
    const own = new Set(needed.get(nameKey(name)));
    return { has: (version) => own.has(version) || anywhere.has(version) };
  };
}

/** After every pass that may have stored something. It costs nothing while the store is known to have room. */
export function keepToBudget(pass: Pass): void {
  if (pass.request.timing === 'eager') return;
  if (!pass.scope) pass.history.doubtSize();
  let needed: ReturnType<typeof neededVersions> | undefined;
  chore(pass, () => pass.history.thin(LIMITS.historyBytes, (name) => (needed ??= neededVersions(pass))(name)));
}

/** Says in the state whether the next process may take this skill's record for a look at it. */
export function markDirty(pass: Pass, key: string, report: Report): void {
  const record = pass.state.skills.get(key);
  if (!record || pass.mode === 'plan') return;
  const isDirty = !isSettled(report) || record.library?.summary.version !== report.summary?.version;
  // Only a pass that writes brings a record up to date.
  if (isDirty || pass.mode === 'apply') chore(pass, () => pass.state.markDirty(key, isDirty));
}

/** After a writing pass. An eager one does nothing that can wait. */
export async function finish(pass: Pass): Promise<void> {
  const { state, request, scope } = pass;
  pass.staging.close();
  // After a long pass, one tick's wait spares every later pass from reading the last mirrors again.
  if (pass.fresh.length > MANY_MIRRORS) await sleep(TICK_MS + 2);
  chore(pass, () => {
    if (request.timing === 'eager') return;
    if (!request.signal?.aborted && request.configText === undefined)
      state.remember({ indexed: indexedAs(pass.index) });
    const now = Date.now();
    for (const { record, stamp, from } of pass.fresh) if (from < now) record.stamp = stamp;
    const hasManyStamps = !scope && state.restamped + pass.fresh.length > MOST_STALE_STAMPS;
    if (hasManyStamps || state.needsCheckpoint(request.timing || scope || pass.steps.length === 0 ? JOURNAL_BYTES : 0))
      state.checkpoint();
  });
}
