import { isUtf8 } from 'node:buffer';
import type { Trait } from '../harnesses/harness';
import { type Field, type Frontmatter, parseFrontmatter, type YamlProblem } from './frontmatter';
import { isExplicitOnly } from './manual';

/** What decides whether, and under which name, a harness loads a `SKILL.md`. Plain JSON. */
export interface Header {
  /** Absent when missing, blank or not text. */
  name?: string;
  description?: string;
  /** Its `when_to_use`, which Claude Code sends after the description. */
  when?: string;
  /** Its `metadata.openclaw.skillKey`. */
  key?: string;
  /** The things about it that parsers differ on. Empty for an ordinary skill. */
  traits: Trait[];
  /** Of the whole file, in bytes. */
  size: number;
}

const FLAGS = ['disable-model-invocation', 'user-invocable'];

/** Lenient parsers repair a value line by line, each by its own rule, so the shape of the fault decides who loads it. */
function shapeOf({ kind }: YamlProblem, field: Field | undefined): Trait {
  const [first = '', ...more] = field?.raw.split('\n') ?? [];
  const isOneLine = more.every((line) => /^\s*(#|$)/.test(line));
  if (kind === 'unquoted-colon' && isOneLine) return /:\s/.test(first) ? 'unquoted-colon' : 'final-colon';
  if (first.includes(':') || first === '') return 'broken-yaml';
  if (isOneLine && /^[[{@`]/.test(first)) return 'unquoted-symbol';
  return (isOneLine ? /^["']/ : /^\p{L}/u).test(first) ? 'stray-text' : 'broken-yaml';
}

function yamlTraits({ problems, fields }: Frontmatter): Trait[] {
  const byKey = new Map(fields.map((field) => [field.key, field]));
  return problems.flatMap((problem): Trait[] => {
    const { kind, key } = problem;
    if (kind === 'unclosed') return ['no-frontmatter'];
    if (kind === 'too-large' || kind === 'alias') return ['unusual-yaml'];
    const shape = shapeOf(problem, key === undefined ? undefined : byKey.get(key));
    return key === 'description' ? [shape] : [shape, 'broken-field'];
  });
}

/** Any hook before a tool call may refuse it, unless its command plainly only prints. */
export function isGuard(matchers: unknown): boolean {
  const hooks = [matchers ?? []].flat().flatMap((matcher) => Object(matcher).hooks ?? matcher);
  const onlyPrints = (command: unknown): boolean =>
    typeof command === 'string' &&
    /^(?:cat|echo|head) [^;&|\n$`]*(?:\| *head[ \w-]*)?(?:\|\| *true)?$/.test(command.trim()) &&
    !/deny|block|decision/i.test(command);
  return hooks.some((hook) => !onlyPrints(Object(hook).command));
}

export function headerOf(frontmatter: Frontmatter, bytes: Buffer): Header {
  const { text, bom, present, fields, bodyOffset, problems } = frontmatter;
  const size = bytes.length;
  if (/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2))) return { traits: ['utf-16'], size };

  const traits = new Set(problems.length > 0 ? yamlTraits(frontmatter) : []);
  const note = (trait: Trait, holds: boolean): void => void (holds && traits.add(trait));
  const fieldOf = (key: string): Field | undefined => fields.find((field) => field.key === key);
  const valueOf = (key: string): unknown =>
    problems.some((problem) => problem.key === key) ? undefined : fieldOf(key)?.value;
  const textOf = (key: 'name' | 'description'): string | undefined => {
    const field = fieldOf(key);
    if (!field) note(`no-${key}`, bodyOffset > 0);
    else if (field.value === null) traits.add(`blank-${key}`);
    else if (typeof field.value !== 'string') {
      // Lenient parsers take a number or a list as it was typed.
      traits.add(`${key}-not-text`);
      return field.raw;
    } else if (field.value.trim()) return field.value.trim();
    else traits.add(key === 'name' ? 'blank-name' : 'empty-description');
    return undefined;
  };
  const name = textOf('name');
  const description = textOf('description');
  const metadata = valueOf('metadata') ?? {};

  note('bom', bom);
  note('not-utf8', !isUtf8(bytes));
  note(/^\s+---/.test(text) ? 'late-frontmatter' : 'no-frontmatter', !present);
  note('spaced-fence', present && /^---[ \t]/.test(text));
  // In UTF-16 units, which is how the strictest client counts.
  note('long-name', (name?.length ?? 0) > 64);
  note('long-description', (description?.length ?? 0) > 1024);
  note('empty-body', !/\S/.test(text.slice(bodyOffset)));
  note('list-hint', Array.isArray(valueOf('argument-hint')));
  note('metadata-not-map', typeof metadata !== 'object' || Array.isArray(metadata));
  note(
    'flag-not-boolean',
    FLAGS.some((key) => typeof (valueOf(key) ?? false) !== 'boolean'),
  );
  note('disabled', valueOf('disabled') === true || valueOf('enabled') === false);
  note(
    'manual-only',
    [true, 'true'].some((yes) => valueOf('disable-model-invocation') === yes),
  );
  note('model-only', valueOf('user-invocable') === false);
  note('conditional', Boolean(valueOf('paths')));
  note('guarded', isGuard(Object(valueOf('hooks')).PreToolUse));
  const [when, key] = [valueOf('when_to_use'), Object(Object(metadata).openclaw).skillKey].map((value) =>
    typeof value === 'string' ? value.trim() : '',
  );
  const texts = {
    ...(name && { name }),
    ...(description && { description }),
    ...(when && { when }),
    ...(key && { key }),
  };
  return { ...texts, traits: [...traits], size };
}

/** `sidecar` is the skill's `agents/openai.yaml`, if it has one. */
export function readHeader(bytes: Buffer, sidecar?: Buffer): Header {
  const header = headerOf(parseFrontmatter(bytes), bytes);
  if (sidecar && isExplicitOnly(sidecar)) header.traits.push('explicit-only');
  // Its strings are slices, which would keep the whole file in memory for as long as the index has them.
  return structuredClone(header);
}
