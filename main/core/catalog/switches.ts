import path from 'node:path';
import { escapeRegExp } from '../../../shared/text';
import type { Switches } from '../../harnesses/behaviour';
import { type Entry, fileOf, folderOf, type Switch } from './view';

/** One parsed settings file. */
export interface Settings {
  path: string;
  scope: 'user' | 'project';
  value: unknown;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

const forward = (file: string): string => file.split(path.sep).join('/');
const exactly = (file: string): RegExp => new RegExp(`^${escapeRegExp(forward(file))}$`);

/** A repository's settings are untrusted, and each star multiplies the time that a match can take. */
const MOST_STARS = 3;

function glob(pattern: string, star: string): string {
  const stars = pattern.match(/\*+/g) ?? [];
  if (stars.length > MOST_STARS) return escapeRegExp(pattern);
  const pieces = pattern.split(/\*+/).map(escapeRegExp);
  return pieces.reduce((source, piece, at) => source + (stars[at - 1] === '*' ? star : '.*') + piece);
}

type Rule = Omit<Switch, 'source'>;

function rulesOf({ shape, at, off, ignoresCase, reachesPlugins }: Switches, settings: Settings): Rule[] {
  const value = valueAt(settings.value, at);
  const items: unknown[] = Array.isArray(value) ? value : [];
  const texts = items.filter((item) => typeof item === 'string');
  const named = (source: string): RegExp =>
    new RegExp(`${reachesPlugins ? '(?:^|:)' : '^'}${source}$`, ignoresCase ? 'i' : '');
  const base = path.dirname(settings.path);

  switch (shape) {
    case 'names':
      return texts.map((name) => ({ off: true, name: named(escapeRegExp(name)) }));
    case 'map':
      return Object.entries(isRecord(value) ? value : value === off ? { '*': value } : {}).map(([name, setting]) => ({
        off: (isRecord(setting) ? setting.enabled : setting) === off,
        name: named(glob(name, '.*')),
      }));
    case 'rules':
      return items.filter(isRecord).flatMap(({ name, path: file, enabled }): Rule[] => {
        if (typeof name === 'string') return [{ off: enabled === false, name: named(escapeRegExp(name)) }];
        return typeof file === 'string' ? [{ off: enabled === false, path: exactly(path.resolve(base, file)) }] : [];
      });
    case 'paths':
      // Whatever their order, `+` overrides `!`, and `-` overrides both.
      return ['!', '+', '-'].flatMap((mark) =>
        texts
          .filter((text) => text.startsWith(mark))
          .map((text) => text.slice(1))
          .map((text): Rule => {
            const { scope } = settings;
            if (mark !== '!') return { scope, off: mark === '-', path: exactly(path.resolve(base, text)) };
            const start = text.includes('/') ? `^(?:${escapeRegExp(forward(base))}/)?` : '/';
            return { scope, off: true, path: new RegExp(`${start}${glob(text, '[^/]*')}$`) };
          }),
      );
  }
}

export function switchesOf(switches: Switches, files: readonly Settings[]): Switch[] {
  return files.flatMap((settings) => rulesOf(switches, settings).map((rule) => ({ ...rule, source: settings.path })));
}

/** The settings file that turns this entry off. `name` is what the harness's settings know it by. */
export function switchedOffBy(entry: Entry, name: string): string | undefined {
  const matches = ({ name: byName, path: byPath, scope }: Switch): boolean => {
    if (scope && scope !== entry.root.scope) return false;
    if (byName) return byName.test(name);
    // Rules for one scope go by the path as it is spelled; the others also follow links.
    const paths = [fileOf(entry), scope ? folderOf(entry) : entry.found.realFile];
    return paths.some((file) => byPath?.test(forward(file)));
  };
  const last = entry.view.switches.findLast(matches);
  return last?.off ? last.source : undefined;
}
