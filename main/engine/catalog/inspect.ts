import type { Finding } from '../../../shared/findings/finding';
import { projectsOf } from '../../disk/projects';
import type { RootSurvey } from '../../disk/root-survey';
import type { Inspection } from '../feature';
import type { Session } from '../session';
import type { World } from '../world';
import { contextOf } from './context';
import { Observer } from './observer';
import { Scope } from './scope';

interface Memory {
  settings: string;
  skills: World['skills'];
  surveys: ReadonlyMap<string, RootSurvey>;
  user: Scope;
  projects: Map<string, Scope>;
}

/** A daemon's last inspection, so that the next looks only at what changed. */
const memories = new WeakMap<Session, Memory>();

/** Projects that share a repository see the same trouble. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.toReversed().map((finding) => [finding.id, finding])).values()].reverse();
}

/** The library is relisted at the start of a pass, which names what changed only at its end. */
function withGone(changed: ReadonlySet<string>, before: World['skills'], { skills }: World): ReadonlySet<string> {
  return before === skills ? changed : new Set([...changed, ...[...before.keys()].filter((key) => !skills.has(key))]);
}

export async function inspect({ session, world, findings, changed, daemon }: Inspection): Promise<Finding[]> {
  const { host, config, places, targets } = world;
  const settings = JSON.stringify([config, world.library.real]);
  const earlier = daemon ? memories.get(session) : undefined;
  const memory = changed && earlier?.settings === settings ? earlier : undefined;
  // Gone while it is being changed, so that a failure leaves nothing half updated.
  if (daemon) memories.delete(session);

  const since =
    memory && changed ? { surveys: memory.surveys, changed: withGone(changed, memory.skills, world) } : undefined;
  const observer = new Observer(targets, host, { world, since });
  const dirs = projectsOf(config, host, places).flatMap(({ real, problem }) => (problem ? [] : [real]));
  const [userViews, ...projectViews] = await Promise.all([observer.views(), ...dirs.map((dir) => observer.views(dir))]);
  const user = memory?.user ?? new Scope();
  const projects = new Map(dirs.map((dir) => [dir, memory?.projects.get(dir) ?? new Scope({ dir, user })]));

  const context = contextOf(world, findings);
  user.update(userViews, context, observer.touched);
  dirs.forEach((dir, index) => projects.get(dir)!.update(projectViews[index]!, context, observer.touched));
  if (daemon) memories.set(session, { settings, skills: world.skills, surveys: observer.surveys, user, projects });
  return withoutRepeats([user, ...projects.values()].flatMap((scope) => scope.findings(context)));
}
