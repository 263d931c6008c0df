import { getOrCreate } from '../../../shared/collections';
import type { Method } from '../../../shared/status';
import { byText } from '../../../shared/text';
import { isLibraryKey } from '../../core/item-keys';
import { isSettled, type Report } from './report';

export type Counts = Record<Method, number>;

export const noSlots = (): Counts => ({ link: 0, mirror: 0 });

/** Of a library skill that has nothing but its text, and plain slots in the user's roots that are all in step. */
function isPlain(key: string, report: Report): boolean {
  const { summary, disputes, watching, slots } = report;
  if (!summary || summary.irregular || watching || disputes.length > 0) return false;
  return isLibraryKey(key) && isSettled(report) && slots.every(({ project, marks }) => !project && !marks);
}

/** Each item's report by key, with tallies that spare a command about one skill from going through them all. */
export class Reports extends Map<string, Report> {
  /** By the real path of each root that has held slots. */
  readonly counts = new Map<string, Counts>();
  /** The keys that were set or deleted since the catalog last took note. */
  readonly changed = new Set<string>();
  private readonly others = new Map<string, Report>();
  private sorted?: [string, Report][];

  override set(key: string, report: Report): this {
    this.forget(key);
    for (const { root, method } of report.slots) getOrCreate(this.counts, root, noSlots)[method]++;
    if (!isPlain(key, report)) {
      this.others.set(key, report);
      this.sorted = undefined;
    }
    return super.set(key, report);
  }

  override delete(key: string): boolean {
    this.forget(key);
    return super.delete(key);
  }

  isPlain(key: string): boolean {
    return this.has(key) && !this.others.has(key);
  }

  /** All that are not plain, by key. */
  notable(): readonly [key: string, report: Report][] {
    return (this.sorted ??= [...this.others].sort(([a], [b]) => byText(a, b)));
  }

  private forget(key: string): void {
    this.changed.add(key);
    for (const { root, method } of this.get(key)?.slots ?? []) this.counts.get(root)![method]--;
    if (this.others.delete(key)) this.sorted = undefined;
  }
}
