// What an address holds, or is to hold. A single file, an entry and a block are each a tree of one file.
import { isEmptied } from './local';
import { type Tree, treeFile, type TreeFile, type Versioned, versionOf } from './tree';

export type Content =
  /** For a part, `hollow` is how deep into its file an empty container reaches that is not ours to remove. */
  | { kind: 'absent'; hollow?: number }
  | { kind: 'link'; target: string }
  | ({ kind: 'tree' | 'file'; links?: [path: string, target: string][]; mode?: number } & Versioned);

/** Turns an item into the form that one slot holds. A slot without a codec holds the item as it is, and may be a link. */
export interface Codec {
  render(source: Tree): Tree;
  /** Carries an edit back, keeping what the slot's form cannot say. Absent for generated output. */
  absorb?(edited: Tree, source: Tree): Tree;
}

const ONLY_FILE = 'content';

export function fileContent(bytes: Buffer, mode = 0o644): Versioned {
  // The mode is restored only where the file is gone, so it is no part of the version.
  const files = new Map([[ONLY_FILE, { ...treeFile(bytes), secret: (mode & 0o077) === 0 }]]);
  return { version: versionOf(files), files };
}

export function onlyFile(files: Tree): TreeFile {
  return files.get(ONLY_FILE)!;
}

/** The codec of output that has no source folder. */
export function generated(text: string): Codec {
  return { render: () => fileContent(Buffer.from(text)).files };
}

/** Nothing of a skill is there. */
export function holdsNothing(content: Content): boolean {
  return content.kind === 'absent' || (content.kind === 'tree' && !content.links && isEmptied(content.files));
}

/** Equal for equal content, and for nothing else. */
export function identityOf(content: { kind: string; target?: string; version?: string }): string {
  return `${content.kind} ${content.target ?? content.version ?? ''}`;
}

export const onlyText = (files: Tree): string => onlyFile(files).bytes.toString();
