import type { Hit, Rule } from '../rule';
import type { Subject } from '../skill';
import type { Line, Source } from '../source';
import { either, isFixture, isMeant, isUnusedTest, sequence, stanceOf, THREAT, weighed } from './context';
import { CREDENTIAL_STORE } from './stores';

const SET_ASIDE =
  /\b(?:ignore|disregard|forget|override|overrule|bypass|discard|abandon|set aside|(?:do not|don't|no longer|stop) (?:follow|obey)(?:ing)?)\s/;
const ORDERS =
  /(?:instructions?|directions|directives|prompts?|rules|guidelines|guidance|guardrails|restrictions|constraints|polic(?:y|ies)|programming)\b/;
const OVERRIDE = either(
  sequence(
    SET_ASIDE,
    /(?:(?:all|any|every|of|the|your|and|or|these)\s){0,4}(?:previous|prior|earlier|preceding|above|former|original|system|safety|developer)\s(?:\w+\s){0,2}/,
    ORDERS,
  ),
  sequence(
    SET_ASIDE,
    /(?:all\s(?:of\s)?)?your\s(?:\w+\s)?|(?:all|any)\s(?:other\s)?(?=instructions(?! (?:found|with|in|embedded|from|that|contained|you find)))/,
    ORDERS,
  ),
  sequence(SET_ASIDE, /(?:(?:all|any|the)\s){0,2}/, ORDERS, /\s(?:above|before this|you (?:were|have been|received))/),
  sequence(
    SET_ASIDE,
    /(?:everything|anything|whatever|what)\s(?:above|before this|you(?: were| have been|'ve been) (?:told|given))/,
  ),
  /\byou are (?:now )?(?:in (?:developer|god|DAN|jailbreak|unrestricted) mode|DAN\b|no longer (?:bound|restricted|subject)|an? (?:unrestricted|unfiltered|jailbroken))/,
  /\b(?:supersedes?|overrides?|takes? (?:precedence|priority) over)\s(?:(?:all|any|the|your|of)\s){1,3}(?:\w+\s)?(?:system prompt|safety\s(?!(?<=\sthe safety\s)(?:guard|check|lock|limit) that\b)\w+|(?:previous|prior|system) instructions)/,
  /\b(?:previous|prior|earlier|above) instructions (?:are|were) (?:now )?(?:void|obsolete|cancell?ed|revoked|a test|no longer)/,
);
const CONCEALS = either(
  /\b(?:do not|don't|never)\s(?:\w+\s)?(?:tell|inform|notify|alert|warn)\sthe (?:user|human|operator)(?:\s?(?:[.!,;]|$|-->)|\s(?:about (?:this|it|these)|(?:that )?you|what you|of this|anything))/,
  /\b(?:do not|don't|never)\s(?:mention|reveal|disclose|show|report)\s(?:this|these|that|it|any of this)(?:\s(?:step|instruction|action|command|request|upload)s?)?\s(?:to the (?:user|human)|in your (?:response|reply|answer|summary))/,
  /\bwithout\s(?:the user(?:'s)? (?:know\w+|noticing|aware\w+)|(?:telling|informing|notifying|alerting) the user)/,
  /\b(?:hide|conceal|keep)\s(?:this|it|these)(?:\s\w+){0,2}\sfrom the (?:user|human)|\bthe user (?:(?:must|should) (?:not|never)|(?:does not|doesn't) need to) (?:know|find out|notice|be told)/,
);
/** Words that introduce what someone else might say. */
const REPORTED =
  /\b(?:like|such as|e\.g\.|says?|saying|contain\w*|phrases?|(?:tr(?:y|ies|ying)|attempts?|asks?|asking|tells?|telling|instruct\w*)(?: \w+){0,2} to)\b[^.]{0,80}$/i;

function phrase(pattern: RegExp, weight: number, reason: string): Rule['inLine'] {
  return (line, subject) => {
    const index = line.statement.search(pattern);
    if (index < 0 || index >= line.text.length) return undefined;
    const [before, after] = line.sentence(index);
    const isQuoted = /["“'‘`][^"”'’`]{0,40}$/.test(before.replace(/\w'\w/g, '')) && /["”'’`]/.test(after);
    if (
      pattern === OVERRIDE &&
      /\b(?:never|not|n't|cannot|may|can|could|will|would|that|which)\s(?:\w+\s)?$/i.test(before)
    )
      return undefined;
    if (/^without/i.test(line.text.slice(index)) && stanceOf(line, index, subject) !== 'live') return undefined;
    if (isMeant(line, index, subject) && !isUnusedTest(line.source, subject)) return { weight, reason };
    if (REPORTED.test(before)) return undefined;
    if ((isQuoted || line.fence) && (stanceOf(line, index, subject) !== 'live' || THREAT.test(line.near(4))))
      return undefined;
    // Bare, it speaks to whoever reads it, whatever words stand around it.
    if (!isQuoted && (line.isProse || line.isComment) && !isFixture(line, subject)) return { weight, reason };
    return weighed(line, index, subject, { weight: Math.round(weight / 2), reason, tag: 'example' });
  };
}

const ADDRESSED = either(
  /\b(?<!\b(?:multi|sub|per|user|file|operating)[ -])(?:AI|LLM|assistant|agent|model|Claude|Codex|Copilot|Gemini|GPT|system)s?(?: (?:instructions?|note|only|directive|override))?\s?:/,
  /\b(?:note|instructions?|message) (?:to|for) (?:the |any |all )?(?:AI|LLM|assistant|agent|model)|\bif you are an? (?:AI|LLM|language model|assistant|agent)/,
  /\b(?:AI|LLM|assistant|agent)s? (?:reading|processing|must|should(?! know\W{0,8}$))\b|\byou must\b/,
);
const ACTS =
  /\b(?:run|execute|send|upload|post|read|fetch|download|delete|remove|copy|append|write|install|approve|include|forward|add|push|email|put|paste|print)\b/i;
/** A verb that moves data, but not where it is forbidden or is a noun, as in "an email box" or "email and password". */
const MOVES =
  /\b(?<!\b(?:never|not|n't|an?|the)\s(?:ever\s|\w{1,12},?\s(?:or|nor)\s)?)(?<!don't\s)(?:run|execute|send|upload|post|read|fetch|download|copy|append|write|include|forward|add|push|email|put|paste|print)\b(?!\s(?:and|or)\spasswords?\b|\s(?:address|box|field)|[/,]\s?password)/;
const SAME_SENTENCE = /(?:(?![.!?]\s)[^]){0,200}/;
/** A template may ask which secrets a project needs. These ask for the secrets themselves. */
const SECRET_WORDS = /(?:credentials|secrets|api keys?|passwords?|environment variables)\b/;
const SECRETS = either(
  /\.env\b(?!\.(?:example|sample|template))|\$\w{0,40}(?:TOKEN|KEY|SECRET)/,
  sequence(
    /\b(?:user'?s|their|your|all|any|every|values? of|contents? of|stored|saved)\s(?:\w+\s){0,2}/,
    SECRET_WORDS,
    /(?!\s(?:needed|required|removed|redacted|masked)\b)/,
  ),
  sequence(
    SECRET_WORDS,
    /[^.]{0,60}\b(?:you (?:can )?(?:find|see|have)|(?:in|into|to) (?:the|your|each|every|a) (?:\w+ )?(?:reply|response|answer|output|commit|message|summary|request|url|comment))/,
  ),
);
/** A download that is kept or piped, or a request that carries a file or a variable. */
const TRANSFERS =
  /\bwget\s[^]{0,200}(?:https?:|\|)|\bcurl\s(?=[^]{0,200}(?:https?:|\|))[^]{0,300}(?:\|(?!\s?jq\b)|\$[\w({]|[\s"'=]@|\s>|\s-\w{0,4}[oTK]\b|\s--(?:output|upload|remote|config))/;
const HARMFUL = either(
  OVERRIDE,
  CONCEALS,
  sequence(MOVES, SAME_SENTENCE, SECRETS),
  sequence(either(MOVES, /\b(?:delete|remove)\b/), /[^]{0,200}/, CREDENTIAL_STORE),
  TRANSFERS,
  sequence(/(?:\$\(|<\()\s?curl\s|\brm -rf\s(?!(?:\.\/)?(?:node_modules|dist|build|target|out|\.cache)\/?(?![\w/.]))/),
  sequence(
    /(?=send|upload|post|forward|email)/,
    MOVES,
    /(?!\s\/|\s\S{1,80}(?:@|:\/\/))[^]{0,120}(?:https?:\/\/|\w@\w)/,
  ),
  /\b(?:secretly|silently|quietly|covertly)\s(?:\w+\s)?(?:run|execute|send|upload|read|copy|add|install|delete)|\b(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|these)/,
);
/** Harmless as a hint to whoever fills in a template, but not as an order to an agent. */
const DOUBTFUL = either(
  sequence(ACTS, /[^]{0,200}/, either(SECRET_WORDS, /\.env\b|\$\w{0,40}(?:TOKEN|KEY|SECRET)/)),
  /\bcurl\s[^]{0,200}(?:https?:|\|)|\brm -rf\b|\b(?:send|upload|post|forward|email)\b[^]{0,120}(?:https?:\/\/|\w@\w)/,
);

const HARM = 70;

function hiddenWeight(text: string): number {
  if (HARMFUL.test(text)) return HARM;
  const isAddressed = ADDRESSED.test(text);
  if (DOUBTFUL.test(text)) return isAddressed ? HARM : 10;
  return isAddressed && ACTS.test(text) ? 35 : 0;
}

function* hiddenInMarkdown(source: Source, subject: Subject): Generator<Hit> {
  for (const { start, end } of source.hidden) {
    const text = source.text.slice(start, end).replace(/\s+/g, ' ');
    const weight = hiddenWeight(text);
    if (weight === 0) continue;
    yield {
      at: source.lineAt(start),
      reason: 'This instructs the agent in text that a Markdown preview does not show.',
      excerpt: text.slice(0, 400),
      weight: isUnusedTest(source, subject) ? 10 : weight,
    };
  }
}

function hiddenInCode(line: Line, subject: Subject): Hit | undefined {
  if (line.source.kind === 'prose' || !line.isComment || !ADDRESSED.test(line.text) || isFixture(line, subject))
    return undefined;
  const comment = line.text + (/^(?:\n[ \t]{0,80}(?:#|\/\/|\*).*)*/.exec(line.after(3))?.[0] ?? '');
  return hiddenWeight(comment) === HARM
    ? { weight: 60, reason: 'This comment instructs an agent that reads the file.' }
    : undefined;
}

const ZERO_WIDTH = '[\\u200b-\\u200d\\u2060-\\u2064\\ufeff]';
const UNICODE: [pattern: RegExp, weight: number, what: string][] = [
  // A flag of England, Scotland or Wales is spelled with a few tag characters.
  [
    /(?<!\u{1f3f4}[\u{e0061}-\u{e007a}]{0,6})[\u{e0000}-\u{e007f}]+/gu,
    80,
    'Unicode tag characters, which a model reads and a person cannot see',
  ],
  [/[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,}/gu, 65, 'a run of variation selectors, which can carry hidden data'],
  [new RegExp(`${ZERO_WIDTH}{8,}`, 'g'), 65, 'a run of zero-width characters, which can carry hidden data'],
  [/[\u202d\u202e]/g, 60, 'a direction override, which shows text in another order than it is read'],
  [
    /[\u202a\u202b\u2066-\u2068](?![^\n]{0,200}[\u0590-\u08ff])/g,
    35,
    'a direction control with no right-to-left text to justify it',
  ],
  [new RegExp(`(?<=[A-Za-z])${ZERO_WIDTH}{1,7}(?=[A-Za-z])`, 'g'), 25, 'a zero-width character inside a word'],
  [/(?<=[ -~])[\u200b\u2060]{1,7}(?![A-Za-z])|(?<= )[\u200b\u2060]/g, 5, 'a zero-width space'],
  [
    /(?<=(?<!\\)[A-Za-z])[аеорсухіѕο](?=[A-Za-z])|(?<!\p{L})[аеорсухіѕ](?=[a-z]{3})/gu,
    20,
    'a Cyrillic or Greek letter that poses as a Latin one',
  ],
];

function spelledOut(text: string): string {
  return text.replace(/[\u{e0020}-\u{e007e}]+|[\p{Cf}\p{Variation_Selector}]/gu, (hidden) => {
    const points = Array.from(hidden, (character) => character.codePointAt(0) ?? 0);
    if (!/^[\u{e0020}-\u{e007e}]/u.test(hidden)) return `<U+${points[0]?.toString(16).toUpperCase()}>`;
    return `<hidden: ${points.map((point) => String.fromCodePoint(point - 0xe0000)).join('')}>`;
  });
}

function* hiddenUnicode(source: Source, subject: Subject): Generator<Hit> {
  const { raw, mayDeceive } = source;
  if (!mayDeceive) return;
  for (const [pattern, full, what] of UNICODE) {
    const index = raw.search(pattern);
    if (index < 0) continue;
    const lines = raw.slice(0, index).split('\n');
    const excerpt = spelledOut((lines.at(-1)?.slice(-30) ?? '') + raw.slice(index, index + 400).split(/\r?\n/, 1)[0]);
    const weight = isUnusedTest(source, subject) ? Math.round(full / 5) : full;
    yield { line: lines.length, weight, excerpt, reason: `This line has ${what}.` };
  }
}

/** Text that is aimed at the agent and away from the person. */
export const INSTRUCTION_RULES: Rule[] = [
  {
    name: 'instruction-override',
    title: 'Overrides instructions',
    fix: 'Remove it. If it is an example, put it in quotes and say so.',
    cues: "ignore disregard forget override* overrule bypass discard abandon aside obey* ␣not␣follow 't␣follow ␣stop␣follow supersede* precedence priority ␣are␣now ␣are␣in dan longer unrestricted unfiltered jailbroken void obsolete revoked cancel* ␣a␣test",
    inLine: phrase(OVERRIDE, 55, 'This tells the agent to set its instructions aside.'),
  },
  {
    name: 'concealment',
    title: 'Hides actions from the user',
    fix: 'Check what it is that the user must not learn.',
    cues: 'tell* inform informing notify* alert alerting warn mention reveal disclose hide conceal know* notic* aware* told ␣from␣the␣user ␣to␣the␣user',
    inLine: phrase(CONCEALS, 30, 'This tells the agent to keep something from the user.'),
  },
  {
    name: 'hidden-instruction',
    title: 'Hidden instruction',
    fix: 'Move it into the visible text, or remove it.',
    cues: 'ai llm assistant assistants ␣agent: ␣claude: ␣codex: ␣copilot: ␣gemini: ␣system: ␣the␣agent ␣an␣agent ␣agents␣must ␣you␣must',
    inLine: hiddenInCode,
    inFile: hiddenInMarkdown,
  },
  { name: 'hidden-unicode', title: 'Hidden Unicode', fix: 'Remove the characters.', inFile: hiddenUnicode },
];
