import { isMap } from 'yaml';
import type { Input, Output } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import { count, listed } from '../../../shared/text';
import { autostartFile } from '../../disk/autostart';
import { lstat } from '../../disk/files';
import { serviceOf } from '../../disk/service';
import type { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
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
  const slots = [...keeper.workshop.state.skills.values()].flatMap((record) => Object.entries(record.slots));
  const links = slots.filter(([file, { method }]) => method === 'link' && isLink(file)).map(([file]) => file);
  // A link that was found in place, under the present mode, would otherwise be left as it is.
  const inStep = [...action.world.skills.keys()]
    .flatMap((key) => action.world.slots(key))
    .filter((slot) => slot.inStep);
  const found = new Set(slots.filter(([, record]) => record.found).map(([file]) => file));
  for (const { path } of inStep) if (found.has(path) && isLink(path)) action.claim(path);
  return links;
}

function planStartups(action: Draft): void {
  const { host } = action.world;
  const service = serviceFiles(host);
  for (const file of [autostartFile(host), ...service].filter(lstat)) action.putFile(file, null);
  if (service.length > 0) action.notes.push(`If the service is running, stop it with: ${serviceOf(host)?.stop}`);
}

export async function eject(keeper: Keeper, { dryRun }: Input<'system.eject'>): Promise<Output<'system.eject'>> {
  let links: string[] = [];
  const outcome = await keeper.act(dryRun, (action) => {
    const held = action.picture.hold && action.findings.find(({ kind }) => kind === 'held');
    if (held) throw new UserError(`No copy can be made while writes are on hold. ${held.message}`);
    links = planCopies(keeper, action);
    planStartups(action);
    action.label = links.length > 0 ? `Eject, with a real copy in place of ${count(links.length, 'link')}` : 'Eject';
  });

  const planned = new Set(outcome.steps.map(({ path }) => path));
  const remaining = links.filter((file) => (dryRun ? !planned.has(file) : isLink(file)));
  const readers = outcome.harnesses.filter(({ roots }) => roots.some(({ method }) => method === 'library'));
  const library = outcome.library.path;
  if (remaining.length > 0) {
    const places = listed([
      ...remaining.slice(0, 3),
      ...(remaining.length > 3 ? [`${remaining.length - 3} more`] : []),
    ]);
    outcome.notes.push(`No copy can be made at ${places}. Settle the findings and eject again, or keep ${library}.`);
  } else if (readers.length > 0) {
    outcome.notes.push(`Keep ${library}: it is read directly by ${listed(readers.map(({ name }) => name))}.`);
  } else if (!dryRun) {
    outcome.notes.push(`Skillkeep can now be uninstalled. That leaves the library in ${library}.`);
  }
  return { ...outcome, copies: links.length - remaining.length, remaining };
}
