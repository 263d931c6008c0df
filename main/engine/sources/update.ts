import type { Input, Output } from '../../../shared/commands';
import type { SkillUpdate } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { count, nameKey, someSkills } from '../../../shared/text';
import { compareExactly } from '../../core/compare';
import { mergeExactly } from '../../core/merge';
import { renamed } from '../../core/names';
import { contentHash, type Origin, type Origins, sourceName } from '../../core/origins';
import { checkRef, redact, sameSource } from '../../core/source-address';
import { didYouMean } from '../../core/suggest';
import { isSkillFile, sameBytes, type Tree } from '../../core/tree';
import { expandPath, portablePath } from '../../disk/host';
import type { FoundSkill } from '../../disk/library';
import { readOrigins } from '../../disk/origins';
import { conflictPath, keepTree, keptForms, keptTree } from '../../disk/source-records';
import { holdsText, readTree, scanTree } from '../../disk/tree';
import { act, type WriteRequest } from '../action/act';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { clashesOf, unmetClashes } from './clashes';
import { skillsNamed } from './library';
import { editOrigins } from './origins';
import { dropConflict, putRecord } from './records';
import { addsHighRisk, assess, newFindings, tooRisky } from './risk';
import { refuseIfMoved, shownOf } from './shown';
import { fetchUpstreams, findForeignBases, type Reach, type Upstream, type Wanted } from './upstream';
import { hashAt, versus, withLocal } from './versus';

type Request = Input<'sources.update'> & WriteRequest;
export type Added = FoundSkill & Wanted;
type Verdict = Pick<SkillUpdate, 'state' | 'message' | 'diff' | 'risk'>;

/** The named skills, which must have a source, or else all that have one. */
export function addedSkills(index: Index, origins: Origins, names: readonly string[] = []): Added[] {
  return (names.length > 0 ? skillsNamed(index, names) : [...index.skills.values()]).flatMap((skill) => {
    const origin = origins.get(skill.key);
    if (!origin && names.length > 0) throw new UserError(`${skill.name} was not added from a source.`);
    return origin ? [{ ...skill, origin }] : [];
  });
}

/** Takes a source's name or address for the skills that came from it. A skill of that name goes first. */
function skillsMeant(index: Index, origins: Origins, names: readonly string[] = []): string[] {
  const all = addedSkills(index, origins);
  return names.flatMap((typed) => {
    const key = nameKey(typed.trim());
    if (index.skills.has(key) && origins.has(key)) return typed;
    const folder = portablePath(expandPath(typed, index.host, index.host.home), index.host);
    const isMeant = (source: string): boolean =>
      [sourceName(source), sourceName(source).split('/').at(-1)!].some((name) => nameKey(name) === key) ||
      [typed.trim(), folder].some((address) => sameSource(source, address));
    const from = all.filter(({ origin }) => isMeant(redact(origin.source)));
    if (from.length > 0) return from.map(({ name }) => name);
    if (index.skills.has(key)) return typed;
    const known = new Set(all.flatMap(({ name, origin }) => [name, sourceName(redact(origin.source))]));
    throw new UserError(`There is no skill or source called ${redact(typed)}.${didYouMean(typed, known)}`);
  });
}

export function reachOf(engine: Engine, signal?: AbortSignal, base = engine.places.folder): Reach {
  const onSource: Reach['onSource'] = (source, done, total) =>
    engine.progress({ label: `Fetching ${source}`, done, total });
  return { host: engine.host, prompt: true, signal, base, onSource };
}

/** What each skill's source held when it was taken: kept here, or still unedited, or fetched again. */
async function findBases(engine: Engine, upstreams: Map<Added, Upstream>): Promise<Map<Added, Tree>> {
  const bases = new Map<Added, Tree>();
  const lacking: Added[] = [];
  for (const [skill, upstream] of upstreams) {
    if ('problem' in upstream) continue;
    const { hash } = skill.origin;
    const known =
      keptTree(engine.history, skill.key, hash) ?? (upstream.origin.hash === hash ? upstream.tree : undefined);
    const hashes = [hash, upstream.origin.hash];
    if (known) bases.set(skill, known);
    else if (hashes.includes(hashAt(engine, skill.path, hashes))) bases.set(skill, readTree(skill.path, engine.host));
    else lacking.push(skill);
  }
  const reach = reachOf(engine);
  // The hash may be from before the skill was renamed, so the source's version is tried under its own name too.
  const byCommit = lacking.flatMap((skill) =>
    skill.origin.commit ? { skill, name: skill.name, origin: { ...skill.origin, as: undefined } } : [],
  );
  const named = ({ name, origin }: Added, tree: Tree): Tree => (origin.as ? renamed(tree, name) : tree);
  for (const [{ skill }, old] of await fetchUpstreams(reach, byCommit, ({ commit }) => commit)) {
    const forms = 'tree' in old ? [named(skill, old.tree), old.tree] : [];
    if (forms.some((tree) => contentHash(tree) === skill.origin.hash)) bases.set(skill, forms[0]!);
  }
  const foreign = lacking.filter(({ origin }) => origin.foreignHash);
  for (const [skill, tree] of await findForeignBases(reach, foreign)) bases.set(skill, named(skill, tree));
  return bases;
}

/** A hash leaves out line endings, so after an undo the skill may hold an earlier form of the version that was kept. */
function formInUse(index: Index, { key, path: folder, origin }: Added, kept: Tree): Tree {
  const forms = keptForms(index.history, key, origin.hash!);
  if (forms.length < 2) return kept;
  const scan = scanTree(folder, index.host);
  return forms.some((form) => holdsText(scan, form)) ? new Map([...kept, ...scan.files]) : kept;
}

/** Plans one skill, and moves its entry in `origins` when the upstream version is taken. */
function planUpdate(
  action: Action,
  origins: Map<string, Origin>,
  skill: Added,
  { tree: theirs, origin: to }: Extract<Upstream, { tree: Tree }>,
  kept: Tree | undefined,
  input: Request,
): Verdict {
  const { places, history } = action.index;
  const { key, name, origin: from } = skill;
  const keep = (tree: Tree, durable?: boolean): string => keepTree(history, key, tree, durable);
  const advance = (): void => {
    keep(theirs);
    origins.set(key, to);
    dropConflict(action, 'update', key);
  };
  const base = kept && to.hash === from.hash ? formInUse(action.index, skill, kept) : kept;
  if (base && sameBytes(base, theirs)) {
    // The commit stays while the content does, so that a busy repository does not keep a lockfile stale.
    if (to.hash !== from.hash || to.path !== from.path || to.ref !== origins.get(key)?.ref) advance();
    else dropConflict(action, 'update', key);
    return { state: 'current', message: `${name} is up to date.` };
  }

  // A skill whose folder alone was renamed still has its old `name`, which is no edit.
  const declared = from.as && action.index.summary(key)?.headers.find(([file]) => isSkillFile(file))?.[1].name;
  const asDeclared = (tree: Tree): Tree => (declared && declared !== name ? renamed(tree, declared) : tree);
  const sides = versus(action.index, skill.path, asDeclared(theirs), base && asDeclared(base));
  const { ours } = sides;
  const [before, after] = [assess(name, skill.path, base ?? ours), assess(name, skill.path, theirs)];
  const at = (commit: string | undefined): string => (commit ? ` at ${commit.slice(0, 7)}` : '');
  const shown = {
    risk: { before: before.risk, after: after.risk, added: newFindings(before, after) },
    diff: {
      left: base ? { label: `As added${at(from.commit)}`, path: from.path } : { label: 'Library', path: skill.path },
      right: { label: `Upstream${at(to.commit)}`, path: to.path },
      files: compareExactly(base ?? ours, theirs),
    },
  };
  if (addsHighRisk(before, after) && !input.allowRisky) {
    return { ...shown, state: 'risky', message: `The new version of ${tooRisky(name, after).message}` };
  }

  const { tree } = mergeExactly(ours, sides.theirs, sides.base);
  if (!tree) {
    const hashes = { other: keep(theirs, true), base: base && keep(base, true) };
    putRecord(action, conflictPath(places, 'update', key), {
      kind: 'update',
      key,
      source: to.source,
      ...hashes,
      from: from.hash,
      to,
    });
    return {
      ...shown,
      state: 'conflict',
      message: `The update of ${name} clashes with your edits, which stay in use.`,
    };
  }
  if (!sameBytes(tree, ours) || sides.local.size > 0) action.putTree(skill.path, withLocal(sides, tree), { base });
  advance();
  const changes = `${count(shown.diff.files.length, 'file')} changed upstream`;
  return sameBytes(tree, sides.theirs)
    ? { ...shown, state: 'updated', message: `${name}: ${changes}.` }
    : { ...shown, state: 'merged', message: `${name}: ${changes}, and your edits are kept.` };
}

export async function update(engine: Engine, input: Request): Promise<Output<'sources.update'>> {
  if (input.ref !== undefined && !input.skills?.length)
    throw new UserError('Name the skills, or the source, that should follow that branch or tag.');
  const ref = input.ref === undefined ? undefined : checkRef(input.ref);
  const index = await engine.glance();
  const known = readOrigins(engine.places);
  const skills = addedSkills(index, known, skillsMeant(index, known, input.skills)).map((skill) =>
    ref ? { ...skill, origin: { ...skill.origin, ref } } : skill,
  );
  const fetched = skills.filter(({ key, origin }) => !origin.pinned && index.summary(key));
  const upstreams = await fetchUpstreams(reachOf(engine, input.signal), fetched, (origin) => origin.ref);
  const failures = [...upstreams.values()].flatMap((found) =>
    'problem' in found && !found.gone ? [found.problem] : [],
  );
  if (failures.length > 0 && failures.length === fetched.length) throw new UserError([...new Set(failures)].join(' '));
  const trees = [...upstreams.values()].flatMap((upstream) => ('tree' in upstream ? [upstream.tree] : []));
  refuseIfMoved(input.shown, trees);
  const bases = await findBases(engine, upstreams);

  let updates: SkillUpdate[] = [];
  const having = (...states: SkillUpdate['state'][]): string[] =>
    updates.filter(({ state }) => states.includes(state)).map(({ skill }) => skill);
  const outcome = await act(engine, input, (action) => {
    editOrigins(action, (origins) => {
      const verdictOn = (skill: Added, upstream: Upstream | undefined): Verdict => {
        const { key, name, origin } = skill;
        const now = origins.get(key);
        if (now?.pinned) return { state: 'pinned', message: `${name} is pinned.` };
        if (!upstream) return { state: 'failed', message: `${name} cannot be read in the library.` };
        if ('problem' in upstream) return { state: upstream.gone ? 'gone' : 'failed', message: upstream.problem };
        if (
          now?.hash !== origin.hash ||
          now?.source !== origin.source ||
          action.index.skills.get(key)?.path !== skill.path
        ) {
          return { state: 'failed', message: `${name} was changed by another command meanwhile. Try again.` };
        }
        return planUpdate(action, origins, skill, upstream, bases.get(skill), input);
      };
      updates = skills.map((skill) => {
        const upstream = upstreams.get(skill);
        const to = upstream && 'origin' in upstream ? upstream.origin.commit : undefined;
        const { source, commit } = skill.origin;
        return {
          skill: skill.name,
          source: redact(source),
          from: commit ?? null,
          to: to ?? null,
          ...verdictOn(skill, upstream),
        };
      });
    });
    const [taken, clashing] = [having('updated', 'merged'), having('conflict')];
    action.label =
      taken.length > 0
        ? `Update ${someSkills(taken)}`
        : `Fetch ${someSkills(clashing.length > 0 ? clashing : having('current'))}`;
  });

  const clashing = having('conflict');
  const clashes = clashesOf(outcome, 'update', clashing);
  const stopped = updates.filter(({ state }) => state === 'risky' || state === 'failed');
  const unmet = [...unmetClashes(clashing, clashes, 'the update'), ...new Set(stopped.map(({ message }) => message))];
  const idle = (): string => {
    if (skills.length === 0) return 'No skill was added from a source.';
    if (clashing.length > 0) return `The update of ${someSkills(clashing)} waits for you to settle a clash.`;
    return updates.every(({ state }) => state === 'current') ? 'Up to date.' : 'Nothing was updated.';
  };
  const summary = having('updated', 'merged').length > 0 ? outcome.summary : idle();
  return { ...outcome, summary, unmet, shown: shownOf(trees), updates, clashes };
}
