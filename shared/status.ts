import type { Cell } from './commands/catalog';
import type { Finding } from './findings/finding';
import type { KindId } from './kinds';

export type Method = 'link' | 'mirror';
export type Mode = 'auto' | Method;

/** A location, and what chose it: `default`, `config`, or a variable's name. */
export interface Location {
  path: string;
  from: string;
}

export interface RootStatus extends Location {
  /** The method really in use. `library` means the root is the library itself. */
  method: Method | 'library';
  reason: string;
  /** Library skills that it holds. */
  skills: number;
}

export interface HarnessStatus {
  id: string;
  name: string;
  /** Null when the config does not list it. */
  enabled: boolean | null;
  installed: boolean;
  custom: boolean;
  mode?: Mode;
  /** The roots through which it gets library skills. */
  roots: RootStatus[];
}

export interface ActionSummary {
  id: string;
  /** It took another back, so taking it back is a redo. */
  isUndo: boolean;
  label: string;
  /** ISO time. */
  at: string;
}

export interface Status {
  /** False until a config file exists. */
  configured: boolean;
  paused: boolean;
  /** A daemon is running: the tray app, the service or `watch`. */
  daemon: boolean;
  /** One line. */
  verdict: string;
  home: string;
  config: Location;
  state: Location;
  library: Location;
  /** How many the library has. */
  skills: number;
  /** Each kind besides skills, and how many items of it the library has while it is on. */
  kinds: { id: KindId; on: boolean; items: number }[];
  /** Writes that a sync would make now. */
  pending: number;
  settings: { mode: Mode; onDrift: 'ask' | 'merge'; onNew: 'ask' | 'adopt'; notifications: boolean };
  /** Those that the config lists, then installed ones that it does not. */
  harnesses: HarnessStatus[];
  /** Errors first. Dismissed ones are left out. */
  findings: Finding[];
  /** Findings that are still true and were dismissed. Their first choice is `reopen`. */
  dismissed: Finding[];
  /** What `undo` would take back when given no id. */
  lastAction: ActionSummary | null;
}

/** One write, made or planned, to a slot, a library skill or a file such as the config. */
export interface Step {
  kind: 'link' | 'mirror' | 'update' | 'remove' | 'write';
  path: string;
  skill?: string;
  harnesses: string[];
  /** For a removal: those of `harnesses` that still get the skill, from another root. */
  keptBy?: string[];
  /** For a harness's own settings: what each skill becomes there. With `unset`, Skillkeep's switch is taken out. */
  switches?: { skill: string; to: 'on' | 'name' | 'manual' | 'off' | 'unset' }[];
}

/** The tokens of a harness's catalog before and after a command. `before` is null where that is not known. */
export interface CostChange {
  harness: string;
  before: number | null;
  after: number;
  budget: number | null;
  skills: { before: number | null; after: number };
}

/** What every writing command answers. */
export interface Outcome extends Status {
  dryRun: boolean;
  /** One line on what was done, or would be. */
  summary: string;
  /** `undo` takes this command back. */
  undoable: boolean;
  /** The action that it became. */
  action?: ActionSummary;
  /** Names exactly these writes. The window gives it back to confirm a preview. */
  plan: string;
  steps: Step[];
  /** What was asked for and is not so, a sentence each. With any, the command is not done. */
  unmet: string[];
  /** For each harness whose catalog it changes. */
  costs: CostChange[];
  /** After a switch of one skill, by harness: what each that it was about now does with the skill. */
  cells?: Record<string, Cell>;
  /** Things to know afterwards, such as which harnesses need a new conversation. */
  notes: string[];
}

export interface Progress {
  label: string;
  done: number;
  total: number;
}

/** One notification. `subject` is absent for a summary of several findings. */
export interface Announcement {
  title: string;
  body: string;
  subject?: string;
  findings: Finding[];
}

export type DaemonEvent =
  | { event: 'ready' }
  | { event: 'working'; working: boolean }
  | { event: 'steps'; steps: Step[] }
  | { event: 'status'; status: Status }
  | ({ event: 'announce' } & Announcement)
  | ({ event: 'progress' } & Progress)
  | { event: 'error'; message: string };
