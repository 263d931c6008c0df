// Reads the switches in a harness's own settings, and finds the one that applies to a skill.
import path from 'node:path';
import { isRecord, valueAt } from '../../../shared/collections';
import { escapeRegExp } from '../../../shared/text';
import type { Effect, Switches } from '../../harnesses/behaviour';
import { known } from '../../harnesses/harness';
import type { EntryAddress, Syntax } from '../address';
import { type Entry, fileOf, folderOf, type Settings, type Switch, type View } from './view';

/** The value in the strongest file that has one. */
export function settingAt(files: readonly Settings[], ...keys: string[]): unknown {
  return files.map(({ value }) => valueAt(value, keys)).findLast((value) => value !== undefined);
}

export const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
export const forward = (file: string): string => file.split(path.sep).join('/');

export function syntaxOf(file: string): Syntax {
  return file.endsWith('.toml') ? 'toml' : file.endsWith('.yaml') ? 'yaml' : 'json';
}

/** Where the switch for one name or path is in a file. A list of rules is searched `by` one of their fields. */
export function addressIn(file: string, { shape, at, field }: Switches, identity: string, by?: string): EntryAddress {
  const place = { path: file, syntax: syntaxOf(file) };
  if (shape === 'map') return { at: 'entry', ...place, key: [...at, identity, ...(field ? [field] : [])] };
  return { at: 'member', ...place, key: at, identity, ...(by && { by }) };
}

/** A repository's settings are untrusted, and each star multiplies the time that a match can take. */
const MOST_STARS = 3;

function glob(pattern: string, star: string): string {
  const stars = pattern.match(/\*+/g) ?? [];
  if (stars.length > MOST_STARS) return escapeRegExp(pattern);
  const pieces = pattern.split(/\*+/).map(escapeRegExp);
  return pieces.reduce((source, piece, at) => source + (stars[at - 1] === '*' ? star : '.*') + piece);
}

const wildcard = (pattern: string): RegExp => new RegExp(`^${glob(pattern, '.*')}$`);

export function effectOf({ values = {} }: Switches, value: unknown): Effect | undefined {
  return (Object.keys(values) as Effect[]).find((effect) => values[effect] === value);
}

/** The real path of a path in a setting. */
type Resolve = (spelled: string, base: string) => string;
type Rule = Omit<Switch, 'source'>;

function mapRules(switches: Switches, settings: Settings): Rule[] {
  const { at, field, patterns } = switches;
  const ofMap = (map: unknown, isOwn: boolean): Rule[] =>
    Object.entries(isRecord(map) ? map : patterns && map ? { '*': map } : {}).flatMap(([name, setting]): Rule[] => {
      const value = field ? valueAt(setting, [field]) : setting;
      const rule = { on: 'name', effect: effectOf(switches, value) ?? 'on' } as const;
      if (value === undefined) return [];
      if (patterns && name.includes('*')) return [{ ...rule, match: wildcard(name) }];
      return [{ ...rule, match: name, address: isOwn ? addressIn(settings.path, switches, name) : undefined }];
    });
  if (!patterns) return ofMap(valueAt(settings.value, at), true);
  // The key that holds the skills' rules may itself be a pattern, as in `"*": "allow"` for every tool.
  const [tools, tool] = [valueAt(settings.value, at.slice(0, -1)), at.at(-1)!];
  return Object.entries(isRecord(tools) ? tools : { '*': tools }).flatMap(([key, map]) =>
    wildcard(key).test(tool) ? ofMap(map, key === tool) : [],
  );
}

function rulesOf(switches: Switches, settings: Settings, resolve: Resolve): Rule[] {
  const value = valueAt(settings.value, switches.at);
  const items: unknown[] = Array.isArray(value) ? value : [];
  const base = path.dirname(settings.path);
  const at = (identity: string, by?: string): EntryAddress => addressIn(settings.path, switches, identity, by);

  switch (switches.shape) {
    case 'names':
      return textsIn(items).map((name) => ({ effect: 'off', on: 'name', match: name, address: at(name) }));
    case 'map':
      return mapRules(switches, settings);
    case 'rules':
      return items.filter(isRecord).flatMap(({ name, path: file, enabled }): Rule[] => {
        const effect = enabled === false ? 'off' : 'on';
        if (typeof name === 'string') return [{ effect, on: 'name', match: name, address: at(name, 'name') }];
        if (typeof file !== 'string') return [];
        return [{ effect, on: 'file', match: forward(resolve(file, base)), address: at(file, 'path') }];
      });
    case 'paths':
      // Whatever their order, `+` overrides `!`, and `-` overrides both.
      return ['!', '+', '-'].flatMap((mark) =>
        textsIn(items)
          .filter((text) => text.startsWith(mark))
          .map((text): Rule => {
            const [spelled, effect] = [text.slice(1), mark === '+' ? ('on' as const) : ('off' as const)];
            const start = spelled.includes('/') ? `^(?:${escapeRegExp(forward(base))}/)?` : '/';
            const match =
              mark === '!' ? new RegExp(`${start}${glob(spelled, '[^/]*')}$`) : forward(path.resolve(base, spelled));
            return { effect, on: 'place', match, address: spelled.includes('*') ? undefined : at(text) };
          }),
      );
  }
}

export function switchesOf(switches: Switches, files: readonly Settings[], resolve: Resolve): Switch[] {
  const sourced = (settings: Settings, rules: Rule[]): Switch[] => {
    const { path: file, scope, proviso } = settings;
    return rules.map((rule) => ({ ...rule, source: { path: file, scope, proviso } }));
  };
  const defaults = (switches.defaults ?? []).flatMap((key, isOn) =>
    files.flatMap((settings) => {
      const rules = rulesOf({ ...switches, at: [...switches.at.slice(0, -1), key] }, settings, resolve);
      return sourced(settings, isOn ? rules.map((rule) => ({ ...rule, effect: 'on' })) : rules);
    }),
  );
  return [...defaults, ...files.flatMap((settings) => sourced(settings, rulesOf(switches, settings, resolve)))];
}

export function folderNameOf({ root, found }: Pick<Entry, 'root' | 'found'>): string {
  return found.parts.at(-1) ?? path.basename(root.path);
}

/** What a harness's settings know an entry by. The first is the name to write. */
export function switchNamesOf(entry: Entry): string[] {
  const { view, root, found, name } = entry;
  const { byKey, plugins } = known(view.facts.switches) ?? {};
  if (byKey && found.header?.key) return [found.header.key];
  if (known(view.facts.naming)?.byFolder && !root.prefix) return [folderNameOf(entry)];
  return plugins === 'by-bare-name' && name.includes(':') ? [name, name.slice(name.lastIndexOf(':') + 1)] : [name];
}

/** Gives the setting that decides about an entry. Exact ones are looked up, since a file may hold one for every skill. */
export function switchFinder({ switches, facts }: View): (entry: Entry) => Switch | undefined {
  const { ignoresCase, plugins } = known(facts.switches) ?? {};
  const keyOf = (on: Switch['on'], scope: string, text: string): string =>
    on === 'place' ? `${scope} ${text}` : `${on} ${ignoresCase ? text.toLowerCase() : text}`;
  const exact = new Map<string, number>();
  const patterns: number[] = [];
  switches.forEach(({ on, match, source }, at) => {
    if (typeof match === 'string') exact.set(keyOf(on, source.scope, match), at);
    else patterns.push(at);
  });
  return (entry) => {
    const { scope } = entry.root;
    if (scope === 'plugin' && plugins === 'never') return undefined;
    const texts = {
      name: switchNamesOf(entry),
      place: [fileOf(entry), folderOf(entry)].map(forward),
      file: [forward(entry.found.realFile)],
    };
    const matches = (at: number): boolean => {
      const { on, match, source } = switches[at]!;
      return (on !== 'place' || source.scope === scope) && texts[on].some((text) => (match as RegExp).test(text));
    };
    const hits = (['name', 'place', 'file'] as const).flatMap((on) =>
      texts[on].flatMap((text) => exact.get(keyOf(on, scope, text)) ?? []),
    );
    return switches[Math.max(patterns.findLast(matches) ?? -1, ...hits)];
  };
}
