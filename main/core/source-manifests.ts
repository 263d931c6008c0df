// Reads what a source's plugin and marketplace manifests publish, by Claude Code's rules for them.
import path from 'node:path';
import { isRecord } from '../../shared/collections';
import type { PluginElsewhere } from '../../shared/commands/sources';
import { printable } from '../../shared/text';
import { parsePointer } from './source-address';
import { entryAt, folderAt, isSkill, isWithin, type ListedFile, type Listing } from './source-listing';

export interface Plugin {
  name: string;
  folder: string;
  /** The folders of its skills, with links followed. */
  skills: Set<string>;
  /** The manifest that says which those are. */
  manifest: string;
  /** `offered` is in a marketplace, and `unoffered` lies below one that leaves it out. `foreign` is another harness's. */
  standing: 'offered' | 'alone' | 'unoffered' | 'foreign';
}

export interface Manifests {
  plugins: Plugin[];
  elsewhere: PluginElsewhere[];
  /** A sentence for each thing in them that cannot be followed. */
  problems: string[];
}

type Fields = Record<string, unknown>;

const OWN_FOLDER = '.claude-plugin';
const MAX_BYTES = 5 * 2 ** 20;
const { join, dirname, basename } = path.posix;

/** The manifests that bear on the skills below a folder, by path. */
export function manifestFiles(top: Listing, below: string): Map<string, ListedFile> {
  const files = new Map<string, ListedFile>();
  const visit = (listing: Listing, at: string): void => {
    for (const [name, entry] of listing) {
      if (entry.kind !== 'folder') continue;
      const folder = join(at, name);
      if (/^\.[a-z-]+-plugin$/.test(name)) {
        for (const file of name === OWN_FOLDER ? ['marketplace.json', 'plugin.json'] : ['plugin.json']) {
          const found = entryAt(top, join(folder, file)).entry;
          if (found?.kind === 'file' && found.size <= MAX_BYTES) files.set(join(folder, file), found);
        }
      } else if (isWithin(below, folder) || isWithin(folder, below)) visit(entry.entries, folder);
    }
  };
  visit(top, '.');
  return files;
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;
const pathsOf = (value: unknown): string[] => [value].flat().flatMap((one) => textOf(one) ?? []);
const shown = (text: string): string => printable(text).slice(0, 200);

/** What `add` takes for a plugin in another repository. Null for a package, or for what is no address. */
function addressOf(source: unknown): string | null {
  const fields = isRecord(source) ? source : { url: source };
  const [where, ref = '', folder] = [fields.repo ?? fields.url, fields.ref, fields.path].map(textOf);
  if (!where) return null;
  try {
    const { source: address, local } = parsePointer(where);
    // A manifest must not point a person at their own disk.
    if (local || address.startsWith('file:')) return null;
    const short = address.replace(/^https:\/\/github\.com\/([^/]+\/[^/]+?)(\.git)?$/, '$1');
    return `${short}${ref || folder ? `#${ref}` : ''}${folder ? `:${folder}` : ''}`;
  } catch {
    return null;
  }
}

/** `files` holds the bytes of `manifestFiles`. A manifest that cannot be read counts as absent, and is named. */
export function readManifests(top: Listing, files: ReadonlyMap<string, Buffer>, below: string): Manifests {
  const found: Manifests = { plugins: [], elsewhere: [], problems: [] };
  const parsed = new Map<string, Fields>();
  for (const [file, bytes] of files) {
    try {
      const value: unknown = JSON.parse(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8').replace(/^\ufeff/, ''));
      if (!isRecord(value)) throw new Error('it is not an object');
      if (basename(file) === 'marketplace.json' && !Array.isArray(value.plugins))
        throw new Error('it has no list of plugins');
      parsed.set(file, value);
    } catch (error) {
      found.problems.push(`${file} cannot be read (${shown((error as Error).message)}), so it is not followed.`);
    }
  }

  const folderOf = (from: string, typed: string): { path: string; entries: Listing } | undefined => {
    const at = entryAt(top, `${from}/${typed.replaceAll('\\', '/').replace(/(^|\/)skill\.md$/i, '')}`);
    return at.entry && at.entry.kind === 'folder' ? { path: at.real, entries: at.entry.entries } : undefined;
  };
  /** A path names one skill, or a folder whose own folders are skills. */
  const skillsAt = (from: string, typed: string): string[] => {
    const at = folderOf(from, typed);
    if (!at) return [];
    const inner = [...at.entries.keys()].flatMap((name) => folderOf(at.path, name) ?? []);
    return (isSkill(at.entries) ? [at] : inner.filter(({ entries }) => isSkill(entries))).map((one) => one.path);
  };
  const addPlugin = (plugin: Omit<Plugin, 'skills'>, declared: string[], replaces: boolean): void => {
    const { folder, manifest, standing } = plugin;
    const listed = declared.flatMap((typed) => skillsAt(folder, typed));
    const lost = declared.filter((typed) => !folderOf(folder, typed));
    if (standing !== 'foreign' && isWithin(below, folder))
      for (const typed of lost)
        found.problems.push(`${manifest} lists ${shown(typed)}, which is no folder of this source.`);
    const keepsScan = !replaces || listed.length === 0 || listed.includes(folder);
    const skills = new Set([...listed, ...(keepsScan ? skillsAt(folder, 'skills') : [])]);
    if (skills.size === 0 && isSkill(folderAt(top, folder))) skills.add(folder);
    found.plugins.push({ ...plugin, skills });
  };

  const markets: string[] = [];
  for (const [file, market] of parsed) {
    if (basename(file) !== 'marketplace.json') continue;
    const root = dirname(dirname(file));
    const base = textOf(Object(market.metadata).pluginRoot) ?? '.';
    const before = found.plugins.length;
    for (const entry of (market.plugins as unknown[]).filter(isRecord)) {
      const source = entry.source === undefined ? '.' : textOf(entry.source);
      const name = textOf(entry.name) ?? basename(source ?? 'unnamed');
      if (!source || /^([a-z+]+:\/\/|\w+@)/i.test(source)) {
        if (isWithin(below, root)) found.elsewhere.push({ name, source: addressOf(entry.source) });
        continue;
      }
      const folder = (folderOf(root, `${base}/${source}`) ?? folderOf(root, source))?.path;
      if (folder === undefined) {
        if (isWithin(below, root) && entryAt(top, `${root}/${source}`).entry?.kind !== 'submodule')
          found.problems.push(
            `${file} puts the plugin ${shown(name)} in ${shown(source)}, which is no folder of this source.`,
          );
        continue;
      }
      const own = join(folder, OWN_FOLDER, 'plugin.json');
      const [ofEntry, ofPlugin] = [pathsOf(entry.skills), pathsOf(parsed.get(own)?.skills)];
      const manifest = ofEntry.length === 0 && parsed.has(own) ? own : file;
      // Entries that share the top folder each pick their own skills from it. Elsewhere a list adds to `skills/`.
      const picks = folder === root;
      const declared = picks && ofEntry.length > 0 ? ofEntry : [...ofEntry, ...ofPlugin];
      addPlugin({ name, folder, manifest, standing: 'offered' }, declared, picks);
    }
    if (found.plugins.slice(before).some(({ skills }) => skills.size > 0)) markets.push(root);
  }

  const offered = new Set(found.plugins.map(({ folder }) => folder));
  for (const [file, fields] of parsed) {
    const folder = dirname(dirname(file));
    const isOwn = basename(dirname(file)) === OWN_FOLDER;
    const declared = pathsOf(fields.skills);
    if (basename(file) !== 'plugin.json' || (isOwn ? offered.has(folder) : declared.length === 0)) continue;
    const isPassed = markets.some((root) => folder !== root && isWithin(root, folder));
    if (isPassed && !isOwn && !offered.has(folder)) continue;
    const standing = !isOwn ? 'foreign' : isPassed ? 'unoffered' : 'alone';
    addPlugin({ name: textOf(fields.name) ?? basename(folder), folder, manifest: file, standing }, declared, !isOwn);
  }
  return found;
}
