// A harness's own file, as data and back.
import { parse as parseToml } from '@decimalturn/toml-patch';
import { Lexer } from 'yaml';
import { filtered } from '../../../shared/collections';
import { errorMessage, UserError } from '../../../shared/errors';
import { commentsIn, tomlField } from '../../core/parts/toml-text';
import type { Dialect } from '../../harnesses/kinds/agent-dialect';
import { type Fields, tomlProse, withoutNulls, yamlField } from './fields';
import { printMarkdown, readMarkdown, withLf } from './markdown';

export interface Native {
  fields: Fields;
  prompt: string;
}

/** The field that holds a file's comments, which no client reads and its author would miss. */
export const COMMENTS = '#';

const VARIABLE = /\$(\\*)\{(\w+)\}/g;
const HINT = '\n\nRead each $\\{ above with one backslash less.';

/** A prompt's `${word}` is code or an example, which a client that takes it for a variable fails to start. */
export function inert({ variables }: Dialect, prompt: string): string {
  if (!variables) return prompt;
  const text = prompt.replace(VARIABLE, (whole, slashes, word) =>
    variables.includes(word) ? whole : `$\\${slashes}{${word}}`,
  );
  return text === prompt ? text : text + HINT;
}

/** The first that the client has no value for. */
export function variableIn({ variables }: Dialect, prompt: string): string | undefined {
  return [...prompt.matchAll(VARIABLE)].find(
    ([, slashes, word]) => !slashes && variables?.includes(word!) === false,
  )?.[0];
}

function restored({ variables }: Dialect, prompt: string): string {
  const at = prompt.lastIndexOf(HINT);
  if (!variables || at < 0) return prompt;
  const rest = prompt.slice(0, at) + prompt.slice(at + HINT.length);
  return rest.replace(VARIABLE, (whole, slashes, word) =>
    variables.includes(word) ? whole : `$${slashes.slice(1)}{${word}}`,
  );
}

/** Without the blank lines around it. The first line keeps its indent. */
export const trimmed = (prompt: string): string => prompt.replace(/^\s*\n/, '').trimEnd();

function readToml(text: string, promptKey: string): Native & { tokens: string[] } {
  let data: Fields;
  try {
    data = JSON.parse(JSON.stringify(parseToml(text)));
  } catch (error) {
    // The parser goes on to quote the line, which may hold a token.
    throw new UserError(`it is not valid TOML: ${errorMessage(error).split('\n')[0]!.replace(/:$/, '')}`);
  }
  const prompt = data[promptKey] ?? '';
  if (typeof prompt !== 'string') throw new UserError(`its ${promptKey} is not text`);
  const tokens = commentsIn(text);
  return { fields: filtered(data, (_, key) => key !== promptKey), prompt: withLf(prompt), tokens };
}

function readFrontmatter(text: string): Native & { tokens: string[] } {
  const { fields, body, problem, lines, blocks } = readMarkdown(text);
  if (problem) throw new UserError(problem);
  const isYaml = !blocks.some(({ isBroken }) => isBroken) && lines.some((line) => line.includes('#'));
  const tokens = isYaml ? [...new Lexer().lex(lines.join('\n'))] : [];
  // The lexer puts this mark before a scalar, whose text may start with anything.
  return { fields, prompt: body, tokens: tokens.filter((_, index) => tokens[index - 1] !== '\x1f') };
}

/** Throws a `UserError` with a clause. */
export function readNative(dialect: Dialect, text: string): Native {
  const { promptKey } = dialect;
  const { fields, prompt, tokens } = promptKey ? readToml(withLf(text), promptKey) : readFrontmatter(text);
  const comments = tokens.flatMap((token) => (token.startsWith('#') && token.slice(1).trim()) || []);
  return {
    fields: { ...fields, ...(comments.length > 0 && { [COMMENTS]: comments }) },
    prompt: trimmed(restored(dialect, prompt)),
  };
}

export function printNative(dialect: Dialect, { fields, prompt }: Native): string {
  const { promptKey } = dialect;
  const comments = [fields[COMMENTS] ?? []]
    .flat()
    .map((text) => `# ${String(text).replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`);
  const pairs = Object.entries(filtered(fields, (_, key) => key !== COMMENTS));
  const lines = [
    ...comments,
    ...pairs.map(([key, value]) => (promptKey ? tomlField(key, withoutNulls(value)) : yamlField(key, value))),
  ];
  if (promptKey) return [...lines, `${promptKey} = ${tomlProse(prompt)}\n`].join('\n');
  return printMarkdown(lines, prompt && `\n${inert(dialect, prompt)}\n`);
}
