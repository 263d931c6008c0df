// Makes a skill that only its user starts out of a harness's slash command.
import { isUtf8 } from 'node:buffer';
import { stringify } from 'yaml';
import { UserError } from '../../../shared/errors';
import { parseFrontmatter } from '../../core/frontmatter';
import { LIMITS } from '../../core/limits';
import { Entries } from '../../core/parts/entry';
import { commentsIn } from '../../core/parts/toml-text';
import type { CommandFacts } from '../../harnesses/kinds/commands';

export interface Command {
  description: string;
  /** Its other fields' names. */
  keys: string[];
  /** Those fields and its comments, as YAML. */
  fields: string;
  body: string;
  /** The prompt as it was, before any placeholder was respelled. */
  original: string;
}

const MANUAL = 'disable-model-invocation';

/** YAML 1.1 quotes more, such as "yes", and some harnesses read by its rules. */
const asYaml = (key: string, value: unknown): string => stringify({ [key]: value }, { lineWidth: 0, version: '1.1' });
const asComment = (text: string): string => text.replace(/^(?=.)/gm, '# ');

interface Field {
  key: string;
  value: unknown;
  /** Its lines, with the comments that follow them. */
  text: string;
}

interface Parts {
  comments: string;
  fields: Field[];
  prompt: string;
}

function fromToml(text: string): Parts {
  const { prompt, ...rest } = new Entries(Buffer.from(text), 'toml').data as Record<string, unknown>;
  if (typeof prompt !== 'string') throw new UserError('it has no prompt');
  return {
    comments: commentsIn(text)
      .map((comment) => `${comment}\n`)
      .join(''),
    fields: Object.entries(rest).map(([key, value]) => ({ key, value, text: asYaml(key, value) })),
    prompt,
  };
}

function fromMarkdown(text: string): Parts {
  const { fields, problems, bodyOffset, bodyLine } = parseFrontmatter(Buffer.from(text));
  const lines = text.split('\n').slice(0, Math.max(0, bodyLine - 2));
  const between = (from: number, to?: number): string =>
    lines
      .slice(from - 1, to && to - 1)
      .map((line) => `${line}\n`)
      .join('');
  const sorted = fields.toSorted((a, b) => a.line - b.line);
  const fault = problems.find(({ key, kind }) => key === undefined && kind !== 'unclosed');
  if (fault) throw new UserError(`its frontmatter cannot be read: ${fault.cause}`);
  // The fields of a `{ … }` or an indented map have no lines of their own.
  const isLineByLine = /^(?:(?:\s*#.*|\s*)\n)*$/.test(between(2, sorted[0]?.line)) && !/^\s*[{ ]/.test(lines[1] ?? '');
  return {
    comments: isLineByLine ? between(2, sorted[0]?.line) : '',
    fields: sorted.map(({ key, value, line, raw }, at) => {
      const typed = between(line, sorted[at + 1]?.line);
      // Unquoted, `[file]` is a list, and some harnesses then drop the skill.
      const isHint = key === 'argument-hint' && raw.startsWith('[');
      const isSound = isLineByLine && !isHint && !problems.some((problem) => problem.key === key);
      return { key, value, text: isSound ? typed : asYaml(key, isHint ? raw : value) };
    }),
    prompt: text.slice(bodyOffset),
  };
}

function firstLineOf(body: string): string {
  const line = /[^\s#>*-].*/.exec(body)?.[0].trim() ?? '';
  return line.length > 200 ? `${line.slice(0, 200).replace(/\s+\S*$|[\ud800-\udbff]$/, '')}…` : line;
}

/** Throws a `UserError` with a clause if the file is no command. */
export function readCommand(bytes: Buffer, extension: string, facts: CommandFacts, name: string): Command {
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError('it is not saved as UTF-8');
  const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  const { comments, fields, prompt } = extension === '.toml' ? fromToml(text) : fromMarkdown(text);
  const original = prompt.replace(/^\s*\n/, '').trimEnd();
  if (!original) throw new UserError('it has no prompt');
  const body = original.replaceAll(facts.all, () => '$ARGUMENTS');
  const stated = fields.find(({ key }) => key === 'description')?.value;
  const isUsable = typeof stated === 'string' && stated.trim() !== '' && stated.length <= LIMITS.descriptionLength;
  const description = isUsable ? stated.trim() : firstLineOf(body) || name;

  const own: Record<string, unknown> = { name, description: isUsable && stated, [MANUAL]: true };
  const kept = fields.map(({ key, value, text: lines }) => {
    if (!Object.hasOwn(own, key)) return lines;
    // What the skill has to say otherwise stays as a comment.
    const hasComment = /(?:^|\s)#/.test(lines) && !String(value).includes('#');
    return value === own[key] && !hasComment ? '' : asComment(lines);
  });
  const keys = fields.map(({ key }) => key).filter((key) => !Object.hasOwn(own, key));
  return { description, keys, fields: comments + kept.join(''), body, original };
}

export function skillText({ description, fields, body }: Command, name: string): string {
  return `---\n${asYaml('name', name)}${asYaml('description', description)}${MANUAL}: true\n${fields}---\n\n${body}\n`;
}

/** A name that every harness takes for a skill's. `git/Commit_all` becomes `git-commit-all`. */
export function skillNameOf(command: string): string {
  const plain = command.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words =
    plain.match(/[a-z\d]+/g) ??
    command
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu);
  return (words ?? ['command']).join('-').slice(0, 64).replace(/-$/, '');
}
