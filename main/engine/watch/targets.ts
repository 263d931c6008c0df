import path from 'node:path';
import { addTo, getOrCreate } from '../../../shared/collections';
import { isConflictCopy, isIgnored } from '../../core/ignored';
import { isLibraryKey } from '../../core/item-keys';
import { LIMITS } from '../../core/limits';
import { IGNORE_FILE } from '../../core/local';
import { REF_ENTRIES } from '../../disk/clone';
import { realPath, stat, unlessFailing } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { originsPath } from '../../disk/origins';
import type { Watched } from '../../disk/watch/watch-set';
import { gitRoot } from '../../disk/working-tree';
import { configStampOf } from '../index/survey';
import type { Engine } from '../instance';
import type { Schedule } from './schedule';

const DEEP = 2 * LIMITS.depth;

const holdsIgnored = (names: string[]): boolean => names.some((name) => isIgnored(name) && !isConflictCopy(name));

/**
 * What links inside skills lead to, or last led to: by folder and then by file name, the skills that need it.
 * A linked folder's file name is empty.
 */
function linkTargets({ index }: Engine): Map<string, Map<string, string[]>> {
  const folders = new Map<string, Map<string, string[]>>();
  for (const [key, report] of index.reports.notable()) {
    const known = index.state.record(key);
    const { links = [], skipped = [] } = report.summary ?? known?.library?.summary ?? {};
    const skill = isLibraryKey(key) && (index.skills.get(key) ?? known?.library);
    if (!skill || links.length + skipped.length === 0) continue;
    const dead = skipped
      .filter(({ reason }) => reason === 'dead-link')
      .map((link) => realPath(path.join(skill.path, link.path)));
    const targets = [...links.map(([, real]) => real), ...dead];
    for (const target of targets.filter((real) => !isAtOrInside(real, realPath(skill.path)))) {
      const isFolder = unlessFailing(() => stat(target))?.isDirectory();
      const owners = getOrCreate(folders, isFolder ? target : path.dirname(target), () => new Map());
      addTo(owners, isFolder ? '' : path.basename(target), path.basename(skill.path));
    }
  }
  return folders;
}

/**
 * The outermost project, repository, library or root above a path. A handle below its top would keep Windows from
 * renaming it. The home folder is too busy to be one.
 */
function treeAbove(real: string, { index: { layout }, host }: Engine): string | undefined {
  const kept = [layout.library, ...layout.roots.values(), ...layout.projects].map((folder) => folder.real);
  const home = realPath(host.home);
  const isAbove = (folder: string | undefined): folder is string =>
    folder !== undefined && isInside(real, folder) && !isAtOrInside(home, folder);
  const folders = kept.filter(isAbove);
  const repositories = [real, ...folders].map((folder) => gitRoot(folder, host)).filter(isAbove);
  return [...folders, ...repositories].sort((a, b) => a.length - b.length)[0];
}

/** Everything that the daemon must watch, as of the last pass, and what a change there means. */
export function watchList(engine: Engine, schedule: Schedule): Watched[] {
  const { places, stores } = engine;
  const { layout, listing, hold } = engine.index;
  const everything = (): void => schedule.settle();
  const within = process.platform === 'win32' ? (real: string) => treeAbove(real, engine) : undefined;
  const watched = (purpose: string, file: string, rest: Partial<Watched>): Watched => ({
    purpose,
    path: file,
    depth: DEEP,
    ignores: holdsIgnored,
    onChange: everything,
    onSwap: everything,
    within,
    ...rest,
  });
  const onlyFiles = (files: string[]): Pick<Watched, 'depth' | 'ignores'> => ({
    depth: 0,
    ignores: ([name]) => !files.some((file) => path.basename(file) === name),
  });

  const inLibrary = (file: string): void => {
    const { skills, keys } = engine.index.listing;
    let folder = file;
    while (!keys.has(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
    const skill = skills.get(keys.get(folder) ?? '');
    const slow = skill && engine.index.reports.get(skill.key)?.watching?.slow;
    const spelled = skill ? skill.path + file.slice(folder.length) : file;
    if (slow?.some((entry) => isAtOrInside(spelled, entry))) schedule.revisit(skill!.name);
    else if (!skill && path.basename(file) === IGNORE_FILE) everything();
    else schedule.library(skill?.name, !skill || folder === file);
  };
  const tended = engine.index.reports
    .notable()
    .flatMap(([key, { watching }]) => (watching ? [{ key, ...watching }] : []));
  const unwatched = new Set(tended.flatMap((one) => one.unwatched));
  const ignoredIn = (top: string) => (names: string[]) =>
    holdsIgnored(names) || (unwatched.size > 0 && unwatched.has(path.join(top, ...names)));
  // Our own writes to the config and the state are not news.
  const configChanged = (): void =>
    void engine.inTurn(() => engine.index.configStamp !== configStampOf(stores) && schedule.settle([]));
  const stateChanged = (): void => void engine.inTurn(() => stores.state.isStale() && everything());
  const config = realPath(places.config.path);

  const list = [
    watched('config', places.folder, {
      ...onlyFiles([places.config.path, originsPath(places)]),
      onChange: configChanged,
    }),
    watched('state', places.state.path, {
      ...onlyFiles(stores.state.files),
      onChange: stateChanged,
      onSwap: stateChanged,
    }),
    watched('library', layout.library.path, {
      onChange: inLibrary,
      ignores: (names) =>
        (names[0]!.startsWith('.') && names[0] !== IGNORE_FILE) || ignoredIn(layout.library.real)(names),
    }),
  ];
  if (path.dirname(config) !== realPath(places.folder))
    list.push(watched('linked config', path.dirname(config), { ...onlyFiles([config]), onChange: configChanged }));

  for (const root of layout.roots.values()) {
    if (root.role !== 'ordinary') continue;
    const onChange = (file: string): void => {
      const [name = ''] = file.slice(root.real.length + 1).split(path.sep, 1);
      // A dot folder is no slot, but some harnesses load it, so the catalog must look again.
      schedule.settle(isInside(file, root.real) && !name.startsWith('.') ? [name] : undefined);
    };
    const ignores = (names: string[]): boolean => root.isOwned(names[0]!) || holdsIgnored(names);
    list.push(watched('root', root.readers[0]!.fact.path, { ignores, onChange }));
  }

  // A change behind a link raises no event where the link is.
  for (const link of listing.links)
    list.push(watched('link', link, { ignores: ignoredIn(link), onChange: inLibrary, onSwap: () => inLibrary(link) }));
  // A commit changes no file of the skill.
  for (const { key, clones } of tended) {
    const look = (): void => schedule.revisit(listing.skills.get(key)?.name ?? key);
    const ignores = ([name]: string[]): boolean => !REF_ENTRIES.includes(name!);
    for (const git of clones) list.push(watched('clone', git, { ignores, onChange: look, onSwap: look }));
  }
  for (const [folder, owners] of linkTargets(engine)) {
    const changed = (names: Iterable<string>): void => {
      for (const name of names) schedule.library(name, false);
    };
    const all = (): void => changed([...owners.values()].flat());
    const files = {
      ...onlyFiles([...owners.keys()]),
      onChange: (file: string) => changed(owners.get(path.basename(file)) ?? []),
    };
    list.push(
      watched(`links to ${[...owners.keys()]}`, folder, {
        onSwap: all,
        ...(owners.has('') ? { onChange: all } : files),
      }),
    );
  }

  if (hold?.cause === 'config') return list;
  const covered = new Set(list.map((entry) => entry.path));
  const inspected = engine.inspections.inspectors.flatMap((inspector) => inspector.watched?.(engine.index) ?? []);
  for (const file of inspected) if (!covered.has(file)) list.push(watched('inspector', file, { depth: 2 }));
  for (const [producer, files] of engine.index.watched) {
    const produce = (): void => schedule.settle([`${producer}/`]);
    for (const file of files) list.push(watched(producer, file, { depth: 0, onChange: produce, onSwap: produce }));
  }
  return list;
}
