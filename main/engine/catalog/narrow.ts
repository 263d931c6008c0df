// A look at what the harnesses do with a few of the library's skills, which passes over the rest of them.
import path from 'node:path';
import { catalogOf, withRelatives } from '../../core/catalog/catalog';
import { type Entry, groupKey, type View } from '../../core/catalog/view';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import { surveysOf } from './kept';
import { Observer } from './observer';

/** The names that a library skill goes by in any harness, those of the skills inside it included. */
function namesOf(index: Index, key: string): string[] {
  const declared = index.summary(key)?.headers.flatMap(([, { name }]) => name ?? []) ?? [];
  return [key, path.basename(index.skills.get(key)?.real ?? key), ...declared].map(groupKey);
}

export class NarrowLook {
  private readonly observer: Observer;
  private readonly names: Set<string>;

  constructor(index: Index, targets: readonly Target[], keys: Iterable<string>) {
    this.names = new Set([...keys].flatMap((key) => namesOf(index, key)));
    const kept = surveysOf(index);
    kept.setApart(this.names);
    this.observer = new Observer(targets, index.host, { kept });
  }

  /** Started in `dir`. The harnesses' own switches count only where `obeys` says so. */
  catalogs(dir?: string, obeys?: (setting: View['switches'][number]) => boolean): [View, Entry[]][] {
    const views = this.observer
      .views(dir)
      .map((view) => (obeys ? { ...view, switches: view.switches.filter(obeys) } : view));
    const keys = withRelatives(views, this.names);
    return views.map((view) => [view, catalogOf(view, { keys })]);
  }
}
