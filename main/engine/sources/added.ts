import { getOrCreate } from '../../../shared/collections';
import type { Input, Output } from '../../../shared/commands';
import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { byText, someSkills } from '../../../shared/text';
import { sourceName } from '../../core/origins';
import { redact } from '../../core/source-address';
import { readOrigins } from '../../disk/origins';
import { openNotices } from '../../disk/source-records';
import { act } from '../action/act';
import type { Engine } from '../instance';
import { outdatedIn } from './inspector';
import { editOrigins } from './origins';
import { addedSkills } from './update';

export async function list(engine: Engine): Promise<Output<'sources.list'>> {
  const index = await engine.glance();
  const origins = readOrigins(engine.places);
  const outdated = new Set(outdatedIn(openNotices(engine.places).data, origins).map(({ key }) => key));
  const sources = new Map<string, Output<'sources.list'>['sources'][number]>();
  for (const { key, name, origin } of addedSkills(index, origins).sort((a, b) => byText(a.key, b.key))) {
    const { ref = null, commit = null, pinned = false } = origin;
    const source = redact(origin.source);
    const { skills } = getOrCreate(sources, source, () => ({ source, set: sourceName(source), skills: [] }));
    skills.push({ name, ref, path: origin.path, commit, pinned, outdated: outdated.has(key) });
  }
  return { sources: [...sources.values()].sort((a, b) => byText(a.source, b.source)) };
}

export function pin(engine: Engine, request: Input<'sources.pin'>): Promise<Outcome> {
  const { skills, pinned } = request;
  if (skills.length === 0) throw new UserError('Name at least one skill.');
  return act(engine, request, (action) => {
    editOrigins(action, (origins) => {
      const chosen = addedSkills(action.index, origins, skills);
      for (const { key, origin } of chosen) origins.set(key, { ...origin, pinned });
      action.label = `${pinned ? 'Pin' : 'Unpin'} ${someSkills(chosen.map(({ name }) => name))}`;
    });
  });
}
