import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { readHeader } from '../../core/header';
import { LIMITS } from '../../core/limits';
import { sourceName } from '../../core/origins';
import { folderAt, skillsIn } from '../../core/source-listing';
import { didYouMean } from '../../core/suggest';
import { isSkillFile } from '../../core/tree';
import type { Snapshot } from '../../disk/snapshot';

/** A skill that a source holds. `aside` says why it is taken only when named. */
export interface Candidate {
  name: string;
  path: string;
  description: string;
  aside?: string;
}

const SPECIFIED_NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{Nd}]+)*$/u;
const TEST_DATA = /(^|\/)(_*fixtures_*|testdata)\//i;

/** Where two folders claim a name, the one outside dot folders and nearest the top is the published one. */
function rank(folder: string): number {
  return folder === '.' ? 0 : (/(^|\/)\./.test(folder) ? 1000 : 0) + folder.split('/').length;
}

export async function candidatesIn(snapshot: Snapshot, source: string, below = '.'): Promise<Candidate[]> {
  const listing = folderAt(snapshot.listing, below);
  if (!listing) throw new UserError(`${source} has no folder called ${below}.`);
  const found = skillsIn(listing, below).sort((a, b) => rank(a.path) - rank(b.path));
  if (found.length > LIMITS.skillsPerLibrary) throw new UserError(`${source} has more skills than a library can hold.`);

  const ids = found.map(({ path: folder }) => {
    const entry = [...folderAt(snapshot.listing, folder)!].find(([name]) => isSkillFile(name))?.[1];
    return entry?.kind === 'file' && entry.size <= LIMITS.bytesPerSkill ? entry.id : undefined;
  });
  const readable = [...new Set(ids.filter((id) => id !== undefined))];
  const headers = new Map((await snapshot.read(readable)).map((bytes, index) => [readable[index], readHeader(bytes)]));

  const taken = new Map<string, string>();
  return found.map(({ path: folder, inside }, index) => {
    const { name: declared = '', description = '' } = headers.get(ids[index]) ?? {};
    // Some harnesses skip a skill whose folder is not called what its frontmatter says.
    const name = SPECIFIED_NAME.test(declared)
      ? declared
      : path.posix.basename(folder === '.' ? sourceName(source) : folder);
    const rival = taken.get(nameKey(name));
    let aside: string | undefined;
    if (inside) aside = `it comes with the skill in ${inside === '.' ? 'the top folder' : inside}`;
    else if (TEST_DATA.test(folder.slice(below === '.' ? 0 : below.length))) aside = 'it is test data';
    else if (rival) aside = `${rival} has the same name`;
    else taken.set(nameKey(name), folder);
    return { name, path: folder, description, aside };
  });
}

/** Finds a candidate by its path, its name or its folder's name. */
export function candidateFinder(candidates: readonly Candidate[]): (typed: string) => Candidate | undefined {
  const preferred = [...candidates].sort((a, b) => Number(Boolean(a.aside)) - Number(Boolean(b.aside))).reverse();
  const byPath = new Map(candidates.map((candidate) => [candidate.path, candidate]));
  const byName = new Map([
    ...preferred.map((candidate) => [nameKey(path.posix.basename(candidate.path)), candidate] as const),
    ...preferred.map((candidate) => [nameKey(candidate.name), candidate] as const),
  ]);
  return (typed) => byPath.get(typed) ?? byName.get(nameKey(typed.trim()));
}

export function pick(candidates: readonly Candidate[], names: readonly string[], source: string): Set<Candidate> {
  const find = candidateFinder(candidates);
  const unknown = (typed: string): never => {
    const hint = didYouMean(typed, new Set(candidates.map(({ name }) => name)));
    throw new UserError(`${source} has no skill called ${typed}.${hint}`, {
      advice: hint ? undefined : 'List them with --dry-run.',
    });
  };
  return new Set(names.map((typed) => find(typed) ?? unknown(typed)));
}
