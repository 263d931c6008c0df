// The `.git` of a skill that is a clone. Deleting the skill through a link deletes it too, unpushed commits and all.
import path from 'node:path';
import { LIMITS } from '../core/limits';
import type { Shaped } from '../core/shape';
import { type Manifest, treeFile } from '../core/tree';
import type { Storable } from './archive';
import { lstat, unlessAbsent } from './files';
import { fs } from './fs';
import type { Host } from './host';
import type { Listing } from './listing';
import { stampOf } from './stamp';
import { readListed, shapeIn } from './tree';

/** What git changes with every commit, branch and stash. */
export const REF_ENTRIES = ['HEAD', 'packed-refs', 'refs', 'config'];

export function gitEntriesOf({ ignored }: Listing): string[] {
  return ignored.filter((entry) => path.posix.basename(entry) === '.git');
}

export function gitEntryAbove(file: string): string {
  return file.replace(/(^|\/)(\.git)\/.*/, '$1$2');
}

type Found = Pick<Listing, 'stats' | 'folders'>;

/** Undefined past the limit. */
export function listClone(skill: string, entries: readonly string[]): Found | undefined {
  const found: Found = { stats: new Map(), folders: new Map([['', fs.statSync(skill)]]) };
  let bytes = 0;
  const visit = (entry: string): boolean => {
    const stats = entry.endsWith('.lock') ? undefined : lstat(path.join(skill, entry));
    if (stats?.isFile()) {
      found.stats.set(entry, stats);
      bytes += stats.size;
    }
    if (!stats?.isDirectory()) return bytes <= LIMITS.gitBytes && found.stats.size <= LIMITS.gitFiles;
    found.folders.set(entry, stats);
    return (unlessAbsent(() => fs.readdirSync(path.join(skill, entry))) ?? []).every((name) =>
      visit(`${entry}/${name}`),
    );
  };
  return entries.every(visit) ? found : undefined;
}

/** Changes when a commit is made, and not when git merely looks at the clone. */
export function refsStamp(skill: string, gitEntries: readonly string[]): string {
  const refs = gitEntries.flatMap((git) =>
    lstat(path.join(skill, git))?.isFile() ? [git] : REF_ENTRIES.map((name) => `${git}/${name}`),
  );
  return stampOf({ stats: listClone(skill, refs)?.stats ?? new Map(), folders: new Map() });
}

/** Git never changes a file that is named after its content. */
const NAMED_BY_CONTENT = /\/objects\/(.+\/)?(pack-)?[\da-f]{38,}(\.\w+)?$/;

/** Undefined past the limit. Objects that `stored` has are not read again. Throws `UnreadableTree` while git writes. */
export function readClone(
  skill: string,
  gitEntries: readonly string[],
  stored: Manifest | undefined,
  host: Host,
): Shaped<Storable> | undefined {
  const found = listClone(skill, gitEntries);
  if (!found) return undefined;
  const files = [...found.stats].map(([file, stats]) => {
    const known = NAMED_BY_CONTENT.test(file) ? stored?.get(file) : undefined;
    return [file, known ?? treeFile(readListed(skill, file, stats, false), (stats.mode & 0o100) !== 0)] as const;
  });
  return { files: new Map(files), shape: shapeIn(found, host) };
}
