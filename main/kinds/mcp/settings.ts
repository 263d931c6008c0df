// What a harness's other settings say about its servers, and which file holds them.
import path from 'node:path';
import { getOrCreate, groupBy, isRecord, valueAt } from '../../../shared/collections';
import { nameKey, withTilde } from '../../../shared/text';
import { parseJson5 } from '../../core/parts/json';
import { parseToml } from '../../core/parts/toml';
import { SERVER_FACTS, type ServerFacts, type ServerSwitch } from '../../harnesses/kinds/mcp';
import type { Surroundings } from '../kind';
import type { Contested } from './secrets';
import { type Fields, isBlank } from './server';

/** One look at the machine is asked about every server. */
const PARSED = new WeakMap<Surroundings, Map<string, unknown>>();

/** A file that does not parse says nothing. If it is the one with the servers, the engine reports it. */
function settingAt(spelled: string, at: string[], around: Surroundings): unknown {
  const files = PARSED.get(around) ?? new Map<string, unknown>();
  PARSED.set(around, files);
  const settings = getOrCreate(files, spelled, () => {
    try {
      const parse = spelled.endsWith('.toml') ? parseToml : parseJson5;
      return parse((around.read(around.locate(spelled)) ?? '').replace(/^\uFEFF/, '')) ?? {};
    } catch {
      return {};
    }
  });
  return valueAt(settings, at);
}

/** Spelled from `~`. */
export function fileOf({ files, moved, key }: ServerFacts, around: Surroundings): string {
  const isThere = (spelled: string): boolean => around.read(around.locate(spelled)) !== undefined;
  if (moved) {
    if (isThere(moved.legacy)) return moved.legacy;
    // A second account is moved by its folder, and the variable may also name the folder's usual place.
    const isMoved = around.locate(moved.folder) !== path.join(around.home, moved.folder.slice(2));
    return isMoved || around.variable(moved.variable)?.trim() ? moved.file : files[0]!;
  }
  if (files.length === 1) return files[0]!;
  return files.find((file) => !isBlank(settingAt(file, [key], around))) ?? files.find(isThere) ?? files[0]!;
}

/** Another of the harness's files that has a server of this name. */
export function rivalOf(name: string, facts: ServerFacts, around: Surroundings): string | undefined {
  if (facts.files.length === 1) return undefined;
  const own = fileOf(facts, around);
  const rival = facts.files.find((file) => file !== own && settingAt(file, [facts.key, name], around) !== undefined);
  return rival && withTilde(around.locate(rival), around.home);
}

export function contestsIn(around: Surroundings): Contested {
  let users: Map<string, { server: string; value: unknown }[]> | undefined;
  const entriesOf = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : []);
  const usesIn = (facts: ServerFacts): { server: string; variable: string; value: unknown }[] =>
    entriesOf(settingAt(fileOf(facts, around), [facts.key], around)).flatMap(([server, entry]) =>
      entriesOf(valueAt(entry, [facts.env])).map(([variable, value]) => ({ server, variable, value })),
    );
  return (server, variable, value) => {
    users ??= groupBy(Object.values(SERVER_FACTS).flatMap(usesIn), (use) => use.variable);
    return users.get(variable)?.some((use) => nameKey(use.server) !== nameKey(server) && use.value !== value) ?? false;
  };
}

function stops({ shape, by, emptyIsOpen }: ServerSwitch, setting: unknown, name: string): boolean {
  if (shape === 'map') return valueAt(setting, [nameKey(name), 'enabled']) === false;
  if (!Array.isArray(setting) || (emptyIsOpen && setting.length === 0)) return false;
  const names: unknown[] = setting.map((member) => (by && isRecord(member) ? member[by] : member));
  // A list may also allow servers by their command or address.
  return shape === 'denies' ? names.includes(name) : !names.includes(name) && !names.includes(undefined);
}

/** A sentence, if the harness's user has switched the server off outside its entry. */
export function switchAgainst(name: string, { switches }: ServerFacts, around: Surroundings): string | undefined {
  const found = switches.find((one) => stops(one, settingAt(one.file, one.at, around), name));
  if (!found) return undefined;
  const file = withTilde(around.locate(found.file), around.home);
  const place = found.at.length > 0 ? `"${found.at.join('.')}" in ${file}` : file;
  return found.shape === 'allows' ? `It is not among ${place}.` : `It is switched off by ${place}.`;
}

/** The files whose text the harness puts into the entry. Absolute. */
export function filesNamedIn(fields: Fields, facts: ServerFacts, around: Surroundings): string[] {
  // It fills them in before it parses its settings, and so in names too.
  const named = ((facts.placeholders && JSON.stringify(fields).match(facts.placeholders)) ?? [])
    .flatMap((placeholder) => /^\{file:(.*)\}$/.exec(placeholder)?.[1] ?? [])
    // One that depends on a variable cannot be looked for.
    .filter((file) => !file.includes('{'));
  const folder = path.dirname(around.locate(facts.files[0]!));
  return named.map((file) =>
    file.startsWith('~/') ? path.join(around.home, file.slice(2)) : path.resolve(folder, file),
  );
}
