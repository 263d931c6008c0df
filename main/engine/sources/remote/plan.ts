import path from 'node:path';
import type { Finding } from '../../../../shared/findings/finding';
import { abridged } from '../../../../shared/text';
import { nameProblem } from '../../../core/names';
import { pairRenames, resemblancesTo } from '../../../core/resemblance';
import { sha256, type Tree } from '../../../core/tree';
import { type Agreed, readAllowed, type Waiting, type Withheld } from '../../../disk/source-records';
import { respellings } from '../../../disk/spelling';
import type { Index } from '../../index';
import { placeClaimer } from '../library';
import { type Agreement, keyAt } from './agreement';
import { type Changed, changesSince, decide, type Decided, type Push, type RemoteConflict, spilled } from './decide';
import { newRisk, type Pull, writesOutside } from './incoming';
import { withheldFor } from './outgoing';
import { withRenames } from './renames';
import type { RemoteRepository } from '../../../disk/remote-repository';
import { type RemoteSide, treesOf, unfitToPush } from './sides';

export interface Plan {
  pulls: Pull[];
  pushes: Push[];
  conflicts: RemoteConflict[];
  withheld: (Withheld & { name: string })[];
  waiting: (Omit<Waiting, 'other'> & { name: string; tree?: Tree })[];
  /** Keys of the skills whose change goes no further this time, in each direction. */
  heldBack: { out: Set<string>; in: Set<string> };
  /** The bases once the pulls are in. */
  agreed: Map<string, Agreed>;
  notes: string[];
}

/** A wrong guess here only makes a removal wait. */
const MAYBE_RENAMED = 0.15;

const isArrival = ({ skill, base }: Decided): boolean => !skill && !base;
const isNewHere = ({ skill, remote }: Decided): boolean => skill !== undefined && !remote;

/** Turns the removal of one skill and the arrival of one like it into a single move. Returns the removal of each. */
function joinRenames(all: readonly Decided[]): Map<Decided, Decided> {
  const gone = all.filter(({ pull }) => pull && !pull.to).map((one) => [one, one.ours!] as const);
  const arrivals = all.filter((one) => isArrival(one) && one.pull).map((one) => [one, one.other!] as const);
  const renames = gone.length > 0 ? pairRenames(new Map(gone), arrivals) : new Map<Decided, Decided>();
  for (const [arrival, old] of renames) {
    arrival.pull = { ...arrival.pull!, from: old.pull!.from };
    old.pull = undefined;
  }
  return renames;
}

function obstacleToPull(
  index: Index,
  { from, to }: Pull,
  claim: (place: string) => string | undefined,
): string | undefined {
  if (!to) return undefined;
  const names = [to.path, ...to.tree.keys()].flatMap((file) => file.split('/'));
  const unwritable = names.find((part) => nameProblem(part, index.host.platform));
  if (unwritable) return `this system does not allow the name ${unwritable}`;
  const at = (place: string): string => path.join(index.library.real, place);
  const staysPut = from && (to.path === from.path || respellings(at(from.path), at(to.path)).length > 0);
  return staysPut ? undefined : claim(to.path);
}

/** A clause, if the change has to be asked about first. */
function reasonToWait(index: Index, one: Decided, known: Decided, allowRisky: boolean | undefined): string | undefined {
  const { name, pull, conflict, other } = one;
  const risk = (pull?.to || conflict) && !allowRisky && newRisk(name, other!, [known.ours, known.common]);
  const outside = pull ? writesOutside(index, pull) : [];
  const reasons = [risk, outside.length > 0 && `it would change ${abridged(outside, 10)}, outside the library`];
  return reasons.filter(Boolean).join(', and ') || undefined;
}

/** The skills among `removals` that one of those `held` may be the new name of. One that cannot be read may be any. */
function renamedTo(removals: readonly [Decided, Tree | undefined][], held: readonly (Tree | undefined)[]): Decided[] {
  if (held.length === 0 || removals.length === 0) return [];
  const resemblances = resemblancesTo(removals.flatMap(([one, old]) => (old ? [[one, old] as const] : [])));
  const alike = new Set<Decided>();
  for (const tree of held) {
    if (!tree) return removals.map(([one]) => one);
    for (const [one, share] of resemblances(tree)) if (share > MAYBE_RENAMED) alike.add(one);
  }
  return removals.filter(([one, old]) => !old || alike.has(one)).map(([one]) => one);
}

function admitPulls(
  index: Index,
  plan: Plan,
  all: readonly Decided[],
  allowed: ReadonlySet<string>,
  allowRisky?: boolean,
): void {
  const renames = joinRenames(all);
  const claim = placeClaimer(index);
  const held = plan.heldBack.in;
  for (const one of all) {
    const { key, name, pull, remote, base, other } = one;
    one.obstacle ??= pull && obstacleToPull(index, pull, claim);
    const why = one.obstacle ? undefined : reasonToWait(index, one, renames.get(one) ?? one, allowRisky);
    // Consent is to this content and these reasons.
    const permit = why && sha256([key, remote?.signature, remote?.path, why].join('\0')).slice(0, 20);
    const waits = permit !== undefined && !allowed.has(permit);
    if (waits) plan.waiting.push({ key, name, place: (remote ?? base)!.path, why: why!, permit, tree: other });
    if (!waits && !one.obstacle) continue;
    held.add(key);
    if (renames.has(one)) held.add(renames.get(one)!.key);
  }
  const removals = all.flatMap((one): [Decided, Tree | undefined][] =>
    one.pull && !one.pull.to ? [[one, one.ours]] : [],
  );
  const absent = all
    .filter((one) => isArrival(one) && held.has(one.key) && !renames.has(one))
    .map(({ other }) => other);
  for (const { key } of renamedTo(removals, absent)) held.add(key);
  const waiting = new Set(plan.waiting.map(({ key }) => key));
  for (const { key, name, remote, obstacle } of all) {
    const isExplained = obstacle || waiting.has(key);
    if (held.has(key) && !remote && !isExplained)
      plan.notes.push(`${name} stays until the skill that takes its place has arrived.`);
  }
}

function admitPushes(plan: Plan, all: readonly Decided[], side: RemoteSide, allowed: ReadonlySet<string>): void {
  const held = plan.heldBack.out;
  const pushing = all.filter(({ key, push }) => push && !plan.heldBack.in.has(key));
  for (const { key, name, push } of pushing) {
    const withheld = push!.to && withheldFor(key, push!.to.version, push!.to.objections, allowed);
    if (!withheld) continue;
    plan.withheld.push({ ...withheld, name });
    held.add(key);
  }
  // Holding back a removal can leave its folder in the way of another push.
  for (let before = -1; held.size > before;) {
    before = held.size;
    const going = pushing.filter(({ key }) => !held.has(key));
    const emptied = new Set(going.flatMap(({ push }) => push!.from ?? []));
    for (const one of going) {
      const { to } = one.push!;
      const unfit = to && unfitToPush(side, to.path, to.tree, emptied);
      if (!unfit) continue;
      plan.notes.push(`${one.name} was left out: ${unfit}.`);
      held.add(one.key);
    }
    const removals = going.flatMap((one): [Decided, Tree | undefined][] => (one.push!.to ? [] : [[one, one.other]]));
    const absent = all.filter((one) => isNewHere(one) && (one.obstacle || held.has(one.key))).map(({ ours }) => ours);
    for (const { key, name } of renamedTo(removals, absent)) {
      plan.notes.push(`${name} stays in the remote until the skill that takes its place here can be pushed.`);
      held.add(key);
    }
  }
  plan.pushes = pushing.flatMap(({ key, push }) => (held.has(key) ? [] : push!));
}

/** Decides every skill, and then holds back what may not cross unasked. */
export async function planSkills(
  { index, findings }: { index: Index; findings: readonly Finding[] },
  repository: RemoteRepository,
  side: RemoteSide,
  agreement: Agreement,
  allowRisky?: boolean,
): Promise<Plan> {
  const { agreed, changed, unusable } = changesSince(index, findings, side, agreement.skills);
  const theirs = await treesOf(
    repository,
    side,
    changed.flatMap(({ key, remote }) => (remote ? [[key, remote]] : [])),
  );
  const bases = await treesOf(
    repository,
    side,
    changed.flatMap(({ key, base, there }) => (base && there ? [[key, base]] : [])),
  );
  const withTrees = (change: Changed): Changed => ({
    ...change,
    other: theirs.get(change.key),
    common: bases.get(change.key),
  });
  const all = [
    ...unusable,
    ...withRenames(index, changed.map(withTrees)).map((change) =>
      spilled(repository.spill, decide(index, change, agreement.pull + 1)),
    ),
  ];

  const heldBack = { out: new Set<string>(), in: new Set<string>() };
  const plan: Plan = { pulls: [], pushes: [], conflicts: [], withheld: [], waiting: [], heldBack, agreed, notes: [] };
  const allowed = new Set(readAllowed(index.places));
  admitPulls(index, plan, all, allowed, allowRisky);
  admitPushes(plan, all, side, allowed);
  for (const { key, name, pull, conflict, agreed: next, obstacle, notes, rename } of all) {
    if (obstacle) plan.notes.push(`${name} was left out: ${obstacle}.`);
    const waits = heldBack.in.has(key);
    // A skill's origin stays under each side's own name until the rename has crossed.
    for (const other of rename?.keys ?? []) {
      if (waits || conflict || obstacle) heldBack.in.add(other);
      if (heldBack.out.has(key)) heldBack.out.add(other);
      if (next && !waits) agreed.delete(other);
    }
    if (waits) continue;
    if (pull) plan.pulls.push(pull);
    if (conflict) plan.conflicts.push(conflict);
    // A base goes by the remote's name, which a push that fails leaves as it is.
    if (next) agreed.set(keyAt(next.path), next);
    else if (next === null) agreed.delete(key);
    plan.notes.push(...(heldBack.out.has(key) ? [] : notes));
  }
  return plan;
}
