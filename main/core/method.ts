import type { Method, Mode } from '../../shared/status';
import { listed } from '../../shared/text';

export interface Reader {
  name: string;
  /** Its own setting, which outranks the global one. */
  mode?: Mode;
  followsLinks: boolean | 'unknown';
}

export interface MethodChoice {
  method: Method;
  reason: string;
}

/** How to fill a root, given its enabled readers. A mirror works for everyone, so one reader that needs it decides. */
export function chooseMethod(readers: readonly Reader[], global: Mode, platform: string): MethodChoice {
  const mirror = (
    test: (reader: Reader, mode: Mode) => boolean,
    why: (who: string) => string,
  ): MethodChoice | undefined => {
    const names = readers.filter((reader) => test(reader, reader.mode ?? global)).map(({ name }) => name);
    return names.length > 0 ? { method: 'mirror', reason: why(listed(names)) } : undefined;
  };
  const forced = readers.some((reader) => (reader.mode ?? global) === 'link');
  return (
    mirror(
      ({ mode }) => mode === 'mirror',
      (who) => `set for ${who}`,
    ) ??
    mirror(
      (_, mode) => mode === 'mirror',
      () => 'set in the config',
    ) ??
    mirror(
      ({ followsLinks, mode }) => followsLinks === false && mode !== 'link',
      (who) => `links are ignored by ${who}`,
    ) ??
    mirror(
      (_, mode) => mode === 'auto' && platform === 'win32',
      () => 'the default on Windows',
    ) ??
    mirror(
      ({ followsLinks }, mode) => mode === 'auto' && followsLinks === 'unknown',
      (who) => `links are unproven for ${who}`,
    ) ?? {
      method: 'link',
      reason: forced ? 'set in the config' : 'every reader follows links',
    }
  );
}
