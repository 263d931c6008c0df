import { HARNESSES } from '../../harnesses/registry';
import { projectRoots, userRoots, variablesOf } from '../../harnesses/roots';
import { speakersOf } from '../../harnesses/vocabulary';
import { memo } from '../memo';
import { anyOf, Sieve } from '../sieve';
import type { Line, Source } from '../source';

/** The cross-harness folders belong to nobody. */
const SHARED = /^\.(?:config\/)?agents?$/;
/** Parents that hold more than one program's files. */
const COMMON = /^\.(?:config|github)\//;

function folderOf(root: string): string {
  const spelled = root.replace(/^~\//, '');
  return spelled.split('/', COMMON.test(spelled) ? 2 : 1).join('/');
}

/** A folder is the harness's whose own root lies in it, or else the first's that reads it. */
function foldersByOwner(): Map<string, string> {
  const roots = HARNESSES.flatMap((harness) =>
    [...userRoots(harness, { home: '/', env: {}, platform: 'darwin' }), ...projectRoots(harness, '/')].map((root) => ({
      own: root.own,
      folder: folderOf(root.spec.path),
      id: harness.id,
    })),
  );
  const owners = new Map<string, string>();
  for (const { folder, id } of [...roots.filter(({ own }) => own), ...roots]) {
    if (folder.startsWith('.') && !SHARED.test(folder) && !owners.has(folder)) owners.set(folder, id);
  }
  return owners;
}

export const FOLDERS = foldersByOwner();
export const CONTEXT_FILES = speakersOf('contextFile');
export const VARIABLES = new Map<string, string>([
  ...HARNESSES.flatMap((harness) => variablesOf(harness).map((name): [string, string] => [name, harness.id])).filter(
    ([name]) => !/^(?:XDG_|APPDATA|LOCALAPPDATA)/.test(name),
  ),
  ...[...speakersOf('variables')].map(([name, [id = '']]): [string, string] => [name, id]),
]);

const folder = anyOf(FOLDERS.keys());
/** As part of a path, so that `.cursor` in a style sheet or `.continue()` in a script is not one. */
const FOLDER = new RegExp(
  `(?<![\\w.)\\]-])${folder}(?=[/\\\\])|(?<=[/\\\\])${folder}(?![\\w-])|(?<=(?:[,/] ?|(?:join|Path)\\()["'])${folder}(?=["'])`,
  'g',
);
const ANY_FOLDER = new RegExp(`(?<![\\w.)\\]-])${folder}\\b`, 'g');
const VARIABLE = new RegExp(`(?<![A-Za-z0-9_])${anyOf(VARIABLES.keys())}\\b`, 'g');
const SHARED_PATH = /(?<![\w.])\.(?:config\/)?agents?\b/;
const PRODUCTS = new Map(HARNESSES.map(({ id, name }) => [name.replace(/ (?:Code|CLI)$/, ''), id]));
const PRODUCT = new RegExp(`\\b${anyOf(PRODUCTS.keys())}\\b`, 'g');
/** "- **Codex:** …" and "In Codex, …" say whom the line is for. */
const LABEL = new RegExp(
  `^[\\s*|>-]{0,12}(?:(?:In|On|For) \\**)?(${anyOf(PRODUCTS.keys())})(?: Code| CLI)?\\**\\s?[:,|]`,
);
const FUNCTION = /\b(?:def|function) \w+|^\w+\(\)/gm;
const URL = /\bhttps?:\/\/\S+/g;

interface Mark {
  word: string;
  owner: string;
  index: number;
}

function marks(text: string, pattern: RegExp, owners: ReadonlyMap<string, string>): Mark[] {
  if (text.search(pattern) < 0) return [];
  return [...text.matchAll(pattern)].map(({ 0: word, index }) => ({ word, index, owner: owners.get(word) ?? '' }));
}

export function foldersIn(text: string): Mark[] {
  return marks(
    text.includes('://') ? text.replace(URL, (address) => ' '.repeat(address.length)) : text,
    FOLDER,
    FOLDERS,
  );
}

export function variablesIn(text: string): Mark[] {
  return marks(text, VARIABLE, VARIABLES);
}

/** Whether the text sets this harness beside another one by name. */
export function comparesProducts(text: string, owner: string): boolean {
  const named = marks(text, PRODUCT, PRODUCTS).map((mark) => mark.owner);
  return named.includes(owner) && named.some((id) => id !== owner);
}

const NAMING_FOLDERS = new Sieve([{ cues: [...FOLDERS.keys()].join(' ') }]);

/** How many harnesses' folders a file names. */
const ownerCount = memo((source: Source): number => {
  const lines = Array.from(NAMING_FOLDERS.lines(source), ({ line }) => line.text);
  return new Set(foldersIn(lines.join('\n')).map((mark) => mark.owner)).size;
});

/** A script that knows the folders of three harnesses has a part for each, however far apart they lie. */
export function servesSeveral(source: Source): boolean {
  return source.kind === 'code' && ownerCount(source) > 2;
}

/** A file such as `codex-tools.md`, a labelled line, or one of a script's functions for each harness, is its part. */
export function isAdapter(line: Line, owner: string): boolean {
  const { source } = line;
  const names = (text = ''): boolean =>
    text
      .toLowerCase()
      .split(/[^a-z]+/)
      .includes(owner.replace(/-.*/, ''));
  if (names(source.path) || (line.isProse && PRODUCTS.get(LABEL.exec(line.text)?.[1] ?? '') === owner)) return true;
  if (source.kind !== 'code' || !names(line.before(40).match(FUNCTION)?.at(-1))) return false;
  return ownerCount(source) > 1;
}

/** Whether another harness's place is given close by, which makes this one a rung and not the only way. */
export function isRung(line: Line, owner: string): boolean {
  // A list in code is one ladder, however long it is.
  const text = line.near(!line.isProse && /^\s+["'][^"']*["'],/.test(line.text) ? 10 : 3);
  return (
    isAdapter(line, owner) ||
    SHARED_PATH.test(text) ||
    (line.isProse && line.text.includes('AGENTS.md')) ||
    [...marks(text, ANY_FOLDER, FOLDERS), ...variablesIn(text)].some((mark) => mark.owner !== owner) ||
    comparesProducts(line.near(1), owner)
  );
}
