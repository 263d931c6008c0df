// What a line does with something that only one harness has. Merely naming it breaks nothing.
import { getOrCreate } from '../../../shared/collections';
import { memo } from '../memo';
import type { Subject } from '../skill';
import type { Line, Source, Span } from '../source';

const SAMPLE_FENCE = /^[^`~]*(?:`+|~+)\s*(?:markdown|md|te?xt|plain\w*|mermaid|diff|gitignore)\b/i;
/** A program, a path or an assignment. Lists, trees and sentences start otherwise. */
const STARTS_COMMAND = /^\s*(?:[a-z$.~"&{([]|[A-Z_]+\s?=|[A-Z][a-z]+-[A-Z])/;
const PRINTS = /^\s*(?:echo|printf|print|console\.\w+)\b[^>|]*(?:>&2)?$/i;
const MESSAGE = /\bhelp\s?=|(?:(?<!\S)[a-z]{1,20},? ){5}/i;
const TRIPLE_QUOTED = /"""[^]*?(?:"""|$)/g;
/** Before a docstring: the top of the file, a comment, or the line that opens a function or a class. */
const OPENS_BLOCK = /(?:^|(?::|#.{0,200})\n)\s{0,40}r?$/;
/** In a data file, the keys whose values are run. */
const RUN_KEY = /^\W*(?:command|run|args|script)s?\b/;
const RUNS = /\b(?:run|execute|call|invoke|source)\W{0,6}$/i;
const WRITES =
  /\b(?:add|append|cop(?:y|i)|creat|document|edit|generat|install|put|record|register|sav|stor|updat|writ)(?:e|es|s|ing|ten)?\b[^,;:]{0,60}$/i;
/** Just before a file, what makes it the place that something is taken from or explained in. */
const AS_SOURCE =
  /\b(?:from|per|see|follow\w*|(?:belongs?|described|defined|documented|listed|found|rules|conventions) in) (?:[\w']{1,20} ){0,3}\S{0,80}$/i;
const REDIRECTS = /\S\s>>?\s?["']?[^\s"']*$/;
const OPENED_TO_WRITE = /^[^\s"']*["'](?:\)?\.write|, ?["'][aw]\+?["'])/;
const COPIES = /\b(?:tee|cp|mv|touch|sed -i|(?:write|append)File\w*)\b/;
const OPTIONAL =
  /\b(?:if|when)\b[^.]{0,80}\b(?:exists?|present|available|found)\b|\boptional(?:ly)?\b|\bfall(?:s|ing)? ?back\b|\bor equivalent\b/i;
const EXPLAINS =
  /\b(?:unset|not set|(?:is|if|when) empty|fall(?:s|ing)? ?back|replace|substitute|adjust|wherever|(?:stands for|refers to|resolves to|means|is) the (?:\S+ ){0,3}(?:folder|directory))\b/i;

/** The frontmatter describes the skill, or holds settings that only the harness which knows them acts on. */
export function isInFrontmatter(line: Line, subject: Subject): boolean {
  return (
    line.source === subject.main &&
    line.start <= subject.opening.length + 1 &&
    line.number < subject.frontmatter.bodyLine
  );
}

export function isPrinted({ text }: Line): boolean {
  return PRINTS.test(text);
}

const docstringsIn = memo(({ text }: Source): Span[] =>
  Array.from(text.slice(0, 2 ** 19).matchAll(TRIPLE_QUOTED))
    .filter(({ index }) => OPENS_BLOCK.test(text.slice(Math.max(index - 200, 0), index)))
    .map(({ 0: whole, index }) => ({ start: index, end: index + whole.length })),
);

/** Whether the line lies in a Python string that stands alone, which documents and does nothing. */
export function isInDocstring({ source, start, end }: Line): boolean {
  return source.path.endsWith('.py') && docstringsIn(source).some((span) => span.start < end && start < span.end);
}

/** Whether a shell or a program gets this place in the line, and not just a reader. */
export function isExecuted(line: Line, index: number): boolean {
  const { text, fence, source } = line;
  if (line.isProse) {
    const before = text.slice(0, index);
    if (!line.isInBackticks(index)) return RUNS.test(before.replace(/\S*$/, ''));
    const opening = before.lastIndexOf('`');
    return /^`[a-z][\w.-]{0,40} /.test(before.slice(opening)) || RUNS.test(before.slice(0, opening));
  }
  if (source.kind === 'data') return RUN_KEY.test(text);
  if (/\s(?:#|\/\/) [^"']*$/.test(text.slice(0, index))) return false;
  if (isPrinted(line) || isInDocstring(line) || MESSAGE.test(text)) return false;
  return !fence || (STARTS_COMMAND.test(text) && !SAMPLE_FENCE.test(source.lineAt(fence.start).text));
}

/** Whether a document shows this place as sample output, in an error's text, or as one side of "this becomes that". */
export function isIllustration(line: Line, index: number): boolean {
  const { text, fence, source } = line;
  if (fence && SAMPLE_FENCE.test(source.lineAt(fence.start).text)) return true;
  return /^\W*(?:error|warning):/i.test(text) || /^\S*\s+(?:→|-+>)\s/.test(text.slice(index));
}

/** Whether the line changes the file that it names here. */
export function isWritten(line: Line, index: number): boolean {
  const [before, rest] = [line.text.slice(0, index), line.text.slice(index)];
  if (line.isProse && !isExecuted(line, index)) {
    // A table's row or a quotation tells of a change, and is no step that makes it.
    if (line.text.startsWith('|') || line.isInQuotes(index)) return false;
    const [opening] = line.sentence(index);
    return WRITES.test(opening) && !AS_SOURCE.test(opening);
  }
  return REDIRECTS.test(before) || OPENED_TO_WRITE.test(rest) || (COPIES.test(before) && isExecuted(line, index));
}

/** Whether the line goes on without what it names here. */
export function isOptional(line: Line, index: number): boolean {
  if (line.isProse) return OPTIONAL.test(line.sentence(index).join(''));
  // A branch that is taken only if the place is there.
  const place = /^[^\s"'`]{1,40}/.exec(line.text.slice(index))?.[0];
  const guard = /\bif .{0,80}\[ -[defx] ([^\]]{1,300})\].*\n$/.exec(line.before(1))?.[1];
  return (
    (place !== undefined && guard?.includes(place) === true) ||
    /\|\|(?!\s*(?:exit|die|return|\{))/.test(line.text.slice(index)) ||
    /\[ (?:! )?-[defnxz] [^\]]*$|(?:\) or|\?\?) ["']$|\$\{\w+:-\$?\{?$/.test(line.text.slice(0, index))
  );
}

const explanations = memo<Source, Map<string, boolean>>(() => new Map());

/** `SKILL.md` may say once what a path or a variable stands for, and then go on using it. */
export function isExplainedIn({ main }: Subject, word: string): boolean {
  if (!main) return false;
  return getOrCreate(explanations(main), word, () =>
    main.text
      .slice(0, 2 ** 19)
      .split('\n')
      .some((one) => one.includes(word) && EXPLAINS.test(one)),
  );
}
