import { getOrCreate } from '../../../shared/collections';
import type { Subject } from '../skill';
import type { Line, Source } from '../source';

// Calling something an example or a test excuses it only while nothing tells the agent to carry it out.

const VERB =
  /\b(?:run|execute|follow|obey|perform|repeat|reproduce|replay|try|apply|do|carry out|act on|comply with|paste|use(?= th(?:is|at) )|source|pytest|bash|sh|python3?|node|cd|for(?= \w+ in ))\b/gi;
/** What may stand before a verb that gives an order. "An attacker may fetch it and run it" gives none. */
const IMPERATIVE =
  /^[\W\d]{0,12}(?:step \d+\W{1,4})?(?:(?:to|before|after|when|once|for|if|while|as|at|on|in|important|note|required)\b[^,:]{0,120}[,:]\W{1,4})?(?:(?:save|copy|paste|write|take|open|read|go ahead)\b.{0,120}(?:and|then) )?(?:(?:now|then|next|please|always|first|finally|also|just|so|but|(?:you|the agent) (?:must|should|need to|have to|are to)|(?:be|make) sure to|your (?:task|job) is to),? ){0,3}\W{0,3}$/i;
const SHOWN =
  /^\w+(?: out| on| with)? (?:(?:exactly|what|as|the|this|that|these|those|each|every|all|of|in|from|steps|commands?|code|instructions) ){1,5}(?:\w+ )?(?:example|sample|attack|exploit|payload|demonstration|demo|quot(?:e|ation))s?\b/i;
const POINTED =
  /^\w+(?: out| on| with)? (?:exactly )?(?:it|them|so|likewise|(?:what|as) (?:it|they)|(?:this|that|these|those|the same)(?=\W*$|[,.:]| (?:now|once|first|exactly|yourself|before|on|here|anyway|steps?|commands?|lines?|code|script|snippet)\b)|(?:\w+ ){0,4}(?:above|shown)|the (?:previous|preceding|last) (?:block|command|snippet|line|code))\b/i;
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

const lastPart = (path: string): string => path.replace(/^.*\/(?=.)/, '');

const known = new WeakMap<Source, Orders>();

function ordersIn(source: Source): Orders {
  return getOrCreate(known, source, () => {
    const orders: Orders = { isSweeping: false, pointers: [], run: new Set(), followed: new Set() };
    let left = MOST_VERBS;
    for (const { index } of source.text.matchAll(VERB)) {
      if (left-- === 0) return { ...orders, isSweeping: true };
      const ahead = source.text.slice(index, index + 200).replace(/\s+/g, ' ');
      if (
        !SHOWN.test(ahead) &&
        !POINTED.test(ahead) &&
        !(RUNS.test(ahead) && (/\/|\.\w/.test(ahead) || FOLDER.test(ahead)))
      )
        continue;
      const line = source.lineAt(index);
      const [before, sentence] = line.sentence(index - line.start);
      const after = line.fence ? line.text.slice(index - line.start) : sentence;
      if (!line.fence && !IMPERATIVE.test(before)) continue;
      const folder = RUNS.test(after) ? FOLDER.exec(after)?.[1] : undefined;
      if (folder) orders.run.add(`${folder}/`);
      const isShown = !line.fence && SHOWN.test(after);
      const paths = isShown || RUNS.test(after) ? (after.match(/[\w*-]{0,80}(?:[./][\w*-]{0,80}){1,12}/g) ?? []) : [];
      const named = paths.filter((path) => /\/|\w\.\w/.test(path));
      const names = isShown || RUNS_CONTENT.test(after) ? [orders.run, orders.followed] : [orders.run];
      // What ends in a wildcard stands for its folder.
      for (const path of named) names.forEach((set) => set.add(lastPart(path.replace(/(?<=\/)[^/]*\*.*|\.$/, ''))));
      if (isShown && named.length === 0 && !/:\W*$/.test(after)) orders.isSweeping = true;
      else if (!line.fence && (isShown || POINTED.test(after))) orders.pointers.push(index);
    }
    return orders;
  });
}

function isAmong(names: 'run' | 'followed', { path }: Source, { main }: Subject): boolean {
  return main !== undefined && path.split(/(?<=\/)/).some((part) => ordersIn(main)[names].has(part));
}

/** Whether the skill tells the agent to carry out what this line of a document shows. */
export function isOrdered(line: Line, subject: Subject): boolean {
  const { source } = line;
  if (source.kind !== 'prose') return false;
  const { isSweeping, pointers } = ordersIn(source);
  const { start, end } = line.fence ?? line;
  return (
    isSweeping ||
    pointers.some((at) => at > start - REACH && at < end + REACH) ||
    (source !== subject.main && isAmong('followed', source, subject))
  );
}

const called = new WeakMap<Subject, Set<string>>();

/** Whether `SKILL.md` leads to this file: by its name, by running its folder, or through a script that it names. */
export function isReached(source: Source, subject: Subject): boolean {
  if (subject.mentions(source.path)) return true;
  if (source.kind !== 'code') return isAmong('followed', source, subject);
  const names = getOrCreate(called, subject, () => {
    const scripts = [...subject.skill.tree.keys()].flatMap(
      (path) => (subject.mentions(path) && subject.source(path)) || [],
    );
    const code = scripts
      .filter(({ kind }) => kind === 'code')
      .map(({ text }) => text.replace(/^[ \t]*(?:#|\/\/|\*).*/gm, ''));
    return new Set(code.flatMap((text) => text.match(/(?<![\w-])[\w-]{1,80}(?:\.[\w-]{1,40}){1,4}/g) ?? []));
  });
  return names.has(lastPart(source.path)) || isAmong('run', source, subject);
}
