// The index is all that the engine knows: what the config means, what the library holds, and a report on each item.
// A full pass makes a new one. A scoped pass replaces the reports of its keys and shares the rest.
import type { Config } from '../../../shared/config/config';
import type { Finding } from '../../../shared/findings/finding';
import type { Hold } from '../../../shared/findings/library';
import type { Step } from '../../../shared/status';
import type { Ruling } from '../../core/catalog/context';
import { PLAIN } from '../../core/treatment';
import type { FoundSkill } from '../../disk/library';
import type { Project } from '../../disk/projects';
import type { SkillSummary } from '../../disk/state';
import type { Stores } from '../stores';
import type { Layout, Target } from './layout';
import type { LibraryListing } from './listing';
import { isSettled, type PlacedSlot } from './report';
import { Reports } from './reports';
import { rulingFor } from './rulings';

interface Surveyed {
  configText?: string;
  /** The signatures of the files that the layout came from. */
  configStamp: string;
  layout: Layout;
  listing: LibraryListing;
  hold?: Hold;
  reports: Reports;
  /** By key: every spelling under which a root was seen to have it. */
  spellings: Map<string, Set<string>>;
  /** By real path: roots that could not be listed, with the finding that says so. */
  closed: Map<string, Finding>;
  /** Failures that belong to no item. */
  troubles: Finding[];
  /** By producer: the paths whose change calls for its items to be made again. */
  watched: Map<string, string[]>;
}

export interface Index extends Surveyed, Pick<Stores, 'host' | 'places' | 'state' | 'history'> {
  config: Config;
  library: Layout['library'];
  targets: Target[];
  /** The library's, by key. */
  skills: ReadonlyMap<string, FoundSkill>;
  /** What is meant for this skill in this harness, when that starts in the project with this real path. */
  ruling(skill: FoundSkill, harness: string, project?: string): Ruling;
  /** Absent while the skill is unreadable or damaged. */
  summary(key: string): SkillSummary | undefined;
  /** The links and mirrors that Skillkeep looks after for this item. Paths run through the root's real path. */
  slots(key: string): PlacedSlot[];
}

export function indexOf(
  { host, places, state, history }: Stores,
  given: Pick<Surveyed, 'configStamp' | 'layout' | 'listing'> & Partial<Surveyed>,
): Index {
  const { layout, listing, reports = new Reports() } = given;
  const targets = new Map(layout.targets.map((target) => [target.id, target]));
  const projects = new Map<string | undefined, Project>(layout.projects.map((project) => [project.real, project]));
  return {
    spellings: new Map(),
    closed: new Map(),
    troubles: [],
    watched: new Map(),
    ...given,
    reports,
    host,
    places,
    state,
    history,
    config: layout.config,
    library: layout.library,
    targets: layout.targets,
    skills: listing.skills,
    ruling(skill, id, dir) {
      const target = targets.get(id);
      if (!target) return { wanted: false, treatment: PLAIN };
      return rulingFor(layout, skill, target, reports.get(skill.key)?.summary, projects.get(dir));
    },
    summary: (key) => reports.get(key)?.summary,
    slots: (key) => reports.get(key)?.slots ?? [],
  };
}

/** The writes that a sync would make. */
export function dueSteps({ reports, hold }: Index): Step[] {
  return hold ? [] : reports.notable().flatMap(([, { due }]) => due);
}

/** The keys that an action looks at again, since they may have changed in ways that matter to a choice. */
export function unsettledKeys({ reports }: Index): string[] {
  return reports.notable().flatMap(([key, report]) => (isSettled(report) ? [] : key));
}
