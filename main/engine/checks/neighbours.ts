import fs from 'node:fs';
import path from 'node:path';
import type { Lack } from '../../../shared/findings/checks';
import { nameKey } from '../../../shared/text';
import type { Need } from '../../checks/needs';
import { EVERY_READER } from '../../checks/skill';
import { realPath } from '../../disk/files';
import type { Host } from '../../disk/host';
import { projectRoots, userRoots } from '../../harnesses/roots';
import type { World } from '../world';
import { hasAtUserScope, hasSkill, lackOf, lacksInLibrary, missingFile, type Installed } from './dependencies';

/** The project roots that the harness reads along with this folder. Undefined if it does not read the folder. */
function rootsBeside(harness: Installed, folder: string): string[] | undefined {
  if (harness.roots.some((root) => root.path === folder)) return [];
  for (const project of [path.dirname(folder), path.dirname(path.dirname(folder))]) {
    const roots = projectRoots(harness.facts, project).map((root) => root.path);
    if (roots.includes(folder)) return roots;
  }
  return undefined;
}

/** Judges the needs of skills wherever they lie: in the library, in a harness's root, or in a plain folder. */
export class Neighbours {
  private readonly enabled: Installed[];
  private readonly everyone: Installed[];

  constructor(
    host: Host,
    private readonly world: World | undefined,
    /** The names of the skills that are checked together, and so presumably installed together. */
    private readonly together: ReadonlySet<string>,
  ) {
    this.enabled = world?.targets.filter(({ enabled }) => enabled) ?? [];
    this.everyone = EVERY_READER.map((reader) => ({ ...reader, roots: userRoots(reader.facts, host) }));
  }

  lacks(folder: string, needs: readonly Need[]): Lack[] {
    const { world, enabled } = this;
    const skill = world?.skills.get(nameKey(path.basename(folder)));
    if (world && skill?.real === realPath(folder) && enabled.length > 0) return lacksInLibrary(world, skill, needs);

    const parent = path.dirname(folder);
    const candidates = enabled.length > 0 ? enabled : this.everyone;
    const reading = candidates.filter((harness) => rootsBeside(harness, parent));
    const readers = reading.length > 0 ? reading : candidates;
    return needs.flatMap((need) => {
      const sibling = path.join(parent, need.name);
      if (need.inside === undefined ? hasSkill(parent, need.name) : fs.existsSync(sibling)) return missingFile(need, sibling);
      if (reading.length === 0 && need.inside === undefined && this.together.has(nameKey(need.name))) return [];
      const without = readers.filter(
        (harness) =>
          !hasAtUserScope(harness, need.name, world) && !rootsBeside(harness, parent)?.some((root) => hasSkill(root, need.name)),
      );
      if (enabled.length > 0) return lackOf(need, without);
      // With no config there is no telling which harnesses matter, so one that has it is enough.
      return without.length < readers.length ? [] : lackOf(need, without).map((lack) => ({ ...lack, names: [] }));
    });
  }
}
