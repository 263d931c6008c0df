// Edits to the config's document that keep its comments.
import { type Document, isMap, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import { type Config, type HarnessSettings, SKILL_LISTS } from '../../shared/config/config';
import { nameKey } from '../../shared/text';
import { configuredSets, setKey } from './selection';

/** The map at `key`, made if need be. `grow` says what a short form such as `codex: true` stands for. */
export function mapAt(
  document: Document,
  parent: YAMLMap | Document,
  key: string,
  grow: (value: unknown) => object = () => ({}),
): YAMLMap {
  const node = parent.get(key, true) as unknown;
  if (isMap(node)) return node;
  const map = document.createNode(grow(isScalar(node) ? node.value : node)) as YAMLMap;
  if (isScalar(node)) map.commentBefore = node.comment;
  parent.set(key, map);
  return map;
}

/** Makes the list at `key` hold these names, or removes it. Names that stay keep their comments. */
export function setList(document: Document, parent: YAMLMap, key: string, names: readonly string[] | undefined): void {
  const list = parent.get(key);
  if (!names) parent.delete(key);
  else if (!isSeq(list)) parent.set(key, document.createNode(names, { flow: names.length < 8 }));
  else {
    const nodes = new Map(list.items.filter(isScalar).map((node) => [node.value, node]));
    list.items = names.map((name) => nodes.get(name) ?? document.createNode(name));
  }
}

export function without(names: readonly string[] = [], dropped: readonly string[], keyOf = nameKey): string[] {
  const keys = new Set(dropped.map(keyOf));
  return names.filter((name) => !keys.has(keyOf(name)));
}

export function including(names: readonly string[] = [], added: readonly string[], keyOf = nameKey): string[] {
  return [...names, ...without(added, names, keyOf)];
}

/** Changes the settings that are named, and keeps the entry as short as it can be. Undefined removes one. */
export function editHarness(document: Document, id: string, change: HarnessSettings): void {
  const harnesses = mapAt(document, document, 'harnesses');
  if (harnesses.items.length === 0) harnesses.flow = false;
  const short = harnesses.get(id, true);
  const settings = mapAt(document, harnesses, id, (value) => (value === false ? { enabled: false } : {}));
  if (!isMap(short)) Object.assign(settings, { flow: true, comment: short?.comment, commentBefore: undefined });
  for (const [key, value] of Object.entries(change)) {
    // An empty `sets` means "no set", so it stays.
    if (Array.isArray(value)) setList(document, settings, key, key === 'sets' || value.length > 0 ? value : undefined);
    else if (value === undefined || (key === 'enabled' && value)) settings.delete(key);
    else settings.set(key, value);
  }
  if (settings.items.length > Number(settings.has('enabled'))) return;
  const comment = settings.comment ?? settings.commentBefore;
  harnesses.set(id, Object.assign(document.createNode(settings.get('enabled') ?? true), { comment }));
}

/** Writes a set in its shortest form. One that is on and lists nothing needs no entry. */
export function putSet(document: Document, name: string, on: boolean, skills: readonly string[] | undefined): void {
  const sets = mapAt(document, document, 'sets');
  if (!skills && on) sets.delete(name);
  else if (!skills) sets.set(name, false);
  else if (on && !isMap(sets.get(name))) setList(document, sets, name, skills);
  else {
    const entry = mapAt(document, sets, name, (list) => (isSeq(list) ? { skills: list } : {}));
    setList(document, entry, 'skills', skills);
    if (on) entry.delete('enabled');
    else entry.set('enabled', false);
  }
  if (sets.items.length === 0) document.delete('sets');
}

/** Renames skills in every list that names them. `names` gives the new name by the old one's key. */
export function renameInLists(document: Document, names: ReadonlyMap<string, string>): void {
  const visitList = (list: unknown): void => {
    if (!isSeq(list)) return;
    const keyOf = (item: unknown): string => (isScalar(item) ? nameKey(String(item.value).trim()) : '');
    const renamed = list.items.filter((item) => names.has(keyOf(item))) as Scalar[];
    for (const item of renamed) item.value = names.get(keyOf(item));
    const keys = new Set(renamed.map(keyOf));
    list.items = list.items.filter((item) => renamed.includes(item as Scalar) || !keys.has(keyOf(item)));
  };
  const at = (node: unknown, key: string): unknown => (isMap(node) ? node.get(key, true) : undefined);
  const within = (node: unknown): unknown[] =>
    isMap(node) ? node.items.map(({ value }) => value) : isSeq(node) ? node.items : [];
  const top = document.contents;
  const owners = [top, ...within(at(top, 'projects'))].flatMap((one) => [one, ...within(at(one, 'harnesses'))]);
  const sets = within(at(top, 'sets'));
  const lists = [...owners, ...sets].flatMap((owner) => ['skills', ...SKILL_LISTS].map((key) => at(owner, key)));
  new Set([...sets, ...lists]).forEach(visitList);
}

/** What the config says of a harness, in the long form. */
export function settingsIn({ harnesses = {} }: Config, id: string): HarnessSettings {
  const entry = harnesses[id] ?? {};
  return typeof entry === 'boolean' ? { enabled: entry } : entry;
}

/** Has whatever switches a grouping folder off, or one inside it, go by the folder's new name. */
export function keepFolderOff(document: Document, config: Config, from: string, to: string): void {
  const moved = (name: string): string[] =>
    `${setKey(name)}/`.startsWith(`${setKey(from)}/`) ? [to + setKey(name).slice(setKey(from).length)] : [];
  for (const { name, on, skills } of configuredSets(config).values()) {
    for (const next of on || skills ? [] : moved(name)) {
      putSet(document, next, false, undefined);
      putSet(document, name, true, undefined);
    }
  }
  for (const id of Object.keys(config.harnesses ?? {})) {
    const { skipSets = [] } = settingsIn(config, id);
    if (skipSets.some((name) => moved(name).length > 0))
      editHarness(document, id, { skipSets: skipSets.map((name) => moved(name)[0] ?? name) });
  }
}
