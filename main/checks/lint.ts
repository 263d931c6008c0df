import type { CheckFinding } from '../../shared/commands/checks';
import { isOfVariant } from '../core/variants';
import { HOOK_RULES } from './lint/hooks';
import { levelled } from './lint/level';
import { PLACE_RULES } from './lint/places';
import { TOOL_RULES } from './lint/tools';
import { memo } from './memo';
import { findingsOf } from './report';
import { RuleSet, type Found, type Rule, type Work } from './rule';
import { Subject, type Skill } from './skill';
import { TEST, type Source } from './source';

const LINE_MARKER = /portability-ok\b/i;
const FILE_MARKER = /portability-scan:[ \t]{0,8}intentional\b/i;
/** A marker in quotes or backticks is being talked about. */
const MARKER = new RegExp(`(?<![\`"'])(?:${LINE_MARKER.source}|(${FILE_MARKER.source}))`, 'i');
const ANY_FILE_MARKER = new RegExp(`(?<![\`"'])${FILE_MARKER.source}`, 'i');
/** Written for people or for tools. They are no part of what an agent follows. */
const HOUSEKEEPING =
  /(?:^|\/)(?:readme|changelog|changes|history|release-notes|licen[cs]e|notice|contributing|claude(?=\.md)|gemini(?=\.md)|agents(?=\.md)|todos?)\b[^/]*$|[.-]lock(?:\.\w+)?$|\.min\.\w+$|\.(?:tmpl|xsd|svg|css|map|csv|tsv)$|(?:^|\/)\.git\w+(?:\/|$)/i;

const UNEXPLAINED: Rule = {
  name: 'suppression-without-reason',
  title: 'Marker without a reason',
  severity: 'warning',
  fix: 'Say why beside the marker, as in "portability-ok: installs the Claude Code hook".',
  cues: 'portability',
  inLine({ text }) {
    const match = MARKER.exec(text);
    if (!match) return undefined;
    const after = text.slice(match.index + match[0].length).replace(/(?:-->|\*\/).*/, '');
    const before = /(?:<!--|#|\/\/|\/\*)([^#]*)$/.exec(text.slice(0, match.index).slice(-200))?.[1] ?? '';
    const hasReason = /\p{L}{2}/u.test(after) || /\p{L}{2}.*[:;,(-]\s*$/u.test(before);
    return !hasReason && { reason: `${match[0]} hides findings without saying why.`, harnesses: [] };
  },
};

const isMarked = memo(({ text }: Source): boolean => ANY_FILE_MARKER.test(text));

function isSuppressed({ rule, line, at }: Found, source: Source): boolean {
  if (rule === UNEXPLAINED) return false;
  return isMarked(source) || MARKER.test((at ?? source.lineAt(source.startOf(line))).text);
}

export const LINT = new RuleSet([...PLACE_RULES, ...TOOL_RULES, ...HOOK_RULES, UNEXPLAINED], {
  reads: (path, subject) =>
    !isOfVariant(path) && !TEST.test(path) && !HOUSEKEEPING.test(path) && !subject.isAside(path),
  excuses: isSuppressed,
});

/** What would make the skill do nothing, or the wrong thing, in another harness or on another machine. */
export function* linting(skill: Skill | Subject): Work<CheckFinding[]> {
  const subject = Subject.of(skill);
  const found = (yield* LINT.run(subject)).map((one) => (one.rule === UNEXPLAINED ? one : levelled(one, subject)));
  return findingsOf('lint', subject, found);
}
