import type { Host } from '../../disk/host';
import type { Harness } from '../../harnesses/harness';
import { HARNESSES } from '../../harnesses/registry';
import { type HarnessRoot, userRoots, variablesOf, withOwnRoot } from '../../harnesses/roots';
import type { Index } from '../index';
import type { Target } from '../index/layout';

/** A harness that can be listed or verified, whether or not the config names it. */
export interface Subject {
  id: string;
  name: string;
  /** Null when the config does not list it. */
  enabled: boolean | null;
  facts: Harness;
  roots: HarnessRoot[];
  /** The root that the config gives it. */
  ownRoot?: string;
  /** The surroundings in which its client reads those roots. */
  host: Host;
}

export function subjectOf({ id, name, enabled, facts, roots, env }: Target, host: Host): Subject {
  const recorded = Object.fromEntries(variablesOf(facts).map((variable) => [variable, env[variable]]));
  const ownRoot = roots.find(({ own, from }) => own && from === 'config')?.path;
  const own = withOwnRoot(facts, { ...host, env: { ...host.env, ...recorded } }, ownRoot);
  return { id, name, enabled, facts, roots, ownRoot, host: own };
}

/** The registry in its order, then the config's own targets. */
export function subjectsOf({ targets, host }: Index): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const facts of HARNESSES) {
    const { id, name } = facts;
    subjects.set(id, { id, name, enabled: null, facts, roots: userRoots(facts, host), host });
  }
  for (const target of targets) subjects.set(target.id, subjectOf(target, host));
  return [...subjects.values()];
}
