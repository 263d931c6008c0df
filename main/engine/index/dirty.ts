// Works out which keys a change makes dirty, so that one skill costs one skill. The state carries this from one process to
// the next: while its `indexed` names the present config, a record that is not `dirty` stands for a look at its skill.
import path from 'node:path';
import { sha256 } from '../../core/tree';
import { signature, stat, unlessFailing } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { originsPath } from '../../disk/origins';
import type { Index } from './index';
import { audienceOf, type Layout, wantedIn } from './layout';
import { emptyReport, isSettled, type PlacedSlot, type Report } from './report';

/** All of a layout that bears on every skill alike. */
function shapeOfLayout({
  config: { harnesses: _harnesses, sets: _sets, ...config },
  library,
  targets,
  roots,
  projects,
}: Layout): string {
  return JSON.stringify([
    config,
    library.real,
    targets.map(({ id, enabled, env, settings: { skip: _skip, also: _also, sets: _own, enabled: _on, ...rest } }) => [
      id,
      enabled,
      env,
      rest,
    ]),
    [...roots.values()].map(({ real, method, role }) => [real, method, role]),
    projects,
  ]);
}

/** The keys whose audience differs between two layouts. Undefined when more than the audiences has changed. */
export function reselected(before: Layout, after: Layout, skills: Iterable<FoundSkill>): string[] | undefined {
  if (shapeOfLayout(before) !== shapeOfLayout(after)) return undefined;
  const audience = (layout: Layout, skill: FoundSkill): string =>
    layout.areas.map((area) => wantedIn(area, layout, skill).map(({ id }) => id)).join('/');
  return [...skills].flatMap((skill) => (audience(before, skill) === audience(after, skill) ? [] : skill.key));
}

/** The value of the state's `indexed` for this index. */
export function indexedAs({ configText, layout, places }: Pick<Index, 'configText' | 'layout' | 'places'>): string {
  const origins = signature(unlessFailing(() => stat(originsPath(places))));
  return sha256([configText, origins, shapeOfLayout(layout)].join('\0')).slice(0, 20);
}

/** Gives each library skill whose record stands its report, and returns the keys that need a look. */
export function recallReports(index: Index, listings: ReadonlyMap<string, Set<string>>): string[] {
  const { state, skills, spellings, layout, listing } = index;
  const reportOf = (key: string): Report | undefined => {
    const [record, skill] = [state.skills.get(key), skills.get(key)];
    if (!skill || record?.library?.path !== skill.path || record.dirty || listing.rivals.has(key)) return undefined;
    const { summary } = record.library;
    const slots = Object.entries(record.slots).map(
      ([file, { method, project, base, pending, claimed }]): PlacedSlot => {
        const isListed = listings.get(path.dirname(file))?.has(path.basename(file)) === true;
        const inStep = isListed && base === summary.version && !pending && !claimed;
        return { path: file, method, project, inStep, harnesses: audienceOf(layout.roots.get(path.dirname(file))) };
      },
    );
    const report = { ...emptyReport(), summary, slots };
    return isSettled(report) ? report : undefined;
  };
  return [...new Set([...skills.keys(), ...state.skills.keys(), ...spellings.keys()])].filter((key) => {
    const report = reportOf(key);
    if (report) index.reports.set(key, report);
    return !report;
  });
}
