import fs from 'node:fs';
import path from 'node:path';
import { isMap } from 'yaml';
import type { Input, Output } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import { abridged, count, listed, nameKey, someSkills } from '../../../shared/text';
import type { SlotRecord } from '../../core/reconcile';
import { autostartFile } from '../../disk/autostart';
import { linkTarget, lstat, realPlace } from '../../disk/files';
import { isAtOrInside } from '../../disk/host';
import { type Link, linksIn, tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { serviceOf } from '../../disk/service';
import { readTree, scanTree } from '../../disk/tree';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import { reachesOut } from '../library/in-place';
import { ProjectMemory } from '../projects/memory';
import type { LibrarySkill, PlacedSlot, World } from '../world';
import { serviceFiles } from './service';

function isLink(file: string): boolean {
  return lstat(file)?.isSymbolicLink() ?? false;
}

/** Whether a link gets to its skill by way of the library, or of another link that does. */
function needsLibrary(link: string, { library }: World): boolean {
  const target = realPlace(linkTarget(link));
  return isAtOrInside(target, library.real) || isAtOrInside(linkTarget(link), library.path);
}

/** Makes a slot a link that a change of method leaves alone. */
function keepAsLink(action: Draft, slot: string, target: string, base: string | undefined, project?: string): void {
  const record: SlotRecord = {
    method: 'link',
    base,
    target: path.resolve(path.dirname(slot), target),
    found: 'mirror',
    project,
  };
  action.puts.set(slot, { path: slot, name: path.basename(slot), held: { kind: 'link', target }, slot: { record } });
}

/** A copy that keeps the skill's links to files that outlive the library, which a mirror would not. */
function copyWithLinks(action: Draft, skill: LibrarySkill, slot: string): boolean {
  const { host, library } = action.world;
  const leaves = (target: string): boolean => !isAtOrInside(target, library.real);
  if (!action.world.summary(skill.key)?.links?.some(([, target]) => leaves(target))) return false;
  const scan = scanTree(skill.path, host);
  const { version, files, shape } = scan;
  // A harness that skips a linked SKILL.md has a mirror already.
  const links = linksIn(skill.real, scan).flatMap(([link]): Link[] =>
    leaves(scan.links.get(link)!) ? [[link, scan.links.get(link)!]] : [],
  );
  const record: SlotRecord = { method: 'mirror', base: version, found: 'mirror' };
  action.puts.set(slot, {
    path: slot,
    name: skill.name,
    held: { kind: 'tree', version, files, shape, links },
    slot: { record },
  });
  return true;
}

/**
 * Frees one skill's links from the library, and returns those that the pass is to turn into copies. A harness that reads
 * two of them lists the skill once only while both lead to one folder, so the second stays a link.
 */
function planSkill(
  action: Draft,
  skill: LibrarySkill,
  records: ReadonlyMap<string, SlotRecord>,
  isBound: boolean,
): string[] {
  const { world } = action;
  const version = world.summary(skill.key)?.version;
  const copies: PlacedSlot[] = [];
  for (const slot of world.slots(skill.key).filter(({ inStep, path: at }) => inStep && isLink(at))) {
    const { path: at, harnesses, project } = slot;
    const twin = copies.find((copy) => copy.project === project && copy.harnesses.some((id) => harnesses.includes(id)));
    if (!needsLibrary(at, world)) keepAsLink(action, at, fs.readlinkSync(at), version, project);
    else if (isBound || !isAtOrInside(skill.real, world.library.real))
      keepAsLink(action, at, skill.real, version, project);
    else if (twin) keepAsLink(action, at, twin.path, version, project);
    else {
      copies.push(slot);
      // A change of method leaves alone a link that Skillkeep only found.
      const isFound = !records.has(at) || records.get(at)?.found;
      if ((project || !copyWithLinks(action, skill, at)) && isFound) action.claim(at);
    }
  }
  return copies.map((copy) => copy.path);
}

/** Skills that run through a link and would not as a copy, since they use something else in the library. */
function boundToLibrary(world: World): string[] {
  const isBound = ({ key, real }: LibrarySkill): boolean =>
    isAtOrInside(real, world.library.real) &&
    world.slots(key).some((slot) => slot.inStep && isLink(slot.path)) &&
    reachesOut(real, readTree(real, world.host));
  return [...world.skills.values()].filter(isBound).map(({ name }) => name);
}

/** The pass makes the copies, as for any change of method, so no harness finds a skill missing in between. */
function planCopies(keeper: Keeper, action: Draft, bound: readonly string[]): string[] {
  if (action.configText === undefined) return [];
  action.editConfig((document) => {
    document.set('mode', 'mirror');
    for (const { id } of action.world.targets) {
      const settings = document.getIn(['harnesses', id]);
      if (isMap(settings) && settings.has('mode')) settings.set('mode', 'mirror');
    }
  });
  // The records also know the slots of a damaged skill, and the pass also sees links that have no record.
  const records = new Map([...keeper.workshop.state.skills.values()].flatMap(({ slots }) => Object.entries(slots)));
  const linked = [...action.world.skills.values()].flatMap((skill) =>
    planSkill(action, skill, records, bound.includes(skill.name)),
  );
  const isWaiting = (slot: string): boolean =>
    isLink(slot) && !action.puts.has(slot) && needsLibrary(slot, action.world);
  const recorded = [...records]
    .filter(([slot, { method }]) => method === 'link' && isWaiting(slot))
    .map(([slot]) => slot);
  return [...new Set([...linked, ...recorded])];
}

/** These are relative and need no library. A copy in their place would fall behind its original, hidden from git. */
function keepSharedLinks({ world }: Draft, dryRun: boolean | undefined): Set<string> {
  const memory = new ProjectMemory(world.places);
  const links = Object.entries(memory.data.slots).filter(([, { method }]) => method === 'link');
  for (const [, record] of links) record.found = 'mirror';
  if (!dryRun) memory.save();
  return new Set(links.map(([slot]) => slot));
}

/** Skills whose installed packages a harness reached through a link. No copy has them, since their names are ignored. */
function withPackages(world: World, links: readonly string[]): string[] {
  const keys = new Set(links.map((link) => nameKey(path.basename(link))));
  return [...world.skills.values()]
    .filter(({ key, path: at }) => keys.has(key) && tryListing(at, localRuleAt(at, world.host))?.packages.length)
    .map(({ name }) => name);
}

function planStartups(action: Draft): void {
  const { host } = action.world;
  const service = serviceFiles(host);
  for (const file of [autostartFile(host), ...service].filter(lstat)) action.putFile(file, null);
  if (service.length > 0) action.notes.push(`If the service is running, stop it with: ${serviceOf(host)?.stop}`);
}

export async function eject(keeper: Keeper, { dryRun }: Input<'system.eject'>): Promise<Output<'system.eject'>> {
  let links: string[] = [];
  let bound: string[] = [];
  let shared = new Set<string>();
  const outcome = await keeper.act(dryRun, (action) => {
    const held = action.picture.hold && action.findings.find(({ kind }) => kind === 'held');
    if (held) throw new UserError(`No copy can be made while writes are on hold. ${held.message}`);
    bound = boundToLibrary(action.world);
    links = planCopies(keeper, action, bound);
    const bare = withPackages(action.world, links);
    if (bare.length > 0) {
      action.notes.push(
        `Copies have no node_modules or virtual environment, so install the packages of ${someSkills(bare, 10)} there again.`,
      );
    }
    shared = keepSharedLinks(action, dryRun);
    planStartups(action);
    action.label = links.length > 0 ? `Eject, with a real copy in place of ${count(links.length, 'link')}` : 'Eject';
  });

  if (dryRun) outcome.steps = outcome.steps.filter(({ path }) => !shared.has(path));
  const planned = new Set(outcome.steps.map(({ path }) => path));
  const remaining = links.filter((file) => (dryRun ? !planned.has(file) : isLink(file)));
  const readers = [
    ...outcome.harnesses.filter(({ roots }) => roots.some(({ method }) => method === 'library')),
    // Their index names the library's own files.
    ...keeper.world().targets.filter(({ enabled, facts }) => enabled && facts.support === 'converted'),
  ];
  const library = outcome.library.path;
  if (remaining.length > 0) {
    const places = abridged(remaining, 3, 3);
    outcome.notes.push(`No copy can be made at ${places}. Settle the findings and eject again, or keep ${library}.`);
  } else if (bound.length > 0) {
    outcome.notes.push(
      `Keep ${library}: a copy of ${someSkills(bound, 10)} would lack files outside its folder, so its links stay.`,
    );
  } else if (readers.length > 0) {
    outcome.notes.push(`Keep ${library}: it is read directly by ${listed(readers.map(({ name }) => name))}.`);
  } else if (!dryRun) {
    outcome.notes.push(`Skillkeep can now be uninstalled. That leaves the library in ${library}.`);
  }
  return { ...outcome, copies: links.length - remaining.length, remaining };
}
