import type { Input, Output } from '../../../../shared/commands';
import { UserError } from '../../../../shared/errors';
import type { Outcome } from '../../../../shared/status';
import { listed, someSkills } from '../../../../shared/text';
import { mapAt, without } from '../../../core/config-edits';
import { checkRef, parsePointer, redact } from '../../../core/source-address';
import { expandPath, portablePath } from '../../../disk/host';
import { askRemote } from '../../../disk/remote-repository';
import { openNotices } from '../../../disk/source-records';
import { act, type WriteRequest } from '../../action/act';
import { passFindings } from '../../index/findings';
import type { Engine } from '../../instance';
import { ensureConfig } from '../../settings/init';
import { clashesOf, unmetClashes } from '../clashes';
import { refuseIfHeld } from '../library';
import { DEFAULT_BRANCH, remoteOf } from '../../../core/remote-address';
import { forgetSettings } from './agreement';
import { exchange } from './exchange';

const noRemote = (): UserError =>
  new UserError('No remote is set.', { advice: 'Set one with "skillkeep remote set URL".' });

export async function status(engine: Engine): Promise<Output<'sources.remote'>> {
  const { config } = await engine.glance();
  const remote = remoteOf(config);
  const notice = openNotices(engine.places).data.remote;
  const last = notice?.url === remote?.shown ? notice : undefined;
  return {
    url: remote ? redact(remote.url) : null,
    branch: remote?.branch ?? DEFAULT_BRANCH,
    auto: remote?.auto ?? false,
    checkUpdates: config.checkUpdates ?? false,
    syncedAt: last?.syncedAt ?? null,
    error: last?.failure?.message ?? null,
  };
}

function addressToStore({ host }: Engine, typed: string): { url: string; branch?: string } {
  const { source, url, local, ref, path, skill, refAndPath } = parsePointer(typed);
  if (path || skill || refAndPath) throw new UserError('A remote is a whole repository. Give its address alone.');
  if (local) return { url: portablePath(expandPath(url, host, host.home), host) };
  if (redact(url) !== url && !source.includes('@')) {
    throw new UserError(`The config must not hold a login. Give ${source}, and let git's credential helper log in.`);
  }
  return { url: source, branch: ref };
}

function labelOf({ remote, auto, checkUpdates }: Input<'sources.configure'>): string {
  if (remote === null) return 'Disconnect the remote';
  if (checkUpdates !== undefined && !remote) return `Turn update checks ${checkUpdates ? 'on' : 'off'}`;
  if (auto === undefined) return 'Set the remote';
  return `Set the remote, to sync ${auto ? 'every five minutes' : 'only on request'}`;
}

export async function configure(engine: Engine, input: Input<'sources.configure'> & WriteRequest): Promise<Outcome> {
  const { checkUpdates } = input;
  const given = typeof input.remote === 'string' ? addressToStore(engine, input.remote) : undefined;
  const typedBranch = input.branch === undefined ? given?.branch : checkRef(input.branch);
  const { host, places } = engine;
  const silence = given && (await askRemote({ host, prompt: true, signal: input.signal }, given.url, places));
  return act(engine, input, (action) => {
    if (silence)
      action.afterwards.push(({ unmet }) => unmet.push(`The remote is set, but may not be there. ${silence}`));
    ensureConfig(action);
    const before = remoteOf(action.index.config);
    if (given && !before) forgetSettings(engine.places);
    const url = given?.url ?? before?.url;
    const changesRemote = given !== undefined || typedBranch !== undefined || input.auto !== undefined;
    action.label = labelOf(input);
    action.editConfig((document) => {
      if (checkUpdates) document.set('checkUpdates', true);
      else if (checkUpdates === false) document.delete('checkUpdates');
      if (input.remote === null) return void document.delete('remote');
      if (!changesRemote) return;
      if (!url) throw noRemote();
      const branch = typedBranch ?? before?.branch ?? DEFAULT_BRANCH;
      const auto = input.auto ?? before?.auto ?? false;
      const entry = mapAt(document, document, 'remote');
      entry.set('url', url);
      if (branch === DEFAULT_BRANCH) entry.delete('branch');
      else entry.set('branch', branch);
      if (auto) entry.set('auto', true);
      else entry.delete('auto');
    });
  });
}

export async function sync(
  engine: Engine,
  { allowRisky, ...request }: Input<'sources.syncRemote'> & WriteRequest,
): Promise<Output<'sources.syncRemote'>> {
  const { dryRun } = request;
  // The exchange looks at every skill itself, once it has fetched.
  const index = await engine.glance([]);
  refuseIfHeld(passFindings(index));
  const remote = remoteOf(index.config);
  if (!remote) throw noRemote();
  const { outcome, notes, ...moved } = await exchange(engine, remote, { dryRun, request, allowRisky });
  const { removed, settingsChanged, conflicts, withheld, waiting } = moved;
  const [pulled, pushed] = [without(moved.pulled, removed.here), without(moved.pushed, removed.there)];
  const did = (done: string, would: string): string => (dryRun ? `Would ${would}` : done);
  const parts = [
    pulled.length > 0 && `${did('Pulled', 'pull')} ${someSkills(pulled)}.`,
    removed.here.length > 0 && `${did('Removed', 'remove')} ${listed(removed.here)}.`,
    settingsChanged.length > 0 && `${did('Changed', 'change')} settings: ${settingsChanged.join('; ')}.`,
    pushed.length > 0 && `${did('Pushed', 'push')} ${someSkills(pushed)}.`,
    removed.there.length > 0 && `${did('Removed', 'remove')} ${listed(removed.there)} from the remote.`,
    conflicts.length > 0 && `A clash in ${someSkills(conflicts)} waits for you.`,
    withheld.length > 0 && `${did('Withheld', 'withhold')} ${someSkills(withheld)}, which may hold something private.`,
    waiting.length > 0 && `${did('Did not pull', 'not pull')} ${someSkills(waiting)} without your consent.`,
  ].filter(Boolean);
  // The push came after the action's pass, so its findings are newer than that outcome.
  if (!dryRun) engine.reinspect();
  const { findings, dismissed, verdict } = dryRun ? outcome! : await engine.status();
  const clashes = clashesOf({ findings, dismissed }, 'remote', conflicts);
  const unmet = unmetClashes(conflicts, clashes, "another machine's");
  const summary = parts.join(' ') || (notes.length > 0 ? 'Nothing was exchanged.' : `In step with ${remote.shown}.`);
  return {
    ...outcome!,
    ...moved,
    findings,
    dismissed,
    verdict,
    summary,
    unmet,
    clashes,
    notes: [...notes, ...outcome!.notes],
  };
}
