import { projectOfKey } from '../../core/item-keys';
import { isInside } from '../../disk/host';
import { foundFile } from '../../disk/pick-up';
import type { Pass } from '../sync/context';

/** Forgets what was placed in projects that are gone, and remembers the others for commands that do not search. */
export function recordPickings({ index, state, places }: Pass): void {
  const { pickings } = index.layout;
  const gone = new Set<string | undefined>(pickings.gone);
  for (const record of gone.size > 0 ? state.all() : []) {
    const slots = Object.entries(record.slots).filter(([, { project }]) => !gone.has(project));
    if (record.key && record.folder && gone.has(projectOfKey(record.key)))
      state.put({ name: record.name, key: record.key, slots: {} });
    else if (slots.length < Object.keys(record.slots).length)
      state.put({ ...record, slots: Object.fromEntries(slots) });
  }
  const linkless = Object.entries(state.memory.linkless).filter(
    ([root]) => !pickings.gone.some((project) => isInside(root, project)),
  );
  if (gone.size > 0) state.remember({ linkless: Object.fromEntries(linkless) });
  if (pickings.found) foundFile(places).write(pickings.found);
  Object.assign(pickings, { gone: [], found: undefined });
}
