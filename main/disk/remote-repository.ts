// The remote is reached through a bare repository in the state folder. The library's own .git, if any, is never used.
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { type Address, checkRef, parseAddress } from '../core/source-address';
import type { Tree } from '../core/tree';
import * as git from './bare-repository';
import { erase, writeDurably } from './files';
import { gitReason } from './git';
import type { Places } from './host';
import { type Access, locate } from './snapshot';
import type { Remote } from '../core/remote-address';
import { hasRemoteCopy, remoteCopyPath, SKILLS_FOLDER } from './remote-copy';
import { Spill } from './spill';

const OUTGOING = 'refs/skillkeep/outgoing';

interface Outgoing {
  message: string;
  /** Folders below the library to empty. */
  removed: string[];
  skills: [place: string, tree: Tree][];
  /** One without a text is removed. */
  files: [path: string, text: string | undefined][];
}

/**
 * Throws unless there may be a repository at this address. Returns why that cannot be told, if the server does not answer
 * or wants a login that git lacks.
 */
export function askRemote(access: Access, url: string, places: Places): Promise<string | undefined> {
  const address = locate(parseAddress(url), access.host, places.folder);
  return git.inTemporaryRepository(access, async (local) => {
    try {
      const result = await git.contact(local, address, ['ls-remote'], ['HEAD']);
      if (!result.ok) throw git.unreachable(address, result);
      return undefined;
    } catch (error) {
      access.signal?.throwIfAborted();
      if (error instanceof git.Offline || error instanceof git.NoLogin) return error.message;
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        `The remote was not set. ${error.message} If the repository is yet to be made, make it first.`,
      );
    }
  });
}

/** What `git fast-import` reads to make one commit, a file at a time. */
function* importStream(committer: string, parent: string | undefined, outgoing: Outgoing): Generator<Buffer> {
  const data = (line: string, bytes: Buffer): Buffer =>
    Buffer.concat([Buffer.from(`${line}\ndata ${bytes.length}\n`), bytes, Buffer.from('\n')]);
  // Paths hold no control character or backslash, and for the rest JSON quotes as git does.
  const put = (file: string, bytes: Buffer, executable = false): Buffer =>
    data(`M ${executable ? 100755 : 100644} inline ${JSON.stringify(file)}`, bytes);
  const remove = (file: string): Buffer => Buffer.from(`D ${JSON.stringify(file)}\n`);
  yield data(`commit ${OUTGOING}\ncommitter ${committer}`, Buffer.from(outgoing.message));
  if (parent) yield Buffer.from(`from ${parent}\n`);
  for (const place of outgoing.removed) yield remove(`${SKILLS_FOLDER}/${place}`);
  for (const [place, tree] of outgoing.skills)
    for (const [file, { bytes, executable }] of tree) yield put(`${SKILLS_FOLDER}/${place}/${file}`, bytes, executable);
  for (const [file, text] of outgoing.files) yield text === undefined ? remove(file) : put(file, Buffer.from(text));
  yield Buffer.from('done\n');
}

export class RemoteRepository {
  /** Holds the trees of one exchange. */
  readonly spill: Spill;
  private readonly address: Address;
  private readonly branch: string;

  private constructor(
    readonly local: git.Repository,
    remote: Remote,
    places: Places,
  ) {
    this.spill = new Spill(local.folder);
    this.address = locate(parseAddress(remote.url), local.host, places.folder);
    this.branch = `refs/heads/${checkRef(remote.branch)}`;
  }

  /** A dry run fetches to a temporary repository that borrows the objects of the lasting one. */
  static async open<T>(
    { places, remote, dryRun, ...access }: Access & { places: Places; remote: Remote; dryRun?: boolean },
    work: (repository: RemoteRepository) => Promise<T>,
  ): Promise<T> {
    const folder = remoteCopyPath(places);
    const exists = hasRemoteCopy(places);
    const workIn = (local: git.Repository): Promise<T> => {
      const repository = new RemoteRepository(local, remote, places);
      return work(repository).finally(() => repository.spill.close());
    };
    if (!dryRun) {
      if (!exists) await git.initialise({ ...access, folder });
      return workIn({ ...access, folder });
    }
    return git.inTemporaryRepository(access, (local) => {
      if (exists) writeDurably(path.join(local.folder, 'objects/info/alternates'), `${path.join(folder, 'objects')}\n`);
      return workIn(local);
    });
  }

  /** The branch's commit, or undefined while the remote has no such branch. */
  async fetch(): Promise<string | undefined> {
    // Only the holder of the remote's lock gets here, so a ref lock is what a killed git left behind.
    for (const ref of ['head', 'outgoing']) {
      erase(path.join(this.local.folder, 'refs/skillkeep', `${ref}.lock`));
    }
    const refs = [`+${this.branch}:refs/skillkeep/head`];
    const result = await git.fetch(this.local, this.address, refs, '--no-write-fetch-head');
    if (result.ok) return git.commitOf(this.local, 'refs/skillkeep/head');
    if (git.isMissingRef(result)) return undefined;
    throw git.unreachable(this.address, result);
  }

  /** Every fetch leaves a pack, and the runner turns git's own upkeep off. It does nothing until that is due. */
  async tidy(): Promise<void> {
    await git.tryRun(this.local, ['-c', 'gc.auto=6700', '-c', 'gc.autoDetach=false', 'gc', '--auto', '--quiet']);
  }

  async descends(commit: string, ancestor: string): Promise<boolean> {
    return commit === ancestor || (await git.tryRun(this.local, ['merge-base', '--is-ancestor', ancestor, commit])).ok;
  }

  /** Builds the commit from the plan and not from the library, so that what is pushed is exactly what was checked for secrets. */
  async commit(parent: string | undefined, outgoing: Outgoing): Promise<string> {
    const configured = await git.tryRun(this.local, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']);
    const fallback = `Skillkeep <skillkeep@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
    const committer = configured.ok ? configured.stdout.toString().trim() : fallback;
    // --force lets our own scratch ref move. It has no bearing on the push.
    const command = ['-c', 'core.ignorecase=false', 'fast-import', '--quiet', '--force', '--done'];
    await git.run(this.local, command, importStream(committer, parent, outgoing));
    return (await git.commitOf(this.local, OUTGOING))!;
  }

  /** Never forced. False when another machine pushed first. */
  async push(commit: string): Promise<boolean> {
    const command = ['push', '--progress', '--porcelain', '--no-follow-tags'];
    const result = await git.contact(this.local, this.address, command, [`${commit}:${this.branch}`]);
    if (result.ok) return true;
    const rejection = /^!\t.*\t(.+)$/m.exec(result.stdout.toString())?.[1];
    if (!rejection) throw git.unreachable(this.address, result);
    if (/fetch first|non-fast-forward|failed to update ref|cannot lock ref|incorrect old value/.test(rejection))
      return false;
    throw new UserError(`${this.address.source} refused the push: ${gitReason(result)}.`);
  }
}
