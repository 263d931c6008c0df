import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, YAMLMap, YAMLSeq, type Document, type Node } from 'yaml';
import type { Config } from '../../shared/config/config';
import type { ProjectSettings } from '../../shared/config/projects';
import { setList } from '../core/config-edits';
import { expandPath, portablePath, type Host, type Places } from './host';
import { pickUp } from './pick-up';
import { merged, type Project, reach, settingsIn } from './projects';

export type OptIns = Pick<Project, 'skills' | 'sets' | 'skip' | 'harnesses' | 'share' | 'exclude'>;
/** The engine's index will do. */
type Surroundings = { host: Host; places: Places };
/** The key that names an entry's folder: a project's, or one that is followed. */
export type EntryKind = 'path' | 'under';
type Change = (current: OptIns) => Partial<OptIns>;

const DEFAULTS: OptIns = { skills: [], sets: [], skip: [], harnesses: {}, share: false, exclude: true };

function projectList(document: Document): YAMLSeq<Node> {
  const existing = document.get('projects');
  if (isSeq<Node>(existing)) return existing;
  const list = new YAMLSeq<Node>();
  document.set('projects', list);
  return list;
}

/** Registering a thousand repositories at once must not resolve every entry a thousand times. */
const realFolders = new WeakMap<Node, string>();

function entriesFor(list: YAMLSeq<Node>, folder: string, { host, places }: Surroundings, kind: EntryKind): Node[] {
  const { real } = reach(folder);
  return list.items.filter((entry) => {
    const typed = isMap(entry) ? entry.get(kind) : isScalar(entry) && kind === 'path' ? entry.value : undefined;
    if (typeof typed !== 'string') return false;
    if (!realFolders.has(entry)) realFolders.set(entry, reach(expandPath(typed, host, places.folder)).real);
    return realFolders.get(entry) === real;
  });
}

const pickedUpBefore = new WeakMap<Document, Map<string, Project>>();

/** The settings that a folder has without an entry of its own, as the config stood before this edit. */
function inherited(document: Document, folder: string, { host, places }: Surroundings): OptIns | undefined {
  if (!pickedUpBefore.has(document)) {
    const entries = (projectList(document).toJS(document) as NonNullable<Config['projects']>).map(settingsIn);
    const projects = entries.filter(({ under, enabled }) => under ?? enabled !== false);
    const all = pickUp({ projects }, { host, places }).projects;
    pickedUpBefore.set(
      document,
      new Map(all.flatMap((project) => (project.pickedUp ? [[project.real, project]] : []))),
    );
  }
  return pickedUpBefore.get(document)!.get(reach(folder).real);
}

function withoutEmptyLists(harnesses: OptIns['harnesses']): OptIns['harnesses'] {
  const filled = Object.entries(harnesses).map(
    ([id, own]) => [id, Object.entries(own).filter(([, list]) => list.length > 0)] as const,
  );
  return Object.fromEntries(
    filled.flatMap(([id, lists]) => (lists.length > 0 ? [[id, Object.fromEntries(lists)]] : [])),
  );
}

function write(document: Document, entry: YAMLMap, values: Partial<OptIns>): void {
  for (const key of ['share', 'skills', 'sets', 'skip', 'harnesses', 'exclude'] as const) {
    const value = key === 'harnesses' ? values[key] && withoutEmptyLists(values[key]) : values[key];
    if (value === undefined) continue;
    if (isDeepStrictEqual(value, DEFAULTS[key])) entry.delete(key);
    else if (Array.isArray(value)) setList(document, entry, key, [...new Set(value)]);
    else entry.set(key, document.createNode(value, { flow: true }));
  }
}

function append(list: YAMLSeq<Node>, entry: Node): void {
  if (list.items.length === 0) list.flow = false;
  list.add(entry);
}

function optInsAt(document: Document, entries: readonly Node[], { host, places }: Surroundings): OptIns {
  const settings = entries.map((node) => settingsIn(node.toJS(document) as string | ProjectSettings));
  return merged(settings, host, places)[0] ?? DEFAULTS;
}

/**
 * Changes the opt-ins of a project or a followed folder, giving the absolute `folder` an entry first if need be. A
 * project that was picked up starts from the settings that it had.
 */
export function editProject(
  document: Document,
  folder: string,
  surroundings: Surroundings,
  change: Change = () => ({}),
  kind: EntryKind = 'path',
): void {
  const list = projectList(document);
  const present = entriesFor(list, folder, surroundings, kind);
  const onlyLeavesOut = (node: Node): boolean =>
    isMap(node) && node.get('enabled') === false && node.items.length === 2;
  const above = kind === 'path' && present.every(onlyLeavesOut) && inherited(document, folder, surroundings);
  const spelled = portablePath(folder, surroundings.host);
  const [first = document.createNode(kind === 'path' ? spelled : { under: spelled }), ...repeats] = present;
  if (present.length === 0) append(list, first);

  const current = above || optInsAt(document, [first, ...repeats], surroundings);
  const entry = isMap(first) ? first : new YAMLMap();
  if (entry !== first) entry.set('path', first);
  if (entry.get('enabled') === false) entry.delete('enabled');
  if (above || repeats.length > 0) write(document, entry, current);
  write(document, entry, change(current));

  if (entry !== first && entry.items.length > 1) {
    [entry.commentBefore, first.commentBefore] = [first.commentBefore, undefined];
    list.items[list.items.indexOf(first)] = entry;
  }
  list.items = list.items.filter((node) => !repeats.includes(node));
}

/** Changes the lists of every entry that has any, whether it is a project, a followed folder or left out. */
export function editEveryProject(document: Document, change: Change): void {
  const list = document.get('projects');
  for (const entry of isSeq(list) ? list.items.filter(isMap) : []) {
    const { skills = [], sets = [], skip = [], harnesses = {}, ...rest } = entry.toJS(document) as ProjectSettings;
    const current = { skills, sets, skip, harnesses, share: rest.share ?? false, exclude: rest.exclude ?? true };
    const changes = change(current);
    changes.harnesses &&= withoutEmptyLists(changes.harnesses);
    const differs = ([key, value]: [string, unknown]): boolean =>
      !isDeepStrictEqual(value, current[key as keyof OptIns]);
    write(document, entry, Object.fromEntries(Object.entries(changes).filter(differs)));
  }
}

export function removeProject(
  document: Document,
  folder: string,
  surroundings: Surroundings,
  kind: EntryKind = 'path',
): void {
  const list = projectList(document);
  const entries = entriesFor(list, folder, surroundings, kind);
  list.items = list.items.filter((node) => !entries.includes(node));
}

/** Keeps a folder that has no entry from being picked up. */
export function leaveOut(document: Document, folder: string, { host }: Surroundings): void {
  append(projectList(document), document.createNode({ path: portablePath(folder, host), enabled: false }));
}
