import path from 'node:path';
import { isConflictCopy, isIgnored } from '../../core/ignored';
import { LIMITS } from '../../core/limits';
import { realPath } from '../../disk/files';
import { isAtOrInside, isInside } from '../../disk/host';
import { originsPath } from '../../disk/origins';
import { FEATURES } from '../features';
import type { Keeper } from '../keeper';
import type { Schedule } from './schedule';
import type { Watched } from './watch-set';

const DEEP = 2 * LIMITS.depth;

const holdsIgnored = (names: string[]): boolean => names.some((name) => isIgnored(name) && !isConflictCopy(name));

/** Everything that the daemon must watch, as of the last pass, and what a change there means. */
export function watchList(keeper: Keeper, schedule: Schedule): Watched[] {
  const { places, workshop } = keeper;
  const { layout, library, reports, hold } = keeper.picture!;
  const everything = (): void => schedule.settle();
  const watched = (purpose: string, file: string, rest: Partial<Watched>): Watched => ({
    purpose,
    path: file,
    depth: DEEP,
    ignores: holdsIgnored,
    onChange: everything,
    onSwap: everything,
    ...rest,
  });
  const onlyFiles = (files: string[]): Pick<Watched, 'depth' | 'ignores'> => ({
    depth: 0,
    ignores: ([name]) => !files.some((file) => path.basename(file) === name),
  });

  const inLibrary = (file: string): void => {
    const { skills, keys } = keeper.picture!.library;
    let folder = file;
    while (!keys.has(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
    const skill = skills.get(keys.get(folder) ?? '');
    schedule.library(skill?.name, !skill || folder === file);
  };
  // Our own writes to the state are not news.
  const stateChanged = (): void => void keeper.inTurn(() => workshop.state.isStale() && everything());
  const config = realPath(places.config.path);

  const list = [
    watched('config', places.folder, onlyFiles([places.config.path, originsPath(places)])),
    watched('state', places.state.path, {
      ...onlyFiles(workshop.state.files),
      onChange: stateChanged,
      onSwap: stateChanged,
    }),
    watched('library', layout.library.path, {
      ignores: (names) => names[0]!.startsWith('.') || holdsIgnored(names),
      onChange: inLibrary,
    }),
  ];
  if (path.dirname(config) !== realPath(places.folder))
    list.push(watched('linked config', path.dirname(config), onlyFiles([config])));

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

  // An edit behind a link raises no event where the link is.
  const linkedFiles = new Map<string, Map<string, string[]>>();
  for (const skill of library.skills.values()) {
    const saved = (): void => schedule.library(skill.name, false);
    if (skill.real !== skill.path) list.push(watched(`skill ${skill.key}`, skill.real, { onChange: saved }));
    for (const [, target] of reports.get(skill.key)?.summary?.links ?? []) {
      if (isAtOrInside(target, skill.real)) continue;
      const names = linkedFiles.get(path.dirname(target)) ?? new Map<string, string[]>();
      linkedFiles.set(
        path.dirname(target),
        names.set(path.basename(target), [...(names.get(path.basename(target)) ?? []), skill.name]),
      );
    }
  }
  for (const [folder, names] of linkedFiles) {
    const onChange = (file: string): void => {
      for (const name of names.get(path.relative(realPath(folder), file).split(path.sep)[0]!) ?? [])
        schedule.library(name, false);
    };
    list.push(
      watched(`links to ${[...names.keys()]}`, folder, {
        ignores: (below) => !names.has(below[0]!) || holdsIgnored(below),
        onChange,
      }),
    );
  }

  if (hold?.cause === 'config') return list;
  const covered = new Set(list.map((entry) => entry.path));
  const more = FEATURES.flatMap((feature) => feature.watched?.(keeper.world()) ?? []).filter(
    (file) => !covered.has(file),
  );
  return [...list, ...more.map((file) => watched('feature', file, { depth: 2 }))];
}
