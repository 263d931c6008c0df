// One value in a settings file that a harness owns. Its version is the value alone, so neighbouring keys are no drift.
import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, patch as patchToml } from '@decimalturn/toml-patch';
import { parse as parseYaml } from 'yaml';
import { errorMessage, UserError } from '../../../shared/errors';
import { byText } from '../../../shared/text';
import type { PartAddress, Syntax } from '../address';
import { parseJsonc, withJsonValue } from './json';
import { withYamlValue } from './yaml';

type EntryAddress = Exclude<PartAddress, { at: 'block' }>;
type Path = (string | number)[];
type Container = Record<string | number, unknown>;

interface Format {
  parse(text: string): unknown;
  /** `data` is the whole document after the change. */
  edit(text: string, path: Path, value: unknown, data: unknown): string;
}

const FORMATS: Record<Syntax, Format> = {
  json: { parse: parseJsonc, edit: withJsonValue },
  toml: { parse: (text) => parseToml(text), edit: (text, _path, _value, data) => patchToml(text, data) },
  yaml: { parse: (text) => parseYaml(text, { logLevel: 'error' }), edit: withYamlValue },
};

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;
const sizeOf = (container: Container): number => Object.keys(container).length;
const plain = (data: unknown): unknown => JSON.parse(JSON.stringify(data ?? {}));

/** The text by which a value is versioned, compared and stored. The order of its keys is no part of it. */
export function entryText(value: unknown): string {
  const sorted = (_key: string, inner: unknown): unknown =>
    isContainer(inner) && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => byText(a, b)))
      : inner;
  return `${JSON.stringify(value, sorted, 2)}\n`;
}

/** A parsed file, with the containers that lead to the address as far as they are there. */
function open(file: Buffer, address: EntryAddress): { text: string; path: Path; containers: Container[] } {
  const broken = (cause: string): UserError =>
    new UserError(`it is not valid ${address.syntax.toUpperCase()}: ${cause}`);
  if (!isUtf8(file)) throw broken('it is not saved as UTF-8');
  const text = new TextDecoder().decode(file);
  let at: unknown;
  try {
    at = FORMATS[address.syntax].parse(text) ?? {};
  } catch (error) {
    // A parser goes on to quote the line, which may hold a token.
    throw broken(errorMessage(error).split('\n')[0]!.replace(/:$/, ''));
  }
  const path: Path = address.at === 'member' ? [...address.key, 0] : [...address.key];
  const containers: Container[] = [];
  for (const [depth, step] of path.entries()) {
    if (at === undefined) break;
    if (!isContainer(at) || Array.isArray(at) !== (typeof step === 'number')) {
      throw new UserError(
        `${path.slice(0, depth).join('.') || 'it'} is not a ${typeof step === 'number' ? 'list' : 'map'}`,
      );
    }
    containers.push(at);
    if (address.at === 'member' && Array.isArray(at)) {
      const found = at.findIndex((member) => (address.by ? Object(member)[address.by] : member) === address.identity);
      path[depth] = found < 0 ? at.length : found;
    }
    at = Object.hasOwn(at, path[depth]!) ? at[path[depth]!] : undefined;
  }
  return { text, path, containers };
}

/** Throws a `UserError`, whose message is a clause, if the file cannot be understood. */
export function readEntry(file: Buffer, address: EntryAddress): { value?: Buffer; hollow?: number } {
  const { text, path, containers } = open(file, address);
  const innermost = containers.at(-1)!;
  const isThere = containers.length === path.length && Object.hasOwn(innermost, path.at(-1)!);
  if (isThere) return { value: Buffer.from(entryText(innermost[path.at(-1)!])) };
  return sizeOf(innermost) === 0 && (text !== '' || containers.length > 1) ? { hollow: containers.length } : {};
}

/**
 * The file with this value at the address, or without one. A removal takes along the containers that it leaves empty,
 * down to the `hollow` ones that were empty before. With nothing left at all, the file is empty.
 */
export function withEntry(file: Buffer, address: EntryAddress, value: Buffer | undefined, hollow = 0): Buffer {
  const { text, path, containers } = open(file, address);
  const format = FORMATS[address.syntax];
  let depth = containers.length - 1;
  let next: unknown = value && JSON.parse(value.toString());
  if (value)
    for (const step of path.slice(depth + 1).reverse()) next = typeof step === 'number' ? [next] : { [step]: next };
  else while (depth > 0 && depth >= hollow && sizeOf(containers[depth]!) === 1) depth--;
  const [container, step] = [containers[depth]!, path[depth]!];
  if (value) container[step] = next;
  else if (Array.isArray(container)) container.splice(step as number, 1);
  else delete container[step];

  const edited = format.edit(text, path.slice(0, depth + 1), next, containers[0]);
  if (!isDeepStrictEqual(plain(format.parse(edited)), plain(containers[0])))
    throw new UserError('it cannot be edited without changing something else in it');
  if (hollow === 0 && /^\s*(\{\s*\}\s*)?$/.test(edited)) return Buffer.alloc(0);
  return Buffer.concat([file.subarray(0, file.length - Buffer.byteLength(text)), Buffer.from(edited)]);
}
