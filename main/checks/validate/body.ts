import path from 'node:path';
import { count, nameKey } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { VOCABULARIES } from '../../harnesses/vocabulary';
import { isOfVariant } from '../../core/variants';
import { isExecuted } from '../lint/usage';
import { memo } from '../memo';
import type { Rule } from '../rule';
import { harnessNames, type Subject } from '../skill';
import { refused } from './file';
import { referencesOf, type Reference } from './links';

const ADVISED = { tokens: 5000, lines: 500, listingTokens: 1000 };

/** Words that make a path an example, a file yet to be written, or another skill's. */
const ELSEWHERE =
  /\b(?:example|e\.g\.|such as|like|creat|writ|save|store|generat|output|add|would|your|skill\b)|`'s\b|` (?:— )?its\b/i;

const SENDS_TO =
  /\b(?:use|see|read|load|open|follow|consult|check|refer|jump|conforms?|with|via|from|in)\b[^.]{0,30}$|:\W*$/i;

/** Before a link to what a step puts out. */
const MAKES =
  /\b(?:save|write|store|output|export)\b[^.:]{0,60} (?:to|as|in|into) \[[^\]]*\]?\(?$|\b(?:create|generate) \[[^\]]*\]?\(?$/i;

/** About four bytes of UTF-8 make a token, in any script. */
function bodyTokens({ frontmatter, main }: Subject): number {
  return Math.round(Buffer.byteLength(main?.text.slice(main.startOf(frontmatter.bodyLine)) ?? '') / 4);
}

/** A reference into the skill that leads nowhere, with the path that differs only in case, if there is one. */
type Unresolved = Reference & { actual?: string };

function* unresolvedIn(subject: Subject): Generator<Unresolved> {
  const { tree, links = [], name } = subject.skill;
  const references = referencesOf(subject);
  if (references.length === 0) return;
  const present = new Set(['.']);
  for (const file of [...tree.keys(), ...links.map((link) => link.path)]) {
    for (let at = file.normalize('NFC'); !present.has(at); at = path.posix.dirname(at)) present.add(at);
  }
  let byKey: Map<string, string> | undefined;
  const seen = new Set<string>();
  for (const reference of references) {
    const { at, typed, isLink } = reference;
    if (present.has(reference.target)) continue;
    const target = reference.target.replace(`../${name}/`, '').normalize('NFC');
    // The specification has paths start at the skill's top, and Markdown at the file. Authors use both.
    const spellings = [target, path.posix.normalize(typed)];
    if (target.startsWith('..') || spellings.some((one) => present.has(one)) || target.split('/').some(isIgnored))
      continue;
    if (seen.has(`${at.source.path}\0${target}`)) continue;
    const keyed = (byKey ??= new Map([...present].map((one) => [nameKey(one), one])));
    const actual = spellings.map((one) => keyed.get(nameKey(one))).find(Boolean);
    const hasFolder = target.includes('/') && present.has(path.posix.dirname(target));
    const isFile = /\.[a-z]\w{0,7}$/i.test(target);
    const isMeant = isLink
      ? (hasFolder && /[./]/.test(typed)) ||
        (at.source === subject.main && (isFile || /^(?:scripts|references|assets)\//.test(target)))
      : hasFolder && isFile && !ELSEWHERE.test(at.near(1));
    if (!isMeant && !(actual && (isLink || hasFolder))) continue;
    seen.add(`${at.source.path}\0${target}`);
    yield { ...reference, actual };
  }
}

const unresolved = memo((subject: Subject): Unresolved[] => [...unresolvedIn(subject)]);

/** The agent goes looking for a file that `SKILL.md` sends it to, but not for a picture, a sample input or a cross-reference. */
function isSought({ at, typed, isLink }: Reference, subject: Subject): boolean {
  const index = Math.max(at.text.indexOf(typed), 0);
  const before = at.text.slice(0, index);
  const isSample =
    /\s--?[\w-]+[ =]$/.test(before) || (at.fence !== undefined && /^:\d/.test(at.text.slice(index + typed.length)));
  // A path that is only named may be the project's, or the plugin's. One that opens its line is in an index of files.
  const isListed = !/\w/.test(before) && /^\s*[-*|]/.test(before) && !typed.includes('scripts/');
  const isOnlyNamed = !isLink && !isListed && !isExecuted(at, index) && !SENDS_TO.test(at.sentence(index)[0]);
  const isAnothers =
    !isLink && /(?:'s|`[\w-]+`(?: →| ->|:)?) `?(?:\S+ and )?$|\b(?:repo|repository|project)'s\b/.test(before);
  const isMade = MAKES.test(before) || /\b(?:created|generated|written) by\b/i.test(at.text);
  const isPicture = /\.(?:png|jpe?g|gif|svg|webp)$/i.test(typed);
  // A dot folder is the project's, and a file that is still to be written is known to be missing.
  const isElsewhere = /^\.[\w-]+\//.test(typed) || /\b(?:TODO|TBD)\b/.test(at.text);
  return (
    at.source === subject.main &&
    !isSample &&
    !isOnlyNamed &&
    !isAnothers &&
    !isMade &&
    !isElsewhere &&
    !isPicture &&
    !/\bif\b.{0,80}\b(?:exists|present)\b/i.test(at.text)
  );
}

/** The body, and the files around it. */
export const BODY_RULES: Rule[] = [
  {
    name: 'body-empty',
    title: 'No instructions',
    severity: 'warning',
    fix: 'Write the instructions below the frontmatter.',
    inSkill(subject) {
      const { text, bodyOffset, bodyLine } = subject.frontmatter;
      const isEmpty = bodyOffset > 0 && !/\S/.test(text.slice(bodyOffset));
      return isEmpty && refused(subject, 'empty-body', 'Nothing follows the frontmatter.', bodyLine - 1);
    },
  },
  {
    name: 'body-too-long',
    title: 'Long body',
    severity: 'info',
    fix: 'Move details into files under references/, which are read only when needed.',
    inSkill(subject) {
      const line = subject.frontmatter.bodyLine;
      const tokens = bodyTokens(subject);
      const lines = (subject.main?.lineCount ?? 0) - line + 1;
      if (tokens <= ADVISED.tokens) {
        const reason = `The body has ${count(lines, 'line')}, and the specification advises under ${ADVISED.lines}.`;
        return lines > ADVISED.lines && { reason, line, harnesses: [] };
      }
      const ids = VOCABULARIES.filter((one) => tokens > (one.bodyTokens?.limit ?? Infinity)).map((one) => one.harness);
      return {
        reason: `The body has about ${count(tokens, 'token')}, over the 5,000 that the specification advises and ${harnessNames(ids)} documents as its limit.`,
        line,
        harnesses: subject.those(({ id }) => ids.includes(id)),
      };
    },
  },
  {
    name: 'link-missing',
    title: 'Link to a missing file',
    severity: 'warning',
    fix: 'Add the file, or correct the path.',
    *inSkill(subject) {
      for (const reference of unresolved(subject)) {
        const { at, typed, actual } = reference;
        const severity = isSought(reference, subject) ? 'warning' : 'info';
        if (!actual) yield { at, severity, reason: `${typed} is not in the skill.` };
      }
    },
  },
  {
    name: 'link-wrong-case',
    title: 'Link in the wrong case',
    severity: 'warning',
    fix: 'Spell the path as the file is named.',
    *inSkill(subject) {
      for (const { at, typed, actual } of unresolved(subject)) {
        if (actual) yield { at, reason: `${typed} is named ${actual}, so it is not found on a case-sensitive disk.` };
      }
    },
  },
  {
    name: 'too-many-files',
    title: 'Many bundled files',
    severity: 'info',
    fix: 'Move tests, fixtures and other files that the agent does not need out of the skill.',
    *inSkill(subject) {
      for (const { harness, listsFiles } of VOCABULARIES) {
        if (!listsFiles) continue;
        const files =
          [...subject.skill.tree.keys()].filter((file) => !isOfVariant(file) && !file.startsWith(listsFiles.except))
            .length - 1;
        const tokens = files * listsFiles.tokensPerFile;
        const harnesses = subject.those(({ id }) => id === harness);
        const reason = `${harnessNames([harness])} lists all ${count(files, 'bundled file')} on each activation, at about ${count(tokens, 'token')}.`;
        if (tokens > ADVISED.listingTokens && harnesses.length > 0) yield { reason, harnesses };
      }
    },
  },
];
