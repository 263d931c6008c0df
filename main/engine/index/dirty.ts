// Works out which keys a change makes dirty, so that one skill costs one skill. The state carries this from one process to
// the next: while its `indexed` names the present config, a record that is not `dirty` stands for a look at its skill.
import path from 'node:path';
import { sha256 } from '../../core/tree';
import { signature, stat, unlessFailing } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { originsPath } from '../../disk/origins';
import { SUMMARY_EDITION } from '../../disk/state';
import type { Index } from './index';
import { audienceOf, type Layout, type Target } from './layout';
import { emptyReport, isSettled, type PlacedSlot, type Report } from './report';
import { wantedIn } from './rulings';

/** All of a layout that bears on every skill alike. */
function shapeOfLayout({
  config: { harnesses: _harnesses, sets: _sets, ...config },
  library,
  targets,
  roots,
  projects,
  plugins,
}: Layout): string {
  return JSON.stringify([
    config,
    library.real,
    targets.map(({ id, enabled, env, settings: { mode, like, root, settings } }) => [
      id,
      enabled,
      env,
      mode,
      like,
      root,
      settings,
    ]),
    [...roots.values()].map(({ real, method, role }) => [real, method, role]),
    projects,
    plugins,
  ]);
}

/** The keys whose audience differs between two layouts. Undefined when more than the audiences has changed. */
export function reselected(before: Layout, after: Layout, skills: Iterable<FoundSkill>): string[] | undefined {
  if (shapeOfLayout(before) !== shapeOfLayout(after)) return undefined;
  const audience = (layout: Layout, skill: FoundSkill): string => {
    const { names } = layout.selector;
    const asked = ({ id, settings }: Target): string =>
      id + Number(names(settings.manual, skill)) + Number(names(settings.allow, skill));
    return layout.areas.map((area) => wantedIn(area, layout, skill).map(asked)).join('/');
  };
  return [...skills].flatMap((skill) => (audience(before, skill) === audience(after, skill) ? [] : skill.key));
}

/** The value of the state's `indexed` for this index. */
export function indexedAs({ configText, layout, places }: Pick<Index, 'configText' | 'layout' | 'places'>): string {
  const origins = signature(unlessFailing(() => stat(originsPath(places))));
  return sha256([SUMMARY_EDITION, configText, origins, shapeOfLayout(layout)].join('\0')).slice(0, 20);
}

/** Gives each library skill whose record stands its report, and returns the keys that need a look. */
export function recallReports(index: Index, listings: ReadonlyMap<string, Set<string>>): string[] {
  const { state, skills, spellings, layout, listing } = index;
  const reportOf = (key: string): Report | undefined => {
    const [record, skill] = [state.skills.get(key), skills.get(key)];
    if (!skill || record?.library?.path !== skill.path || record.dirty || listing.rivals.has(key)) return undefined;
    const { summary } = record.library;
    const slots = Object.entries(record.slots).map(
      ([file, { method, project, base, renderedFrom = base, pending, claimed, marks }]): PlacedSlot => {
        const isListed = listings.get(path.dirname(file))?.has(path.basename(file)) === true;
        const inStep = isListed && renderedFrom === summary.version && !pending && !claimed;
        const harnesses = audienceOf(layout.roots.get(path.dirname(file)));
        return { path: file, method, project, inStep, harnesses, ...(marks && { marks }) };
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
