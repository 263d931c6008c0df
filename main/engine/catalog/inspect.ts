import { type Finding, withoutRepeats } from '../../../shared/findings/finding';
import { groupKey } from '../../core/catalog/view';
import { skippedIn } from '../../disk/projects';
import type { Index } from '../index';
import { contextOf } from './context';
import { type KeptSurveys, surveysOf } from './kept';
import type { Ledger } from './ledger';
import { Observer } from './observer';
import { Scope } from './scope';

/** The scopes of the last inspection, by project, so that the next looks only at what changed. */
const inspected = new WeakMap<KeptSurveys, Map<string | undefined, Scope>>();

/** By harness, as of the last inspection. */
export function ledgersOf(index: Index, project?: string): ReadonlyMap<string, Ledger> {
  return inspected.get(surveysOf(index))?.get(project)?.ledgers ?? new Map();
}

export function catalogFindings(index: Index, changed: Iterable<string>): Finding[] {
  const kept = surveysOf(index, changed);
  const earlier = inspected.get(kept);
  // Gone while they are being changed, so that a failure leaves nothing half updated.
  inspected.delete(kept);
  const observer = new Observer(index.targets, index.host, { kept });
  const projects = index.layout.projects.filter(({ problem }) => !problem);
  kept.setApart(projects.flatMap(skippedIn).map(groupKey));
  const [userViews, ...projectViews] = [observer.views(), ...projects.map(({ real }) => observer.views(real))];

  const context = contextOf(index);
  const user = earlier?.get(undefined) ?? new Scope();
  const scopes = new Map<string | undefined, Scope>([[undefined, user]]);
  user.takeCrowds(userViews, context, kept);
  user.update(userViews, context, kept.touched);
  projects.forEach((project, at) => {
    const scope = earlier?.get(project.real) ?? new Scope({ dir: project.real, user });
    scope.update(projectViews[at]!, context, kept.touched, skippedIn(project));
    scopes.set(project.real, scope);
  });
  kept.touched.clear();
  inspected.set(kept, scopes);
  return withoutRepeats([...scopes.values()].flatMap((scope) => scope.findings(context)));
}
