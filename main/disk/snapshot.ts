import fs from 'node:fs';
import path from 'node:path';
import { errorCode, UserError } from '../../shared/errors';
import { isIgnored } from '../core/ignored';
import { LIMITS } from '../core/limits';
import { type Address, checkFolder, checkRef } from '../core/source-address';
import { listingOf, type Listing } from '../core/source-listing';
import {
  contact,
  fetchCommit,
  inTemporaryRepository,
  listCommit,
  readBlobs,
  unreachable,
  type Repository,
} from './bare-repository';
import { git } from './git';
import { expandPath, type Host } from './host';

/** A source at one moment. Content is read only for the skills that are asked for. */
export interface Snapshot {
  commit?: string;
  listing: Listing;
  read(ids: readonly string[]): Promise<Buffer[]>;
  /** Skills that a site lists and could not give, by folder, each with a clause that says why. */
  problems?: ReadonlyMap<string, string>;
  /** What to tell the person about the source as a whole. */
  notes?: string[];
}

export type Access = Omit<Repository, 'folder'>;

const MAX_FOLDER_ENTRIES = 500_000;

export async function commitSnapshot(repository: Repository, commit: string): Promise<Snapshot> {
  const listing = listingOf(await listCommit(repository, commit));
  return { commit, listing, read: (ids) => readBlobs(repository, ids) };
}

function reading<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new UserError(`Cannot read ${(error as NodeJS.ErrnoException).path} (${errorCode(error)}).`);
  }
}

function listFolder(top: string): Listing {
  let seen = 0;
  const list = (folder: string, depth: number): Listing => {
    const listing: Listing = new Map();
    for (const name of fs.readdirSync(folder)) {
      if (isIgnored(name)) continue;
      if (++seen > MAX_FOLDER_ENTRIES || depth > 2 * LIMITS.depth) {
        throw new UserError(`${top} is too large or too deep to search. Name the folder that holds the skills.`);
      }
      const id = path.join(folder, name);
      const stats = fs.lstatSync(id);
      if (stats.isDirectory()) listing.set(name, { kind: 'folder', entries: list(id, depth + 1) });
      else if (stats.isSymbolicLink()) listing.set(name, { kind: 'link', target: fs.readlinkSync(id) });
      else if (stats.isFile())
        listing.set(name, { kind: 'file', id, size: stats.size, executable: !!(stats.mode & 0o100) });
    }
    return listing;
  };
  return reading(() => list(top, 0));
}

async function folderSnapshot(folder: string, host: Host): Promise<Snapshot> {
  const listing = listFolder(folder);
  // Only a question that no setting of that repository can answer by running a program.
  const head = fs.existsSync(path.join(folder, '.git'))
    ? await git(['rev-parse', '--verify', '--quiet', 'HEAD'], { host, cwd: folder })
    : undefined;
  return {
    commit: head?.ok ? head.stdout.toString().trim() : undefined,
    listing,
    read: async (ids) => reading(() => ids.map((id) => fs.readFileSync(id))),
  };
}

function isBare(folder: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => fs.existsSync(path.join(folder, name)));
}

/** A folder's address as git needs it. A relative one starts at `base`. */
export function locate(address: Address, host: Host, base: string): Address {
  return address.local ? { ...address, url: expandPath(address.url, host, base) } : address;
}

/** A folder is read as it stands, unless a ref is named. Anything else is fetched to a temporary repository. */
export async function withSnapshot<T>(
  access: Access,
  address: Address,
  ref: string | undefined,
  work: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  if (address.local) {
    if (!reading(() => fs.statSync(address.url, { throwIfNoEntry: false }))?.isDirectory()) {
      throw new UserError(`There is no folder at ${address.url}.`);
    }
    if (!ref && !isBare(address.url)) return work(await folderSnapshot(address.url, access.host));
  }
  return inTemporaryRepository(access, async (repository) => {
    const commit = await fetchCommit(repository, address, ref && checkRef(ref));
    return work(await commitSnapshot(repository, commit));
  });
}

/** Splits `feature/x/skills/pdf` at the end of a branch or tag that the repository has. */
export function splitRefAndPath(
  access: Access,
  address: Address,
  both: string,
): Promise<{ ref: string; path: string }> {
  return inTemporaryRepository(access, async (repository) => {
    const result = await contact(repository, address, ['ls-remote', '--heads', '--tags'], []);
    if (!result.ok) throw unreachable(address, result);
    const refs = [...result.stdout.toString().matchAll(/\trefs\/(?:heads|tags)\/(.+)/g)].map((match) => match[1]!);
    const ref = refs.findLast((name) => `${both}/`.startsWith(`${name}/`)) ?? both.split('/')[0]!;
    return { ref: checkRef(ref), path: checkFolder(both.slice(ref.length)) };
  });
}
