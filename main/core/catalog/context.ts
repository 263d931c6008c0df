import path from 'node:path';
import type { Copy } from '../../../shared/findings/catalog';
import { nameKey } from '../../../shared/text';
import { ownedIn } from '../../harnesses/roots';
import type { Mark } from '../manual';
import type { Selection } from '../selection';
import type { Treatment } from '../treatment';
import { type Entry, placeOf, type Switch } from './view';

export interface Ruling extends Selection {
  treatment: Treatment;
}

/** Whether the harness can run the skill at all. */
export function isGiven({ wanted, treatment }: Ruling): boolean {
  return wanted && (treatment.as !== 'withheld' || treatment.commands !== undefined);
}

/** What the library and the pass add to a catalog. */
export interface Context {
  /** The real path of the project looked from. Only its own skills then raise findings. */
  project?: string;
  skill(key: string): { name: string; path: string; real: string } | undefined;
  /** What is meant for a library skill in a harness, when that starts in `project`. */
  ruling(key: string, harness: string, project: string | undefined): Ruling;
  /** Whether a slot of the skill in a user's root has this mark. */
  hasMark(key: string, mark: Mark): boolean;
  /** Whether Skillkeep wrote this setting. */
  isOurs(setting: Switch): boolean;
  /** Whether a sync is about to remove this slot or write this harness's switch for the skill, or has a finding about that. */
  isUnderWay(entry: Entry, skill: string): boolean;
  /** The kind of the pass's own finding on this path: `drift`, `conflict` or `collision`. */
  reported(place: string): string | undefined;
  /** Equal for equal content, line endings aside. It reads the disk. */
  digest(place: string): string;
}

/** The path by which the pass knows the root's entry that holds this. */
export function slotOf({ root, found }: Entry): string {
  return root.survey.real + path.sep + (found.parts[0] ?? found.file);
}

/** The key of the library skill that this is. A skill nested in one is not it. */
export function libraryKeyOf({ found }: Entry): string | undefined {
  return found.within === undefined ? found.library?.key : undefined;
}

export function copyOf(entry: Entry): Copy {
  return { path: placeOf(entry), origin: libraryKeyOf(entry) === undefined ? entry.root.scope : 'library' };
}

/** A whole skill folder that no harness or plugin manages. */
export function isUsers({ root, found }: Entry): boolean {
  const [top] = found.parts;
  return (
    top !== undefined &&
    found.within === undefined &&
    root.scope !== 'plugin' &&
    !ownedIn(root.survey.real, [root])(top)
  );
}

/** Where its content is. A slot counts as the library's copy even while it lags or is edited: the pass reports that. */
export function sourceOf(entry: Entry, context: Context): string {
  const { found } = entry;
  const isSlot = found.parts.length === 1 && context.reported(slotOf(entry)) !== undefined;
  const key = libraryKeyOf(entry) ?? (isSlot ? nameKey(found.parts[0]!) : undefined);
  const own = found.parts.length > 0 ? found.realFolder : found.realFile;
  return (key !== undefined && context.skill(key)?.real) || own;
}

/** A value for each entry that is equal where the content is. The disk is read only when the sources differ. */
export function contentsOf(entries: readonly Entry[], context: Context): string[] {
  const sources = entries.map((entry) => sourceOf(entry, context));
  return new Set(sources).size > 1 ? sources.map((source) => context.digest(source)) : sources;
}
