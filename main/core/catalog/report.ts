import type { HarnessCatalog } from '../../../shared/commands/catalog';
import { listed } from '../../../shared/text';
import { known } from '../../harnesses/harness';
import { clashesWithBundled } from './catalog';
import { costOf, isHiddenFromModel, weightOf } from './cost';
import { ruleBetween } from './precedence';
import { type Entry, fileOf, isLoaded, type View } from './view';

export function sentence(clause: string): string {
  return `${clause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`;
}

/** What there is to say about a loaded entry. It names no skill. */
export function noteOn(entry: Entry): string | undefined {
  const { view, root, found, reason } = entry;
  if (entry.tied) return 'Another skill has its name, and which one loads cannot be predicted.';
  if (view.unreadable.length > 0) return `${listed(view.unreadable)} cannot be read, and may change this.`;
  if (reason) return `It may be skipped, because ${reason}.`;
  if (root.spec.needsTrust && !root.trusted) return `Only once you have told ${view.name} to trust this folder.`;
  if (!entry.certain) return 'This rests on reports, not on the client, its source or its docs.';
  if (!isHiddenFromModel(entry)) return undefined;
  const isManual = found.header?.traits.includes('manual-only');
  return isManual
    ? 'Only you can start it: the model is not told of it.'
    : 'It is offered once its paths match a file.';
}

function whySkipped(entry: Entry): string {
  const rule = entry.cause === 'shadowed' && entry.rival ? `, and ${ruleBetween(entry.rival, entry)}` : '';
  return sentence(`${entry.reason}${rule}`);
}

export function reportOf(view: View, entries: readonly Entry[], all = entries): HarnessCatalog {
  const replaced = new Set(
    known(view.facts.bundled)?.clash === 'replaces' ? all.filter(clashesWithBundled).map(({ name }) => name) : [],
  );
  const bundledFiles = new Set(view.bundled.values());
  const about = (entry: Entry): HarnessCatalog['loads'][number] => ({
    name: entry.name,
    path: fileOf(entry),
    certain: entry.certain,
  });
  return {
    id: view.id,
    name: view.name,
    roots: view.searched,
    loads: entries.filter(isLoaded).map((entry) => ({ ...about(entry), note: noteOn(entry) })),
    skips: entries
      .filter((entry) => !isLoaded(entry) && !bundledFiles.has(fileOf(entry)))
      .map((entry) => ({ ...about(entry), reason: whySkipped(entry) })),
    bundled: [...view.bundled].filter(([name]) => !replaced.has(name)).map(([name, path]) => ({ name, path })),
    cost: costOf(view.facts, weightOf(all)),
  };
}
