import { isMap, isScalar, isSeq, YAMLMap, YAMLSeq, type Document, type Node } from 'yaml';
import type { Config } from '../../shared/config/config';
import { setList } from '../core/config-edits';
import { expandPath, portablePath, type Host, type Places } from './host';
import { projectsOf, reach, type Project } from './projects';

export type OptIns = Pick<Project, 'skills' | 'sets' | 'skip' | 'harnesses' | 'share' | 'exclude'>;
/** The engine's index will do. */
type Surroundings = { host: Host; places: Places };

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

function entriesFor(list: YAMLSeq<Node>, folder: string, { host, places }: Surroundings): Node[] {
  const { real } = reach(folder);
  return list.items.filter((entry) => {
    if (!realFolders.has(entry)) {
      const typed = isMap(entry) ? entry.get('path') : isScalar(entry) ? entry.value : undefined;
      if (typeof typed === 'string') realFolders.set(entry, reach(expandPath(typed, host, places.folder)).real);
    }
    return realFolders.get(entry) === real;
  });
}

function withoutEmptyLists(harnesses: OptIns['harnesses']): OptIns['harnesses'] {
  const filled = Object.entries(harnesses).map(
    ([id, own]) => [id, Object.entries(own).filter(([, list]) => list.length > 0)] as const,
  );
  return Object.fromEntries(
    filled.flatMap(([id, lists]) => (lists.length > 0 ? [[id, Object.fromEntries(lists)]] : [])),
  );
}

/** Changes a project's opt-ins in the config, registering the absolute `folder` first if need be. */
export function editProject(
  document: Document,
  folder: string,
  surroundings: Surroundings,
  change: (current: OptIns) => Partial<OptIns> = () => ({}),
): void {
  const { host, places } = surroundings;
  const list = projectList(document);
  const [first = document.createNode(portablePath(folder, host)), ...repeats] = entriesFor(list, folder, surroundings);
  if (!list.items.includes(first)) {
    if (list.items.length === 0) list.flow = false;
    list.add(first);
  }

  const projects = [first, ...repeats].map((node) => node.toJS(document)) as Config['projects'];
  const current: OptIns = projectsOf({ projects }, host, places)[0] ?? DEFAULTS;
  const changes = change(current);
  changes.harnesses &&= withoutEmptyLists(changes.harnesses);
  const entry = isMap(first) ? first : new YAMLMap();
  if (entry !== first) entry.set('path', first);
  for (const key of ['share', 'skills', 'sets', 'skip', 'harnesses', 'exclude'] as const) {
    const value = changes[key] ?? current[key];
    if (changes[key] === undefined && repeats.length === 0) continue;
    if (JSON.stringify(value) === JSON.stringify(DEFAULTS[key])) entry.delete(key);
    else if (Array.isArray(value)) setList(document, entry, key, [...new Set(value)]);
    else entry.set(key, document.createNode(value, { flow: true }));
  }

  if (entry !== first && entry.items.length > 1) {
    [entry.commentBefore, first.commentBefore] = [first.commentBefore, undefined];
    list.items[list.items.indexOf(first)] = entry;
  }
  list.items = list.items.filter((node) => !repeats.includes(node));
}

export function removeProject(document: Document, folder: string, surroundings: Surroundings): void {
  const list = projectList(document);
  const entries = entriesFor(list, folder, surroundings);
  list.items = list.items.filter((node) => !entries.includes(node));
}
