import path from 'node:path';
import type { Harness } from '../harnesses/harness';
import { HARNESSES } from '../harnesses/registry';
import { userRoots } from '../harnesses/roots';
import { unlessFailing } from './files';
import { fs } from './fs';
import type { Host } from './host';
import { installCheck } from './installed';
import { isSkillFolder } from './library';

/** Harnesses that are installed, or whose own root holds someone's skills. */
export function detectHarnesses(host: Host): Harness[] {
  const isInstalled = installCheck(host);
  const taken = new Set<string>();
  return HARNESSES.filter((harness) => {
    const root = userRoots(harness, host).find(({ own }) => own)?.path;
    // Skills in a root that several read speak only for the first of them, and those in `.agents` for none.
    const isTelling =
      root !== undefined && !taken.has(root) && !/[/\\]\.?agents[/\\]/.test(root.slice(host.home.length));
    if (root) taken.add(root);
    const holdsSkills = (): boolean | undefined =>
      unlessFailing(() => fs.readdirSync(root!).some((name) => isSkillFolder(path.join(root!, name))));
    return isInstalled(harness) || (isTelling && holdsSkills());
  });
}
