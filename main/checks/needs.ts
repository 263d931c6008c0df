import { nameKey } from '../../shared/text';
import { skillBeside } from './lint/installed';
import { isExecuted, isOptional } from './lint/usage';
import { Sieve } from './sieve';
import { Subject, type Skill } from './skill';
import type { Line } from './source';
import { referencesOf } from './validate/links';

/** Another skill that this one cannot do without. Plain JSON. */
export interface Need {
  name: string;
  file: string;
  line: number;
  /** For a link, its path within the other skill. Such a skill must lie in the same folder. */
  inside?: string;
}

const NAME = '(?:[a-z][\\w-]{0,40}:)?([a-z0-9][a-z0-9-]{1,63})';
const OPEN = '[`"\'*\\[]{1,3}[/$]?';
const CLOSE = '[`"\'*\\]]{1,3}';
const VERB =
  '\\b(?:[Uu]se|[Ii]nvoke|[Aa]ctivate|[Ll]oad|[Rr]un|[Cc]all|[Ff]ollow|[Aa]pply|[Rr]equires?|[Dd]elegate to|[Hh]and off to)\\*{0,2} ';
/** Without quotes, "the right skill" must not be read as a name, so a hyphen or a verb made for skills is required. */
const BY_NAME = new RegExp(
  [
    `${VERB}(?:the )?${OPEN}${NAME}${CLOSE} (?:sub-)?skill\\b`,
    `${VERB}(?:the )?skill:? (?:named |called )?${OPEN}${NAME}${CLOSE}`,
    `${VERB}the (?=[\\w:]{1,60}-)${NAME} skill\\b`,
    `\\b(?:[Ii]nvoke|[Aa]ctivate) the ${NAME} skill\\b`,
    `\\b(?:[Ii]nvoke|[Aa]ctivate|[Ll]oad) (?:the )?skill (?:named |called )?(?=\\w{1,60}-)${NAME}`,
    `\\bSkill\\((?:skill[:=] ?)?["']?${NAME}["']?[,)]`,
    `\\bSkill tool with ${OPEN}${NAME}${CLOSE}`,
    `\\bREQUIRED (?:SUB-)?SKILL:?\\*{0,2}:? (?:Use )?(?:${OPEN})?${NAME}`,
  ].join('|'),
  'g',
);
const PLACEHOLDER = /^(?:name|foo|skill-name|(?:your|some)-.*)$/;
const ADJECTIVE =
  /^(?:same|right|correct|other|next|first|new|relevant|appropriate|matching|corresponding|named|current|target|chosen|selected|parent|sub|.*-(?:specific|level|related|based|provided|defined|invoked|in))$/;
/** Advice and pointers to alternatives, which leave the skill whole without the other. */
const OPTIONAL =
  /\b(?:see also|related|optional(?:ly)?|instead|if (?:\S+ ){0,6}(?:available|installed|present|exists)|when available|for example|e\.g\.|such as|consider|may|might|can|could|not|never|don't|prefer|suggest|recommend)\b|^\W*for\b/i;
/** Leads to what is done only once something has gone wrong. */
const ON_FAILURE =
  /\b(?:if|when|on)\b[^.\n]{0,80}\b(?:fails?|failure|errors?)\b[^.]{0,120}(?:,[^.\n]{0,80}|:\W*(?:\n[>\s]{0,8}(?:\d+\.|[-*]) .*){1,4})$/i;

const ASIDE = /\b(?:see also|related|further reading|next steps|cross-(?:link|reference))/i;
const THROUGH_ROOT = /\.[\w./-]{1,40}\/skills\//g;

const ROOTS = new Sieve([{ cues: '/skills/' }]);
const MENTIONS = new Sieve([{ cues: 'skill' }]);

/** The sentence that opens the list in which this line stands. */
function leadOf(line: Line): string {
  const isItem = /^\s*[-*] /.test(line.text);
  return (isItem && /([^.\n]{0,200}):\**\n(?:\n|\s*[-*] .*\n)*$/.exec(line.before(8))?.[1]) || '';
}

export function needsOf(given: Skill | Subject): Need[] {
  const subject = Subject.of(given);
  const { skill } = subject;
  const needs = new Map<string, Need>();
  const own = [skill.name, subject.field('name')?.value].map((name) => nameKey(String(name)));
  const add = (need: Need): void => {
    const key = `${nameKey(need.name)}/${need.inside ?? '\0'}`;
    if (!own.includes(nameKey(need.name)) && !needs.has(key) && needs.size < 100) needs.set(key, need);
  };

  for (const { at, target, isLink } of referencesOf(subject)) {
    const [, name, inside = ''] = /^\.\.\/([^./]+)(?:\/(.*))?$/.exec(target) ?? [];
    if (!name || !(isLink || /^(?:SKILL\.md|scripts\/|references\/|assets\/)/.test(inside))) continue;
    // "See" a file of another skill sends the agent there. "See" the skill itself points a reader to it.
    const isPointer = inside === 'SKILL.md' && /\bsee (?:the )?\[/i.test(at.text);
    if (!isPointer && !ASIDE.test(at.heading + at.text)) add({ name, inside, file: at.source.path, line: at.number });
  }
  const { main, frontmatter } = subject;
  for (const { line: at } of main ? MENTIONS.lines(main) : []) {
    if (at.text.search(BY_NAME) < 0 || !at.isProse || at.number < frontmatter.bodyLine) continue;
    for (const match of at.text.matchAll(BY_NAME)) {
      const name = match.slice(1).find(Boolean) ?? '';
      if (PLACEHOLDER.test(name) || (ADJECTIVE.test(name) && match[0].includes(`the ${name}`))) continue;
      if (OPTIONAL.test(at.sentence(match.index).join('')) || ASIDE.test(leadOf(at))) continue;
      if (ON_FAILURE.test((at.before(4) + at.text.slice(0, match.index)).slice(-600))) continue;
      add({ name, file: subject.file, line: at.number });
    }
  }
  for (const { line: at } of main && skill.installed?.length ? ROOTS.lines(main) : []) {
    for (const { index } of at.text.matchAll(THROUGH_ROOT)) {
      const name = skillBeside(at, index, subject);
      if (name && isExecuted(at, index) && !isOptional(at, index)) add({ name, file: subject.file, line: at.number });
    }
  }
  return [...needs.values()];
}
