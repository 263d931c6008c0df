import path from 'node:path';
import type { Input, Output } from '../../../shared/commands';
import type { AddPlan, Obstacle, Offer, Remedy } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { blockedBy } from '../../../shared/findings/sources';
import { listed, nameKey, someSkills } from '../../../shared/text';
import { validateSkill } from '../../checks/validate';
import { renamed } from '../../core/names';
import { contentHash, type Origin, type Origins } from '../../core/origins';
import { checkFolder, checkRef, parsePointer, sameSource } from '../../core/source-address';
import { sameBytes, sameContent, type Tree } from '../../core/tree';
import { exists } from '../../disk/files';
import { expandPath, portablePath } from '../../disk/host';
import { readOrigins } from '../../disk/origins';
import { locate, splitRefAndPath, withSnapshot } from '../../disk/snapshot';
import { readSkills } from '../../disk/source-skills';
import { keepTree } from '../../disk/source-records';
import { act, type WriteRequest } from '../action/act';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { ensureConfig } from '../settings/init';
import { type Arrival, giveToHarnesses, giveToProject } from './audience';
import { placeClaimer, projectFolder, putFromSource, unfitName } from './library';
import { candidatesIn, pick } from './offers';
import { editOrigins } from './origins';
import { dropConflict } from './records';
import { assess, type Assessment, tooRisky } from './risk';
import { refuseIfMoved, shownOf } from './shown';
import { versus } from './versus';

type Request = Input<'sources.add'> & WriteRequest;

interface Item {
  offer: Offer;
  /** Absent when it is unusable. `tree` differs from `upstream` only by a new name. */
  content?: { tree: Tree; upstream: Tree; origin: Origin; left: string[]; scanned: Assessment };
}

async function fetchItems(
  engine: Engine,
  input: Request,
): Promise<Omit<AddPlan, 'offers' | 'blockers' | 'obstacles' | 'shown'> & { items: Item[] }> {
  const { host } = engine;
  const access = { host, prompt: true, signal: input.signal };
  const pointer = parsePointer(input.source, (folder) => exists(expandPath(folder, host, host.home)));
  const address = locate(pointer, host, host.home);
  const source = address.local ? portablePath(address.url, host) : address.source;
  engine.progress({ label: `Fetching ${source}`, done: 0, total: 1 });
  const within = pointer.refAndPath ? await splitRefAndPath(access, address, pointer.refAndPath) : pointer;
  const ref = input.ref === undefined ? within.ref : checkRef(input.ref);
  const below = input.path === undefined ? within.path : checkFolder(input.path);
  const names = [...(input.skills ?? []), ...(pointer.skill ? [pointer.skill] : [])];

  return withSnapshot(access, address, ref, async (snapshot) => {
    const { commit } = snapshot;
    const all = await candidatesIn(snapshot, source, below);
    if (all.length === 0) throw new UserError(`${source} has no skills: no folder in it holds a SKILL.md.`);
    const chosen = names.length > 0 ? pick(all, names, source) : new Set(all.filter(({ aside }) => !aside));
    for (const candidate of pick(all, input.except ?? [], source)) chosen.delete(candidate);
    if (input.as !== undefined && chosen.size !== 1)
      throw new UserError('Only one skill at a time can be given another name.', { advice: 'Choose it with --skill.' });
    const shown = names.length > 0 ? [...chosen] : all;
    const skills = await readSkills(snapshot, new Set(shown.map((candidate) => candidate.path)));

    const items = shown.map((candidate, done): Item => {
      engine.progress({ label: 'Checking skills', done, total: shown.length });
      const selected = chosen.has(candidate);
      const name = (selected ? input.as?.trim() : undefined) ?? candidate.name;
      const { path: folder, description, aside } = candidate;
      const about = { name, path: folder, description, selected };
      const read = skills.get(folder)!;
      const unfit = unfitName(name);
      if ('problem' in read || unfit) {
        const reason = 'problem' in read ? read.problem : unfit;
        const nothing = { files: 0, bytes: 0, risk: { score: 0, high: false }, findings: [] };
        return { offer: { ...about, ...nothing, state: 'unusable', reason } };
      }
      const as = name === candidate.name ? undefined : name;
      const tree = as ? renamed(read.tree, as) : read.tree;
      const scanned = assess(name, folder, tree);
      const offer: Offer = {
        ...about,
        files: tree.size,
        bytes: [...tree.values()].reduce((sum, { size }) => sum + size, 0),
        state: 'new',
        reason: selected ? undefined : aside,
        risk: scanned.risk,
        findings: [...scanned.findings, ...validateSkill({ name, path: folder, tree })],
      };
      const origin = { source, ref, path: folder, as, commit, hash: contentHash(tree) };
      return { offer, content: { tree, upstream: read.tree, origin, left: read.left, scanned } };
    });
    return { source, commit: commit ?? null, items };
  });
}

function isFrom(known: Origin | undefined, { source, path: folder }: Origin): boolean {
  return known !== undefined && sameSource(known.source, source) && known.path === folder;
}

/** Sets each offer's state against the library, and returns what stands in the way of the selected ones. */
function weigh(index: Index, origins: Origins, items: Item[], input: Request): Obstacle[] {
  const obstacles: Obstacle[] = [];
  const claim = placeClaimer(index);
  const taken = new Map<string, string>();
  for (const { offer, content } of items) {
    const { name, selected } = offer;
    const key = nameKey(name);
    const block = (message: string, ...remedies: Remedy[]): void =>
      void (selected && obstacles.push({ skill: name, message, remedies }));
    const skill = index.skills.get(key);
    if (!content) {
      block(`${name} cannot be added: ${offer.reason}.`, 'except');
      continue;
    }
    if (selected && taken.has(key))
      block(`${taken.get(key)} and ${offer.path} are both called ${name}. Choose one.`, 'skills');
    else if (selected && !skill) {
      const obstacle = claim(name);
      if (obstacle) block(`${name} cannot be added: ${obstacle}.`, 'as');
    }
    if (selected) taken.set(key, offer.path);
    if (skill) {
      const known = origins.get(key);
      const again = isFrom(known, content.origin);
      const onlyEdited = again && known?.hash === content.origin.hash && !input.replace;
      const { ours, theirs } = versus(index, skill.path, content.tree);
      offer.state = onlyEdited || (input.replace ? sameBytes : sameContent)(ours, theirs) ? 'present' : 'clash';
      if (offer.state === 'present') continue;
      if (!input.replace)
        block(
          `The library has a different ${name}${again ? ', from the same source' : ''}.`,
          again ? 'update' : 'as',
          'replace',
        );
    }
    if (selected && offer.risk.high && !input.allowRisky) obstacles.push(tooRisky(name, content.scanned));
  }
  if (!items.some(({ offer }) => offer.selected))
    obstacles.push({ message: 'No skill is selected.', remedies: ['skills'] });
  return obstacles;
}

function plan(action: Action, items: Item[], input: Request, project: string | undefined): void {
  const { index } = action;
  const arrivals: Arrival[] = [];
  const written: string[] = [];
  ensureConfig(action);
  const origins = editOrigins(action, (all) => {
    for (const { offer, content } of items) {
      if (!offer.selected || !content) continue;
      const key = nameKey(offer.name);
      const skill = index.skills.get(key);
      arrivals.push({ key, name: skill?.name ?? offer.name, group: skill?.group ?? '', fresh: !skill });
      const known = all.get(key);
      if (offer.state !== 'present') {
        putFromSource(action, skill?.path ?? path.join(index.library.real, offer.name), content.tree, known);
        dropConflict(action, 'update', key);
        written.push(offer.name);
      } else if (
        known?.hash === content.origin.hash &&
        known?.ref === content.origin.ref &&
        isFrom(known, content.origin)
      ) {
        continue;
      }
      const own = !known && offer.state === 'present';
      all.set(key, { ...content.origin, pinned: isFrom(known, content.origin) && known?.pinned, own });
      keepTree(index.history, key, content.tree);
      if (content.left.length > 0) {
        action.notes.push(
          `${offer.name} comes without what is behind submodules, dead links and Git LFS: ${listed(content.left)}.`,
        );
      }
    }
  });
  const harnesses = input.harnesses ?? [];
  if (project) giveToProject(action, arrivals, project);
  if (harnesses.length > 0) giveToHarnesses(action, arrivals, harnesses, project ? undefined : origins);

  action.label = `Add ${someSkills(written.length > 0 ? written : arrivals.map(({ name }) => name))}`;
  const present = items.filter(({ offer }) => offer.selected && offer.state === 'present');
  if (present.length > 0)
    action.notes.push(`Already in the library: ${someSkills(present.map(({ offer }) => offer.name))}.`);
}

/** The destinations that the pass could not fill. */
function unreached(before: readonly Finding[], after: readonly Finding[], items: Item[]): Obstacle[] {
  const keys = new Set(items.filter(({ offer }) => offer.selected).map(({ offer }) => nameKey(offer.name)));
  const known = new Set(before.map(({ subject }) => subject));
  return after.flatMap(({ kind, severity, subject, skill, paths, message, comparable, winners }): Obstacle[] => {
    if (skill ? !keys.has(nameKey(skill)) : known.has(subject)) return [];
    // The finding goes on to promise another try, which a refused add does not get.
    if (kind === 'write-failed') return [{ skill, message: message.replace(/ Nothing was lost.*/, ''), remedies: [] }];
    // A namesake that is bundled with a harness, or in another root, does not occupy the slot.
    if (kind !== 'collision' || severity !== 'error' || winners || known.has(subject)) return [];
    if (!comparable) return [{ skill, message, remedies: ['as'] }];
    return [{ skill, message: `${paths[0]} holds a different ${skill}.`, remedies: ['import', 'as'] }];
  });
}

export async function add(engine: Engine, input: Request): Promise<Output<'sources.add'>> {
  const project = input.project === undefined ? undefined : projectFolder(engine, input.project);
  const { items, ...fetched } = await fetchItems(engine, input);
  const upstreams = (some: Item[]): Tree[] => some.flatMap(({ content }) => (content ? [content.upstream] : []));
  refuseIfMoved(input.shown, upstreams(items.filter(({ offer }) => offer.selected)));

  let obstacles: Obstacle[] = [];
  const outcome = await act(engine, input, (action) => {
    obstacles = weigh(action.index, readOrigins(engine.places), items, input);
    const refuse = (): void => {
      if (obstacles.length > 0 && !input.dryRun) throw blockedBy('Nothing was added.', obstacles);
    };
    if (obstacles.length > 0) return refuse();
    plan(action, items, input, project);
    action.afterwards.push(({ findings }) => {
      obstacles = unreached(action.findings, findings, items);
      refuse();
    });
  });
  const summary = obstacles.length > 0 ? 'Nothing can be added yet.' : outcome.summary;
  const offers = items.map(({ offer }) => offer);
  const blockers = obstacles.map(({ message }) => message);
  return { ...outcome, summary, ...fetched, shown: shownOf(upstreams(items)), offers, blockers, obstacles };
}
