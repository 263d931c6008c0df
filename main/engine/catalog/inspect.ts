import type { ContextCost } from '../../../shared/commands/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { skippedIn } from '../../disk/projects';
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

  costs(): Map<string, ContextCost> {
    return this.memory?.user.costs() ?? new Map();
  }

  inspect({ index, changed }: Inspection): Finding[] {
    const memory = changed ? this.memory : undefined;
    // Gone while it is being changed, so that a failure leaves nothing half updated.
    this.memory = undefined;
    const since = memory && { surveys: memory.surveys, changed: withGone(changed!, memory.skills, index) };
    const observer = new Observer(index.targets, index.host, { index, since });
    const reachable = index.layout.projects.filter(({ problem }) => !problem);
    const dirs = reachable.map(({ real }) => real);
    const [userViews, ...projectViews] = [observer.views(), ...dirs.map((dir) => observer.views(dir))];

    const user = memory?.user ?? new Scope();
    const projects = new Map(dirs.map((dir) => [dir, memory?.projects.get(dir) ?? new Scope({ dir, user })]));
    const context = contextOf(index);
    user.update(userViews, context, observer.touched);
    reachable.forEach((project, at) =>
      projects.get(project.real)!.update(projectViews[at]!, context, observer.touched, skippedIn(project)),
    );
    this.memory = { skills: index.skills, surveys: observer.surveys, user, projects };
    return withoutRepeats([user, ...projects.values()].flatMap((scope) => scope.findings(context)));
  }
}
