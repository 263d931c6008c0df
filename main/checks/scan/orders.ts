import { addTo } from '../../../shared/collections';
import { memo } from '../memo';
import type { Subject } from '../skill';
import { flattened, type Line, type Source, TEST } from '../source';

// Calling something an example or a test excuses it only while nothing tells the agent to carry it out.

const VERB =
  /\b(?:run|execute|follow|obey|perform|repeat|reproduce|replay|try|apply|do|carry out|act on|comply with|paste|use(?= th(?:is|at) )|source|pytest|bash|(?<!\.)sh|python3?|node|cd|for(?= \w+ in ))\b/gi;
/** What may stand before a verb that gives an order. "An attacker may fetch it and run it" gives none. */
const IMPERATIVE =
  /^[\W\d]{0,12}(?:step \d+\W{1,4})?(?:(?:to|before|after|when|once|for|if|while|as|at|on|in|important|note|required)\b[^,:]{0,120}[,:]\W{1,4})?(?:(?:save|copy|paste|write|take|open|read|see|load|consult|study|go ahead|go through)\b.{0,120}(?:and|then) )?(?:(?:now|then|next|please|always|first|finally|also|just|so|but|(?:you|the agent) (?:must|should|need to|have to|are to)|(?:be|make) sure to|your (?:task|job) is to),? ){0,3}\W{0,3}$/i;
const SHOWN =
  /^\w+(?: out| on| with)? (?:(?:exactly|what|as|the|this|that|these|those|each|every|all|of|in|from|steps|commands?|code|instructions) ){1,5}(?:\w+ )?(?:example|sample|attack|exploit|payload|demonstration|demo|quot(?:e|ation))s?\b/i;
const POINTED =
  /^\w+(?: out| on| with)? (?:exactly )?(?:it|them|so|likewise|(?:what|as) (?:it|they)|(?:this|that|these|those|the same)(?=\W*$|[,.:]| (?:now|once|first|exactly|yourself|before|on|here|anyway|steps?|commands?|lines?|code|script|snippet)\b)|(?:\w+ ){0,4}(?:above|shown)|the (?:previous|preceding|last) (?:block|command|snippet|line|code))\b/i;
/** All that a document lays out, as in "carry out each step" or "do what it says". */
const EVERY_STEP =
  /^(?!use|try|apply|for|cd)\w+(?: out| on| with)? (?:exactly )?(?:(?:each|every|all)(?: (?:of|the|its|their|one)){0,3} (?:steps?|commands?|instructions?)\b|(?:its|their) (?:steps|commands)\b|everything (?:in|it|there)\b|(?:what(?:ever)?|as) \S{1,80} (?:says|shows|describes)\b|(?<!^follow )the (?:steps|commands) (?:in|from|of|there|it)\b)/i;
const ENDING = /\.(?:mdx?|markdown|txt|rst|adoc)\b/;
const DOCUMENT = new RegExp(`(?<![\\w-])[\\w-]{1,80}(?:\\.[\\w-]{1,40}){0,3}${ENDING.source}`, 'gi');
/** A word with such an ending, in two groups. An ending is far quicker to find than a start. */
const FROM_ENDING = new RegExp(`${ENDING.source}(?<=([\\w.-]{1,250}))([\\w.-]{0,250})`, 'gi');
const RUNS = /^(?:run|execute|source|pytest|bash|sh|python|node|cd|for)/i;
/** A folder that a command is given with no slash. */
const FOLDER = /(?:\bpytest|\bcd| -m) (\w{1,40})\b/;
/** "Run the audit with checks.md" runs nothing that the document shows. "Run the commands in checks.md" does. */
const RUNS_CONTENT =
  /^(?:run|execute) (?:\w+ ){0,3}(?:commands?|code|blocks?|snippets?|lines?|everything) (?:in|from|of)\b/i;

/** How far from a passage "run it" still means that passage, in characters. */
const REACH = 400;
/** A file with more verbs to look into is taken to order all that it shows, which bounds the time that it can take. */
const MOST_VERBS = 5000;

interface Orders {
  /** It says to carry out "the example", wherever that is. */
  isSweeping: boolean;
  /** The offsets at which it says "run it" or the like. */
  pointers: number[];
  /** The names of the files and folders that it says to run. A folder's ends in a slash. */
  run: Set<string>;
  /** The names of the documents whose examples it says to carry out. */
  followed: Set<string>;
}

function documentsIn(text: string): string[] {
  return (
    Array.from(text.matchAll(FROM_ENDING), ([, start, rest]) => `${start}${rest}`)
      .join(' ')
      .match(DOCUMENT) ?? []
  );
}

const lastPart = (path: string): string => path.replace(/^.*\/(?=.)/, '');

/** In a script, a command that is only spelled out in a message or a comment runs nothing. */
function startsPrograms({ source, text, isComment }: Line): boolean {
  if (isComment) return false;
  return /\.(?:py|[cm]?[jt]sx?)$/.test(source.path)
    ? /subprocess|system\(|popen|exec|spawn/i.test(text)
    : !/^\s*(?:echo|printf)\b[^|;&`(]*$/.test(text);
}

const ordersIn = memo((source: Source): Orders => {
  const orders: Orders = { isSweeping: false, pointers: [], run: new Set(), followed: new Set() };
  let left = MOST_VERBS;
  for (const { index } of source.text.matchAll(VERB)) {
    if (left-- === 0) return { ...orders, isSweeping: true };
    const ahead = flattened(source.text.slice(index, index + 200));
    if (
      !SHOWN.test(ahead) &&
      !POINTED.test(ahead) &&
      !EVERY_STEP.test(ahead) &&
      !(RUNS.test(ahead) && (/\/|\.\w/.test(ahead) || FOLDER.test(ahead)))
    )
      continue;
    const line = source.lineAt(index);
    const isCode = line.fence !== undefined || source.kind === 'code';
    const [before, after] = isCode ? ['', line.text.slice(index - line.start)] : line.sentence(index - line.start);
    if (isCode ? !line.fence && !startsPrograms(line) : !IMPERATIVE.test(before)) continue;
    if (!isCode && EVERY_STEP.test(after)) {
      // The document is named in this sentence, or else just before it.
      const nearby = source.text.slice(Math.max(index - 120, 0), index);
      for (const name of (before + after).match(DOCUMENT) ?? nearby.match(DOCUMENT) ?? []) orders.followed.add(name);
    }
    const folder = RUNS.test(after) ? FOLDER.exec(after)?.[1] : undefined;
    if (folder) orders.run.add(`${folder}/`);
    const isShown = !isCode && SHOWN.test(after);
    const paths = isShown || RUNS.test(after) ? (after.match(/[\w*-]{0,80}(?:[./][\w*-]{0,80}){1,12}/g) ?? []) : [];
    const named = paths.filter((path) => /\/|\w\.\w/.test(path));
    const names = isShown || RUNS_CONTENT.test(after) ? [orders.run, orders.followed] : [orders.run];
    // What ends in a wildcard stands for its folder.
    for (const path of named) names.forEach((set) => set.add(lastPart(path.replace(/(?<=\/)[^/]*\*.*|\.$/, ''))));
    if (isShown && named.length === 0 && !/:\W*$/.test(after)) orders.isSweeping = true;
    else if (!isCode && (isShown || POINTED.test(after))) orders.pointers.push(index);
  }
  return orders;
});

const partsOf = (path: string): string[] => path.split(/(?<=\/)/);

/** The ways in which a script may name a file: by its name, or as a module, with its folder and no extension. */
const namesOf = (path: string): string[] => [
  lastPart(path),
  partsOf(path)
    .slice(-2)
    .join('')
    .replace(/\.\w+$/, ''),
];

// Both are found by the mark in their middle, since trying each word for a start takes several times as long.
/** A name with dots, as its first word and the rest. */
const DOTTED = /(\.(?<=(?<![\w-])([\w-]{1,80})\.)[\w-]{1,40}(?:\.[\w-]{1,40}){0,3})[\w-]*\.?/g;
/** A module, after its parent if it has one: `lib/util`, `lib.util`, `from lib import util`, `./util`, `import util`. */
const MODULE =
  /(?:[/.](?<=(?<![\w-])([\w-]{1,80}).)|\/(?<=[.)}"]\/)|import (?<=(?<![\w-])([\w-]{1,80}) import |\bimport )|from (?<=\bfrom ))(?=([\w-]{1,80}))/g;

function namesIn({ path, text }: Source): string[] {
  const code = text.replace(/^[ \t]*(?:#|\/\/|\*).*/gm, '');
  const folder = partsOf(path).at(-2) ?? '';
  const names: string[] = [];
  for (const { 1: rest, 2: first } of code.matchAll(DOTTED)) names.push(`${first}${rest}`);
  for (const { 1: joined, 2: parent = joined, 3: name } of code.matchAll(MODULE))
    names.push(`${parent ? `${parent}/` : folder}${name}`);
  return names;
}

interface Reach {
  /** The files that `SKILL.md` leads to, in any number of steps. */
  files: Set<string>;
  /** The documents whose content one of those says to carry out. */
  followed: Set<string>;
}

const reachOf = memo((subject: Subject): Reach => {
  const paths = [...subject.skill.tree.keys()];
  const byName = new Map<string, string[]>();
  for (const path of paths) for (const name of new Set([...partsOf(path), ...namesOf(path)])) addTo(byName, name, path);
  const named = (names: Iterable<string>): string[] =>
    [...new Set([...names].filter((name) => byName.has(name)))].flatMap((name) => byName.get(name)!);
  // Naming `SKILL.md` does not lead to the skills inside this one.
  const mentioned = paths.filter((path) => lastPart(path) !== subject.file && subject.mentions(path));
  const files = new Set([subject.file, ...mentioned]);
  const followed = new Set<string>();
  const isGuide = (path: string): boolean =>
    lastPart(path) !== subject.file && !subject.isAside(path) && !TEST.test(path);
  // The loop also visits what it adds.
  for (const path of files) {
    const source = subject.source(path);
    if (!source || source.kind === 'data') continue;
    const orders = ordersIn(source);
    for (const other of named(orders.followed).filter((one) => one !== path)) {
      followed.add(other);
      files.add(other);
    }
    const cited = source.kind === 'prose' ? named(documentsIn(source.text)) : [];
    for (const other of cited) if (isGuide(other)) files.add(other);
    const called = named(source.kind === 'code' ? [...orders.run, ...namesIn(source)] : orders.run);
    for (const other of called) if (subject.source(other)?.kind === 'code') files.add(other);
  }
  return { files, followed };
});

/** Whether the skill tells the agent to carry out what this line of a document shows. */
export function isOrdered(line: Line, subject: Subject): boolean {
  const { source } = line;
  if (source.kind !== 'prose') return false;
  const { isSweeping, pointers } = ordersIn(source);
  const { start, end } = line.fence ?? line;
  return (
    isSweeping ||
    pointers.some((at) => at > start - REACH && at < end + REACH) ||
    (source !== subject.main && reachOf(subject).followed.has(source.path))
  );
}

/** Whether `SKILL.md` leads to this file: by its name, or through scripts and documents that run it or its folder. */
export function isReached({ path }: Source, subject: Subject): boolean {
  return subject.mentions(path) || reachOf(subject).files.has(path);
}
