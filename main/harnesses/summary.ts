import type { HarnessEntry } from '../../shared/commands/harnesses';
import type { Harness } from './harness';
import { type HarnessRoot, userRoots } from './roots';

export function ownRootOf(facts: Harness): HarnessRoot | undefined {
  return userRoots(facts, { home: '/', env: {}, platform: 'linux' }).find((root) => root.own);
}

/** That of its own root, which is the claim that a user relies on. */
export function provenanceOf(facts: Harness): HarnessEntry['provenance'] {
  const evidence = ownRootOf(facts)?.spec.evidence ?? facts.evidence.installSigns;
  return evidence ?? { how: 'config', source: 'The config', date: '' };
}

export function linksOf({ followsLinks }: Harness): HarnessEntry['links'] {
  if (followsLinks === 'unknown') return 'unknown';
  return followsLinks ? 'yes' : 'no';
}
