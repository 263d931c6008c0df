// Reads a harness's own settings. Nothing here writes to them.
import path from 'node:path';
import { parse as parseYaml } from 'yaml';
import { isRecord, type Settings, valueAt } from '../core/catalog/switches';
import { LIMITS } from '../core/limits';
import type { Plugins } from '../harnesses/behaviour';
import { namesIn, realPath, stat, unlessFailing } from './files';
import { fs } from './fs';
import { isAtOrInside } from './host';

/** Parsers are loaded only for a file that may hold a setting, since every `status` comes this way. */
async function parse(file: string, text: string): Promise<unknown> {
  if (file.endsWith('.toml')) return (await import('smol-toml')).parse(text);
  if (file.endsWith('.yaml')) return parseYaml(text, { logLevel: 'error' });
  return (await import('json5')).default.parse(text);
}

export class SettingsReader {
  /** Files that are there but cannot be read or parsed. */
  readonly unreadable: string[] = [];

  /** Undefined when the file is absent, unreadable, or holds none of the words. */
  async read(file: string, words: readonly string[] = ['']): Promise<unknown> {
    const stats = unlessFailing(() => stat(file));
    if (!stats?.isFile()) return undefined;
    try {
      if (stats.size > LIMITS.configBytes) throw new RangeError('too large');
      const text = new TextDecoder().decode(fs.readFileSync(file));
      return words.some((word) => text.includes(word)) ? await parse(file, text) : undefined;
    } catch {
      this.unreadable.push(file);
      return undefined;
    }
  }

  /** Installed plugins that are on. `at` is the located path of `plugins.at`. */
  async plugins(plugins: Plugins, at: string, settings: readonly Settings[], dir?: string): Promise<Plugin[]> {
    const found: Plugin[] = [];
    if (plugins.manifest) {
      for (const folder of namesIn(at).map((name) => path.join(at, name))) {
        const name = valueAt(await this.read(path.join(folder, plugins.manifest)), ['name']);
        if (typeof name === 'string') found.push({ name, folder });
      }
      return found;
    }
    const choices = settings.map(({ value }) => valueAt(value, [plugins.enabledBy ?? ''])).filter(isRecord);
    const on = [...new Map(choices.flatMap((choice) => Object.entries(choice)))].filter(([, value]) => value === true);
    const index = on.length > 0 ? await this.read(at) : undefined;
    for (const [id] of on) {
      const installs = [valueAt(index, ['plugins', id])].flat().filter(isRecord);
      const folder = (installs.find(({ projectPath }) => projectPath === dir) ?? installs[0])?.installPath;
      if (typeof folder === 'string') found.push({ name: id.replace(/@[^@]*$/, ''), folder });
    }
    return found;
  }

  /** What the user told the harness about this folder. The longest rule decides. */
  async trust(file: string, dir: string, variable?: string): Promise<boolean | undefined> {
    if (variable === 'true' || variable === 'false') return variable === 'true';
    const rules = await this.read(file);
    const [, level] =
      Object.entries(isRecord(rules) ? rules : {})
        .filter(([folder, level]) =>
          isAtOrInside(dir, realPath(level === 'TRUST_PARENT' ? path.dirname(folder) : folder)),
        )
        .sort(([a], [b]) => b.length - a.length)[0] ?? [];
    return level === undefined ? undefined : level !== 'DO_NOT_TRUST';
  }
}

interface Plugin {
  name: string;
  folder: string;
}

/** Names the nearest plugin at or above a folder, remembering each folder that it has asked about. */
export function pluginFinder(manifests: readonly string[]): (folder: string) => string | undefined {
  const answers = new Map<string, string | undefined>();
  const nameIn = (folder: string): string | undefined => {
    const file = manifests
      .map((name) => path.join(folder, name))
      .find((one) => unlessFailing(() => stat(one))?.isFile());
    if (file === undefined) return undefined;
    try {
      const name = valueAt(JSON.parse(fs.readFileSync(file, 'utf8')), ['name']);
      return typeof name === 'string' && name.trim() ? name : path.basename(folder);
    } catch {
      return undefined;
    }
  };
  const find = (folder: string): string | undefined => {
    if (manifests.length === 0 || folder === path.dirname(folder)) return undefined;
    if (!answers.has(folder)) answers.set(folder, nameIn(folder) ?? find(path.dirname(folder)));
    return answers.get(folder);
  };
  return find;
}
