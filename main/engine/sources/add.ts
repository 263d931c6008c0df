import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Output } from '../../../shared/commands';
import type { Obstacle, Offer, Remedy } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { type Finding, unfolded } from '../../../shared/findings/finding';
import { blockedBy } from '../../../shared/findings/sources';
import { caveat } from '../../../shared/source-contents';
import type { Outcome } from '../../../shared/status';
import { abridged, count, nameKey, someSkills } from '../../../shared/text';
import type { Origin, Origins } from '../../core/origins';
import { sameSource } from '../../core/source-address';
import { sameBytes, sameContent, type Tree } from '../../core/tree';
import { readOrigins } from '../../disk/origins';
import { keepTree } from '../../disk/source-records';
import { act } from '../action/act';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { ensureConfig } from '../settings/init';
import { type Arrival, giveToHarnesses, giveToProject } from './audience';
import { fetchItems, type Item, type Request } from './items';
import { placeClaimer, projectFolder, putFromSource } from './library';
import { editOrigins } from './origins';
import { dropConflict } from './records';
import { tooRisky } from './risk';
import { noteSeen } from './seen';
import { refuseIfMoved, shownOf } from './shown';
import { versus } from './versus';

function isFrom(known: Origin | undefined, { source, path: folder }: Origin): boolean {
  return known !== undefined && sameSource(known.source, source) && known.path === folder;
}

/** Different skills with one name all wait for a choice, but for one that the library has already. */
function namesakes(items: Item[], origins: Origins): Obstacle[] {
  const usable = items.filter(({ offer, content }) => offer.selected && content);
  return [...groupBy(usable, ({ offer }) => nameKey(offer.name))].flatMap(([key, group]): Obstacle[] => {
    if (group.length === 1) return [];
    const skill = group[0]!.offer.name;
    const waiting = group.filter(({ content }) => !isFrom(origins.get(key), content!.origin)).map(({ offer }) => offer);
    const folders = abridged(
      group.map(({ offer }) => offer.path),
      12,
    );
    const message = `${count(group.length, 'different skill')} are called ${skill}: ${folders}.`;
    const canQualify = waiting.every(({ qualified }) => qualified && qualified !== skill);
    const remedies: Remedy[] = [
      waiting.length === group.length ? 'skills' : 'as',
      ...(canQualify ? ['qualify' as const] : []),
    ];
    return [{ skill, paths: waiting.map((offer) => offer.path), message, remedies }];
  });
}

/** Sets each offer's state against the library, and returns what holds back the selected ones. */
function weigh(index: Index, origins: Origins, items: Item[], input: Request): Obstacle[] {
  const obstacles = namesakes(items, origins);
  const undecided = new Set(obstacles.flatMap(({ paths }) => paths));
  const claim = placeClaimer(index);
  for (const { offer, content } of items) {
    const { name } = offer;
    const key = nameKey(name);
    const isAsked = offer.selected && !undecided.has(offer.path);
    const block = (message: string, ...remedies: Remedy[]): void =>
      void (isAsked && obstacles.push({ skill: name, paths: [offer.path], message, remedies }));
    const skill = index.skills.get(key);
    if (!content) {
      block(`${name} cannot be added: ${offer.reason}.`, 'except');
      continue;
    }
    const inTheWay = isAsked && !skill && claim(name);
    if (inTheWay) block(`${name} cannot be added: ${inTheWay}.`, 'as');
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
    if (offer.risk.high && !input.allowRisky) block(tooRisky(name, content.scanned).message, 'allowRisky');
  }
  if (!items.some(({ offer }) => offer.selected))
    obstacles.push({ message: 'No skill is selected.', remedies: ['skills'] });
  return obstacles;
}

/** Plans the skills that go ahead, and returns the names of those that it writes. */
function plan(action: Action, items: Item[], input: Request, project: string | undefined): string[] {
  const { index } = action;
  const arrivals: Arrival[] = [];
  const written: string[] = [];
  ensureConfig(action);
  const origins = editOrigins(action, (all) => {
    for (const { offer, content } of items) {
      if (!content) continue;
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
    }
  });
  const harnesses = input.harnesses ?? [];
  if (project) giveToProject(action, arrivals, project);
  if (harnesses.length > 0) giveToHarnesses(action, arrivals, harnesses, project ? undefined : origins);

  action.label = `Add ${someSkills(written.length > 0 ? written : arrivals.map(({ name }) => name))}`;
  const present = items.filter(({ offer }) => offer.state === 'present');
  if (present.length > 0)
    action.notes.push(`Already in the library: ${someSkills(present.map(({ offer }) => offer.name))}.`);
  return written;
}

/** The destinations that the pass could not fill. One without `paths` is a failed write, which stops the whole add. */
function unreached(before: readonly Finding[], after: readonly Finding[], items: Item[]): Obstacle[] {
  const folders = new Map(items.map(({ offer }) => [nameKey(offer.name), offer.path]));
  const known = new Set(unfolded(before).map(({ subject }) => subject));
  return unfolded(after).flatMap((found): Obstacle[] => {
    const { kind, severity, subject, skill, paths, message, comparable, winners } = found;
    const folder = skill && folders.get(nameKey(skill));
    if (skill ? !folder : known.has(subject)) return [];
    // The finding goes on to promise another try, which a refused add does not get.
    if (kind === 'write-failed') return [{ skill, message: message.replace(/ Nothing was lost.*/, ''), remedies: [] }];
    // A namesake that is bundled with a harness, or in another root, does not occupy the slot.
    if (kind !== 'collision' || severity !== 'error' || winners || known.has(subject)) return [];
    const about = { skill, paths: folder ? [folder] : undefined };
    if (!comparable) return [{ ...about, message, remedies: ['as'] }];
    return [{ ...about, message: `${paths[0]} holds a different ${skill}.`, remedies: ['import', 'as'] }];
  });
}

/** To need another skill is worth a warning only when that one will not be there. */
function withOpenNeeds(offer: Offer, isThere: (name: string) => boolean): Offer {
  const caveats = offer.contents?.caveats.flatMap((one) => {
    if (one.kind !== 'skill') return one;
    const lacking = one.names.filter((name) => !isThere(name));
    return lacking.length > 0 ? caveat('skill', lacking) : [];
  });
  return caveats ? { ...offer, contents: { ...offer.contents!, caveats } } : offer;
}

export async function add(engine: Engine, input: Request): Promise<Output<'sources.add'>> {
  const project = input.project === undefined ? undefined : projectFolder(engine, input.project);
  const { items, notes, seen, ...fetched } = await fetchItems(engine, input);
  const upstreams = (some: Item[]): Tree[] => some.flatMap(({ content }) => (content ? [content.upstream] : []));
  refuseIfMoved(input.shown, upstreams(items.filter(({ offer }) => offer.selected)));

  let obstacles: Obstacle[] = [];
  let added: string[] = [];
  let isStopped = false;
  let there = new Set<string>();
  const stop = (): void => {
    [isStopped, added] = [true, []];
    if (input.dryRun) return;
    const passed = [
      ...items.flatMap(({ offer }) => (offer.aside && !offer.selected ? `${offer.name} (${offer.reason})` : [])),
      ...fetched.submodules.map((folder) => `${folder} (a submodule)`),
    ];
    const refusal = blockedBy('Nothing was added.', obstacles);
    throw passed.length > 0
      ? new UserError(`${refusal.message} Passed over: ${abridged(passed, 12)}.`, refusal)
      : refusal;
  };
  /** Only the pass knows that a slot is taken. The action is then taken back, and planned again without those skills. */
  const attempt = async (taken: Obstacle[]): Promise<Outcome> => {
    let more: Obstacle[] = [];
    try {
      return await act(engine, input, (action) => {
        obstacles = [...weigh(action.index, readOrigins(engine.places), items, input), ...taken];
        const held = new Set(obstacles.flatMap(({ paths }) => paths));
        for (const { offer } of items) offer.waits = held.has(offer.path);
        const going = items.filter(({ offer }) => offer.selected && !offer.waits);
        there = new Set([...action.index.skills.keys(), ...going.map(({ offer }) => nameKey(offer.name))]);
        action.notes.push(...notes);
        if (going.length > 0) added = plan(action, going, input, project);
        if (obstacles.length > 0 && action.puts.size === 0) return stop();
        // A new skill that is held back stays new, so that the same command can take it later.
        const skills = seen.skills.filter((skill) => !input.onlyNew || !held.has(skill.path));
        noteSeen(action, fetched.source, { ...seen, skills });
        action.afterwards.push(({ findings }) => {
          const found = unreached(action.findings, findings, going);
          if (found.length === 0) return;
          if (found.every(({ paths }) => paths)) {
            more = found;
            throw new UserError('A slot is taken.');
          }
          obstacles = [...found, ...obstacles];
          stop();
        });
      });
    } catch (error) {
      if (more.length === 0 || !(error instanceof UserError)) throw error;
      return attempt([...taken, ...more]);
    }
  };
  const outcome = await attempt([]);
  const offers = items.map(({ offer }) => withOpenNeeds(offer, (name) => there.has(nameKey(name))));
  const waiting = offers.filter(({ waits }) => waits).map(({ name }) => name);
  const unmet = waiting.length > 0 && !isStopped ? [`Held back: ${abridged([...new Set(waiting)], 8)}.`] : [];
  return {
    ...outcome,
    ...fetched,
    summary: isStopped ? 'Nothing can be added yet.' : outcome.summary,
    unmet: [...outcome.unmet, ...unmet],
    shown: shownOf(upstreams(items)),
    offers,
    added,
    blockers: obstacles.map(({ message }) => message),
    obstacles,
  };
}
