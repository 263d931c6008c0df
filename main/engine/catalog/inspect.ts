import type { Finding } from '../../../shared/findings/finding';
import type { RootSurvey } from '../../disk/root-survey';
import type { Index } from '../index';
import type { Inspection } from '../inspection';
import { contextOf } from './context';
import { Observer } from './observer';
import { Scope } from './scope';

interface Memory {
  skills: Index['skills'];
  surveys: ReadonlyMap<string, RootSurvey>;
  user: Scope;
  projects: Map<string, Scope>;
}

/** Projects that share a repository see the same trouble. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.toReversed().map((finding) => [finding.id, finding])).values()].reverse();
}

/** The library is relisted at the start of a pass, which names what changed only at its end. */
function withGone(changed: ReadonlySet<string>, before: Index['skills'], { skills }: Index): ReadonlySet<string> {
  const gone = before === skills ? [] : [...before.keys()].filter((key) => !skills.has(key));
  // A project's own skill is known to the roots by its name.
  return new Set([...[...changed].map((key) => key.slice(key.lastIndexOf('/') + 1)), ...gone]);
}

/** Remembers its last inspection, so that the next looks only at what changed. */
export class CatalogFindings {
  private memory?: Memory;

  async inspect({ index, findings, changed }: Inspection): Promise<Finding[]> {
    const memory = changed ? this.memory : undefined;
    // Gone while it is being changed, so that a failure leaves nothing half updated.
    this.memory = undefined;
    const since = memory && { surveys: memory.surveys, changed: withGone(changed!, memory.skills, index) };
    const observer = new Observer(index.targets, index.host, { index, since });
    const dirs = index.layout.projects.flatMap(({ real, problem }) => (problem ? [] : [real]));
    const [userViews, ...projectViews] = await Promise.all([
      observer.views(),
      ...dirs.map((dir) => observer.views(dir)),
    ]);

    const user = memory?.user ?? new Scope();
    const projects = new Map(dirs.map((dir) => [dir, memory?.projects.get(dir) ?? new Scope({ dir, user })]));
    const context = contextOf(index, findings);
    user.update(userViews, context, observer.touched);
    dirs.forEach((dir, at) => projects.get(dir)!.update(projectViews[at]!, context, observer.touched));
    this.memory = { skills: index.skills, surveys: observer.surveys, user, projects };
    return withoutRepeats([user, ...projects.values()].flatMap((scope) => scope.findings(context)));
  }
}
