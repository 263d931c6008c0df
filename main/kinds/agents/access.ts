// Which tools a subagent may use, in the library's words.
import { distinct } from '../../../shared/collections';
import { NATIVE } from '../../harnesses/kinds/agents';
import { type Fields, lookUp } from './fields';

export interface Access {
  /** Undefined for every tool but the `denied`. A list has had the denied taken out. */
  allowed?: string[];
  denied: string[];
}

/** Writes and reads one harness's way of saying which tools a subagent has. */
export interface Limiter {
  /** The fields that it writes. */
  keys: string[];
  /** Those fields, given the library's and the ones kept for this harness. A null removes a field. */
  write(access: Access, own: Fields): Fields;
  /** What the harness's fields allow in full. A tool that they allow in part is left out. */
  read(fields: Fields): Access;
  /** Whether the value of one of `keys` makes sense. A guess at one that does not could give too much. */
  isReadable(value: unknown): boolean;
  /** One spelling for all that mean the same. */
  normal(fields: Fields): Fields;
  /** What has to be kept under `key` for this harness, so that the library's `written` becomes `wanted`. */
  rest(key: string, wanted: Fields, written: Fields): unknown;
}

export const areNames = (value: unknown): boolean => [value ?? []].flat().every((item) => typeof item === 'string');

/** Items are apart at commas and spaces outside brackets. Square brackets and quotes are left over from broken YAML. */
export function toolsIn(value: unknown): string[] {
  const items = [value ?? []].flat().map(String);
  return items.flatMap((item) => item.match(/[^\s,()[\]"']+(?:\((?:[^()]|\([^()]*\))*\)?)?/g) ?? []);
}

/** `Bash(git:*)` is the tool `Bash` with the scope `git:*`. */
export function partsOf(entry: string): { tool: string; scope?: string } {
  const [, name = entry, scope] = /^([^(]+)\((.*?)\)?$/s.exec(entry) ?? [];
  const known = [...NATIVE.writing, ...NATIVE.reading, ...NATIVE.others, ...Object.keys(NATIVE.renamed)];
  const tool = known.find((one) => one.toLowerCase() === name.toLowerCase()) ?? name.replace(/^(mcp__.+)__\*$/, '$1');
  return { tool: lookUp(NATIVE.renamed, tool) ?? tool, scope: scope === '*' || scope === '' ? undefined : scope };
}

export function spelled(entry: string): string {
  const { tool, scope } = partsOf(entry);
  return scope === undefined ? tool : `${tool}(${scope})`;
}

export function serverOf(tool: string): { server: string; tool?: string } | undefined {
  const match = /^mcp__(.+?)(?:__(.+))?$/.exec(tool);
  return match ? { server: match[1]!, tool: match[2] } : undefined;
}

/** `wide` is `tool`, its whole server, or a pattern that ends in a star. */
export function covers(wide: string, tool: string): boolean {
  if (wide.endsWith('*')) return tool.startsWith(wide.slice(0, -1));
  return wide === tool || (wide.startsWith('mcp__') && tool.startsWith(`${wide}__`));
}

export const overlap = (a: string, b: string): boolean => covers(a, b) || covers(b, a);

export function allows({ allowed, denied }: Access, tool: string): boolean {
  return allowed ? allowed.some((entry) => covers(entry, tool)) : !denied.some((entry) => overlap(entry, tool));
}

export const canEdit = (access: Access): boolean => allows(access, 'Edit') || allows(access, 'Write');
export const canChange = (access: Access): boolean => canEdit(access) || allows(access, 'Bash');

export const isPlanning = (fields: Fields): boolean => fields.permissionMode === 'plan' || fields.readonly === true;

export function withoutWriting({ allowed = NATIVE.reading, denied }: Access): Access {
  const isKept = (tool: string): boolean => !NATIVE.writing.includes(tool) && allows({ denied }, tool);
  return { allowed: allowed.filter((entry) => isKept(partsOf(entry).tool)), denied };
}

/** The library's `tools`, as typed. Undefined for every tool. An empty field gives none, as it does in Claude Code. */
export function listedIn(fields: Fields): string[] | undefined {
  const entries = toolsIn(fields.tools);
  return fields.tools === undefined || entries.includes('*') ? undefined : entries;
}

export function accessOf(fields: Fields): Access {
  // Claude Code takes the whole tool away, whatever the scope.
  const denied = distinct(toolsIn(fields.disallowedTools).map((entry) => partsOf(entry).tool));
  const listed = listedIn(fields)?.filter((entry) => allows({ denied }, partsOf(entry).tool));
  const access = { allowed: denied.includes('*') ? [] : listed && distinct(listed.map(spelled)), denied };
  return isPlanning(fields) ? withoutWriting(access) : access;
}

/** The harness's tools that `access` gives. One that stands for several is given for any, unless another is denied. */
export function grantedOf(names: Record<string, string>, access: Access): string[] {
  const pairs = Object.entries(names);
  const isDenied = (name: string): boolean => pairs.some(([tool, own]) => own === name && access.denied.includes(tool));
  return distinct(pairs.flatMap(([tool, name]) => (allows(access, tool) && !isDenied(name) ? name : [])));
}

/** The library's names for these tools of a harness. */
export function standFor(names: Record<string, string>, own: readonly string[]): string[] {
  return Object.keys(names).filter((tool) => own.includes(names[tool]!));
}
