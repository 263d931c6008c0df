import type { Finding } from '../../shared/findings/finding';
import type { Feature, Inspection } from './feature';
import { FEATURES } from './features';
import { Turns } from './turns';

/** Runs the features after passes, one round at a time, and remembers whose each finding is. */
export class Inspector {
  private found = new Map<Feature, Finding[]>();
  private changed: Set<string> | null = null;
  private stale = true;
  private readonly turns = new Turns();

  /** Null means everything. */
  invalidate(keys: Iterable<string> | null): void {
    this.stale = true;
    if (keys) for (const key of keys) this.changed?.add(key);
    else this.changed = null;
  }

  findings(given: () => Omit<Inspection, 'changed'>): Promise<Finding[]> {
    return this.turns.take(async () => {
      try {
        if (this.stale) await this.inspect(given());
      } catch (error) {
        this.invalidate(null);
        throw error;
      }
      return [...this.found.values()].flat();
    });
  }

  ownerOf({ id }: Finding): Feature | undefined {
    return [...this.found].find(([, findings]) => findings.some((finding) => finding.id === id))?.[0];
  }

  private async inspect(given: Omit<Inspection, 'changed'>): Promise<void> {
    const { changed } = this;
    this.changed = new Set();
    this.stale = false;
    const found = new Map<Feature, Finding[]>();
    for (const feature of FEATURES) found.set(feature, (await feature.inspect?.({ ...given, changed })) ?? []);
    this.found = found;
  }
}
