import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { byText } from '../../shared/text';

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

export interface Versioned {
  version: string;
  files: Tree;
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

/** In any letter case: a `skill.md` is still the user's skill, and the checks say who will skip it. */
export function isSkillFile(name: string): boolean {
  return name.toLowerCase() === 'skill.md';
}

export function skillFileOf(manifest: Manifest): string | undefined {
  return manifest.has(SKILL_FILE) ? SKILL_FILE : [...manifest.keys()].find(isSkillFile);
}

/** `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const parents = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) parents.push(path.slice(0, end));
  return parents;
}
