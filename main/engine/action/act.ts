import type { Outcome, Status, Step } from '../../../shared/status';
import { abridged, capitalised, count, listed } from '../../../shared/text';
import { editConfigText } from '../../core/config';
import { amendAction, type Change } from '../../disk/actions';
import { lstat, removeIfEmpty, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { FEATURES } from '../features';
import { findingsOf, inOrder } from '../findings';
import type { Keeper } from '../keeper';
import { pass } from '../pass/pass';
import type { PassRequest } from '../pass/run';
import { statusOf } from '../status';
import type { World } from '../world';
import { commit } from './commit';
import { Draft } from './draft';
import { effectsOf, supposing } from './effects';
import { planUndo } from './undo';

const DONE: Record<Step['kind'], [verb: string, noun: string]> = {
  link: ['made', 'link'],
  mirror: ['made', 'mirror'],
  update: ['updated', 'mirror'],
  remove: ['removed', 'slot'],
  write: ['wrote', 'file'],
};

function tally(steps: readonly Step[], dryRun: boolean): string {
  if (steps.length === 0) return 'Nothing to write';
  if (dryRun) return `${count(steps.length, 'write')} to make`;
  const parts = Object.entries(DONE).flatMap(([kind, [verb, noun]]) => {
    const amount = steps.filter((step) => step.kind === kind).length;
    return amount > 0 ? [`${verb} ${count(amount, noun)}`] : [];
  });
  return capitalised(listed(parts));
}

/** A step says that these mirrors were removed, and their folders are still there. */
function leftBehind({ library }: World, steps: readonly Step[]): string[] {
  const stays = ({ kind, path, skill }: Step): boolean =>
    kind === 'remove' &&
    skill !== undefined &&
    !isInside(path, library.real) &&
    unlessFailing(() => lstat(path)?.isDirectory() && !isSkillFolder(path)) === true;
  const folders = steps.filter(stays).map(({ path }) => path);
  return folders.length > 0 ? [`Only a skill's text is removed, so other files stay in ${abridged(folders)}.`] : [];
}

export function outcomeOf(
  keeper: Keeper,
  status: Status,
  dryRun: boolean,
  steps: Step[],
  draft?: Pick<Draft, 'label' | 'notes'>,
): Outcome {
  const more =
    dryRun || steps.length === 0
      ? []
      : [
          ...leftBehind(keeper.world(), steps),
          ...FEATURES.flatMap((feature) => feature.notes?.(keeper.world(), steps) ?? []),
        ];
  return {
    ...status,
    dryRun,
    summary: draft?.label || tally(steps, dryRun),
    undoable: false,
    steps,
    notes: [...(draft?.notes ?? []), ...more],
  };
}

/** The names that a daemon's picture may be wrong about, in ways that matter to a choice. */
function unsettled({ picture }: Keeper): string[] {
  return [...picture!.reports].filter(([, { findings, due }]) => findings.length + due.length > 0).map(([key]) => key);
}

/** Undoing a first run takes the config away, so what was placed under it has to go first. What was found stays. */
async function withdraw(keeper: Keeper, draft: Draft): Promise<Step[]> {
  const { state } = keeper.workshop;
  for (const record of state.skills.values()) {
    const placed = Object.entries(record.slots).filter(([file, { found }]) => !found && !draft.puts.has(file));
    state.put({ ...record, slots: Object.fromEntries(placed) });
  }
  const configText = editConfigText(draft.picture.configText!, (document) => document.set('harnesses', {}));
  const supposed = { configText, library: new Map(), records: state.skills, memory: state.memory };
  const { steps } = (await pass(keeper.workshop, { mode: 'write', supposed }))!;
  for (const { name } of state.skills.values()) state.put({ name, slots: {} });
  draft.memory = { configured: false, environment: {} };
  return steps;
}

/** As little as the pass after an action needs to look at. */
function scopeOf(keeper: Keeper, draft: Draft): Partial<PassRequest> {
  const puts = [...draft.puts.values()];
  const names = [...puts, ...draft.transfers, ...draft.claims.values()].flatMap(({ name }) => name ?? []);
  const scope = new Set([...names, ...draft.releases, ...(draft.affects ?? []), ...unsettled(keeper)]);
  const keepsLayout =
    puts.every(({ library, slot }) => library ?? slot) && !draft.memory.environment && !draft.memory.linkless;
  if (keepsLayout) return { scope, relist: true };
  return draft.affects ? { scope, reselect: true } : {};
}

/** Writes and syncs one action on the present picture. The caller holds the lock, unless it is a dry run. */
export async function perform(
  keeper: Keeper,
  dryRun: boolean,
  draft: Draft,
): Promise<{ steps: Step[]; undoable: boolean; preview?: Status }> {
  const { workshop } = keeper;
  const withdraws = !dryRun && draft.picture.configText !== undefined && draft.configText === undefined;
  const withdrawn = withdraws ? await withdraw(keeper, draft) : [];
  const effects = effectsOf(workshop, draft, !dryRun);
  // The action has only just looked at them.
  const trusts = (key: string, slot: string): boolean =>
    !draft.puts.has(slot) &&
    draft.picture.reports.get(key)?.slots.some((seen) => seen.path === slot && seen.inStep) === true;
  if (dryRun) {
    const { picture, steps } = (await keeper.pass({
      mode: 'look',
      trusts,
      supposed: supposing(workshop, draft, effects),
    }))!;
    const dismissed = new Set(draft.memory.dismissed ?? workshop.state.memory.dismissed);
    const findings = inOrder(findingsOf(workshop, picture).filter(({ id }) => !dismissed.has(id)));
    const direct = new Set(effects.steps.map((step) => step.path));
    const following = draft.syncs ? steps.filter((step) => !direct.has(step.path)) : [];
    return {
      steps: [...effects.steps, ...following],
      undoable: false,
      preview: statusOf(workshop, picture, findings, steps.length),
    };
  }
  const made: string[] = (workshop.writer.madeFolders = []);
  try {
    const file = draft.isEmpty() ? undefined : commit(workshop, draft, effects);
    removeIfEmpty(draft.prunes);
    const displaced: Change[] = [];
    const mode = draft.syncs ? 'write' : 'look';
    const { steps } = (await keeper.pass({ mode, trusts, displaced, ...scopeOf(keeper, draft) }))!;
    removeIfEmpty(draft.prunes);
    const theirs = displaced.filter((change) => !draft.puts.has(change.path) && !draft.claims.has(change.path));
    if (file && made.length + theirs.length > 0) {
      amendAction(file, (action) => ({ ...action, changes: [...action.changes, ...theirs], made }));
    }
    return { steps: [...withdrawn, ...effects.steps, ...steps], undoable: file !== undefined };
  } finally {
    workshop.writer.madeFolders = undefined;
  }
}

export async function act(
  keeper: Keeper,
  dryRun: boolean,
  plan: (action: Draft) => void | Promise<void>,
  mendsConfig = false,
): Promise<Outcome> {
  const work = async (): Promise<Outcome> => {
    const scope = keeper.live && keeper.picture ? new Set(unsettled(keeper)) : undefined;
    await keeper.pass({ mode: dryRun ? 'look' : 'keep', scope, relist: true });
    if (!mendsConfig) keeper.needConfig();
    const draft = new Draft(keeper.world(), await keeper.findings(), keeper.picture!);
    await plan(draft);
    const { steps, undoable, preview } = await perform(keeper, dryRun, draft);
    const status = preview ?? (await keeper.status());
    try {
      for (const check of draft.checks) check(status.findings);
    } catch (error) {
      if (!undoable) throw error;
      const back = new Draft(keeper.world(), status.findings, keeper.picture!);
      planUndo(keeper, back);
      await perform(keeper, false, back);
      throw error;
    }
    return { ...outcomeOf(keeper, status, dryRun, steps, draft), undoable };
  };
  if (!mendsConfig) keeper.checkConfig();
  return dryRun ? keeper.inTurn(work) : keeper.locked(work);
}
