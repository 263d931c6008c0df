// Finds the plugins that a harness has switched on, and the folders that their skills are in.
import path from 'node:path';
import { isRecord, valueAt } from '../../shared/collections';
import { settingAt, textsIn } from '../core/catalog/switches';
import type { Settings } from '../core/catalog/view';
import type { Plugins } from '../harnesses/behaviour';
import { known } from '../harnesses/harness';
import { namesIn, stat, unlessFailing } from './files';
import { fs } from './fs';
import { type Account, type HarnessFiles, locate } from './harness-settings';
import { expandPath, isAtOrInside } from './host';
import { parseJson } from './store';

export interface Plugin {
  name: string;
  folder: string;
  /** Each is a skill, or a folder of skills. */
  paths: string[];
}

/** What a registry's reader is given. */
interface Looking {
  files: HarnessFiles;
  plugins: Plugins;
  /** The located `plugins.at`. */
  at: string;
  settings: readonly Settings[];
  dir?: string;
}

const records = (value: unknown): Record<string, unknown>[] => [value].flat().filter(isRecord);
const partsOf = (id: string): [name: string, market: string] => [id.replace(/@[^@]*$/, ''), id.replace(/^.*@/, '')];

/** The keys of a map in the settings, each with its value in the strongest file. */
function merged(settings: readonly Settings[], key: string): Map<string, unknown> {
  return new Map(settings.flatMap(({ value }) => records(valueAt(value, [key])).flatMap(Object.entries)));
}

function manifestOf({ files, plugins }: Pick<Looking, 'files' | 'plugins'>, folder: string): unknown {
  return plugins.manifests.reduce<unknown>((found, name) => found ?? files.value(path.join(folder, name)), undefined);
}

function pluginAt(looking: Pick<Looking, 'files' | 'plugins'>, folder: string, fallback: string): Plugin {
  const { lists, registry } = looking.plugins;
  const manifest = manifestOf(looking, folder);
  const [name = fallback] = textsIn(valueAt(manifest, ['id']) ?? valueAt(manifest, ['name']));
  const listed = lists ? textsIn(valueAt(manifest, registry === 'pi' ? ['pi', 'skills'] : ['skills'])) : [];
  return withPaths(
    { name, folder, paths: [] },
    lists === 'replaces' && listed.length > 0 ? listed : ['skills', ...listed],
  );
}

function withPaths(plugin: Plugin, listed: readonly string[]): Plugin {
  const more = listed.map((one) => path.resolve(plugin.folder, one)).filter((one) => isAtOrInside(one, plugin.folder));
  return { ...plugin, paths: [...new Set([...plugin.paths, ...more])] };
}

function entryIn({ files }: Looking, market: unknown, name: string): Record<string, unknown> | undefined {
  const listings = textsIn(market).flatMap((folder) =>
    ['.claude-plugin', '.github/plugin'].map((inner) => files.value(path.join(folder, inner, 'marketplace.json'))),
  );
  return listings.flatMap((listing) => records(valueAt(listing, ['plugins']))).find((entry) => entry.name === name);
}

function claude(looking: Looking): Plugin[] {
  const { files, at, settings, dir } = looking;
  return [...merged(settings, 'enabledPlugins')].flatMap(([id, isOn]) => {
    const installs = isOn === true ? records(valueAt(files.value(at), ['plugins', id])) : [];
    const [folder] = textsIn((installs.find(({ projectPath }) => projectPath === dir) ?? installs[0])?.installPath);
    if (!folder) return [];
    const [name, market] = partsOf(id);
    const markets = files.value(path.join(at, '../known_marketplaces.json'));
    const entry = entryIn(looking, valueAt(markets, [market, 'installLocation']), name);
    const [plugin, listed] = [pluginAt(looking, folder, name), textsIn(entry?.skills)];
    if (listed.length === 0) return plugin;
    // An entry that claims to be the whole manifest, beside a real one, makes the plugin fail.
    if (entry!.strict === false && manifestOf(looking, folder)) return [];
    // Several plugins share the top of a marketplace, so there an entry's list is all that it has.
    return withPaths(/^\.\/?$/.test(String(entry!.source)) ? { ...plugin, paths: [] } : plugin, listed);
  });
}

function codex(looking: Looking): Plugin[] {
  return [...merged(looking.settings, 'plugins')].flatMap(([id, entry]) => {
    const [name, market] = partsOf(id);
    const versions = path.join(looking.at, market, name);
    const padded = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
    const newest = namesIn(versions).reduce((best, one) => (padded(one) > padded(best) ? one : best), '');
    const folder = path.join(versions, newest);
    return newest && valueAt(entry, ['enabled']) !== false && manifestOf(looking, folder)
      ? pluginAt(looking, folder, name)
      : [];
  });
}

function copilot(looking: Looking): Plugin[] {
  const { files, at, settings } = looking;
  const choices = merged(settings, 'enabledPlugins');
  const copied = records(valueAt(files.value(at), ['installedPlugins'])).flatMap((install) => {
    const isOn = choices.get(`${install.name}@${install.marketplace}`) ?? install.enabled;
    return isOn ? textsIn(install.cache_path).map((folder) => pluginAt(looking, folder, String(install.name))) : [];
  });
  // A marketplace that is a folder on this machine is read in place.
  const live = [...choices].flatMap(([id, isOn]) => {
    const [name, market] = partsOf(id);
    const [top] = textsIn(settingAt(settings, 'extraKnownMarketplaces', market, 'source', 'path'));
    const [source] = textsIn(entryIn(looking, top, name)?.source);
    return isOn === true && source ? pluginAt(looking, path.resolve(top!, source), name) : [];
  });
  return [...live, ...copied.filter(({ name }) => !live.some((other) => other.name === name))];
}

function inFolder(looking: Looking): Plugin[] {
  return namesIn(looking.at)
    .map((name) => path.join(looking.at, name))
    .filter((folder) => manifestOf(looking, folder))
    .map((folder) => pluginAt(looking, folder, path.basename(folder)));
}

/** Each has a list of folders, with `!` for off and `*` for all below. The last that covers the start decides. */
function extensions(looking: Looking): Plugin[] {
  const { files, at, dir = files.host.home } = looking;
  const start = `${dir.replaceAll('\\', '/')}/`;
  const covers = (rule: string): boolean => {
    const folder = rule.replace(/^!?\/?/, '');
    return folder.endsWith('*')
      ? start.replace(/^\//, '').startsWith(folder.slice(0, -1))
      : start.replace(/^\//, '') === folder;
  };
  return inFolder(looking).filter(({ name }) => {
    const rules = textsIn(valueAt(files.value(path.join(at, 'extension-enablement.json')), [name, 'overrides']));
    return !rules.findLast(covers)?.startsWith('!');
  });
}

function openclaw(looking: Looking): Plugin[] {
  const at = (...keys: string[]): unknown => settingAt(looking.settings, 'plugins', ...keys);
  const [allowed, denied] = [textsIn(at('allow')), textsIn(at('deny'))];
  const isOn = ({ name }: Plugin): boolean =>
    at('entries', name, 'enabled') !== false &&
    !denied.includes(name) &&
    (allowed.length === 0 || allowed.includes(name));
  return at('enabled') === false ? [] : inFolder(looking).filter(isOn);
}

/** A user's npm packages lie wherever npm puts global ones, and only running npm would tell. */
function pi(looking: Looking): Plugin[] {
  return looking.settings.toReversed().flatMap(({ path: file, value }) =>
    [valueAt(value, ['packages']) ?? []].flat().flatMap((entry) => {
      const [source = ''] = textsIn(isRecord(entry) ? entry.source : entry);
      const remote = /^(?:git:(?!\/\/)|(?=\w+:\/\/))(?:\w+:\/\/)?(?:[^@/]+@)?([^@]+?)(?:\.git)?(?:@.*)?$/.exec(
        source,
      )?.[1];
      const packaged = /^npm:(@?[^@]+)/.exec(source)?.[1];
      const spelled = remote ? `git/${remote.replace(':', '/')}` : packaged ? `npm/node_modules/${packaged}` : source;
      const folder = expandPath(spelled, looking.files.host, path.dirname(file));
      const hasNone = !source || (isRecord(entry) && Array.isArray(entry.skills) && entry.skills.length === 0);
      return hasNone ? [] : pluginAt(looking, folder, path.basename(folder));
    }),
  );
}

const REGISTRIES: Record<Plugins['registry'], (looking: Looking) => Plugin[]> = {
  claude,
  codex,
  copilot,
  extensions,
  openclaw,
  pi,
};

export function installedPlugins(files: HarnessFiles, account: Account, dir?: string): Plugin[] {
  const plugins = known(account.facts.plugins);
  if (!plugins) return [];
  const at = locate(account, files.host, plugins.at);
  return REGISTRIES[plugins.registry]({ files, plugins, at, settings: files.settings(account, dir), dir });
}

/** Claude Code takes any folder of its user root that has a manifest for a plugin, which is on until switched off. */
export function pluginsAmong(
  files: HarnessFiles,
  account: Account,
  folders: readonly string[],
  dir?: string,
): Plugin[] {
  const plugins = known(account.facts.plugins);
  if (plugins?.registry !== 'claude') return [];
  const choices = merged(files.settings(account, dir), 'enabledPlugins');
  return folders
    .filter((folder) => manifestOf({ files, plugins }, folder))
    .map((folder) => pluginAt({ files, plugins }, folder, path.basename(folder)))
    .filter(({ name }) => choices.get(`${name}@skills-dir`) !== false);
}

/** Names the nearest plugin at or above a folder, remembering each folder that it has asked about. */
export function pluginFinder(manifests: readonly string[]): (folder: string) => string | undefined {
  const answers = new Map<string, string | undefined>();
  const nameIn = (folder: string): string | undefined => {
    const file = manifests
      .map((name) => path.join(folder, name))
      .find((one) => unlessFailing(() => stat(one))?.isFile());
    if (file === undefined) return undefined;
    const manifest = unlessFailing(() => parseJson(fs.readFileSync(file, 'utf8')));
    const name = valueAt(manifest, ['name']);
    if (manifest === undefined) return undefined;
    return typeof name === 'string' && name.trim() ? name : path.basename(folder);
  };
  const find = (folder: string): string | undefined => {
    if (manifests.length === 0 || folder === path.dirname(folder)) return undefined;
    if (!answers.has(folder)) answers.set(folder, nameIn(folder) ?? find(path.dirname(folder)));
    return answers.get(folder);
  };
  return find;
}
