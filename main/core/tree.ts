import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { byText, nameKey } from '../../shared/text';

export const SKILL_FILE = 'SKILL.md';

export interface FileEntry {
  /** SHA-256 of the bytes. */
  digest: string;
  /** The same with CRLF read as LF. It equals `digest` for a binary file. */
  textDigest: string;
  executable: boolean;
  /** Readable by its owner alone, which copies must not widen. It is not part of a version. */
  secret?: boolean;
  size: number;
}

export interface TreeFile extends FileEntry {
  bytes: Buffer;
}

/** By relative path, with `/` on every system. */
export type Manifest = ReadonlyMap<string, FileEntry>;
/** A skill's content in memory. */
export type Tree = ReadonlyMap<string, TreeFile>;

/** A skill's modes and empty folders. They are no part of its version, since git cannot carry them. */
export interface Shape {
  /** The mode of the skill's own folder. Absent where modes are unknown, as on Windows and in git. */
  top?: number;
  /** The entries whose mode is not the usual one in such a folder. A folder's path ends in a slash. */
  modes?: [entry: string, mode: number][];
  /** Folders with no text in them. */
  empty?: string[];
}

export interface Versioned {
  version: string;
  files: Tree;
  shape?: Shape;
}

export function treeWhere(tree: Tree, test: (path: string) => boolean): Tree {
  return new Map([...tree].filter(([path]) => test(path)));
}

export function sha256(content: Buffer | string): string {
  return hash('sha256', content);
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0) || !isUtf8(bytes);
}

export function treeFile(bytes: Buffer, executable = false): TreeFile {
  const digest = sha256(bytes);
  const hasCrlf = bytes.includes('\r\n') && !isBinary(bytes);
  const textDigest = hasCrlf ? sha256(bytes.toString().replaceAll('\r\n', '\n')) : digest;
  return { digest, textDigest, executable, size: bytes.length, bytes };
}

/** Names exactly these paths, bytes and executable bits. */
export function versionOf(manifest: Manifest): string {
  const lines = [...manifest].map(([path, file]) => `${path}\0${file.digest}${file.executable ? 'x' : '-'}`);
  return sha256(lines.sort(byText).join('\0')).slice(0, 20);
}

export const EMPTY_VERSION = versionOf(new Map());

/** Line endings aside. Two absent files are the same. */
export function sameFile(a: FileEntry | undefined, b: FileEntry | undefined): boolean {
  return a?.textDigest === b?.textDigest && a?.executable === b?.executable;
}

export function allPaths(...manifests: Manifest[]): string[] {
  return [...new Set(manifests.flatMap((manifest) => [...manifest.keys()]))].sort(byText);
}

export function differingPaths(a: Manifest, b: Manifest): string[] {
  return allPaths(a, b).filter((path) => !sameFile(a.get(path), b.get(path)));
}

export function sameContent(a: Manifest, b: Manifest): boolean {
  return a.size === b.size && [...a].every(([path, file]) => sameFile(file, b.get(path)));
}

/** Line endings too: a script with the wrong ones does not run. */
export function sameBytes(a: Manifest, b: Manifest): boolean {
  return sameContent(a, b) && [...a].every(([path, file]) => file.digest === b.get(path)!.digest);
}

/** In any letter case: a `skill.md` is still the user's skill, and the checks say who will skip it. */
export function isSkillFile(name: string): boolean {
  return name === SKILL_FILE || name.toLowerCase() === 'skill.md';
}

export function skillFileOf(manifest: ReadonlyMap<string, unknown>): string | undefined {
  return manifest.has(SKILL_FILE) ? SKILL_FILE : [...manifest.keys()].find(isSkillFile);
}

/** Empty for a tree that has no SKILL.md. */
export function skillBytes(tree: Tree): Buffer {
  return tree.get(skillFileOf(tree) ?? '')?.bytes ?? Buffer.alloc(0);
}

/** A skill that has only its SKILL.md. */
export const asSkill = (text: string): Tree => new Map([[SKILL_FILE, treeFile(Buffer.from(text))]]);

/** A longer file is not searched for anything but white space. */
export const BLANK_BYTES = 64;

/** Whether a skill's SKILL.md is there and says something. */
export function hasInstructions(tree: Tree): boolean {
  const file = tree.get(skillFileOf(tree) ?? '');
  return file !== undefined && (file.size > BLANK_BYTES || /[^\s\0]/.test(file.bytes.toString()));
}

/** `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const parents = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) parents.push(path.slice(0, end));
  return parents;
}

/** Tells whether a new file needs an old one's name: as a folder, or in another case on a disk that ignores case. */
export function inTheWayOf(arriving: readonly string[]): (old: string) => boolean {
  const files = new Set(arriving.map(nameKey));
  const folders = new Set([...files].flatMap(parentsOf));
  return (old) => {
    const key = nameKey(old);
    return folders.has(key) || [key, ...parentsOf(key)].some((part) => files.has(part));
  };
}

/** Tests whether a path is this entry, or lies behind it. */
export function isBehind(entry: string): (path: string) => boolean {
  return (path) => path === entry || path.startsWith(`${entry}/`);
}
