import { getOrCreate } from '../../../shared/collections';
import type { Input, Output } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { byText, someSkills } from '../../../shared/text';
import { sourceName } from '../../core/origins';
import { redact } from '../../core/source-address';
import { readOrigins } from '../../disk/origins';
import type { Session } from '../session';
import { outdatedIn } from './inspect';
import { editOrigins } from './origins';
import { openNotices } from './records';
import { addedSkills } from './update';

export async function list(session: Session): Promise<Output<'sources.list'>> {
  const world = await session.glance();
  const origins = readOrigins(session.places);
  const outdated = new Set(outdatedIn(openNotices(session.places).data, origins).map(({ key }) => key));
  const sources = new Map<string, Output<'sources.list'>['sources'][number]>();
  for (const { key, name, origin } of addedSkills(world, origins).sort((a, b) => byText(a.key, b.key))) {
    const { ref = null, commit = null, pinned = false } = origin;
    const source = redact(origin.source);
    const { skills } = getOrCreate(sources, source, () => ({ source, set: sourceName(source), skills: [] }));
    skills.push({ name, ref, path: origin.path, commit, pinned, outdated: outdated.has(key) });
  }
  return { sources: [...sources.values()].sort((a, b) => byText(a.source, b.source)) };
}

export function pin(session: Session, { dryRun, skills, pinned }: Input<'sources.pin'>): Promise<Outcome> {
  if (skills.length === 0) throw new UserError('Name at least one skill.');
  return session.act(dryRun, (action) => {
    editOrigins(action, (origins) => {
      const chosen = addedSkills(action.world, origins, skills);
      for (const { key, origin } of chosen) origins.set(key, { ...origin, pinned });
      action.label = `${pinned ? 'Pin' : 'Unpin'} ${someSkills(chosen.map(({ name }) => name))}`;
    });
  });
}
