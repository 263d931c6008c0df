// Inspectors follow a pass and add findings that no slot gives rise to: the catalog's, the checks', a source's.
import type { ContextCost } from '../../shared/commands/catalog';
import type { Finding } from '../../shared/findings/finding';
import type { Step } from '../../shared/status';
import { Turns } from '../core/turns';
import type { Index } from './index';
import { passFindings } from './index/findings';

export interface Inspection {
  index: Index;
  /** The pass's own findings, so that one cause is not reported twice. */
  findings: readonly Finding[];
  /** The keys that passes looked at since the last inspection. Null means everything may have changed. */
  changed: ReadonlySet<string> | null;
}

/** Every command loads these, so they import heavy code on demand. They write nothing but their own caches. */
export interface Inspector {
  /** All of its open findings. */
  inspect(inspection: Inspection): Finding[] | Promise<Finding[]>;
  /** Has the last word on all the findings, those of the pass included. */
  revise?(index: Index, findings: Finding[]): Finding[] | Promise<Finding[]>;
  /** Things to tell the user after these steps. */
  notes?(index: Index, steps: readonly Step[]): string[];
  /** By harness id: what its catalog cost at the last inspection. */
  costs?(index: Index): Map<string, ContextCost>;
  /** Files and folders, present or not, whose change makes the daemon run a full pass. Two levels are watched. */
  watched?(index: Index): string[];
  /** Starts its timers in the daemon, and returns what stops them. */
  start?(): () => void;
}

/** Runs the inspectors one round at a time, and only after something has changed. */
export class Inspections {
  private found: Finding[] = [];
  private changed: Set<string> | null = null;
  private isStale = true;
  private readonly turns = new Turns();

  constructor(readonly inspectors: readonly Inspector[]) {}

  costs(index: Index): Map<string, ContextCost> {
    return new Map(this.inspectors.flatMap((inspector) => [...(inspector.costs?.(index) ?? [])]));
  }

  /** Null means everything. */
  invalidate(keys: Iterable<string> | null): void {
    this.isStale = true;
    if (keys) for (const key of keys) this.changed?.add(key);
    else this.changed = null;
  }

  findings(current: () => Index): Promise<Finding[]> {
    return this.turns.take(async () => {
      if (!this.isStale) return this.found;
      const inspection = { index: current(), findings: passFindings(current()), changed: this.changed };
      [this.changed, this.isStale] = [new Set(), false];
      try {
        const found: Finding[][] = [];
        for (const inspector of this.inspectors) found.push(await inspector.inspect(inspection));
        return (this.found = found.flat());
      } catch (error) {
        this.invalidate(null);
        throw error;
      }
    });
  }
}
