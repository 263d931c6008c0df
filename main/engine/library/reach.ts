// Keeps imported skills to the harnesses that have them already.
import { addTo } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { catalogOf } from '../../core/catalog/catalog';
import { folderNameOf } from '../../core/catalog/switches';
import { editHarness, including, settingsIn } from '../../core/config-edits';
import type { Action } from '../action/action';
import { Observer } from '../catalog/observer';
import type { Index } from '../index';

/** A harness has a skill that it loads, that lost to another copy there, or that its owner switched off in it. */
const HAVING = [undefined, 'same', 'shadowed', 'limit', 'off'];

export function keepReach(action: Action, index: Index, names: readonly string[]): void {
  const targets = index.targets.filter(({ enabled }) => enabled);
  const [having, seeing] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const view of new Observer(targets, index.host, { index }).views()) {
    for (const entry of catalogOf(view).filter(({ found }) => found.within === undefined))
      addTo(HAVING.includes(entry.cause) ? having : seeing, nameKey(folderNameOf(entry)), view.id);
  }
  // One that nobody can load stays with those that it was meant for, so that it arrives once it is repaired.
  const reachOf = (name: string): string[] => having.get(nameKey(name)) ?? seeing.get(nameKey(name)) ?? [];
  const config = action.config();
  action.editConfig((document) => {
    for (const { id } of targets) {
      const lacking = names.filter((name) => !reachOf(name).includes(id));
      if (lacking.length > 0) editHarness(document, id, { skip: including(settingsIn(config, id).skip, lacking) });
    }
  });
}
