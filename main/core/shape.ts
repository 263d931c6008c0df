// Reads, compares and carries over a skill's modes and empty folders.
import { byText } from '../../shared/text';
import { foldersAbove } from './local';
import { type FileEntry, isSkillFile, type Manifest, parentsOf, type Shape, skillFileOf, type Tree } from './tree';

export interface Shaped<Files extends Manifest = Tree> {
  files: Files;
  shape?: Shape;
}

const isFolder = (entry: string): boolean => entry === '' || entry.endsWith('/');

function withExecutable(mode: number, executable: boolean): number {
  if (executable === ((mode & 0o100) !== 0)) return mode;
  return executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & 0o666;
}

/** Tells the mode of an entry, which is empty for the skill's own folder. Undefined when the shape has no modes. */
export function modesOf(shape: Shape | undefined): ((entry: string, executable?: boolean) => number) | undefined {
  const top = shape?.top;
  if (top === undefined) return undefined;
  const modes = new Map(shape!.modes);
  return (entry, executable = false) => {
    const mode = modes.get(entry) ?? top;
    return isFolder(entry) ? mode : withExecutable(mode, executable);
  };
}

/** From the mode of every file and folder, in a form in which equal shapes are equal data. */
export function shapeOf(entries: ReadonlyMap<string, number | undefined>): Shape {
  const top = entries.get('');
  const filled = new Set<string>();
  const modes: Shape['modes'] = [];
  for (const [entry, mode] of entries) {
    filled.add(entry.slice(0, entry.lastIndexOf('/', entry.length - 2) + 1));
    if (top === undefined || mode === undefined) continue;
    if (mode !== (isFolder(entry) ? top : withExecutable(top, (mode & 0o100) !== 0))) modes.push([entry, mode]);
  }
  const empty = [...entries.keys()].filter((entry) => isFolder(entry) && !filled.has(entry));
  return {
    ...(top !== undefined && { top }),
    ...(modes.length > 0 && { modes: modes.sort(([a], [b]) => byText(a, b)) }),
    ...(empty.length > 0 && { empty: empty.sort(byText) }),
  };
}

export function sameShape(a: Shape = {}, b: Shape = {}): boolean {
  return a.top === b.top && JSON.stringify([a.modes, a.empty]) === JSON.stringify([b.modes, b.empty]);
}

/** Every folder of a skill, outermost first, starting with its own. */
export function foldersOf({ files, shape }: { files: ReadonlyMap<string, unknown>; shape?: Shape }): Set<string> {
  const folders = new Set(['']);
  for (const file of files.keys()) if (file.includes('/')) for (const folder of foldersAbove(file)) folders.add(folder);
  for (const empty of shape?.empty ?? []) for (const folder of [...foldersAbove(empty), empty]) folders.add(folder);
  return folders;
}

function remade(content: Shaped<Manifest>, modeOf: (entry: string, file?: FileEntry) => number | undefined): Shape {
  const modes = new Map<string, number | undefined>();
  for (const folder of foldersOf(content)) modes.set(folder, modeOf(folder));
  for (const [entry, file] of content.files) modes.set(entry, modeOf(entry, file));
  return shapeOf(modes);
}

/** The shape of a copy that Skillkeep must be able to update, and that a disk without modes must not open to all. */
export function copyShape(original: Shaped<Manifest>): Shape | undefined {
  const modeOf = modesOf(original.shape);
  const isUsable = (mode: number): boolean => (mode & 0o702) === 0o700;
  if (!modeOf || (isUsable(modeOf('')) && !original.shape!.modes)) return original.shape;
  return remade(original, (entry, file) => (modeOf(entry, file?.executable) | (file ? 0 : 0o700)) & ~0o002);
}

/**
 * The shape of the folder `actual` once it has taken `wanted`. What is still as in `base` follows `wanted`. Any other
 * mode or empty folder is someone's own choice: the folder stays, and the mode is only ever narrowed.
 */
export function fitShape(actual: Shaped<Manifest> | undefined, wanted: Shaped<Manifest>, base?: Shape): Shape {
  const { files } = wanted;
  const given = new Set(base?.empty);
  const own = actual?.shape?.empty?.filter((folder) => !given.has(folder)) ?? [];
  const isFree = (folder: string): boolean => !parentsOf(folder).some((part) => files.has(part));
  const empty = [...own, ...(wanted.shape?.empty ?? [])].filter(isFree);

  const [has, wants, had] = [modesOf(actual?.shape), modesOf(wanted.shape), modesOf(base)];
  const folders = actual && foldersOf(actual);
  return remade({ files, shape: { empty } }, (entry, file) => {
    // A skill.md that becomes SKILL.md is still the same file.
    const old = (actual && isSkillFile(entry) && skillFileOf(actual.files)) || entry;
    const [now, next] = [has?.(old, file?.executable), wants?.(entry, file?.executable)];
    if (now === undefined) return next;
    if (next === undefined) return file?.secret && !actual!.files.get(old)?.secret ? now & 0o700 : now;
    const exists = file ? actual!.files.has(old) : folders!.has(old);
    return !exists || now === had?.(old, file?.executable) ? next : (now & next) | ((now | next) & 0o700);
  });
}

/** The outermost entries that hold these files and none of the skill's text. */
export function entriesBeside(text: Shaped<Manifest>, files: Iterable<string>): string[] {
  const folders = foldersOf(text);
  const others = [...files].filter((file) => !text.files.has(file));
  return [...new Set(others.map((file) => foldersAbove(file).find((above) => !folders.has(above)) ?? file))];
}
