import path from 'node:path';
import type { Document } from 'yaml';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { abridged } from '../../../shared/text';
import { editConfigText, parseConfig } from '../../core/config';
import { IGNORE_FILE, ignoring, LocalRule, sortIncoming } from '../../core/local';
import { nameProblem } from '../../core/names';
import type { SlotRecord } from '../../core/reconcile';
import type { Shaped } from '../../core/shape';
import { parentsOf, type Shape, type Tree, treeWhere, versionOf } from '../../core/tree';
import type { Change } from '../../disk/actions';
import { lstat, realPath, realPlace } from '../../disk/files';
import { fileHistoryName } from '../../disk/history';
import { isInside, relativePath } from '../../disk/host';
import { leftoversOf, tryListing } from '../../disk/listing';
import { localRuleAt, LocalRules, readIgnoreFile } from '../../disk/local-rules';
import { fileContent, type PathContent } from '../../disk/path-content';
import type { Memory } from '../../disk/state';
import { digestAt, type Transfer } from '../../disk/transfer';
import type { Scan } from '../../disk/tree';
import type { Picture } from '../pass/run';
import type { Action, Incoming } from '../session';
import type { World } from '../world';

export interface Put {
  /** A real place, with no link above it. */
  path: string;
  /** Whose history holds its content. */
  name: string;
  /** The library's own path for it, if it is a library skill. It differs from `path` for a link. */
  library?: string;
  held: PathContent;
  /** It is a slot: links inside it are not written through, and this becomes its record. */
  slot?: { record: SlotRecord | undefined };
  /** The change that it takes back. */
  undoes?: Change;
}

export function keptLocalNote(skill: string, entries: readonly string[]): string {
  return `The .gitignore of ${skill} gains ${abridged(entries)}, so that no local file becomes part of its text.`;
}

/** An action as planned so far. Its further methods are for the engine's own commands. */
export class Draft implements Action {
  label = '';
  readonly notes: string[] = [];
  /** By path. */
  readonly puts = new Map<string, Put>();
  readonly transfers: Transfer[] = [];
  /** Slots to hand over to the pass, by path, with the version that the user was shown. */
  readonly claims = new Map<string, { name: string; version?: string; hub?: boolean; rule?: LocalRule }>();
  /** Keys of skills whose loss the user accepts. */
  readonly releases = new Set<string>();
  readonly checks: ((findings: readonly Finding[]) => void)[] = [];
  memory: Partial<Memory> = {};
  /** The config after the edits so far. */
  configText: string | undefined;
  /** The library's real path after the edits so far. */
  library: string;
  /** The library's folder is to be made if it is not there. */
  createsLibrary = false;
  /** Set when its config edit changes who gets these skills and nothing else, which spares a full pass. */
  affects?: string[];
  /** False to leave the harnesses for a later sync. */
  syncs = true;
  /** Set when this undoes an action: its file, which goes instead of a new one being stored. */
  undoes?: string;
  /** Folders to remove if they end up empty, outermost first. */
  prunes: string[] = [];
  /** Skills that the library's `.gitignore` gains. */
  private readonly excluded: string[] = [];

  constructor(
    readonly world: World,
    readonly findings: Finding[],
    readonly picture: Picture,
  ) {
    this.library = world.library.real;
    this.configText = picture.configText;
  }

  putTree(file: string, tree: Tree | null, incoming: Incoming = {}): void {
    for (const relative of [path.basename(file), ...(tree?.keys() ?? [])]) {
      const problem = relative
        .split('/')
        .map((name) => nameProblem(name, this.world.host.platform))
        .find(Boolean);
      if (problem && tree) throw new UserError(`${file} cannot be written with the name "${relative}": ${problem}.`);
    }
    if (!tree) return this.put(file, realPlace(file), { kind: 'absent' });

    const { shape, links, base, local = [], replacesLink } = incoming;
    const place = this.libraryPath(file) && !replacesLink ? realPath(file) : realPlace(file);
    const here = new LocalRules(this.world.host).at(file, place);
    const present = lstat(place)?.isDirectory() ? (tryListing(place, here)?.local ?? []) : [];
    const { text, rest, exposed, rule } = sortIncoming(tree, here, [...present, ...local]);
    const shapeOfPart = (isLocal: boolean): Shape | undefined =>
      shape && { ...shape, empty: shape.empty?.filter((folder) => rule.covers(folder) === isLocal) };
    if (exposed.length > 0) this.notes.push(keptLocalNote(path.basename(file), exposed));
    this.put(file, place, {
      kind: 'tree',
      version: versionOf(text),
      files: text,
      shape: shapeOfPart(false),
      ...(links?.length && { links }),
    });
    // What the source has not changed is not brought back, so a local file that was deleted here stays deleted.
    const files = treeWhere(rest, (entry) => base?.get(entry)?.digest !== rest.get(entry)!.digest);
    const follows = (entry: string, digest: string): boolean => base?.get(entry)?.digest === digest;
    this.supply(file, { files, shape: shapeOfPart(true) }, follows);
  }

  supply(skill: string, { files, shape }: Shaped, replaces?: (file: string, digest: string) => boolean): void {
    // Whatever stands there now may be a link that this action replaces.
    const isNew = this.puts.get(realPlace(skill))?.held.kind === 'tree' && !lstat(skill)?.isDirectory();
    const folder = isNew ? realPlace(skill) : realPath(skill);
    const isInFolders = (entry: string): boolean =>
      isNew || parentsOf(entry).every((parent) => lstat(path.join(folder, parent))?.isDirectory() !== false);
    const expected = new Map<string, string>();
    const wanted = treeWhere(files, (entry) => {
      if (!isInFolders(entry)) return false;
      if (isNew || !lstat(path.join(folder, entry))) return true;
      const digest = replaces && digestAt(path.join(folder, entry));
      if (!digest || digest === files.get(entry)!.digest || !replaces(entry, digest)) return false;
      expected.set(entry, digest);
      return true;
    });
    const empty = shape?.empty?.filter((entry) => isInFolders(entry) && (isNew || !lstat(path.join(folder, entry))));
    if (wanted.size === 0 && !empty?.length) return;
    const content = { files: wanted, shape: shape && { ...shape, empty } };
    this.transfers.push({ op: 'supply', name: path.basename(skill), folder, expected, content });
  }

  carry(from: string, to: string, entries: readonly string[], twins: readonly string[] = []): void {
    if (entries.length + twins.length === 0) return;
    this.transfers.push({
      op: 'carry',
      name: path.basename(from),
      from: realPath(from),
      to: realPath(to),
      entries: entries.map((entry) => entry.replace(/\/$/, '')),
      twins: [...twins],
    });
  }

  keepPrivate(from: string, to: string): void {
    const rules = new LocalRules(this.world.host);
    const top = [this.library, ...this.picture.layout.roots.keys()].find((folder) => isInside(from, folder));
    if (!top || !rules.excludes(from, top) || rules.excludes(to, this.library)) return;
    const place = relativePath(this.library, to);
    if (this.excluded.includes(place)) return;
    this.excluded.push(place);
    this.putFile(path.join(this.library, IGNORE_FILE), ignoring(this.excluded, readIgnoreFile(this.library)));
    this.notes.push(`A .gitignore excludes ${from}, so the library's now keeps ${place} on this machine.`);
  }

  putLink(file: string, target: string): void {
    if (this.libraryPath(file)) this.setAside(file);
    this.put(file, realPlace(file), { kind: 'link', target });
  }

  /** A link can only stand where nothing else does, and what is not a skill's text is never deleted. */
  setAside(skill: string, stays: (entry: string) => boolean = () => true): void {
    const listing = lstat(skill)?.isDirectory() ? tryListing(skill, localRuleAt(skill, this.world.host)) : undefined;
    const entries = listing ? leftoversOf(listing).filter(stays) : [];
    if (entries.length === 0) return;
    const aside = path.join(this.library, '.replaced', `${path.basename(skill)}-${Date.now()}`);
    // They leave their own .gitignore behind, and the library may be a repository.
    this.putFile(path.join(path.dirname(aside), IGNORE_FILE), '*\n');
    this.carry(skill, aside, entries);
    this.notes.push(`What ${skill} held besides its text, ${abridged(entries)}, moves to ${aside}.`);
  }

  putFile(file: string, content: Buffer | string | null): void {
    const place = content === null ? realPlace(file) : realPath(file);
    const held: PathContent =
      content === null ? { kind: 'absent' } : { kind: 'file', ...fileContent(Buffer.from(content)) };
    this.puts.set(place, { path: place, name: fileHistoryName(file), held });
    if (file === this.world.places.config.path) this.configText = content?.toString();
  }

  editConfig(edit: (document: Document) => void): void {
    const file = this.world.places.config.path;
    if (this.configText === undefined) throw new UserError(`There is no ${file} yet. Run "skillkeep init" first.`);
    const text = editConfigText(this.configText, edit);
    parseConfig(text, file);
    if (text !== this.configText) this.putFile(file, text);
  }

  require(check: (findings: readonly Finding[]) => void): void {
    this.checks.push(check);
  }

  createLibrary(folder: string): void {
    this.library = realPath(folder);
    this.createsLibrary = true;
  }

  /** Declares what is in a slot ours and unedited, so that the pass updates, relinks or removes it as it would any. */
  claim(slot: string, shown?: Pick<Scan, 'version'> & Partial<Pick<Scan, 'rule'>>, hub?: boolean): void {
    this.claims.set(slot, { name: path.basename(slot), version: shown?.version, rule: shown?.rule, hub });
  }

  isEmpty(): boolean {
    const writes = this.puts.size + this.transfers.length + this.claims.size + this.releases.size;
    return !this.createsLibrary && writes + Object.keys(this.memory).length === 0;
  }

  /** A linked grouping folder makes a library skill's real place lie elsewhere, so both spellings are tried. */
  private libraryPath(file: string): string | undefined {
    return [file, realPlace(file)].find((spelled) => isInside(spelled, this.library));
  }

  private put(file: string, place: string, held: PathContent): void {
    this.puts.set(place, { path: place, name: path.basename(file), library: this.libraryPath(file), held });
  }
}
