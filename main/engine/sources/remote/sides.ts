import path from 'node:path';
import { groupBy } from '../../../../shared/collections';
import { UserError } from '../../../../shared/errors';
import { byText, nameKey } from '../../../../shared/text';
import { filesOf, folderAt, type ListedFile, type Listing, listingOf, skillsIn } from '../../../core/source-listing';
import { sha256, type Tree } from '../../../core/tree';
import { commitSnapshot, type Snapshot } from '../../../disk/snapshot';
import { readFolders } from '../../../disk/source-skills';
import type { Agreed } from '../../../disk/source-records';
import { parseVersioned } from '../../../disk/versioned-json';
import { unfitPlace } from '../library';
import { SKILLS_FOLDER } from '../../../disk/remote-copy';
import type { RemoteRepository } from '../../../disk/remote-repository';
import { type Settings, SETTINGS_FILE, settingsFormat } from './settings';

export type RemoteSkill = Pick<Agreed, 'path' | 'signature' | 'commit'>;

/** What the remote's branch holds. */
export interface RemoteSide {
  snapshot: Snapshot;
  /** By key. */
  skills: Map<string, RemoteSkill>;
  /** By key, why it cannot be taken. It is not absent, so neither side is touched. */
  unusable: Map<string, string>;
  /** Absent until a first push. */
  settings?: Settings;
}

function signatureOf(files: Map<string, ListedFile>): string {
  const lines = [...files].map(([file, { id, executable }]) => `${file}\0${id}${executable ? 'x' : '-'}`);
  return sha256(lines.sort(byText).join('\0')).slice(0, 20);
}

export async function readRemote(repository: RemoteRepository, commit: string | undefined): Promise<RemoteSide> {
  const empty: Snapshot = { listing: new Map(), read: async () => [] };
  const snapshot = commit ? await commitSnapshot(repository.local, commit) : empty;
  const side: RemoteSide = { snapshot, skills: new Map(), unusable: new Map() };
  const library: Listing = folderAt(snapshot.listing, SKILLS_FOLDER) ?? new Map();
  const groupsOnly: Listing = new Map([...library].filter(([, { kind }]) => kind === 'folder'));
  for (const { path: place, inside } of skillsIn(groupsOnly)) {
    const key = nameKey(path.posix.basename(place));
    if (inside) continue;
    try {
      const twin = side.skills.get(key)?.path;
      const unfit = twin ? `${twin} and ${place} have one name` : unfitPlace(place);
      if (unfit) throw new UserError(unfit);
      const signature = signatureOf(filesOf(folderAt(library, place)!).files);
      side.skills.set(key, { path: place, signature, commit: commit! });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      side.unusable.set(key, error.message);
    }
  }
  const file = snapshot.listing.get(SETTINGS_FILE);
  if (file?.kind === 'file') {
    const [bytes] = await snapshot.read([file.id]);
    side.settings = parseVersioned(bytes!, `The remote's ${SETTINGS_FILE}`, settingsFormat);
  }
  return side;
}

const BATCH_BYTES = 4 * 2 ** 20;

const folderOf = (skill: RemoteSkill): string => `${SKILLS_FOLDER}/${skill.path}`;

function bytesIn(listing: Listing = new Map()): number {
  let bytes = 0;
  for (const entry of listing.values())
    bytes += entry.kind === 'folder' ? bytesIn(entry.entries) : entry.kind === 'file' ? entry.size : 0;
  return bytes;
}

type Wanted = [key: string, skill: RemoteSkill];

function* batchesOf({ listing }: Snapshot, wanted: readonly Wanted[]): Generator<Wanted[]> {
  for (let [from, to, bytes] = [0, 0, 0]; to < wanted.length;) {
    bytes += bytesIn(folderAt(listing, folderOf(wanted[to++]![1])));
    if (bytes < BATCH_BYTES && to < wanted.length) continue;
    yield wanted.slice(from, to);
    [from, bytes] = [to, 0];
  }
}

/** The content of skills at their commits, by key, held in the spill. One that cannot be read is left out. */
export async function treesOf(
  repository: RemoteRepository,
  { snapshot: head }: RemoteSide,
  wanted: Wanted[],
): Promise<Map<string, Tree>> {
  const trees = new Map<string, Tree>();
  for (const [commit, group] of groupBy(wanted, ([, skill]) => skill.commit)) {
    const snapshot = commit === head.commit ? head : await commitSnapshot(repository.local, commit);
    for (const batch of batchesOf(snapshot, group)) {
      const skills = await readFolders(
        snapshot,
        batch.map(([, skill]) => folderOf(skill)),
      );
      for (const [key, skill] of batch) {
        const read = skills.get(folderOf(skill))!;
        if ('tree' in read) trees.set(key, repository.spill.hold(read.tree));
      }
    }
  }
  return trees;
}

/** Why a skill cannot be pushed to this folder: another machine could not write it, or the remote has other files there. */
export function unfitToPush(
  side: RemoteSide,
  place: string,
  tree: Tree,
  emptied: ReadonlySet<string>,
): string | undefined {
  const unfit = unfitPlace(place);
  if (unfit) return unfit;
  try {
    filesOf(listingOf([...tree].map(([file, { size }]) => [file, { kind: 'file', id: '', size, executable: false }])));
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
  const names = place.split('/');
  let entry = side.snapshot.listing.get(SKILLS_FOLDER);
  for (const [index, name] of names.entries()) {
    const above = names.slice(0, index).join('/');
    if (!entry || emptied.has(above)) return undefined;
    const isSkill = index > 0 && side.skills.get(nameKey(names[index - 1]!))?.path === above;
    if (entry.kind !== 'folder' || isSkill) return `the remote's ${SKILLS_FOLDER}/${above} is in the way`;
    entry = entry.entries.get(name);
  }
  return entry && !emptied.has(place) ? `the remote's ${SKILLS_FOLDER}/${place} is in the way` : undefined;
}
