import path from 'node:path';
import type { Document } from 'yaml';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { editConfigText, parseConfig } from '../../core/config';
import { nameProblem } from '../../core/names';
import type { SlotRecord } from '../../core/reconcile';
import { type Tree, versionOf } from '../../core/tree';
import { realPath, realPlace } from '../../disk/files';
import { isInside } from '../../disk/host';
import { type PathContent, fileContent, fileHistoryName } from '../../disk/path-content';
import type { Memory } from '../../disk/state';
import type { Picture } from '../pass/run';
import type { Action } from '../session';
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
}

/** An action as planned so far. Its further methods are for the engine's own commands. */
export class Draft implements Action {
  label = '';
  readonly notes: string[] = [];
  /** By path. */
  readonly puts = new Map<string, Put>();
  /** Slots to hand over to the pass, by path, with the version that the user was shown. */
  readonly claims = new Map<string, { name: string; version?: string; hub?: boolean }>();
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

  constructor(
    readonly world: World,
    readonly findings: Finding[],
    readonly picture: Picture,
  ) {
    this.library = world.library.real;
    this.configText = picture.configText;
  }

  putTree(file: string, tree: Tree | null): void {
    for (const relative of [path.basename(file), ...(tree?.keys() ?? [])]) {
      const problem = relative
        .split('/')
        .map((name) => nameProblem(name, this.world.host.platform))
        .find(Boolean);
      if (problem && tree) throw new UserError(`${file} cannot be written with the name "${relative}": ${problem}.`);
    }
    this.put(file, tree ? { kind: 'tree', version: versionOf(tree), files: tree } : { kind: 'absent' });
  }

  putLink(file: string, target: string): void {
    this.put(file, { kind: 'link', target });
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
  claim(slot: string, version?: string, hub?: boolean): void {
    this.claims.set(slot, { name: path.basename(slot), version, hub });
  }

  isEmpty(): boolean {
    return (
      !this.createsLibrary &&
      this.puts.size + this.claims.size + this.releases.size + Object.keys(this.memory).length === 0
    );
  }

  private put(file: string, held: PathContent): void {
    // A linked grouping folder makes a library skill's real place lie elsewhere, so both spellings are tried.
    const library = [file, realPlace(file)].find((spelled) => isInside(spelled, this.library));
    const place = library && held.kind === 'tree' ? realPath(file) : realPlace(file);
    this.puts.set(place, { path: place, name: path.basename(file), library, held });
  }
}
