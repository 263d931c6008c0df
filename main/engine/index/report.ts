import type { Finding } from '../../../shared/findings/finding';
import type { Method, Step } from '../../../shared/status';
import type { Address } from '../../core/address';
import type { Codec } from '../../core/content';
import type { Mark } from '../../core/manual';
import type { SkillSummary } from '../../disk/state';

export interface PlacedSlot {
  path: string;
  /** The folder that it is in. */
  root: string;
  method: Method;
  harnesses: string[];
  /** It holds its item's present version. */
  inStep: boolean;
  /** Set for a slot in a project. */
  project?: string;
  /** Set for a mirror that was changed to keep the skill from the model. */
  marks?: Mark[];
}

/** Something that could not be written. Those with one folder and reason become one finding. */
export interface Failure {
  folder: string;
  skill: string;
  reason: string;
  harnesses: string[];
  /** Words that finding, in place of `write-failed`. */
  word?(skills: string[], failure: Failure): Finding;
}

/** A slot that a finding is about, and what it would take to settle it. */
export interface Dispute {
  /** Its item's name, and the path of that item's source. */
  name: string;
  source?: string;
  address: Address;
  codec?: Codec;
  /** What it holds, which history must keep. */
  version: string;
  readers: { id: string; name: string }[];
  /** The id of its finding, if it is a plain edit that `onDrift: merge` may settle. */
  mergeable?: string;
}

/** What a pass found for one item. */
export interface Report {
  /** Of its source. Absent while that is unreadable, damaged or gone. */
  summary?: SkillSummary;
  /** In place of that, for a source that is a single file or an entry. */
  document?: { name: string; path: string; version: string };
  /** Its links and mirrors. */
  slots: PlacedSlot[];
  findings: Finding[];
  failures: Failure[];
  /** Writes that are due and were not made. */
  due: Step[];
  disputes: Dispute[];
  /** For the watchers. */
  watching?: {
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
  return { slots: [], findings: [], failures: [], due: [], disputes: [] };
}

/** Whether the item needs no further look until something changes. */
export function isSettled({ slots, findings, failures, due, revisitAt }: Report): boolean {
  return findings.length + failures.length + due.length === 0 && !revisitAt && slots.every(({ inStep }) => inStep);
}
