// Works out which keys a change makes dirty, so that one skill costs one skill. The state carries this from one process to
// the next: while its `indexed` names the present config, a record that is not `dirty` stands for a look at its skill.
import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../package.json';
import { SET_LISTS, SKILL_LISTS } from '../../../shared/config/config';
import { setKey } from '../../core/selection';
import { sha256 } from '../../core/tree';
import { signature, stat, unlessFailing } from '../../disk/files';
import type { FoundSkill } from '../../disk/library';
import { originsPath } from '../../disk/origins';
import { SUMMARY_EDITION } from '../../disk/state';
import type { Index } from './index';
import { audienceOf, type Layout, type Target } from './layout';
import { emptyReport, type PlacedSlot, type Report } from './report';
import { wantedIn } from './rulings';

/** By real path: each root's entries. */
export type Listings = ReadonlyMap<string, Set<string>>;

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

/** The keys that came into or left a harness's list of skills. Undefined if the sets may differ too. */
function relisted(before: Layout, after: Layout): Set<string> | undefined {
  const setsOf = ({ config, origins, targets }: Layout): unknown => [
    config.sets,
    origins,
    targets.map(({ settings }) => SET_LISTS.map((list) => settings[list])),
  ];
  if (!isDeepStrictEqual(setsOf(before), setsOf(after))) return undefined;
  const keys = after.targets.flatMap(({ settings }, at) =>
    SKILL_LISTS.flatMap((list) => {
      const [was, is] = [new Set(before.targets[at]!.settings[list]), new Set(settings[list])];
      return [...was, ...is].filter((name) => was.has(name) !== is.has(name));
    }),
  );
  return new Set(keys.map(setKey));
}

/** The keys whose audience differs between two layouts. Undefined when more than the audiences has changed. */
export function reselected(before: Layout, after: Layout, skills: Index['skills']): string[] | undefined {
  if (shapeOfLayout(before) !== shapeOfLayout(after)) return undefined;
  const audience = (layout: Layout, skill: FoundSkill): string => {
    const { names } = layout.selector;
    const asked = ({ id, settings }: Target): string =>
      id + Number(names(settings.manual, skill)) + Number(names(settings.allow, skill));
    return layout.areas.map((area) => wantedIn(area, layout, skill).map(asked)).join('/');
  };
  const some = [...(relisted(before, after) ?? skills.keys())].flatMap((key) => skills.get(key) ?? []);
  return some.flatMap((skill) => (audience(before, skill) === audience(after, skill) ? [] : skill.key));
}

/** The value of the state's `indexed` for this index. Another release may know better where a harness looks. */
export function indexedAs({ configText, layout, places }: Pick<Index, 'configText' | 'layout' | 'places'>): string {
  const origins = signature(unlessFailing(() => stat(originsPath(places))));
  const facts = JSON.stringify(layout.targets.map((target) => target.facts));
  return sha256([version, facts, SUMMARY_EDITION, configText, origins, shapeOfLayout(layout)].join('\0')).slice(0, 20);
}

/** The report of a library skill whose record stands: it is settled, and each root that has its name has its slot. */
export function recalledReport(index: Index, listings: Listings, key: string): Report | undefined {
  const { state, skills, spellings, layout, listing } = index;
  const [record, skill] = [state.skills.get(key), skills.get(key)];
  if (!skill || record?.library?.path !== skill.path || record.dirty || listing.rivals.has(key)) return undefined;
  // What a plugin gives can change with no change to the layout.
  if ((spellings.get(key)?.size ?? 0) > 1 || layout.plugins.hasName(key)) return undefined;
  const { summary } = record.library;
  const slots: PlacedSlot[] = [];
  for (const file in record.slots) {
    const { method, project, base, renderedFrom = base, pending, claimed, marks } = record.slots[file]!;
    const root = layout.roots.get(file.slice(0, -skill.name.length - 1));
    const isListed = root && file.endsWith(skill.name) && listings.get(root.real)?.has(skill.name);
    if (!isListed || renderedFrom !== summary.version || pending || claimed) return undefined;
    const harnesses = audienceOf(root);
    slots.push({ path: file, root: root.real, method, harnesses, inStep: true, project, ...(marks && { marks }) });
  }
  const [spelled = skill.name] = spellings.get(key) ?? [];
  let entries = 0;
  for (const names of listings.values()) if (names.has(spelled)) entries++;
  return entries === slots.length ? { ...emptyReport(), summary, slots } : undefined;
}

/** Gives each library skill whose record stands its report, and returns the keys that need a look. */
export function recallReports(index: Index, listings: Listings): string[] {
  const { state, skills, spellings } = index;
  return [...new Set([...skills.keys(), ...state.skills.keys(), ...spellings.keys()])].filter((key) => {
    const report = recalledReport(index, listings, key);
    if (report) index.reports.set(key, report);
    return !report;
  });
}
