import { getOrCreate } from '../../../shared/collections';
import { listed } from '../../../shared/text';
import { parseFrontmatter, type Field } from '../../core/frontmatter';
import { speakersOf, VOCABULARIES } from '../../harnesses/vocabulary';
import { memo } from '../memo';
import type { Hit, Rule } from '../rule';
import { anyOf } from '../sieve';
import { harnessNames, type Subject } from '../skill';
import type { Line, Source } from '../source';
import { belongingTo } from './level';
import { comparesProducts, isAdapter } from './marks';
import { isExplainedIn, isInFrontmatter } from './usage';

const TOOLS = speakersOf('tools');
/** The harnesses whose names for tools are known. */
const SPOKEN = new Set([...TOOLS.values()].flat());
const TOKENS = speakersOf('tokens');
/** Lower-case words such as `bash` and `grep` are programs and verbs before they are tools. */
const NAMES = [...TOOLS.keys()].filter((name) => /[A-Z_]/.test(name));
/** Names that nothing but a harness's tool would have. */
const UNMISTAKABLE = NAMES.filter((name) =>
  /[a-z][A-Z]|_.*_|^(?:apply_patch|update_plan|spawn_agent|invoke_subagent)$/.test(name),
);
const TOOL = anyOf(NAMES);
const ANY_TOOL = new RegExp(`\\b${TOOL}\\b`, 'g');

const REQUIRED = new RegExp(
  `\\b(?:[Uu]s(?:e|ing)|USE|[Cc]all|[Ii]nvoke|[Rr]un|via|with|through|[Ll]aunch|[Dd]ispatch)\\*{0,2} (?:the |an? |your )?[\`*]{0,3}(?:(${TOOL})[\`*]{0,3} tool|(${anyOf(UNMISTAKABLE)}))\\b`,
);
/** Teams and modes. Every harness has some way to read, edit, run, fetch, ask and keep a list. */
const UNCOMMON = /^SendMessage$|plan_?mode$|worktree$/i;
const DELEGATES = /^Task$|agent$/i;
/** An agent with no such tool does the work itself, unless that is ruled out or the work is a named agent's. */
const NO_OTHER_WAY =
  /\b(?:must\W{1,3}(?:use|call)|only job|teammates?)\b|subagent_type\W{1,5}(?!general|explore|plan\b)\w|`(?!general)\w+[:-][\w:-]+` (?:sub-?)?agent/i;
/** A script that reads what one harness recorded meets that harness's names, whoever runs it. */
const READS_RECORDS = /\btool_use\b|\.jsonl\b|stream-json|allowed[-_]tools/;
/** What a script has that is told of a call. Without it, the names are only words that it looks for in text. */
const MEETS_CALLS = /tool[_ ]?(?:name|input|call)|\$\{?tool\b|matcher|stdin|hook/i;
const FALLBACK =
  /\b(?:equivalent|fall(?:s|ing)? ?back|otherwise|unavailable|(?:if|when|where) (?:\S+ ){0,5}(?:available|exists|supported)|not available|(?:harness|platform|host|runtime)(?:'s|es|s)?\b|or (?:similar|whatever|any|another|your)|such as|for example)|e\.g\./i;
const KEYED = new RegExp(
  `(?:(?:tool_?name|toolCall\\W{1,4}name|\\btool\\b|matcher)\\W{0,6}(?:[=!]==?| = (?=.{0,40}\\])|-eq|(?:not )?in)|matcher\\W?:)[\\s([{]{0,4}["'](?:${TOOL}\\|){0,8}${TOOL}["']`,
  'i',
);
const ENTRY = new RegExp(`["']${TOOL}["']|^\\s*${TOOL}(?:\\|${TOOL}){0,8}[):]`, 'gm');
const ROW = new RegExp(`^\\| *[\`*]{0,3}${TOOL}[\`*]{0,3} *\\|`, 'gm');

function toolsIn(text: string): string[] {
  return [...new Set(text.match(ANY_TOOL))];
}

/** The harnesses that know every one of these names. None, when the names span several harnesses. */
function knowing(names: readonly string[]): string[] {
  return VOCABULARIES.map(({ harness }) => harness).filter((id) =>
    names.every((name) => TOOLS.get(name)?.includes(id)),
  );
}

function offersAnotherWay(line: Line, tool: string): boolean {
  const text = line.near(1);
  const others = toolsIn(text).filter((name) => name.includes('_') || UNMISTAKABLE.includes(name));
  return (
    FALLBACK.test(text) || knowing([tool, ...others]).length === 0 || comparesProducts(text, TOOLS.get(tool)?.[0] ?? '')
  );
}

const explained = memo<Source, Map<string, boolean>>(() => new Map());

/** A file may say once what to do without a tool, and then go on naming it. */
function isExplained(source: Source, tool: string): boolean {
  return getOrCreate(explained(source), tool, () => {
    const mentions = source.text
      .slice(0, 2 ** 19)
      .matchAll(new RegExp(UNMISTAKABLE.includes(tool) ? tool : `${tool}\\W{0,3} tool`, 'g'));
    const lines = [...mentions].slice(0, 100).map(({ index }) => source.lineAt(index));
    return lines.some(({ text }) => /\b(?:equivalent|fall(?:s|ing)? ?back|unavailable|not available)\b/i.test(text));
  });
}

function keyedOn(line: Line): string[] {
  if (!line.text.match(ROW) && !line.text.match(ENTRY) && !KEYED.test(line.text)) return [];
  if (line.isProse) {
    const isFirstRow = line.text.match(ROW) && !line.before(6).match(ROW) && line.after(6).match(ROW);
    return isFirstRow && /^\|[^|]*\btools?\b/im.test(line.before(8)) ? toolsIn(line.near(6)) : [];
  }
  if (line.isComment) return [];
  const entries = (text: string): string[] => toolsIn(text.match(ENTRY)?.join(' ') ?? '');
  const own = entries(line.text);
  // In a document, a snake_case name is far more often a function of the program that it describes.
  if (line.fence && !/tool_?name|matcher/i.test(line.near(3)) && !own.some((name) => UNMISTAKABLE.includes(name)))
    return [];
  if (KEYED.test(line.text)) return [...new Set([...toolsIn(line.text), ...entries(line.near(6))])];
  if (own.length === 0 || entries(line.before(3)).length > 0) return [];
  const all = entries(line.near(6));
  const isAboutTools = /tool/i.test(line.near(6)) || all.some((name) => /^(?:Bash|Grep|Glob)$/.test(name));
  return all.length > 1 && isAboutTools ? all : [];
}

/** Whether a script knows several harnesses' names, however far apart, or never meets a running harness's. */
const worksAnywhere = memo(({ kind, text }: Source): boolean => {
  const names = toolsIn(text.match(ENTRY)?.join(' ') ?? '');
  return kind === 'code' && (READS_RECORDS.test(text) || !MEETS_CALLS.test(text) || knowing(names).length === 0);
});

/** Most skills have none, and their YAML need not be parsed to know that. */
function allowlistOf(subject: Subject): Field | undefined {
  const mayHave = /\btools["']?\s*:/.test(subject.opening);
  return mayHave ? (subject.field('allowed-tools') ?? subject.field('tools')) : undefined;
}

function allowed(field: Field | undefined): string[] {
  const entries = [field?.value].flat().filter((entry) => typeof entry === 'string');
  return entries.flatMap((entry) => entry.match(/[\w.*-]+(?:\([^()]{0,300}\))?/g) ?? []);
}

function dropped(field: Field | undefined, subject: Subject): Hit | undefined {
  if (!field) return undefined;
  const names = [...new Set(allowed(field).map((entry) => entry.replace(/\(.*/, '')))].filter(
    (name) => !/^mcp|\*/.test(name),
  );
  const harnesses = subject.those(({ id }) => SPOKEN.has(id) && names.some((name) => !TOOLS.get(name)?.includes(id)));
  const readers = subject.readers.filter(({ id }) => harnesses.includes(id));
  const unknown = names.filter((name) => readers.some(({ facts }) => !TOOLS.get(name)?.includes(facts.id)));
  if (harnesses.length === 0) return undefined;
  const who = listed(readers.map(({ name }) => name));
  const reason = `${field.key} has names that ${who} would drop without a word: ${unknown.slice(0, 8).join(', ')}.`;
  return { reason, harnesses, line: field.line };
}

const STEP =
  /(?:^[\s>]*(?:(?:[-*+]|\d+[.)]) +(?:\[.\] +)?)?(?:\*\*[^*]{1,40}\*\*:? +)?|[.,;:] +|\b(?:then|and|must|first|now|always) +)\**(?:run|type|enter|execute|issue|invoke|use|call)\** (?:the )?(?:(?:slash )?command )?[`"'*]{0,3}(\/[a-z][a-z0-9:-]{1,60})(?![\w/.-]*[/\w])(?=[`"'*\s,.;:]|$)(?![`"'*]{0,3} (?:endpoint|route|path|director|folder|page|flag|option|api|prefix|skill))/i;
const NOT_A_COMMAND =
  /^\/(?:tmp|etc|usr|var|opt|bin|dev|proc|sys|home|mnt|srv|api|v\d|health\w*|metrics|app|data|workspace)$/;
/** Commands that steer the conversation itself. Any other may be a skill, which an agent can load by its name. */
const BUILT_IN = /^\/(?:clear|compact|compress|config|context|exit|login|mcp|memory|model|new|quit|resume|rewind)$/;
/** These set a harness up or show its state, so a guide that names them is one that the agent passes on. */
const SETS_UP = /^\/(?:config|context|login|mcp|memory|model)$/;
const FOR_A_PERSON =
  /\b(?:users?|human|person|them|they|suggest\w*|recommend\w*|offer|options?|tell|ask|say|print|not|never|don't)\b/i;
/** A quotation, a choice in a menu, or a pointer to another skill. */
const NOT_A_STEP = /^\s*>|\b[A-E]\)|\b(?:[Ff]or|[Tt]o)\b[^.]*\buse\W*$|\),? use\W*$/;

const TOKEN = new RegExp(
  `(?<=^|[^\`\\\\])(?:${anyOf([...TOKENS.keys()].filter((token) => token !== '!`'))}(?![A-Za-z_]))|(?<=^|\\s)!\`(?=[a-z.$][^\`]*\`)`,
);

const IN_COMMAND = /(?:^\s*|`)[a-z./$][\w./${}-]{1,80} [^`]{0,200}\$ARGUMENTS/;

/** Tools, commands and tokens that only one harness knows. */
export const TOOL_RULES: Rule[] = [
  {
    name: 'tool-name-logic',
    title: "Keyed on one harness's tool names",
    severity: 'warning',
    fix: "Match on the call's arguments, such as a path or a command, or list every harness's names.",
    cues: NAMES.map((name) =>
      /[a-z][A-Z]|_/.test(name)
        ? name
        : `"${name} '${name} |${name} |␣${name} |␣\`${name} ␣␣${name}) ␣␣${name}| ␣␣${name}:`,
    ).join(' '),
    inLine(line, subject) {
      const names = keyedOn(line);
      const owners = names.length > 0 ? knowing(names) : [];
      if (owners.length === 0 || owners.some((id) => isAdapter(line, id))) return undefined;
      const reason = `This depends on the tool ${names.length > 1 ? 'names' : 'name'} ${listed(names.slice(0, 5))}, so under other names it matches nothing.`;
      // A table is read by the model, which knows its own tools. Only a program compares letter by letter.
      // Only the harness that a hook's settings are written for reads their matcher.
      const isSetting = /^\W*matcher\W?:/.test(line.text);
      return belongingTo(owners, line, subject, reason, !line.isProse && !isSetting && !worksAnywhere(line.source));
    },
  },
  {
    name: 'tool-name-required',
    title: 'Requires a named tool',
    severity: 'warning',
    fix: 'Say what to do, such as "ask the user", and give the name only as an example.',
    cues: [...UNMISTAKABLE, ...NAMES.flatMap((name) => ['', '`', '**'].map((mark) => `${name}${mark}␣tool`))].join(' '),
    inLine(line, subject) {
      const match = REQUIRED.exec(line.text);
      const tool = match?.[1] ?? match?.[2];
      if (!match || !tool || !line.isProse) return undefined;
      if (/\b(?:not|never|don't|avoid|without|no)\b[^,;]{0,30}$/i.test(line.sentence(match.index)[0])) return undefined;
      if (offersAnotherWay(line, tool) || isExplained(line.source, tool)) return undefined;
      const owners = TOOLS.get(tool) ?? [];
      if (owners.some((id) => isAdapter(line, id))) return undefined;
      const reason = `${tool} is a tool of ${harnessNames(owners)}, and nothing says what to do without it.`;
      const isNeeded = UNCOMMON.test(tool) || (DELEGATES.test(tool) && NO_OTHER_WAY.test(line.statement));
      return { reason, harnesses: subject.allBut(owners), severity: isNeeded ? 'warning' : 'info' };
    },
  },
  {
    name: 'slash-command',
    title: 'Slash command as a step',
    severity: 'warning',
    fix: 'Say what to do, name the skill to use, or have the agent ask the user to type it.',
    cues: '␣/ ␣`/ ␣"/ ␣*/ ␣**/',
    inLine(line, subject) {
      const match = /[ `"'*]\/[a-z]/.test(line.text) ? STEP.exec(line.text) : null;
      const command = match?.[1];
      if (!match || !command || !line.isProse || NOT_A_COMMAND.test(command) || line.text.startsWith('|'))
        return undefined;
      if (isInFrontmatter(line, subject)) return undefined;
      if (command.slice(1).replace(/.*:/, '') === subject.skill.name) return undefined;
      const upTo = match.index + match[0].length - command.length;
      const lead = /(?:^|\n)(.*:)\**\n(?:\s*\n|\s*(?:[-*>]|\d+\.).*\n)*$/.exec(line.before(4))?.[1] ?? '';
      const [before, after] = line.sentence(upTo);
      if (NOT_A_STEP.test(line.text.slice(0, upTo - 1)) || NOT_A_STEP.test(before.slice(0, -1))) return undefined;
      if (line.isInQuotes(upTo - 1) || FOR_A_PERSON.test(lead + before) || /\binstead\b/.test(after)) return undefined;
      if (BUILT_IN.test(command))
        return {
          reason: `This tells the agent to run ${command}, but only a person can type a slash command.`,
          severity: SETS_UP.test(command) ? 'info' : 'warning',
        };
      return { reason: `This names ${command} as a step, which works only if it is a skill.`, severity: 'info' };
    },
  },
  {
    name: 'harness-token',
    title: "One harness's token",
    severity: 'warning',
    fix: 'Say it in words, such as "the user\'s request", or give the command as a step to run.',
    cues: [...TOKENS.keys()].join(' '),
    inLine(line, subject) {
      if (line.source !== subject.main) return undefined;
      const token = TOKEN.exec(line.text.replace(/`(?=[${])/g, ' '))?.[0];
      const owners = token === undefined ? undefined : TOKENS.get(token);
      if (!token || !owners || /\b(?:literal\w*|unexpanded|(?:not|n't) (?:expand|substitut)\w*)/i.test(line.near(1)))
        return undefined;
      const what = token === '!`' ? 'a command after !' : token;
      const reason = `${harnessNames(owners)} expands ${what}, and other harnesses show it to the model as it is.`;
      // The model has the user's request anyway. In a command, the shell would make the token empty.
      const isCode = !line.isProse || line.isInBackticks(line.text.indexOf(token));
      const isEmptied =
        token === '$ARGUMENTS' && isCode && IN_COMMAND.test(line.text) && !isExplainedIn(subject, token);
      // A name in braces reads as a blank to fill in, and a command after ! in a block or span of code is a sample.
      const isSample = line.fence !== undefined || /`` ?!`/.test(line.text);
      const isLost = (isEmptied || (token === '!`' && !isSample)) && !isInFrontmatter(line, subject);
      return { reason, harnesses: subject.allBut(owners), severity: isLost ? 'warning' : 'info' };
    },
  },
  {
    name: 'allowed-tools-script',
    title: 'Relies on allowed-tools',
    severity: 'info',
    fix: 'Say in the body what the script does, and what to do when it may not run.',
    inSkill(subject) {
      const field = allowlistOf(subject);
      if (field?.key !== 'allowed-tools') return undefined;
      const scripts = [...subject.skill.tree.keys()]
        .slice(0, 500)
        .filter((path) => /^(?:scripts|bin)\/[^/]+$|^[^/]+$/.test(path) && subject.source(path)?.kind === 'code');
      const shells = allowed(field).filter((entry) =>
        /^(?:bash|shell|run_shell_command|run_command|exec_command)\b/i.test(entry),
      );
      const approves = /\((?:python|node|bash|sh|uv|bun|deno|ruby|\*)|^\w+$/;
      const script =
        shells
          .map((entry) => /[\w./-]*(?:scripts\/[\w.*-]*|\.(?:sh|py|[cm]?js|ts)\b)/.exec(entry)?.[0])
          .find(Boolean) ??
        (shells.some((entry) => approves.test(entry))
          ? scripts.find((path) => subject.main?.text.includes(path))
          : undefined);
      if (!script) return undefined;
      const blockers = VOCABULARIES.filter((one) => one.blocksScripts).map((one) => one.harness);
      return {
        reason: `allowed-tools does not get ${script} approved: no tested harness acts on it, and ${harnessNames(blockers)} block bundled scripts when run headless.`,
        line: field.line,
        harnesses: subject.those(({ id }) => blockers.includes(id)),
      };
    },
  },
  {
    name: 'allowlist-unknown-tool',
    title: 'Allowlist with unknown names',
    severity: 'info',
    fix: "Add each harness's names for these tools, and do not count on the list to restrict anything.",
    inFile(source, subject) {
      if (source === subject.main) return dropped(allowlistOf(subject), subject);
      if (source.kind !== 'prose' || !source.text.startsWith('---') || !source.text.slice(0, 4100).includes('\ntools:'))
        return undefined;
      const { fields } = parseFrontmatter(Buffer.from(source.text));
      return dropped(
        fields.find(({ key }) => key === 'tools'),
        subject,
      );
    },
  },
];
