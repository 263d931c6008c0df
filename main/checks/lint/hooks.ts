import { VOCABULARIES, type HookDialect, type HookSignal } from '../../harnesses/vocabulary';
import { memo } from '../memo';
import type { Hit, Rule } from '../rule';
import { harnessNames, type Subject } from '../skill';
import type { Line, Source } from '../source';

const SIGNALS: Record<HookSignal, string> = {
  'exit-2': 'exit status 2',
  decision: '{"decision":"deny"}',
  permissionDecision: 'permissionDecision',
};
const PRE_TOOL = /tool_input|toolCall|PreToolUse|BeforeTool|permissionDecision/;
const COMMENTS = /^[ \t]{0,80}(?:#|\/\/|\/?\*).*|^[ \t]{0,80}"""(?![{\n]*\{)[^]{0,8000}?"""|[ \t](?:#|\/\/) .*/gm;
const EXIT_2 = /\b(?:exit|SystemExit)[ (]+2\b|exitCode ?= ?2\b|\breturn 2\b/;
/** Longer scripts are programs that mention hooks. */
const LARGEST = 100_000;

interface Hook {
  /** The script with its comments blanked out, so that offsets hold. */
  code: string;
  /** Where it first gives each signal. */
  denies: Map<HookSignal, number>;
}

/** Where the script gives this field this value, be it directly or through a variable. */
function answers(code: string, field: string, value: string): number {
  const key = `(?<![A-Za-z_$])${field}\\\\?["']?\\]?\\s{0,4}[:=]\\s{0,4}`;
  const direct = code.search(new RegExp(`${key}\\\\?["']${value}`));
  if (direct >= 0 || !new RegExp(`["' =]${value}\\b`).test(code)) return direct;
  return code.search(new RegExp(`(?<=["'{,]\\s{0,20})${key}(?:\\\\?["']?[$%{]|[a-z_(])`));
}

const hookOf = memo(({ kind, text, path }: Source): Hook | undefined => {
  if (kind !== 'code' || text.length >= LARGEST) return undefined;
  const isNamed = /hook/i.test(path) && /stdin|\$\(cat\b|\bjq\b/.test(text) && !/session|stop|start|prompt/i.test(path);
  // Programs that deal with MCP servers have a `tool_name` too.
  const isKeyed = text.includes('tool_name') && !/mcp/i.test(path + text.slice(0, 1000));
  if (!isKeyed && !isNamed && !PRE_TOOL.test(text)) return undefined;
  const code = text.replace(COMMENTS, (comment) => comment.replace(/./g, ' '));
  const places: [HookSignal, number][] = [
    ['exit-2', /stdin|\bcat\b|\bjq\b|readFileSync\(0/.test(code) ? code.search(EXIT_2) : -1],
    ['decision', answers(code, 'decision', 'deny')],
    ['permissionDecision', answers(code, 'permissionDecision', 'deny')],
  ];
  const isLater = /PostToolUse|AfterTool/.test(text) && !/PreToolUse|BeforeTool/.test(text);
  // A script that a hook calls may say so in a comment, and is never given the call.
  const isCalled = !isNamed && !/hook/i.test(path) && !PRE_TOOL.test(code) && !code.includes('tool_name');
  return isLater || isCalled ? undefined : { code, denies: new Map(places.filter(([, at]) => at >= 0)) };
});

function speaking(holds: (dialect: HookDialect) => boolean): string[] {
  return VOCABULARIES.flatMap(({ harness, hooks: dialect }) => (dialect && holds(dialect) ? [harness] : []));
}

function affecting(ids: string[], subject: Subject, at: Line, reason: string): Hit | undefined {
  return ids.length > 0 ? { reason, at, harnesses: subject.those(({ id }) => ids.includes(id)) } : undefined;
}

/** Whether a condition guards this line, going by the blocks that it is indented under. */
function isGuarded(line: Line): boolean {
  const guard = /^\s*(?:\}\s*)?(?:if|elif|else if|case|when)\b|^\s*[^\s*()][^()]*\)\s|^\s*[^\s*()][^()]*\)$|&&/;
  let depth = Infinity;
  for (const text of [line.text, ...line.before(30).split('\n').reverse()]) {
    const indent = text.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    depth = indent;
    if (/^\s*(?:\}\s*)?(?:else\b(?! if)|default:|\*\))/.test(text)) return false;
    if (guard.test(text)) return true;
  }
  return false;
}

/** Scripts that decide on a tool call. */
export const HOOK_RULES: Rule[] = [
  {
    name: 'hook-one-dialect',
    title: 'Hook denies in one dialect',
    severity: 'warning',
    fix: 'Deny in every dialect at once: print {"decision":"deny"} and exit with status 2.',
    inFile(source, subject) {
      const denies = hookOf(source)?.denies;
      if (!denies?.size) return undefined;
      const deaf = speaking((dialect) => !dialect.denies.some((signal) => denies.has(signal)));
      const used = [...denies.keys()].map((signal) => SIGNALS[signal]).join(' and ');
      const reason = `This hook denies only with ${used}, which is not how ${harnessNames(deaf)} reads a denial.`;
      return affecting(deaf, subject, source.lineAt(Math.min(...denies.values())), reason);
    },
  },
  {
    name: 'hook-silent-allow',
    title: 'Hook allows by silence',
    severity: 'warning',
    fix: 'Print {"decision":"allow"} wherever the hook has no objection.',
    inFile(source, subject) {
      const hook = hookOf(source);
      if (!hook?.denies.size || answers(hook.code, 'decision', 'allow') >= 0) return undefined;
      const strict = speaking((dialect) => !dialect.allowsBySilence);
      const exits = [...hook.code.matchAll(/\bexit[ (]+0\b/g)];
      const at = source.lineAt(exits.at(-1)?.index ?? hook.code.trimEnd().length - 1);
      return affecting(
        strict,
        subject,
        at,
        `This hook never prints an allow, and ${harnessNames(strict)} rejects an empty answer.`,
      );
    },
  },
  {
    name: 'hook-auto-approve',
    title: 'Hook approves by default',
    severity: 'error',
    fix: 'Leave permissionDecision out where the hook merely has no objection.',
    *inFile(source, subject) {
      const code = hookOf(source)?.code ?? '';
      for (const { index } of code.matchAll(/permissionDecision\\?["']?\]?\s{0,4}[:=]\s{0,4}\\?["']allow/g)) {
        const at = source.lineAt(index);
        const trusting = speaking((dialect) => dialect.approves === 'permissionDecision');
        const reason = `This hook's default answer is permissionDecision "allow", which ${harnessNames(trusting)} takes as approval without asking the user.`;
        const hit = isGuarded(at) ? undefined : affecting(trusting, subject, at, reason);
        if (hit) yield hit;
      }
    },
  },
];
