import type { Finding } from '../../../shared/findings/finding';
import type { Hold } from '../../../shared/findings/library';
import type { Progress, Step } from '../../../shared/status';
import type { SlotRecord } from '../../core/reconcile';
import type { Change } from '../../disk/actions';
import type { Writer } from '../../disk/apply';
import { failureReason } from '../../disk/files';
import type { History } from '../../disk/history';
import type { Host, Places } from '../../disk/host';
import { LocalRules } from '../../disk/local-rules';
import type { Staging } from '../../disk/staging';
import type { SkillRecord, SkillSummary, State } from '../../disk/state';
import type { PlacedSlot } from '../world';
import type { Layout, Root } from './layout';
import type { LibraryIndex, Supposed } from './library';

/** What a pass works with. */
export interface Workshop {
  host: Host;
  places: Places;
  state: State;
  history: History;
  staging: Staging;
  writer: Writer;
  progress(progress: Progress): void;
  /** The bundled `disk/build-thread.ts`. Without it, as in a daemon, a pass keeps to one core. */
  buildThread?: string;
}

export interface PassRequest {
  /** `look` writes nothing, `keep` only history, and `write` everything. */
  mode: 'look' | 'keep' | 'write';
  /** Names of skills, as spelled where they were seen. Absent means everything. */
  scope?: ReadonlySet<string>;
  /** Folders may have come or gone in the library. */
  relist?: boolean;
  /** The config has changed, but only in who gets the skills of the scope. */
  reselect?: boolean;
  /**
   * Set by the daemon. `eager` follows a save at once, and leaves whatever could be a passing state to the `settled`
   * pass that comes after it. Skills that left the library leave the harnesses only in a `quiet` one.
   */
  timing?: 'eager' | 'settled' | 'quiet';
  /** Slots that may be taken to be as recorded. This only ever spares a look: no write rests on it. */
  trusts?: (key: string, slot: string) => boolean;
  /** For an action: takes the slots that the pass changes and that undo could not rebuild from the library. */
  displaced?: Change[];
  /** For a dry run: the outcome of an action that has not been written. */
  supposed?: {
    configText?: string;
    library: Supposed;
    records: ReadonlyMap<string, SkillRecord>;
    memory: State['memory'];
  };
}

interface Failure {
  folder: string;
  skill: string;
  reason: string;
  harnesses: string[];
}

/** What a pass found for one name. */
export interface Report {
  summary?: SkillSummary;
  slots: PlacedSlot[];
  findings: Finding[];
  failures: Failure[];
  /** Writes that are due and were not made. */
  due: Step[];
  /** The copies that its findings show, which history must keep. */
  shown: { path: string; version: string }[];
  /** Ids of findings about plain edits to a mirror, which `onDrift: merge` may settle. */
  mergeable: string[];
  /** Of the library's skill, for the watchers. */
  upkeep?: {
    /** Files and folders whose changes can wait a moment: local ones, and those that are changing all the time. */
    slow: string[];
    /** Folders that are neither copied nor stored. */
    unwatched: string[];
    /** Its `.git` entries. */
    clones: string[];
  };
  /** When to look again, for a version that history has put off. */
  revisitAt?: number;
}

export function emptyReport(): Report {
  return { slots: [], findings: [], failures: [], due: [], shown: [], mergeable: [] };
}

/** What passes know. A full pass makes a new one, and a scoped pass amends it. */
export interface Picture {
  configText?: string;
  /** The signatures of the files that the layout came from. Emptying it makes the next pass a full one. */
  configStamp: string;
  layout: Layout;
  library: LibraryIndex;
  hold?: Hold;
  /** By key. */
  reports: Map<string, Report>;
  /** By key: every spelling under which a root was seen to have it. */
  spellings: Map<string, Set<string>>;
  /** Roots that could not be listed, with the finding that says so. */
  closed: Map<Root, Finding>;
  /** Failures that belong to no skill. */
  troubles: Finding[];
}

/** The writes that a sync would make. */
export function dueSteps({ reports, hold }: Picture): Step[] {
  return hold ? [] : [...reports.values()].flatMap(({ due }) => due);
}

/** One pass in progress. */
export interface Run extends Workshop {
  request: PassRequest;
  /** The request's, unless a hold has lowered it. */
  mode: PassRequest['mode'];
  picture: Picture;
  records: ReadonlyMap<string, SkillRecord>;
  /** In a full pass, each root's entries. */
  listings?: Map<Root, Set<string>>;
  hasHistory(key: string): boolean;
  rules: LocalRules;
  steps: Step[];
  /** Stamps of the mirrors just written, which count only once the clock has moved on. */
  fresh: { record: SlotRecord; stamp: string; from: number }[];
}

/** Tries something that must not stop the skill, and reports its failure. */
export function reportingFailure(run: Run, report: Report, skill: string, work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    report.failures.push({ folder: run.places.state.path, skill, reason: failureReason(error), harnesses: [] });
    return false;
  }
}
