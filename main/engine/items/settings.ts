// Turns kinds on and off, and switches items for harnesses.
import { UserError } from '../../../shared/errors';
import { KIND_IDS, KIND_WORDS, type KindId, kindsOn } from '../../../shared/kinds';
import { listed } from '../../../shared/text';
import { editHarness, including, settingsIn, without } from '../../core/config-edits';
import type { Action } from '../action/action';
import { itemNamed, viewOf } from './documents';
import { namesOf } from './placement';
import { cellsOfItem } from './rows';
import { KindView } from './view';

/** Makes these the kinds that are on. Returns what that changes, a phrase each. */
export function planKinds(action: Action, wanted: readonly KindId[]): string[] {
  const before = kindsOn(action.config());
  const after = KIND_IDS.filter((id) => wanted.includes(id));
  const [added, dropped] = [after.filter((id) => !before.includes(id)), before.filter((id) => !after.includes(id))];
  if (added.length + dropped.length === 0) return [];
  action.editConfig((document) => {
    if (after.length === 0) document.delete('kinds');
    else document.set('kinds', document.createNode(['skills', ...after], { flow: true }));
  });
  for (const { translation, path } of dropped.flatMap((id) => new KindView(action.index, id).holders))
    if (translation.home.at === 'folder') action.prunes.push(path);
  if (dropped.length > 0)
    action.notes.push(
      'Each harness gets back what it had before, unless its copy has an edit. The library keeps its text.',
    );
  const words = (ids: readonly KindId[]): string => listed(ids.map((id) => KIND_WORDS[id].many));
  return [
    ...(added.length > 0 ? [`keep ${words(added)} in step`] : []),
    ...(dropped.length > 0 ? [`stop keeping ${words(dropped)} in step`] : []),
  ];
}

/** Returns the items' names as the library spells them. `isAsked` is false when the user named no harness. */
export function planItemSwitch(
  action: Action,
  typed: string[],
  ids: string[],
  on: boolean,
  isAsked: boolean,
): string[] {
  const views = typed.map((name) => viewOf(action.index, name));
  const names = views.map((view, at) => itemNamed(view, typed[at]!).name);
  for (const [at, view] of views.entries()) {
    const { isOn, kind, holders } = view;
    const { many } = KIND_WORDS[kind.id];
    if (!isOn)
      throw new UserError(`Skillkeep does not keep ${many} in step.`, {
        advice: `Run "skillkeep kinds on ${kind.id}".`,
      });
    const able = ids.filter((id) => holders.some(({ target }) => target.id === id));
    const unable = action.index.targets.find(({ id }) => ids.includes(id) && !able.includes(id));
    if (unable && isAsked && able.length === 0) throw new UserError(`Skillkeep gives ${unable.name} no ${many}.`);
    const config = action.config();
    const switched = on ? namesOf(view, itemNamed(view, names[at]!)) : [names[at]!];
    action.editConfig((document) => {
      for (const id of able)
        editHarness(document, id, { skip: (on ? without : including)(settingsIn(config, id).skip, switched) });
    });
  }
  action.afterwards.push(({ unmet }, index) => {
    for (const name of names) {
      const view = viewOf(index, name);
      const cells = cellsOfItem(view, name);
      for (const { harness, state, reason } of cells) {
        const target = view.holders.find((holder) => holder.target.id === harness)?.target;
        if (target && ids.includes(harness) && state !== (on ? 'loaded' : 'off'))
          unmet.push(`${name} in ${target.name}: ${reason}`);
      }
    }
  });
  return names;
}
