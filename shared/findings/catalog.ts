import { groupBy } from '../collections';
import { abridged, count, folderOf, listed } from '../text';
import { type CatalogKind, type Cause, type Finding, finding, type Winner } from './finding';

export interface Named {
  id: string;
  name: string;
}

export interface Copy {
  path: string;
  origin: 'library' | 'user' | 'project' | 'plugin';
}

/** What one harness does with the copies of a name. */
export interface Verdict {
  harness: Named;
  /** `order` is a pick within one root; `only` means that it sees a single copy. */
  outcome: 'wins' | 'lists' | 'order' | 'unpredictable' | 'unknown' | 'only';
  loads: Copy[];
  rule: string;
}

export interface Rivalry {
  skill: string;
  /** The name that they all answer to, which need not be any folder's. */
  claim: string;
  /** The first is the one that a choice acts on, and the second differs from it. */
  copies: Copy[];
  /** Every path at which a harness meets one of them. */
  places: string[];
  verdicts: Verdict[];
  /** The first copy is the user's to rename or remove. */
  movable: boolean;
  /** The library's copy is switched off for them already, and they cannot be kept from it. */
  isOffHere: boolean;
  content: string;
}

interface Refusal {
  skill: string;
  copy: Copy;
  refusers: (Named & { reason: string })[];
  /** The line at fault, and how it should read. */
  line?: number;
  advice?: string;
  repairs: string[];
  content: string;
}

/** One trouble that any number of skills share. `skill` is set when it is told for one. */
export interface Shared {
  skill?: string;
  skills: string[];
  harnesses: Named[];
  roots: string[];
  paths: string[];
  reason: string;
  certain: boolean;
  /** They are the library's own copies, and not a plugin's or someone else's. */
  isSlot: boolean;
}

const MOST_NAMED = 5;

export const ids = (harnesses: readonly Named[]): string[] => [...new Set(harnesses.map(({ id }) => id))];
export const names = (harnesses: readonly Named[]): string => listed([...new Set(harnesses.map(({ name }) => name))]);
/** "Codex loads", "Codex and Pi load". */
const doing = (harnesses: readonly Named[], verb: string): string =>
  `${names(harnesses)} ${verb}${ids(harnesses).length === 1 ? 's' : ''}`;
export const some = (items: readonly string[]): string => abridged(items, MOST_NAMED, 3);
export const subjectOf = ({ skill, skills }: Shared): string => skill ?? count(skills.length, 'skill');
const switchOff = (harnesses: readonly Named[]): Record<string, string> => ({
  'switch-off': `Switch it off for ${names(harnesses)}`,
});

export const whereIn = (project?: string): string =>
  project === undefined ? '' : ` in ${project.split(/[/\\]/).at(-1)}`;

function bySaying<Item>(items: readonly Item[], say: (item: Item) => string): [string, Item[]][] {
  return [...groupBy(items, say)];
}

function labelOf(copy: Copy, copies: readonly Copy[]): string {
  const isOnly = copies.filter(({ origin }) => origin === copy.origin).length === 1;
  return isOnly && copy.origin !== 'user' ? `the ${copy.origin}'s copy` : copy.path;
}

function verdictSentences(verdicts: readonly Verdict[], copies: readonly Copy[]): string[] {
  const saying = ({ outcome, loads, rule }: Verdict): string => {
    const loaded = listed(loads.map((copy) => labelOf(copy, copies)));
    if (outcome === 'only') return `see|only ${loaded}`;
    if (outcome === 'lists') return 'list|every copy';
    return outcome === 'wins' ? `load|${loaded} (${rule})` : `load|any one of them (${rule})`;
  };
  return bySaying(verdicts, saying).map(([said, alike]) => {
    const at = said.indexOf('|');
    return `${doing(
      alike.map(({ harness }) => harness),
      said.slice(0, at),
    )} ${said.slice(at + 1)}.`;
  });
}

function winnerOf({ harness, outcome, loads, rule }: Verdict): Winner {
  return { harness: harness.id, path: outcome === 'wins' || outcome === 'only' ? loads[0]!.path : null, rule };
}

/** `project` is the real path of the one that it is seen from. */
export function rivalry(
  { skill, claim, copies, places, verdicts, movable, isOffHere, content }: Rivalry,
  project?: string,
): Finding {
  const has = (...outcomes: Verdict['outcome'][]): boolean =>
    verdicts.some(({ outcome }) => outcomes.includes(outcome));
  const kind = has('wins', 'unknown') ? 'shadowed' : has('unpredictable') ? 'collision' : 'duplicate';
  const concerned = verdicts.filter(({ outcome }) => outcome !== 'only').map(({ harness }) => harness);
  const first = copies[0]!;
  const where = whereIn(project);
  const all = copies.map(({ path, origin }) => (origin === 'library' ? `${path} (from the library)` : path));
  const titles = {
    shadowed: `${claim} is shadowed`,
    collision: `Different skills are named ${claim}`,
    duplicate: `${claim} has a duplicate`,
  };
  const folders = [...new Set(copies.map(({ path }) => folderOf(path)))];
  return finding({
    kind,
    cause: 'catalog',
    copy: first.path,
    project,
    other: copies[1]?.path ?? places.find((place) => place !== first.path),
    severity: kind === 'collision' ? 'error' : 'warning',
    skill,
    harnesses: ids(concerned),
    paths: [...new Set([...copies.map(({ path }) => path), ...places])],
    title: titles[kind] + where,
    message: [
      `Different skills are named ${claim}${where}.`,
      ...verdictSentences(verdicts, copies),
      `The copies are ${some(all)}. Rename one, or keep only one.`,
    ].join(' '),
    choices: {
      ...(movable && { 'keep-both': `Rename ${labelOf(first, copies)}` }),
      ...(movable && first.origin !== 'library' && { remove: `Remove ${labelOf(first, copies)}` }),
      ...(copies.some(({ origin }) => origin === 'library') &&
        !isOffHere && {
          'switch-off':
            project === undefined
              ? `Switch the library's copy off for ${names(concerned)}`
              : "Use the project's skill here",
        }),
    },
    // A new skill often starts as a copy of another.
    passing: folders.length === 1 || copies.every(({ origin }) => origin === 'library'),
    // Copies in one folder share a name by chance, and those in two because one folder repeats the other.
    ...(folders.length > 1 && {
      alike: {
        key: [...folders, ...ids(concerned), where].join(),
        title: `${doing(concerned, 'find')} different copies of %${where}`,
        message: `${listed(folders)} hold different copies of %, and ${doing(concerned, 'see')} more than one of each. Keep one of each, or rename the others.`,
      },
    }),
    comparable: true,
    winners: verdicts.map(winnerOf),
    content,
  });
}

export function bundledClash(skill: string, copy: Copy, clashes: readonly (Named & { beside: boolean })[]): Finding {
  const [beside, replaced] = [clashes.filter((one) => one.beside), clashes.filter((one) => !one.beside)];
  return finding({
    kind: 'collision',
    cause: 'catalog',
    copy: copy.path,
    // Replacing a bundled skill is how its makers mean it to be changed. Being listed beside one is a toss-up.
    severity: beside.length > 0 ? 'warning' : 'info',
    skill,
    harnesses: ids(clashes),
    paths: [copy.path],
    title: `${skill} has the name of a bundled skill`,
    message: [
      `${copy.path} has the name of a skill that is bundled with ${names(clashes)}.`,
      ...(beside.length > 0 ? [`${doing(beside, 'list')} both, and the model picks.`] : []),
      ...(replaced.length > 0 ? [`${doing(replaced, 'load')} yours in place of the bundled one.`] : []),
      'Rename yours to tell them apart.',
    ].join(' '),
    choices: { 'keep-both': 'Rename yours', ...(copy.origin === 'library' && switchOff(clashes)) },
    winners: clashes.map(({ id, beside: isBeside }) => ({
      harness: id,
      path: isBeside ? null : copy.path,
      rule: isBeside ? 'it lists every copy' : 'your skill beats a bundled skill',
    })),
    content: 'bundled',
  });
}

export function refusal({ skill, copy, refusers, line, advice, repairs, content }: Refusal): Finding {
  const causes = bySaying(refusers, ({ reason }) => reason).map(
    ([reason, alike]) => `${doing(alike, 'skip')} ${skill}, because ${reason}.`,
  );
  const place = `${line === undefined ? '' : `line ${line} of `}SKILL.md in ${copy.path}`;
  return finding({
    kind: 'not-loaded',
    cause: 'catalog',
    copy: copy.path,
    severity: 'warning',
    skill,
    harnesses: ids(refusers),
    paths: [copy.path],
    line,
    title: `${names(refusers)} will not load ${skill}`,
    message: [...causes, `Correct ${place}.`, ...(advice ? [advice] : [])].join(' '),
    choices: {
      ...(repairs.length > 0 && { fix: `Fix it: ${listed(repairs)}` }),
      ...(copy.origin === 'library' && switchOff(refusers)),
    },
    passing: true,
    safe: repairs.length > 0 && copy.origin !== 'project' ? 'fix' : undefined,
    alike: {
      key: [...ids(refusers), refusers[0]!.reason, repairs.length > 0, copy.origin].join(),
      title: `${names(refusers)} will not load %`,
      message: `${doing(refusers, 'skip')} %, because in each ${refusers[0]!.reason}.`,
    },
    content,
  });
}

export function sharedFinding(
  kind: CatalogKind,
  shared: Shared,
): Pick<Finding, 'skill' | 'harnesses' | 'paths'> & Extract<Cause, { cause: 'catalog' }> & { content: string } {
  const { skill, harnesses, roots, paths, reason } = shared;
  const places = skill === undefined ? roots : paths;
  return { kind, cause: 'catalog', copy: places[0]!, skill, harnesses: ids(harnesses), paths: places, content: reason };
}

/** `remedy` is `mirror` for a library skill that a copy would cure, and `link` for anyone else's link. */
export function unreached(shared: Shared, remedy: 'mirror' | 'link' | 'move' | 'unblock'): Finding {
  const { skills, harnesses, roots, reason, certain } = shared;
  const remedies = {
    mirror: `Give ${names(harnesses)} mirrors in place of links.`,
    link: 'Put real files in place of the link.',
    move: 'Move it directly into the root, or import it and let Skillkeep place it.',
    unblock: 'Change or move that file.',
  };
  return finding({
    ...sharedFinding('not-loaded', shared),
    severity: 'warning',
    title: `${names(harnesses)} will ${certain ? '' : 'probably '}not load ${subjectOf(shared)}`,
    message: `${names(harnesses)} will ${certain ? '' : 'probably '}not load ${some(skills)} from ${listed(roots)}, because ${skills.length > 1 ? 'for each, ' : ''}${reason}. ${remedies[remedy]}`,
    ...(remedy === 'mirror' && { choices: { mirror: `Use mirrors for ${names(harnesses)}` }, safe: 'mirror' }),
  });
}

export function repeated(shared: Shared): Finding {
  const { skills, harnesses, roots } = shared;
  return finding({
    ...sharedFinding('duplicate', shared),
    severity: 'info',
    title: `${doing(harnesses, 'find')} ${subjectOf(shared)} twice`,
    message: `${doing(harnesses, 'find')} ${some(skills)} more than once, in ${listed(roots)}. The content is the same, and each listing costs context.`,
  });
}

export function nested(skill: string, path: string, inner: readonly (Named & { place: string })[]): Finding {
  const placesFor = (id: string): string =>
    listed([...new Set(inner.filter((one) => one.id === id).map(({ place }) => place))].sort().slice(0, 50));
  const byHarness = [...new Map(inner.map((one) => [one.id, one])).values()];
  const sentences = bySaying(byHarness, ({ id }) => placesFor(id)).map(
    ([places, alike]) => `${doing(alike, 'list')} ${places}.`,
  );
  return finding({
    kind: 'nested-skill',
    cause: 'catalog',
    copy: path,
    severity: 'warning',
    skill,
    harnesses: ids(inner),
    paths: [path],
    title: `${names(inner)} will list skills inside ${skill}`,
    message: `${skill} holds other SKILL.md files, which a harness that scans recursively takes for separate skills. ${sentences.join(' ')} Rename or move those that are not meant as skills.`,
    choices: switchOff(inner),
    alike: {
      key: ids(inner).join(),
      title: `${names(inner)} will list skills inside %`,
      message: `% hold other SKILL.md files, which ${doing(inner, 'take')} for separate skills. Rename or move those that are not meant as skills.`,
    },
    content: sentences.join(),
  });
}

export function hiddenCommand(skill: string, copy: Copy, command: string, harness: Named): Finding {
  return finding({
    kind: 'shadowed',
    cause: 'catalog',
    copy: copy.path,
    severity: 'warning',
    skill,
    harnesses: [harness.id],
    paths: [command, copy.path],
    title: `${skill} hides a command in ${harness.name}`,
    message: `${harness.name} runs the skill ${copy.path} in place of the command ${command}, which has its name. Rename the skill, or delete the command.`,
    choices: { 'keep-both': 'Rename the skill', ...(copy.origin === 'library' && switchOff([harness])) },
  });
}

export function reloadNote(harnesses: readonly Named[]): string {
  return `${doing(harnesses, 'need')} a new conversation or a reload to see a new skill.`;
}
