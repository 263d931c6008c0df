// What the library's commands do when they are given the name of an item that is no skill.
import type { SkillDetail } from '../../../shared/commands/library';
import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { bareName } from '../../../shared/kinds';
import { idOf } from '../../core/address';
import { identityOf } from '../../core/content';
import { nameKey } from '../../../shared/text';
import { asSkill } from '../../core/tree';
import { LIBRARY_ORIGIN } from '../../disk/history';
import type { Action } from '../action/action';
import type { Side } from '../action/settle';
import type { Index } from '../index';
import { restoreBelongings } from '../library/belongings';
import { archiveOf, recallEntry, storedTree } from '../library/history';
import { fileNameOf, itemNamed, putItem, textOfTree, treeOfText, versionOfItem, viewOf } from './documents';
import { offeredAt } from './import';
import { ownersOf, placesOf } from './placement';
import { contentOfText, isUsable } from './view';
import { cellsOfItem } from './rows';
import { slashCommandAt } from './slash-commands';

export function itemDetail(index: Index, typed: string): SkillDetail {
  const view = viewOf(index, typed);
  const { name, address, text = '' } = itemNamed(view, typed);
  const cells = view.isOn ? cellsOfItem(view, name) : [];
  return {
    name,
    path: address.path,
    file: address.path,
    text,
    files: [{ path: fileNameOf(view, name), size: Buffer.byteLength(text), executable: false }],
    slots: cells.flatMap(({ path, harness, wanted }) =>
      path && wanted ? { path, method: 'mirror' as const, harnesses: [harness] } : [],
    ),
  };
}

/** The library's text now, or with a version, a stored one. */
export function itemSide(index: Index, name: string, version?: string): Side {
  const view = viewOf(index, name);
  const stored = version === undefined ? undefined : storedTree(index, name, version);
  const text = stored ? textOfTree(stored.tree) : view.items.get(nameKey(name))?.text;
  const label = stored ? `Version ${stored.entry.version.slice(0, 8)}` : 'Library now';
  return { label, path: view.addressOf(name).path, tree: treeOfText(view, name, text) };
}

/** A harness's copy or slash command as the library would hold it, by its path or its id. */
export function offeredSide(index: Index, copy: string): (Side & { name: string }) | undefined {
  const command = slashCommandAt(index, copy);
  if (command) return { name: command.name, label: 'Command', path: copy, tree: asSkill(command.text) };
  const { view, stray, variant } = offeredAt(index, copy) ?? {};
  if (!view) return undefined;
  const { holder, copy: first } = variant!.held[0]!;
  const tree = treeOfText(view, stray!.name, variant!.text);
  return { name: stray!.name, label: holder.target.name, path: first.address.path, tree };
}

/** Without a version, the newest that differs from what the library has now. */
export function planItemRestore(action: Action, typed: string, version?: string): void {
  const { index } = action;
  const [view, archive] = [viewOf(index, typed), archiveOf(index, typed)];
  const { name } = archive;
  const now = versionOfItem(index, name);
  const entry = archive.entries.findLast((one) => one.origin === LIBRARY_ORIGIN && one.version !== now);
  if (version === undefined && !entry) throw new UserError(`History has no earlier version of ${name} to go back to.`);
  const recalled = version === undefined ? recallEntry(archive, entry!) : storedTree(index, name, version);
  putItem(action, view, name, textOfTree(recalled.tree));
  if (now === undefined) restoreBelongings(action, name);
  action.label = `Restore ${name} to version ${recalled.entry.version.slice(0, 8)}`;
}

/** Returns the names as the library spells them. */
export function planItemRemoval(action: Action, typed: readonly string[]): string[] {
  return typed.map((one) => {
    const view = viewOf(action.index, one);
    const { name } = itemNamed(view, one);
    putItem(action, view, name, undefined);
    return name;
  });
}

/** Each copy of an item that a harness loads, with that harness's name. */
export function copiesLoaded(index: Index, name: string): [place: string, harnesses: string[]][] {
  const view = viewOf(index, name);
  const cells = cellsOfItem(view, name);
  return cells.flatMap(({ state, path }, at) => {
    const place = view.kind.home.at === 'entry' ? `${bareName(name)} in ${path}` : path!;
    return state === 'loaded' ? [[place, [view.targets[at]!.name]]] : [];
  });
}

/** Writes the library's entry over one that differs from it only by a secret, which history must not get. */
export function planReference(action: Action, { skill, item: key, copy, version }: FindingOf<'secret'>): void {
  const view = viewOf(action.index, skill!);
  const item = view.items.get(key);
  const places = isUsable(item) ? placesOf(view, item, ownersOf(view)) : [];
  const place = places.find(({ address, as }) => as === 'given' && idOf(address) === copy);
  if (!place) throw new UserError(`${skill} has changed since it was shown, so nothing was done. Look at it again.`);
  const { address, holder } = place;
  action.puts.set(copy, {
    address,
    name: skill!,
    item: key,
    content: { kind: 'file', ...contentOfText(holder.translation.render(item!.text!, bareName(item!.name))) },
    seen: { identity: identityOf({ kind: 'file', version }) },
    isSecret: true,
  });
  action.label = `Write the references of ${skill} in ${holder.target.name}`;
}
