import type { Document } from 'yaml';
import type { CommandName, Input, Output } from '../../shared/commands/index';
import type { Finding } from '../../shared/findings/finding';
import type { Outcome, Progress } from '../../shared/status';
import type { Shaped } from '../core/shape';
import type { Manifest, Shape, Tree } from '../core/tree';
import type { Host, Places } from '../disk/host';
import type { Link } from '../disk/listing';
import type { World } from './world';

/** What comes with a tree that is put in a skill's folder. */
export interface Incoming {
  shape?: Shape;
  links?: Link[];
  /** What the tree's source gave last time. A local file that is still as it was then follows the source. */
  base?: Manifest;
  /** Local files and folders that are about to be carried there. */
  local?: readonly string[];
  /** A library skill that is a link loses the link, and the folder that it leads to is left alone. */
  replacesLink?: boolean;
}

/**
 * A user's action, being planned. Nothing is written until the plan returns. Then all of it lands or none does,
 * whatever it displaces goes to history first, and one `undo` takes it back.
 */
export interface Action {
  world: World;
  findings: Finding[];
  /** Says what it does, as in "Add notes". Shown beside Undo. */
  label: string;
  notes: string[];
  /**
   * Makes the tree the text of the skill at `path`, or with null removes that text. Its local files stay as they are, and
   * stay local. A library skill that is a link is written through.
   */
  putTree(path: string, tree: Tree | null, incoming?: Incoming): void;
  /** Moves local files or ignored names from one skill's folder to another's. */
  carry(from: string, to: string, entries: readonly string[], twins?: readonly string[]): void;
  /** Gives a skill those of these local files that it lacks, and those that `replaces` accepts by their present digest. */
  supply(path: string, local: Shaped, replaces?: (file: string, digest: string) => boolean): void;
  /** If a `.gitignore` excludes the whole skill at `from`, the library's excludes its copy at `to`, so it is not pushed. */
  keepPrivate(from: string, to: string): void;
  /** Makes `path` a link, to a folder or a file, in place of whatever is there. */
  putLink(path: string, target: string): void;
  /** Writes a single file, through a link if it is one. Null removes it. */
  putFile(path: string, content: Buffer | string | null): void;
  /** Edits the config, keeping its comments. The result must be valid. */
  editConfig(edit: (document: Document) => void): void;
  /** Judges the findings after the action's pass, in a dry run too. If it throws, the action is taken back. */
  require(check: (findings: readonly Finding[]) => void): void;
}

/** What a command works with. */
export interface Session {
  host: Host;
  places: Places;
  /** The present state of things, with no write anywhere. Works without a config; a wrong one is a `UserError`. */
  look(): Promise<{ world: World; findings: Finding[] }>;
  /** A quicker look, for the config and the library. Slots are taken to be as the last sync left them. */
  glance(): Promise<World>;
  /** Takes the lock, looks, plans, writes, and runs a pass. Do slow work, such as fetching, before calling it. */
  act(dryRun: boolean | undefined, plan: (action: Action) => void | Promise<void>): Promise<Outcome>;
  /** Holds the lock for a write that is not an action. It cannot be nested. */
  locked<T>(work: () => T | Promise<T>): Promise<T>;
  /** A version from history, or undefined if it is not there. */
  recall(skill: string, version: string): Tree | undefined;
  progress(progress: Progress): void;
  /** Tells a running daemon that a feature's findings are out of date. */
  reinspect(): void;
}

export type Handlers<Area extends string, Given = Session> = {
  [Name in CommandName as Name extends `${Area}.${string}` ? Name : never]: (
    session: Given,
    input: Input<Name>,
  ) => Promise<Output<Name>>;
};
