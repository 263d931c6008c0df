import type { Config, HarnessSettings } from '../../shared/config/config';
import type { Location, Method } from '../../shared/status';
import type { Host, Places } from '../disk/host';
import type { FoundSkill } from '../disk/library';
import type { SkillSummary } from '../disk/state';
import type { Harness } from '../harnesses/harness';
import type { HarnessRoot } from '../harnesses/roots';
import { wants } from './pass/placement';
import type { Picture, Workshop } from './pass/run';

export type { FoundSkill as LibrarySkill, SkillSummary };

/** A harness that the config lists. */
export interface Target {
  id: string;
  name: string;
  enabled: boolean;
  settings: HarnessSettings;
  /** Its own, those of its `like`, or all unknown for a plain custom folder. */
  facts: Harness;
  /** The harness's variables as they were recorded. */
  env: Host['env'];
  /** User roots, with the config's `root` applied. */
  roots: HarnessRoot[];
}

export interface PlacedSlot {
  path: string;
  method: Method;
  harnesses: string[];
  /** It holds the library's present version. */
  inStep: boolean;
  /** Set for a slot in a project's root. */
  project?: string;
}

/** What the last pass saw. */
export interface World {
  host: Host;
  places: Places;
  config: Config;
  /** The daemon is to make no writes of its own. */
  paused: boolean;
  library: Location & { real: string };
  /** By key. */
  skills: ReadonlyMap<string, FoundSkill>;
  targets: Target[];
  /** Whether the switches and sets give this skill to this harness. */
  wants(skill: FoundSkill, harness: string): boolean;
  /** Absent while the skill is unreadable or damaged. */
  summary(key: string): SkillSummary | undefined;
  /** The slots that Skillkeep looks after for this skill. Paths run through the root's real path. */
  slots(key: string): PlacedSlot[];
}

export function worldOf({ host, places, state }: Workshop, picture: Picture): World {
  const { layout, reports } = picture;
  const targets = new Map(layout.targets.map((target) => [target.id, target]));
  return {
    host,
    places,
    config: layout.config,
    paused: state.memory.paused,
    library: layout.library,
    skills: picture.library.skills,
    targets: layout.targets,
    wants: (skill, id) => targets.has(id) && wants(layout, skill, targets.get(id)!),
    summary: (key) => reports.get(key)?.summary,
    slots: (key) => reports.get(key)?.slots ?? [],
  };
}
