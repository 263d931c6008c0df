import { UserError } from '../../shared/errors';
import { assemble, type Assembled, plain } from '../core/assembly/assemble';
import { type Reading, together } from '../core/assembly/reading';
import { Source } from '../core/assembly/source';
import type { Origin } from '../core/origins';
import { treeFile, type TreeFile } from '../core/tree';
import type { Snapshot } from './snapshot';

/** `problem` is a clause. */
export type ReadSkill = Assembled | { problem: string };

const MAX_BYTES = 1000 * 2 ** 20;

/** Each step is one request for all the skills, and a file that several share is held once. */
async function readAll<Wanted extends { path: string }>(
  snapshot: Snapshot,
  wanted: readonly Wanted[],
  reading: (source: Source, one: Wanted) => Reading<Assembled>,
): Promise<ReadSkill[]> {
  const contents = new Map<string, TreeFile>();
  const source = new Source(snapshot.listing, contents);
  const work = together(
    wanted.map(function* (one) {
      const problem = snapshot.problems?.get(one.path);
      if (problem) throw new UserError(problem);
      return yield* reading(source, one);
    }),
  );
  let bytes = 0;
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value.map((read) => (read instanceof UserError ? { problem: read.message } : read));
    const sizes = new Map(step.value.flatMap(({ id, size }) => (contents.has(id) ? [] : [[id, size] as const])));
    for (const size of sizes.values()) bytes += size;
    if (bytes > MAX_BYTES) {
      throw new UserError('The skills come to over 1,000 MB. Take one folder at a time.', {
        advice: 'Name it with --path.',
      });
    }
    const ids = [...sizes.keys()];
    const read = ids.length > 0 ? await snapshot.read(ids) : [];
    for (const [index, id] of ids.entries()) contents.set(id, treeFile(read[index]!));
  }
}

async function byFolder(
  snapshot: Snapshot,
  folders: Iterable<string>,
  reading: typeof plain,
): Promise<Map<string, ReadSkill>> {
  const wanted = [...folders].map((path) => ({ path }));
  const skills = await readAll(snapshot, wanted, (source, { path }) => reading(source, path));
  return new Map(wanted.map(({ path }, index) => [path, skills[index]!]));
}

/** By folder, each with all that it needs. */
export function readSkills(snapshot: Snapshot, folders: Iterable<string>): Promise<Map<string, ReadSkill>> {
  return byFolder(snapshot, folders, assemble);
}

/** By folder, exactly as each lies there. */
export function readFolders(snapshot: Snapshot, folders: Iterable<string>): Promise<Map<string, ReadSkill>> {
  return byFolder(snapshot, folders, plain);
}

/** In order, each put together as it was when its origin was written. */
export function readAsRecorded(
  snapshot: Snapshot,
  origins: readonly Pick<Origin, 'path' | 'assembly'>[],
): Promise<ReadSkill[]> {
  return readAll(snapshot, origins, (source, { path, assembly }) =>
    assembly ? assemble(source, path, assembly) : plain(source, path),
  );
}
