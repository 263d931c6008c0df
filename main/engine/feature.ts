import type { Input } from '../../shared/commands/index';
import type { Finding } from '../../shared/findings/finding';
import type { Step } from '../../shared/status';
import type { Tree } from '../core/tree';
import type { Writer } from '../disk/apply';
import type { History } from '../disk/history';
import type { Action, Session } from './session';
import type { World } from './world';

export interface Inspection {
  session: Session;
  world: World;
  /** The pass's own findings, so that one cause is not reported twice. */
  findings: readonly Finding[];
  /** Keys of the skills that passes looked at since the last inspection. Null means everything may have changed. */
  changed: ReadonlySet<string> | null;
  /** Running in the daemon, where slower work is welcome. On the command line every millisecond is waited for. */
  daemon: boolean;
}

export interface Upkeep {
  /** Keys of the skills that the pass looked at. Null means everything. */
  changed: ReadonlySet<string> | null;
  /** Only say what would be written. Read-only commands ask this way too. */
  dryRun: boolean;
  history: History;
  writer: Writer;
}

export interface Sides {
  left: { label: string; path: string; tree: Tree };
  right: { label: string; path: string; tree: Tree };
  /** Their common ancestor. Without it, every difference is a clash. */
  base?: Tree;
}

/** A part of the product that follows the pass. Every command loads these, so they import heavy code on demand. */
export interface Feature {
  /** All of its open findings. Runs after the writes, and may not call `look`, `act` or `locked`. */
  inspect?(inspection: Inspection): Finding[] | Promise<Finding[]>;
  /** Keeps derived files current after a pass, under the lock. Writes nothing when they already are, or in a dry run. */
  upkeep?(world: World, upkeep: Upkeep): Step[] | Promise<Step[]>;
  /** Things to tell the user after these steps. */
  notes?(world: World, steps: readonly Step[]): string[];
  /** Plans a choice, other than `dismiss`, on one of its own findings. */
  resolve?(action: Action, finding: Finding, input: Input<'library.resolve'>, session: Session): void | Promise<void>;
  /** The sides of one of its own `comparable` findings. */
  compare?(world: World, finding: Finding, session: Session): Sides | Promise<Sides>;
  /** Files and folders, present or not, whose change makes the daemon run a pass and inspect. Two levels are watched. */
  watched?(world: World): string[];
  /** Starts its timers in the daemon, and returns what stops them. */
  background?(session: Session, world: () => World | undefined): () => void;
}
