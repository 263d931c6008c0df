import type { Stats } from 'node:fs';
import path from 'node:path';
import { errorCode, UserError } from '../../shared/errors';
import { nameKey } from '../../shared/text';
import { isIgnoreFile } from '../core/local';
import { foldersOf, modesOf, type Shaped } from '../core/shape';
import {
  inTheWayOf,
  isBehind,
  isSkillFile,
  parentsOf,
  sha256,
  type Tree,
  type TreeFile,
  treeWhere,
} from '../core/tree';
import { build, type Built, keepsExecutable, withMode, writeNew } from './build';
import { ChangedMeanwhile, isStillThere, type Present, recheck } from './containers/present';
import { lstat, realPath, removeIfEmpty, rename, signature, stat, unlessFailing, writeDurably } from './files';
import { extensions, fs } from './fs';
import type { Host } from './host';
import { emptyListing, innerTwins } from './listing';
import { isAlias } from './spelling';
import type { Staging } from './staging';
import type { Scan } from './tree';

/** The stats of a folder's files after a write, and of its folders too if nobody else can have touched them. */
export type Written = Pick<Built, 'stats'> & Partial<Pick<Built, 'folders'>>;

/** The disk, or the account, cannot make links there. */
export class LinksUnsupported extends UserError {}

const NO_LINKS = new Set(['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EISDIR']);

const withParents = (relative: string): string[] => [relative, ...parentsOf(relative)];

type Scanned = Pick<Scan, 'files' | 'stats' | 'folders' | 'links' | 'local' | 'rule'>;

/**
 * Removes the links in a folder, and returns them. With `through`, only those behind which a file would be deleted,
 * or would differ from the file of the same skill that it is. Nothing is deleted behind a link, so the link goes instead.
 */
function dropLinks(folder: string, tree: Tree, scan: Scanned, through: boolean): Set<string> {
  if (scan.links.size === 0) return new Set();
  const twins = innerTwins(folder, scan);
  const parts = (relative: string): boolean =>
    !tree.has(relative) ||
    (twins.has(relative) && tree.get(relative)!.digest !== tree.get(twins.get(relative)!)?.digest);
  const losing = new Set([...scan.files.keys()].filter(parts).flatMap(withParents));
  const dropped = new Set<string>();
  // Outermost links come first in the scan.
  for (const link of scan.links.keys()) {
    const isGone = parentsOf(link).some((parent) => dropped.has(parent));
    if (!isGone && through && !losing.has(link)) continue;
    if (!isGone) fs.unlinkSync(folder + path.sep + link);
    dropped.add(link);
  }
  return dropped;
}

/** Fills or empties one path. A harness that is reading sees whole files at every moment. */
export class Writer {
  /** Copies of one tree that were built beforehand, in the state folder's stage. */
  spare?: { tree: Tree; copies: Built[] };
  /** While it is set, takes the folders that had to be made, outermost first, so that undo can remove them. */
  madeFolders?: string[];

  constructor(
    private readonly host: Host,
    private readonly staging: Staging,
  ) {}

  makeFolder(folder: string, mode?: number): void {
    if (stat(folder)) return;
    this.makeFolder(path.dirname(folder));
    fs.mkdirSync(folder, { recursive: true, mode });
    this.madeFolders?.push(folder);
  }

  /** With `through`, files behind links inside it are updated in place. Local files are left alone. */
  putTree(folder: string, tree: Shaped, present: Present, through = false): Written {
    if (present.kind === 'folder') return this.update(folder, tree, present.content, through);
    this.makeFolder(path.dirname(folder));
    const whole = this.staging.use(path.dirname(folder), (stage) => {
      if (stage.exposed) return undefined;
      const spare = stage.isOwn && this.spare?.tree === tree.files ? this.spare.copies.at(-1) : undefined;
      const { folder: staged, stats, folders } = spare ?? build(stage.next(), tree);
      this.moveIn(staged, folder, present);
      if (spare) this.spare!.copies.pop();
      // The move changed its ctime. Had anyone added to it since, the mtime would differ too.
      const top = fs.lstatSync(folder);
      return top.mtimeMs === folders.get('')!.mtimeMs ? { stats, folders: folders.set('', top) } : { stats };
    });
    if (whole) return whole;
    this.remove(folder, present);
    fs.mkdirSync(folder);
    return this.update(folder, tree, { ...emptyListing(), files: new Map() }, false);
  }

  putLink(link: string, target: string, present: Present): void {
    if (present.kind === 'absent') {
      this.makeFolder(path.dirname(link));
      return this.makeLink(link, target);
    }
    if (present.kind === 'folder' && present.content.leftovers) {
      throw new UserError(`${link} holds files that Skillkeep never deletes, such as .git. Move them away first.`);
    }
    this.staging.use(path.dirname(link), (stage) => {
      if (stage.exposed) {
        this.remove(link, present);
        return this.makeLink(link, target);
      }
      const staged = stage.next();
      this.makeLink(staged, target);
      this.moveIn(staged, link, present);
    });
  }

  /** Removes only what was seen, and nothing behind a link. A folder stays if it holds leftovers. */
  remove(file: string, present: Present): void {
    if (present.kind === 'absent') return;
    if (present.kind !== 'folder') {
      this.expect(file, present);
      // On Windows this also removes a junction, live or dead, without entering it.
      return fs.unlinkSync(file);
    }
    const scan = present.content;
    const movedOut =
      !scan.leftovers &&
      this.staging.use(path.dirname(file), (stage) => {
        if (stage.exposed) return false;
        const staged = stage.next();
        this.expect(file, present);
        rename(file, staged, this.host);
        this.staging.discard(staged);
        return true;
      });
    if (movedOut) return;
    this.expect(file, present);
    // Without their .gitignore, local files would pass for the text of whatever skill comes here next.
    const files = treeWhere(scan.files, (relative) => scan.local.length > 0 && isIgnoreFile(relative));
    this.update(file, { files }, scan, false);
    unlessFailing(() => fs.rmdirSync(file));
  }

  /** Replaces one file of a skill whole. `make` writes the new one at the path that it is given. */
  putFile(skill: string, file: string, expected: Stats | undefined, make: (staged: string) => void): void {
    this.staging.use(path.dirname(skill), (stage) => {
      const staged = stage.next();
      make(staged);
      recheck(file, signature(lstat(file)) === signature(expected));
      rename(staged, file, this.host);
    });
  }

  /** Replaces a file whole and durably. It keeps its permissions, and a new one gets `mode`. */
  putBytes(file: string, bytes: Buffer, present: Present, mode?: number): void {
    const isNew = present.kind !== 'file';
    if (isNew) this.remove(file, present);
    this.makeFolder(path.dirname(file));
    const temporary = this.clearTemporary(file);
    writeDurably(file, bytes, mode, {
      temporary,
      beforeRename: () => this.expect(file, isNew ? { kind: 'absent' } : present),
    });
    if (isNew) withMode(file, fs.lstatSync(file), mode);
  }

  /** Each file has one temporary name, so that what a killed write left can be found. */
  clearTemporary(file: string): string {
    const temporary = path.join(path.dirname(file), `.skillkeep-${sha256(file).slice(0, 12)}.tmp`);
    if (lstat(temporary)) fs.unlinkSync(temporary);
    return temporary;
  }

  private expect(file: string, present: Present): void {
    recheck(file, isStillThere(file, present));
  }

  private makeLink(link: string, target: string): void {
    try {
      // A junction needs no privilege on Windows, but can only lead to a folder. Other systems ignore the type.
      const isFile = stat(path.resolve(path.dirname(link), target))?.isFile();
      fs.symlinkSync(target, link, isFile ? 'file' : 'junction');
    } catch (error) {
      const code = errorCode(error) ?? '';
      if (NO_LINKS.has(code)) throw new LinksUnsupported(`links cannot be made there (${code})`);
      throw code === 'EEXIST' ? new ChangedMeanwhile(link) : error;
    }
    // Windows will make a junction to a network or WSL path, which then leads nowhere.
    if (path.isAbsolute(target) && !unlessFailing(() => stat(link)) && stat(target)) {
      fs.unlinkSync(link);
      throw new LinksUnsupported('links made there cannot be followed');
    }
  }

  private moveIn(staged: string, destination: string, present: Present): void {
    this.expect(destination, present);
    if (present.kind === 'absent') return rename(staged, destination, this.host);
    try {
      extensions().swapSync(staged, destination);
    } catch (error) {
      if (!['EINVAL', 'ENOSYS', 'ENOTSUP'].includes(errorCode(error) ?? '')) throw error;
      // This disk cannot exchange two entries, so the skill is missing for a moment.
      rename(destination, `${staged}-old`, this.host);
      rename(staged, destination, this.host);
      staged = `${staged}-old`;
    }
    this.staging.discard(staged);
  }

  /**
   * Renames the entries that the new content spells differently, where the disk takes both spellings for one. A folder that
   * holds leftovers would otherwise keep its old spelling, and a file would be missing for a moment.
   */
  private respell(folder: string, content: Shaped, folders: Set<string>, scan: Scanned): Scanned {
    const arriving = [...Array.from(folders, (entry) => entry.slice(0, -1)), ...content.files.keys()].filter(
      (entry) => entry && !scan.folders.has(entry) && !scan.stats.has(entry),
    );
    if (arriving.length === 0) return scan;
    const had = new Map([...scan.folders.keys(), ...scan.stats.keys()].map((entry) => [nameKey(entry), entry]));
    const isLinked = (entry: string): boolean =>
      [...scan.links.keys()].some((link) => isBehind(link)(entry) || isBehind(entry)(link));
    // Folders come first, and outermost first, so each entry's own folder has its new spelling by now.
    for (const entry of arriving) {
      const before = had.get(nameKey(entry));
      if (before === undefined || isLinked(before)) continue;
      const old = path.posix.join(entry, '..', path.posix.basename(before));
      const [from, to] = [path.join(folder, old), path.join(folder, entry)];
      if (scan.stats.has(old) !== content.files.has(entry) || !isAlias(to, from)) continue;
      const moving = [...scan.stats].filter(([file]) => isBehind(old)(file));
      for (const [file, seen] of moving)
        recheck(path.join(folder, file), signature(stat(path.join(folder, file))) === signature(seen));
      rename(from, to, this.host);
      const moved = <T>(entries: ReadonlyMap<string, T>): Map<string, T> =>
        new Map([...entries].map(([at, value]) => [isBehind(old)(at) ? entry + at.slice(old.length) : at, value]));
      scan = { ...scan, files: moved(scan.files), stats: moved(scan.stats), folders: moved(scan.folders) };
      // The rename changed a file's ctime. If anything else differs, someone has written, and the old stats say so.
      const [seen, now] = [scan.stats.get(entry), lstat(to)];
      if (seen && now?.size === seen.size && now.mtimeMs === seen.mtimeMs) scan.stats.set(entry, now);
    }
    return scan;
  }

  private update(folder: string, content: Shaped, found: Scanned, through: boolean): Written {
    const folders = foldersOf(content);
    const scan = this.respell(folder, content, folders, found);
    const { files: tree, shape } = content;
    const modeOf = modesOf(shape);
    const stats = new Map(scan.stats);
    const at = (relative: string): string => folder + path.sep + relative;
    const expectFile = (relative: string): void => {
      recheck(at(relative), signature(stat(at(relative))) === signature(stats.get(relative)));
    };
    const removeFile = (relative: string): void => {
      expectFile(relative);
      fs.unlinkSync(at(relative));
      stats.delete(relative);
    };

    const unlinked = dropLinks(folder, tree, scan, through);
    for (const relative of unlinked.size > 0 ? scan.stats.keys() : []) {
      if (withParents(relative).some((part) => unlinked.has(part))) stats.delete(relative);
    }

    const isCurrent = (relative: string, file: TreeFile): boolean => {
      const old = stats.has(relative) ? scan.files.get(relative) : undefined;
      // An undo can bring back, as text, a file that has been local since.
      if (!old && scan.local.length > 0 && scan.rule.covers(relative)) return lstat(at(relative)) !== undefined;
      return old?.digest === file.digest && old.executable === file.executable;
    };
    const isLinked = (relative: string): boolean =>
      scan.links.size > 0 && withParents(relative).some((part) => scan.links.has(part) && !unlinked.has(part));
    const twins = innerTwins(folder, scan);
    const isWritten = (relative: string): boolean => !twins.has(relative) || !isLinked(relative);
    const changed = [...tree].filter(([relative, file]) => isWritten(relative) && !isCurrent(relative, file));
    const obsolete = [...stats.keys()].filter((relative) => !tree.has(relative));
    const isInTheWay = inTheWayOf(changed.map(([relative]) => relative));
    for (const relative of obsolete) if (isSkillFile(relative) || isInTheWay(relative)) removeFile(relative);
    const unwanted = [...scan.folders.keys()].filter((old) => old && !folders.has(`${old}/`) && !isLinked(old));
    const pruneFolders = (): void => removeIfEmpty(unwanted.map(at));
    const shapeFolders = (): void => {
      for (const entry of folders) {
        const [inner, mode] = [entry.slice(0, -1), modeOf && modeOf(entry) | 0o700];
        if (isLinked(inner)) continue;
        const found = (unlinked.size === 0 && scan.folders.get(inner)) || stat(at(inner));
        if (!found) fs.mkdirSync(at(inner), mode);
        const made = found ?? fs.statSync(at(inner));
        if (made.isDirectory() && mode !== ((made.mode & 0o777) | 0o700)) withMode(at(inner), made, mode);
      }
    };
    pruneFolders();
    shapeFolders();

    // SKILL.md goes last: a harness ignores a new folder until then, and never sees new instructions with old scripts.
    changed.sort(([a], [b]) => Number(isSkillFile(a)) - Number(isSkillFile(b)));
    for (const [relative, file] of changed) {
      const linked = isLinked(relative);
      const destination = linked ? realPath(at(relative)) : at(relative);
      if (!stats.has(relative)) {
        fs.mkdirSync(path.dirname(destination), { recursive: true });
        if (lstat(destination)?.isDirectory()) fs.rmdirSync(destination);
      }
      this.staging.use(path.dirname(linked ? destination : folder), (stage) => {
        const staged = stage.next();
        const written = writeNew(staged, file, modeOf?.(relative, file.executable));
        if (stage.isOwn && stats.has(relative)) this.staging.holdOpen(destination);
        expectFile(relative);
        rename(staged, destination, this.host);
        // The rename changed its ctime. If anything else differs, someone has written already, and the old stats say so.
        const now = lstat(destination);
        stats.set(relative, now?.ino === written.ino && now.mtimeMs === written.mtimeMs ? now : written);
      });
    }
    for (const relative of obsolete) if (stats.has(relative)) removeFile(relative);
    pruneFolders();
    for (const [relative, file] of modeOf ? tree : []) {
      const [seen, mode] = [stats.get(relative), modeOf!(relative, file.executable)];
      if (!seen || (seen.mode & 0o777) === mode || isLinked(relative) || !keepsExecutable(seen, file.executable))
        continue;
      expectFile(relative);
      stats.set(relative, withMode(at(relative), seen, mode));
    }
    return { stats };
  }
}
