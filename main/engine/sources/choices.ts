import type { FindingOf } from '../../../shared/findings/finding';
import type { Outcome } from '../../../shared/status';
import { readOrigins } from '../../disk/origins';
import { openNotices } from '../../disk/source-records';
import type { WriteRequest } from '../action/act';
import type { Engine } from '../instance';
import { outdatedIn } from './inspector';
import { sync } from './remote/commands';
import { update } from './update';

/** These fetch before they take the lock, so they are commands and not plans. */
export function runSourceChoice(
  engine: Engine,
  { kind }: FindingOf<'source'>,
  { dryRun, plan, signal }: WriteRequest,
): Promise<Outcome> {
  if (kind === 'remote-failed') return sync(engine, { dryRun, plan, signal });
  const outdated = outdatedIn(openNotices(engine.places).data, readOrigins(engine.places));
  const skills = outdated.flatMap(({ key }) => engine.index.skills.get(key)?.name ?? []);
  return update(engine, { dryRun, plan, signal, skills });
}
