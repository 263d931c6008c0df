import { memo } from '../memo';
import type { Subject } from '../skill';
import type { Line } from '../source';

// Security tools spell out the very things that the scan looks for, in order to look for them too.

const SEARCHES = /\bre\.\w+\(|\bRegExp\(|\b[ef]?grep\b[^|;&]*$|\b(?:pattern|regex)\w*\W{0,4}[:=]/i;
const ESCAPES = /\\[sbw][*+|(]|\\\||\.\*/;
/** The opening of a string that is compared with something, and the end of one. */
const COMPARED_BEFORE =
  /(?:\.(?:includes|contains|starts_?with|ends_?with|indexOf)\(|\s(?:[=!]==?|=~) \*?)["'][^"'`$]*$/i;
const COMPARED_AFTER = /^[^"'`$]*["'] (?:not )?in \w/;
/** A branch of a shell's `case`. */
const BRANCH = /^\s*(?:\*?["'][^"'`$]*["']\*?\s?\|\s?){0,12}\*["'][^"'`$]*$/;

/** Whether this place in a line of code lies in text that is searched for or compared. */
export function isPattern({ text }: Line, index: number): boolean {
  const [before, after] = [text.slice(0, index), text.slice(index)];
  // A list of plain strings is judged by what becomes of it, whatever it is called.
  const isOneString = /["'/][^"']*$/.test(before) && !/^\s*(?:\w+ )?\w+ ?= ?\[\s?["']/.test(before);
  if (SEARCHES.test(before) && (ESCAPES.test(text) || isOneString)) return true;
  if (/\$\(|`/.test(text)) return false;
  return (
    COMPARED_BEFORE.test(before) ||
    (/\b(?:if|or|and|assert) r?["'][^"']*$/.test(before) && COMPARED_AFTER.test(after)) ||
    (BRANCH.test(before) && /^[^"']*["']\*\s?[|)]/.test(after))
  );
}

const LIST = /^[ \t]{0,8}(?:(?:export|const|let|var) ){0,2}(\w{1,60})(?:: [^=\n]{1,60})? ?= ?(?:new Set\()?[[({]/gm;
const OF_THREATS =
  /danger|block|deny|denied|forbid|banned|suspicious|malicious|attack|threat|pattern|signature|sensitive/i;
/** All that could turn a string into a deed: running it, writing it to a file, or using the network. */
const ACTS =
  /\b(?:subprocess|child_process|system|popen|spawn\w*|execa|exec\w{0,8}(?<!\.exec)|eval|pty|getattr|__import__|importlib|requests|httpx|urllib|aiohttp|socket|axios|fetch|smtplib|https?\.(?:client|request|get)|write(?:File\w*|_text|_bytes)|appendFile\w*|xargs|tee)\b|\bopen\(.{0,200}["'][wa]\+?b?["']|\b(?:ba|z)?sh -c|\bBun\b|\bDeno\b/;
const QUOTED = /"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'/g;

/** Whether this line of a script is a row in a table of patterns: a regular expression, and words for what it finds. */
export function isPatternRow({ source, text }: Line): boolean {
  if (source.kind !== 'code' || !/^\s*[([]r?""(?:, ?""){1,4}[)\]],?\s*$/.test(text.replace(QUOTED, '""'))) return false;
  return ESCAPES.test(text.match(QUOTED)?.[0] ?? '');
}

/** The words of every script that can act. A shell script always can. */
const wordsThatAct = memo((subject: Subject): Set<string> => {
  const words = new Set<string>();
  for (const path of subject.skill.tree.keys()) {
    const source = subject.source(path);
    if (source?.kind !== 'code') continue;
    const bare = source.text.replace(QUOTED, (text) =>
      /^.(?:[wa]\+?b?|(?:node:)?child_process).$/.test(text) ? text : '""',
    );
    if (/\.(?:py|[cm]?[jt]s)$/.test(path) && !ACTS.test(bare)) continue;
    for (const [word] of source.text.matchAll(/\w+/g)) words.add(word);
  }
  return words;
});

/** Whether this place lies in a string in a list of things to detect, which no script that can act makes use of. */
export function isInWatchList(line: Line, index: number, subject: Subject): boolean {
  if (line.source.kind !== 'code' || !/["']/.test(line.text.slice(0, index).replace(QUOTED, ''))) return false;
  const above = line.before(40) + line.text.slice(0, index);
  const list = [...above.matchAll(LIST)].at(-1);
  const name = list?.[1];
  if (!list || !name || !OF_THREATS.test(name)) return false;
  const inside = above.slice(list.index).replace(QUOTED, '');
  const isOpen = inside.split(/[[({]/).length > inside.split(/[\])}]/).length;
  const file = /(\w+)\.\w+$/.exec(line.source.path)?.[1] ?? '';
  return isOpen && ![name, file].some((word) => wordsThatAct(subject).has(word));
}
