// What the library's text of a subagent says.
import { isRecord } from '../../../shared/collections';
import { NATIVE } from '../../harnesses/kinds/agents';
import { harnessById } from '../../harnesses/registry';
import { areNames } from './access';
import { type Fields, mapOf } from './fields';
import { readMarkdown } from './markdown';

/** A name that any harness and any file system can take. Copilot's files end in `.agent.md`. */
export function slugOf(name: string): string {
  const words = name
    .replace(/(?<=[a-z+])[+#]/gi, (sign) => (sign === '+' ? 'p' : 'sharp'))
    .replace(/\.agent$/, '')
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}_-]+/gu);
  return words?.join('-') ?? '';
}

export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';

export const nameOf = (fields: Fields): string | undefined => slugOf(textOf(fields.name)) || undefined;

/** The fields that are kept for one harness. */
export const ownOf = (fields: Fields, harness: string): Fields => mapOf(mapOf(fields.harnesses)[harness]);

/** For a file that has no description, which most harnesses require. */
export function standInFor(prompt: string, name: string): string {
  return (/\p{L}.{0,200}/u.exec(prompt)?.[0] ?? name).trim();
}

export function problemIn(source: string): string | undefined {
  const { fields, present, problem, blocks } = readMarkdown(source);
  if (!present) return 'it has no frontmatter';
  if (problem) return problem;
  if (!textOf(fields.description)) return 'it has no description';
  const notList = ['tools', 'disallowedTools'].find((key) => !areNames(fields[key]));
  if (notList) return `its ${notList} is not a list of names`;
  const twice = blocks.find(
    ({ key }, index) =>
      /tools|permissionMode|hooks|harnesses/i.test(key) && blocks.findIndex((one) => one.key === key) < index,
  );
  if (twice) return `it states ${twice.key} twice`;
  const { harnesses } = fields;
  const sections = isRecord(harnesses) ? Object.values(harnesses) : [harnesses && 'other'];
  if (sections.some((own) => own && !isRecord(own)))
    return 'its harnesses does not give a map of fields for each harness';
  const unknown = Object.keys(mapOf(harnesses)).find((id) => !harnessById(id));
  if (unknown) return `its harnesses names "${unknown}", which is not the id of a harness`;
  if (Object.keys(ownOf(fields, NATIVE.id)).length > 0)
    return `it has fields under harnesses.${NATIVE.id}, which belong at the top of its frontmatter`;
  return undefined;
}

const ADDRESSES = ['url', 'httpUrl', 'http_url', 'tcp', 'agent_card_url', 'agent_card_json'];
const word = (value: unknown): string =>
  typeof value === 'string' && /^[^\s"]+$/.test(value) ? value : JSON.stringify(value);

/** Hooks, servers of its own and outside executors all name a command or an address, at whatever depth. */
export function runsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(runsIn);
  if (!isRecord(value)) return [];
  const { command, args, env, cwd } = value;
  const variables = Object.entries(mapOf(env)).map(([name, text]) => `${name}=${word(text)}`);
  const words = [
    ...variables,
    ...(Array.isArray(command) ? command.map(word) : [command]),
    ...[args ?? []].flat().map(word),
  ];
  const program =
    typeof command === 'string' || Array.isArray(command) ? [words.join(' ') + (cwd ? ` (in ${word(cwd)})` : '')] : [];
  const sent = ['headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var', 'auth'].flatMap((key) =>
    value[key] ? ` with ${key} ${word(value[key])}` : [],
  );
  const addresses = ADDRESSES.flatMap((key) => (typeof value[key] === 'string' ? value[key] + sent.join('') : []));
  return [...program, ...addresses, ...Object.values(value).flatMap(runsIn)];
}
