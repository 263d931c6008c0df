import { addTo } from '../../../shared/collections';
import { listed } from '../../../shared/text';
import { acceptance } from '../../core/catalog/accept';
import type { Field } from '../../core/frontmatter';
import type { Header } from '../../core/header';
import { SKILL_FILE } from '../../core/tree';
import type { Trait } from '../../harnesses/harness';
import { needsQuotes, quoted, repairSkill } from '../../core/repair';
import { memo } from '../memo';
import type { Hit, Rule } from '../rule';
import type { Reader, Subject } from '../skill';
import { inUse, WILL_NOT_LOAD } from './effect';

/** What pasting from a web page leaves after a key or in an indent. */
const ODD_SPACE = /^(?:[\w-]{1,80}:| {0,80})[\u00a0\u3000]/;
const YAML_FAULTS: Trait[] = [
  'unquoted-symbol',
  'stray-text',
  'broken-yaml',
  'broken-field',
  'unusual-yaml',
  'no-frontmatter',
];

export function refusing(subject: Subject, header: Header, folder: string, reason: string, line = 1): Hit {
  const readers = subject.readers.filter(({ facts }) => !acceptance(facts, header, folder).loads);
  const effect = readers.length === 0 ? '' : ` ${listed(readers.map(({ name }) => name))} ${WILL_NOT_LOAD}`;
  return {
    reason: reason + effect,
    line,
    harnesses: readers.map(({ id }) => id),
    inUse: inUse(subject, header, folder, reason),
  };
}

/** A hit that names the readers which skip the skill for these of its traits, whatever else is wrong with it. */
export function refused(subject: Subject, among: Trait | Trait[], reason: string, line?: number): Hit {
  const traits = [...subject.header.traits, 'name-mismatch' as const].filter((trait) => [among].flat().includes(trait));
  return refusing(subject, { traits, size: 0 }, 'skill', reason, line);
}

/** The advice to quote a field, with the line as it should be. */
export function quoting({ key, raw }: Field): string {
  const value = raw.replace(/\n\s{0,80}#.*/g, '').replace(/\s+/g, ' ');
  return `Quote it: ${key}: ${quoted(value.length > 300 ? `${value.slice(0, 60)}…` : value)}`;
}

export const repairsOf = memo(({ skill }: Subject): string[] => repairSkill(skill.tree, skill.name)?.repairs ?? []);

function quotable(subject: Subject, field: Field): Partial<Hit> {
  return { fix: quoting(field), fixable: repairsOf(subject).includes(`quote ${field.key}`) };
}

function whyNoFrontmatter(text: string): string {
  if (/^\s+---/.test(text)) return 'Blank space comes before the opening ---, so there is no frontmatter.';
  if (/^---[ \t]*\r[^\n]/.test(text)) return 'Its lines end in a bare carriage return, so there is no frontmatter.';
  return `${SKILL_FILE} does not start with a --- line, so it has no frontmatter.`;
}

/** Runs after the others, for what the specification allows and some harness does not. */
export const HARNESS_REFUSES: Rule = {
  name: 'harness-refuses',
  title: 'Skipped by a harness',
  severity: 'warning',
  fix: 'Change that if the skill must load there.',
  *inSkill({ readers, header, skill }, found) {
    if (found.some(({ rule, severity }) => (severity ?? rule.severity) === 'error')) return;
    const named = found.filter(({ reason }) => reason.endsWith(WILL_NOT_LOAD)).flatMap(({ harnesses }) => harnesses);
    const meant = { ...header, traits: header.traits.filter((trait) => trait !== 'disabled') };
    const byReason = new Map<string, Reader[]>();
    for (const reader of readers.filter(({ id }) => !named.includes(id))) {
      const { loads, reason = '' } = acceptance(reader.facts, meant, meant.name ?? skill.name);
      if (!loads) addTo(byReason, reason, reader);
    }
    for (const [reason, some] of byReason) {
      const who = listed(some.map(({ name }) => name));
      const hit = { reason: `${who} will skip it, because ${reason}.`, harnesses: some.map(({ id }) => id) };
      const isCertain = some.some(({ facts }) => acceptance(facts, meant, meant.name ?? skill.name).certain);
      yield { ...hit, inUse: { ...hit, severity: isCertain ? 'error' : 'warning' } };
    }
  },
};

/** The file, and whether its frontmatter can be read. */
export const FILE_RULES: Rule[] = [
  {
    name: 'skill-file-missing',
    title: 'No SKILL.md',
    severity: 'error',
    fix: `Add ${SKILL_FILE}, with a name and a description.`,
    inSkill: ({ skill, file }) =>
      !skill.tree.has(file) && { reason: `The folder has no ${SKILL_FILE} and holds no skills.` },
  },
  {
    name: 'skill-file-case',
    title: 'SKILL.md in the wrong case',
    severity: 'error',
    fix: `Rename it to ${SKILL_FILE}.`,
    inSkill: ({ file }) =>
      file !== SKILL_FILE && {
        reason: `The file is named ${file}, which no harness finds on a case-sensitive disk.`,
        fixable: true,
      },
  },
  {
    name: 'not-utf8',
    title: 'Not UTF-8',
    severity: 'error',
    fix: 'Save it as UTF-8.',
    inSkill(subject) {
      const { header, main } = subject;
      if (header.traits.includes('utf-16')) return refused(subject, 'utf-16', 'The file is saved as UTF-16.');
      if (!main || !header.traits.includes('not-utf8')) return undefined;
      const line = main.lineNumber(main.text.indexOf('\ufffd'));
      return refused(subject, 'not-utf8', 'This line has bytes that are not UTF-8.', line);
    },
  },
  {
    name: 'byte-order-mark',
    title: 'Byte order mark',
    severity: 'error',
    fix: 'Save it as UTF-8 without the mark.',
    inSkill: (subject) =>
      subject.frontmatter.bom && {
        ...refused(subject, 'bom', 'The file starts with an invisible byte order mark (BOM).'),
        fixable: true,
      },
  },
  {
    name: 'frontmatter-missing',
    title: 'No frontmatter',
    severity: 'error',
    fix: 'Start the file with a name and a description between two --- lines.',
    inSkill(subject) {
      const { present, text } = subject.frontmatter;
      if (!subject.main || present || subject.header.traits.includes('utf-16')) return undefined;
      return refused(subject, ['no-frontmatter', 'late-frontmatter'], whyNoFrontmatter(text));
    },
  },
  {
    name: 'unquoted-colon',
    title: 'Unquoted colon',
    severity: 'error',
    fix: 'Quote the value.',
    *inSkill(subject) {
      const { fields, problems } = subject.frontmatter;
      for (const { line, key } of problems.filter(({ kind }) => kind === 'unquoted-colon').slice(0, 20)) {
        const field = fields.find((one) => one.line === line);
        const reason = `The value of ${key} has a colon and no quotes, which is not valid YAML.`;
        const hit = refused(subject, ['unquoted-colon', 'final-colon', ...YAML_FAULTS], reason, line);
        yield { ...hit, ...(field && quotable(subject, field)) };
      }
    },
  },
  {
    name: 'frontmatter-invalid',
    title: 'Invalid frontmatter',
    severity: 'error',
    fix: 'Write it as "key: value" lines between two --- lines, and quote values that hold punctuation.',
    *inSkill(subject) {
      for (const { kind, line, cause, key } of subject.frontmatter.problems.slice(0, 20)) {
        if (kind === 'unquoted-colon') continue;
        const { text, bodyOffset } = subject.frontmatter;
        const odd =
          text
            .slice(0, bodyOffset)
            .split('\n')
            .findIndex((one) => ODD_SPACE.test(one)) + 1;
        const why = odd > 0 ? 'a no-break space stands where YAML needs an ordinary one' : cause;
        const hit = refused(subject, YAML_FAULTS, `The frontmatter cannot be read as YAML: ${why}.`, odd || line);
        const field = key === undefined ? undefined : subject.field(key);
        yield field && /^[[{*@`%]/.test(field.raw) && kind === 'invalid'
          ? { ...hit, ...quotable(subject, field) }
          : hit;
      }
    },
  },
  {
    name: 'argument-hint-list',
    title: 'Hint read as a list',
    severity: 'error',
    fix: 'Write it as one quoted string.',
    inSkill(subject) {
      const field = subject.field('argument-hint');
      if (!field || !Array.isArray(field.value)) return undefined;
      const hit = refused(subject, 'list-hint', 'YAML reads this argument-hint as a list, not as text.', field.line);
      return needsQuotes(field, subject.frontmatter) ? { ...hit, ...quotable(subject, field) } : hit;
    },
  },
];
