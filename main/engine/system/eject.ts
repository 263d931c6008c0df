import { posix } from 'node:path';
import { isMap } from 'yaml';
import type { Input, Output } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import { abridged, count, listed, someSkills } from '../../../shared/text';
import { autostartFile } from '../../disk/autostart';
import { lstat } from '../../disk/files';
import { listTree } from '../../disk/listing';
import { serviceOf } from '../../disk/service';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import { ProjectMemory } from '../projects/memory';
import type { World } from '../world';
import { serviceFiles } from './service';

function isLink(file: string): boolean {
  return lstat(file)?.isSymbolicLink() ?? false;
}

/** The pass makes the copies, as for any change of method, so no harness finds a skill missing in between. */
function planCopies(keeper: Keeper, action: Draft): string[] {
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
  const seen = [...action.world.skills.keys()].flatMap((key) => action.world.slots(key)).filter(({ inStep }) => inStep);
  const linked = seen.map(({ path }) => path).filter(isLink);
  // A change of method leaves alone a link that Skillkeep only found.
  for (const slot of linked) if (!records.has(slot) || records.get(slot)?.found) action.claim(slot);
  const recorded = [...records].filter(([slot, { method }]) => method === 'link' && isLink(slot)).map(([slot]) => slot);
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
function withPackages(world: World): string[] {
  const isPackages = (entry: string): boolean => ['node_modules', '.venv'].includes(posix.basename(entry));
  return [...world.skills.values()]
    .filter(({ key }) => world.summary(key) && world.slots(key).some(({ path }) => isLink(path)))
    .filter(({ path }) => listTree(path).ignored.some(isPackages))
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
  let shared = new Set<string>();
  const outcome = await keeper.act(dryRun, (action) => {
    const held = action.picture.hold && action.findings.find(({ kind }) => kind === 'held');
    if (held) throw new UserError(`No copy can be made while writes are on hold. ${held.message}`);
    links = planCopies(keeper, action);
    const bare = withPackages(action.world);
    if (bare.length > 0) {
      action.notes.push(
        `Copies have no node_modules or .venv, so install the packages of ${someSkills(bare, 10)} there again.`,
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
  } else if (readers.length > 0) {
    outcome.notes.push(`Keep ${library}: it is read directly by ${listed(readers.map(({ name }) => name))}.`);
  } else if (!dryRun) {
    outcome.notes.push(`Skillkeep can now be uninstalled. That leaves the library in ${library}.`);
  }
  return { ...outcome, copies: links.length - remaining.length, remaining };
}
