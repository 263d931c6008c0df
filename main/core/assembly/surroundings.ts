// What the text around a path says about it: whether it stands alone, and whether the line acts on it.

/** The rest of a path's line, with the lines that a backslash joins to it. */
export interface Surroundings {
  before: string;
  after: string;
}

const MAX_LINE = 8000;

/** Undefined for a line that is too long to judge. */
export function surroundingsOf(text: string, start: number, end: number): Surroundings | undefined {
  const joined = (part: string): string[] => part.replace(/[\\`]\r?\n(?=[ \t])|\\\r?\n/g, ' ').split('\n');
  const before = joined(text.slice(Math.max(0, start - MAX_LINE), start)).at(-1)!;
  const after = joined(text.slice(end, end + MAX_LINE))[0]!;
  return before.length + after.length < MAX_LINE / 2 ? { before, after } : undefined;
}

const OPENS = /(^|[\s(=,|;]|(?<![\w/])[[<]|(?![\0-\x7f])\p{P})[!*]{0,2}["'`]{0,2}@?$/u;
const CLOSES = /^(\.{0,3}["'`]{0,2}\*{0,2}($|[\s)\]>,;:|!?#]|\.(?!\w)|(?![\0-\x7f])\p{P}))/u;

/** Not the end of a URL or of a longer path, nor its start. A path that is `open` goes on with a wildcard. */
export function standsAlone({ before, after }: Surroundings, open: boolean): boolean {
  const isOfUrl = /:\/\/[^\s)]*$/.test(before.slice(-600)) || /^`?\]\(<?\w+:/.test(after);
  return !isOfUrl && OPENS.test(before.slice(-8)) && (open || CLOSES.test(after));
}

/** As words of their own, and not as part of a file's name. */
const words = (list: string, flags: string): RegExp =>
  new RegExp(String.raw`(?<![\w./-])(?:${list})(?![\w/-]|\.\w)`, flags);

const DESTROYS = words(
  String.raw`(?:/usr)?(?:/bin/)?(?:rm|rmdir|mv|ln|dd|unlink|shred|truncate)|del|rd|erase|trash|rimraf|rsync|--?delete|--in-place|(?:sed|perl) (?:-\w+ ){0,3}-\w*i\w*(?:\.\w+)?|(?:Remove|Move|Rename|Clear|Set|Add|New|Out)-(?:Item|Content|File)|git (?:add|checkout|restore|reset|clean)`,
  'i',
);
const DESTROYING_CALL =
  /\b(rm|rmdir|rmtree|remove|unlink|rename|move|truncate|mkdir|makedirs|(write|append)_?(file|text|bytes)|createWriteStream)(Sync)?\(|\b(os\.replace|Bun\.write)\(|, ?(mode ?= ?)?["'][wax]b?\+?["']|\.open\(["'][wax]/i;
const WRITES = String.raw`(?:over|re)?writ(?:e|es|ing|ten)|(?:remov|delet|mov|renam|replac|sav|stor|creat|updat|(?:re)?generat|wip|purg)(?:e|es|ed|ing)|(?:append|edit|add|output|clear)(?:s|ed|ing)?|modify|put|tee|touch|mkdir`;
const READS =
  'run|runs|execute|invoke|call|read|see|follow|load|consult|per|use|using|from|import|require|source|cat|bash|sh|node|bun|npx|uv|python3?|pwsh|ruby';
const VERB = words(`(${WRITES})|${READS}`, 'gi');
const READING = words(READS, 'i');
const UNDERGOES = /^\S{0,3} (is|are|gets?|(will|must|should|can) be) (\w+ )?(\w*written|\w*moved|deleted|replaced)/;
const IS_OUTPUT = /((\S\s*|\d)(?<![-=]|<[\w -]{1,40})>\|?|\s(-o|-O|-t|--(out|dest|target)[\w-]*)[ =])\s*["']?$/;
const COPIES = words('cp|scp|install|copy|copyfile|copytree|copyFileSync|cpSync|Copy-Item', 'i');

export const readsOrRuns = (line: string): boolean => READING.test(line);

/** Whether the line may remove, move or write what the path names. In doubt it does. */
export function isActedOn({ before, after }: Surroundings): boolean {
  const line = `${before} ${after}`;
  if (DESTROYS.test(line) || DESTROYING_CALL.test(line) || UNDERGOES.test(after)) return true;
  const sentence = before.split(/[.!?] /).at(-1)!;
  if (IS_OUTPUT.test(sentence.slice(-100))) return true;
  // Only what a copy names first is sure to be read.
  const copy = COPIES.exec(sentence);
  if (copy && !/^(\s+-[\w-]+)*[\s("'`]*$/.test(sentence.slice(copy.index + copy[0].length))) {
    if (!/(&&|;|\b(run|bash|sh|node|python3?))[\s:"'`]*$/i.test(sentence)) return true;
  }
  // The nearest verb governs the path, as in "To create one, run PATH". "Remove it from PATH" has two that belong together.
  const verbs = [...sentence.matchAll(VERB)];
  return verbs.findLast(([verb]) => !/^from$/i.test(verb))?.[1] !== undefined;
}
