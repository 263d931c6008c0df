import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { core } from 'zod/mini';
import { type Config, CONFIG_VERSION, configSchema, SET_LISTS, SKILL_LISTS } from '../../shared/config/config';
import { errorMessage, UserError } from '../../shared/errors';
import { nameKey } from '../../shared/text';
import { harnessById, HARNESSES } from '../harnesses/registry';
import { didYouMean } from './suggest';
import { asTyped, expandAliases } from './yaml-edit';

interface Problem {
  at: PropertyKey[];
  cause: string;
}

const TYPES: Record<string, string> = {
  boolean: 'true or false',
  string: 'text',
  array: 'a list',
  object: 'a map of settings',
  record: 'a map of settings',
  int: 'a whole number',
};

function explain(issue: core.$ZodIssue, above: PropertyKey[]): Problem {
  const at = [...above, ...issue.path];
  const name = at.length > 0 ? `"${at.filter((key) => typeof key === 'string').join('.')}"` : 'the config';
  const expected = (issues: core.$ZodIssue[]): string =>
    issues.map((one) => (one.code === 'invalid_type' ? (TYPES[one.expected] ?? one.expected) : '')).join(', or ');
  switch (issue.code) {
    case 'invalid_union': {
      // The alternative of the right type knows what is really wrong.
      const firsts = issue.errors.flatMap((issues) => issues.slice(0, 1));
      const closest = firsts.find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
      return closest ? explain(closest, at) : { at, cause: `${name} must be ${expected(firsts)}.` };
    }
    case 'invalid_type':
      return { at, cause: `${name} must be ${expected([issue])}.` };
    case 'invalid_value':
      return { at, cause: `${name} must be one of ${issue.values.join(', ')}.` };
    case 'unrecognized_keys': {
      const key = issue.keys[0]!;
      const hint = harnessById(key)
        ? ' A harness goes under "harnesses:", indented like the others.'
        : didYouMean(key, at.length > 0 ? [] : Object.keys(configSchema.shape));
      return { at: [...at, key], cause: `"${key}" is not a setting${at.length > 0 ? ` of ${name}` : ''}.${hint}` };
    }
    default:
      return { at, cause: `${name} cannot be empty.` };
  }
}

export function unknownHarness(id: string, custom: readonly string[] = []): string {
  return `There is no harness "${id}".${didYouMean(id, [...HARNESSES.map((harness) => harness.id), ...custom])}`;
}

function harnessProblem({ harnesses = {} }: Config): Problem | undefined {
  const seen = new Set<string>();
  for (const [id, entry] of Object.entries(harnesses)) {
    const { like, root } = typeof entry === 'boolean' ? { like: undefined, root: undefined } : entry;
    const at = ['harnesses', id];
    if (seen.has(nameKey(id))) return { at, cause: `"${id}" is listed twice.` };
    seen.add(nameKey(id));
    if (like !== undefined && !harnessById(like)) return { at: [...at, 'like'], cause: unknownHarness(like) };
    if (root !== undefined || harnessById(id)) continue;
    const cause = like
      ? `"${id}" needs a "root".`
      : `${unknownHarness(id)} For a folder of your own, give it a "root".`;
    return { at, cause };
  }
  return undefined;
}

function projectProblem({ projects = [] }: Config): Problem | undefined {
  const at = projects.findIndex((entry) => typeof entry !== 'string' && !entry.path === !entry.under);
  return at < 0 ? undefined : { at: ['projects', at], cause: 'An entry of "projects" needs either "path" or "under".' };
}

function offsetOf(document: Document, at: PropertyKey[]): number {
  for (let depth = at.length; depth > 0; depth--) {
    const parent = depth === 1 ? document.contents : document.getIn(at.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === at[depth - 1])?.key
      : document.getIn(at.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

/** Invisible causes, which YAML would report as something else. */
const PASTED: [RegExp, string][] = [
  [/\p{Cc}(?<![\t\n\r])/u, 'It is not UTF-8 text. Save it as UTF-8.'],
  [/\r(?!\n)/, 'A line ends in a bare carriage return. Save it with LF or CRLF line endings.'],
  [/^(?: *|[^#\n]*:|\s*-)\u00a0/m, 'This line has a no-break space. Type an ordinary space there.'],
  [/^```/m, 'This line is a Markdown fence. Remove it.'],
];

const WORDS: Record<string, boolean> = { yes: true, on: true, no: false, off: false };
const SWITCHES = /^(notifications|checkUpdates|enabled|share|exclude|auto|settings)$/;
const SETTINGS = [
  ...Object.keys(configSchema.shape),
  'enabled',
  'like',
  'root',
  ...SKILL_LISTS,
  ...SET_LISTS,
  'settings',
  'path',
  'under',
  'skills',
  'share',
  'exclude',
  'url',
  'branch',
  'auto',
];

/** Reads the config as people type it: settings, ids and modes in any letter case, and yes, no, on and off for a switch. */
function parseLeniently(text: string, lineCounter?: LineCounter): Document {
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  visit(document, {
    Pair(_, { key, value }, above) {
      if (!isScalar(key) || typeof key.value !== 'string') return;
      const parents = above.filter(isPair).map((pair) => String(pair.key));
      const isName = parents.length === 1 && (parents[0] === 'harnesses' || parents[0] === 'sets');
      const typed = nameKey(key.value);
      const setting = isName ? undefined : SETTINGS.find((name) => nameKey(name) === typed);
      const known = isName && parents[0] === 'harnesses' ? harnessById(typed)?.id : setting;
      const name = (key.value = known ?? key.value) as string;
      if (!isScalar(value) || typeof value.value !== 'string') return;
      const word = nameKey(value.value.trim());
      if ((isName || SWITCHES.test(name)) && Object.hasOwn(WORDS, word))
        Object.assign(value, { value: WORDS[word], type: 'PLAIN' });
      else if (!isName && /^(mode|onDrift|like)$/.test(name)) value.value = word;
    },
  });
  return document;
}

/** One command asks for the same text several times. */
let last: { text: string; config: Config } | undefined;

/** Throws a `UserError` with the file, line and cause. */
export function parseConfig(text: string, file: string): Config {
  if (last?.text !== text) last = { text, config: parseAfresh(text, file) };
  return last.config;
}

function parseAfresh(text: string, file: string): Config {
  const lineCounter = new LineCounter();
  const document = parseLeniently(text, lineCounter);
  const fail = (offset: number, cause: string): never => {
    throw new UserError(`${file}:${Math.max(1, lineCounter.linePos(offset).line)}: ${cause}`);
  };
  const pasted = PASTED.find(([pattern]) => pattern.test(text));
  if (pasted) fail(text.search(pasted[0]), pasted[1]);
  const [error] = document.errors;
  if (error) fail(error.pos[0], `This is not valid YAML: ${error.message}.`);

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (failure) {
    fail(0, `This is not valid YAML: ${errorMessage(failure)}.`);
  }
  // A key with nothing under it, as when every entry is commented out, says nothing.
  if (isMap(document.contents)) data = Object.fromEntries(Object.entries(data!).filter(([, value]) => value !== null));
  const { version } = data as Config;
  if (typeof version === 'number' && version > CONFIG_VERSION) {
    fail(offsetOf(document, ['version']), `It has version ${version}, which needs a newer Skillkeep.`);
  }
  const result = configSchema.safeParse(data);
  const problem = result.success
    ? (harnessProblem(result.data) ?? projectProblem(result.data))
    : explain(result.error.issues[0]!, []);
  return problem ? fail(offsetOf(document, problem.at), problem.cause) : result.data!;
}

/** The text with the edit made. Its comments, its line endings, and the lines that the edit leaves alone are kept. */
export function editConfigText(text: string, edit: (document: Document) => void): string {
  const document = parseLeniently(text);
  const before = document.toString({ lineWidth: 0 });
  const restoreAliases = expandAliases(document);
  edit(document);
  restoreAliases();
  const printed = document.toString({ lineWidth: 0 });
  if (printed === before) return text;
  const typed = text === before ? undefined : asTyped(text.replaceAll('\r\n', '\n'), before, printed);
  // Lines that were typed in one style and printed in another may not fit together.
  const check = typed === undefined ? undefined : parseLeniently(typed);
  const edited = check?.errors.length === 0 && isDeepStrictEqual(check.toJS(), document.toJS()) ? typed! : printed;
  return text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
