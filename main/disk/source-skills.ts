import { UserError } from '../../shared/errors';
import type { Contents } from '../../shared/source-contents';
import type { Assembly } from '../core/origins';
import { buildsOf } from '../core/source-builds';
import { filesOf, folderAt, type ListedFile } from '../core/source-listing';
import { treeFile, type Tree, type TreeFile } from '../core/tree';
import type { Snapshot } from './snapshot';

/** `assembly` belongs in the skill's origin. `left` has the paths of `leftOut`. `problem` is a clause. */
export type ReadSkill = (Contents & { tree: Tree; assembly?: Assembly; left: string[] }) | { problem: string };

const LFS_POINTER = /^version https:\/\/git-lfs\./;
const MAX_BYTES = 1000 * 2 ** 20;

/** By folder. One request reads them all, and a file that several share is held once. */
export async function readSkills(snapshot: Snapshot, folders: Iterable<string>): Promise<Map<string, ReadSkill>> {
  const skills = new Map<string, ReadSkill>();
  const listed = new Map<string, { files: Map<string, ListedFile>; left: string[] }>();
  const sizes = new Map<string, number>();
  for (const folder of folders) {
    try {
      const skill = filesOf(folderAt(snapshot.listing, folder) ?? new Map());
      for (const { id, size } of skill.files.values()) sizes.set(id, size);
      listed.set(folder, skill);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      skills.set(folder, { problem: error.message });
    }
  }
  if ([...sizes.values()].reduce((sum, size) => sum + size, 0) > MAX_BYTES) {
    throw new UserError('The skills come to over 1,000 MB. Take one folder at a time.', {
      advice: 'Name it with --path.',
    });
  }
  const ids = [...sizes.keys()];
  const contents = new Map((await snapshot.read(ids)).map((bytes, index) => [ids[index], treeFile(bytes)]));
  for (const [folder, { files, left }] of listed) {
    const tree = new Map<string, TreeFile>();
    for (const [file, { id, executable }] of files) tree.set(file, { ...contents.get(id)!, executable });
    const pointers = [...tree].filter(([, { bytes }]) => LFS_POINTER.test(bytes.toString('latin1', 0, 40)));
    const leftOut = [
      ...left.map((path) => ({ path, why: 'dead-link' as const })),
      ...pointers.map(([path]) => ({ path, why: 'lfs' as const })),
    ];
    const builds = buildsOf(snapshot.listing, folder);
    const rest = { brought: [], rewritten: [], caveats: [], left: leftOut.map(({ path }) => path) };
    skills.set(folder, { tree, leftOut, builds, ...rest });
  }
  return skills;
}
