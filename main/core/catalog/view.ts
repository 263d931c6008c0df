import path from 'node:path';
import type { Sent } from '../../../shared/commands/catalog';
import { nameKey } from '../../../shared/text';
import type { Effect } from '../../harnesses/behaviour';
import type { Harness } from '../../harnesses/harness';
import type { HarnessRoot } from '../../harnesses/roots';
import type { EntryAddress } from '../address';
import type { Header } from '../header';
import type { Mark } from '../manual';

/** A file in a root that some harness might take for a skill. */
export interface Found {
  /** The folders from the root down to it. Empty for a file directly in the root. */
  parts: string[];
  file: string;
  realFolder: string;
  realFile: string;
  /** Absent when the file cannot be read. */
  header?: Header;
  /** Its declared name and then its folder's, as `groupKey` gives them. */
  keys: string[];
  /** A folder on the way is a link, which stays inside the root or leaves it. */
  link?: 'contained' | 'leaves';
  /** The file is a link, which stays inside the skill or leaves it. */
  linkedFile?: 'contained' | 'leaves';
  hardLinked?: boolean;
  /** The name of the skill folder that it lies inside. */
  within?: string;
  /** An ignore file inside the root names it. */
  ignored?: boolean;
  /** The plugin whose checkout it really lies in. */
  plugin?: string;
  /** The library skill that it is, or is part of. `current` means it holds the library's present version. */
  library?: { key: string; current: boolean; marks?: Mark[] };
}

/** What one folder holds, whoever reads it. */
export interface Survey {
  real: string;
  /** By the name of the root's entry. */
  byEntry: ReadonlyMap<string, readonly Found[]>;
  byKey: ReadonlyMap<string, readonly Found[]>;
  hasIgnoreFile: boolean;
}

export interface SeenRoot extends Omit<HarnessRoot, 'scope'> {
  scope: 'user' | 'project' | 'plugin';
  survey: Survey;
  /** It also holds skills of a crowd, which its survey passes over. */
  isCrowded?: boolean;
  /** That the harness reads it is known first-hand. */
  certain: boolean;
  /** The user's answer, for a root that needs trust. */
  trusted?: boolean;
  /** Put before its skills' names. */
  prefix?: string;
  /** The name of the plugin that it belongs to. */
  plugin?: string;
}

/** One parsed settings file. */
export interface Settings {
  path: string;
  scope: 'user' | 'project';
  /** Absent when the file is not there, has nothing about skills, or has a `fault`. */
  value?: unknown;
  exists: boolean;
  /** A clause: why it cannot be read, or why the harness ignores it. */
  fault?: string;
  /** A clause: when the harness obeys it, if not always. */
  proviso?: string;
}

/** One of the harness's own settings. The last that matches a skill decides. */
export interface Switch {
  effect: Effect;
  source: Pick<Settings, 'path' | 'scope' | 'proviso'>;
  /** What it is tried on. `place` is a path as it is spelled, in the roots of its file's scope, and `file` a real path. */
  on: 'name' | 'place' | 'file';
  match: string | RegExp;
  /** Absent for a pattern. */
  address?: EntryAddress;
}

export interface Command {
  name: string;
  path: string;
  scope: 'user' | 'project' | 'plugin';
  header: Header;
}

/** The variables that bear on a harness's budget. */
export const BUDGET_VARIABLES = [
  'ANTHROPIC_MODEL',
  'CLAUDE_CODE_DISABLE_1M_CONTEXT',
  'SLASH_COMMAND_TOOL_CHAR_BUDGET',
  'SKILL_CHAR_BUDGET',
] as const;

/** Everything that decides one harness's catalog in one starting folder. */
export interface View {
  id: string;
  name: string;
  enabled: boolean;
  facts: Harness;
  platform: NodeJS.Platform;
  /** The roots that exist, strongest first. */
  roots: SeenRoot[];
  /** Where it looks, present or not. */
  searched: string[];
  settings: Settings[];
  switches: Switch[];
  /** The file in which Skillkeep may write a switch for this scope, or why there is none. */
  editable(scope: Settings['scope']): { file: string } | { obstacle: string };
  /** Commands that it lists among the skills, strongest first. */
  commands: Command[];
  /** A variable as the harness will see it. */
  variable(name: (typeof BUDGET_VARIABLES)[number]): string | undefined;
  /** How much it values each skill for having been used, by name. It reads the disk. */
  favourites(): ReadonlyMap<string, number>;
  /** Settings files and roots that are there but cannot be read, so that nothing is certain. */
  unreadable: string[];
  /** By name, with the file where it can be read. */
  bundled: Map<string, string | undefined>;
}

/**
 * Why a file is not loaded. `hidden` is a place where nobody expects a skill; `blocked` is the doing of another file in
 * the root; `same` is another path to a file that is
 * loaded; `shadowed` lost to `rival`.
 */
export type Cause =
  | 'hidden'
  | 'depth'
  | 'link'
  | 'blocked'
  | 'parser'
  | 'untrusted'
  | 'limit'
  | 'off'
  | 'same'
  | 'shadowed';

/** What one harness does with one file. */
export interface Entry {
  view: View;
  root: SeenRoot;
  found: Found;
  /** What the harness lists it as. */
  name: string;
  /** Entries with one key may be rivals. */
  key: string;
  /** Absent when it is loaded. */
  cause?: Cause;
  /** A clause: why it is not loaded, or why that is in doubt. */
  reason?: string;
  certain: boolean;
  rival?: Entry;
  /** It won or lost a pick that cannot be predicted. */
  tied?: boolean;
  /** The one of the harness's own settings that applies to it. */
  setting?: Switch;
  /** What the budget leaves of it, if that is less than it asked for. */
  cut?: Sent;
}

/** Equal for any two names that some harness takes to be the same. */
export function groupKey(name: string): string {
  return /^[a-z\d-]*$/.test(name) ? name : nameKey(name).replace(/[ :\\/<>*?"|]/g, '-');
}

export function folderOf({ root, found }: Entry): string {
  return [root.path, ...found.parts].join(path.sep);
}

export function fileOf(entry: Entry): string {
  return folderOf(entry) + path.sep + entry.found.file;
}

/** The skill as a whole: its folder, or its file where that lies directly in a root. */
export function placeOf(entry: Entry): string {
  return entry.found.parts.length > 0 ? folderOf(entry) : fileOf(entry);
}

export function isLoaded(entry: Entry): boolean {
  return entry.cause === undefined;
}
