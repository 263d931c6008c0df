import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { byText } from '../../../shared/text';
import { known } from '../../harnesses/harness';
import { isSkillFile, SKILL_FILE } from '../tree';
import { isManual } from '../treatment';
import { acceptance } from './accept';
import { applyBudget } from './cost';
import { mergeLinks, settle } from './precedence';
import { applyReach } from './reach';
import { folderNameOf, switchFinder } from './switches';
import { type Entry, type Found, isLoaded, type SeenRoot, type View } from './view';

function entryOf(view: View, root: SeenRoot, found: Found): Entry {
  const { hyphenates, byRealFolder, pluginManifests, byFolder, valid } = known(view.facts.naming) ?? {};
  const folder = folderNameOf({ root, found });
  const declared = byFolder && valid?.test(found.header?.name ?? '') === false ? undefined : found.header?.name;
  const plain = declared ?? (byRealFolder ? path.basename(found.realFolder) : folder);
  const prefix = root.prefix ?? (pluginManifests && found.plugin);
  const name = (prefix ? `${prefix}:` : '') + (hyphenates ? plain.replace(hyphenates, '-') : plain);
  return { view, root, found, name, key: found.keys[0]!, certain: root.certain && view.unreadable.length === 0 };
}

/** Returns whether only its own frontmatter turns it off, which takes effect after it has beaten its rivals. */
function applyParser(entry: Entry): boolean {
  const { view, found } = entry;
  if (!found.header) {
    Object.assign(entry, { cause: 'parser', reason: `${SKILL_FILE} cannot be read`, certain: false });
    return false;
  }
  const file = isSkillFile(found.file) ? found.file : SKILL_FILE;
  const { loads, certain, reason, traits } = acceptance(view.facts, found.header, folderNameOf(entry), file);
  if (!loads && traits.join() === 'disabled') return true;
  if (!loads) {
    const isCaseFault = file !== SKILL_FILE && view.platform === 'linux' && entry.root.certain;
    Object.assign(entry, { cause: 'parser', reason, certain: certain || isCaseFault });
  } else if (!certain) Object.assign(entry, { reason, certain });
  return false;
}

function applyLimit(entries: readonly Entry[], most: number): void {
  for (const inRoot of groupBy(entries.filter(isLoaded), ({ root }) => root).values()) {
    for (const entry of inRoot.sort((a, b) => byText(folderNameOf(a), folderNameOf(b))).slice(most)) {
      Object.assign(entry, { cause: 'limit', reason: `it loads only the first ${most} skills of a root` });
    }
  }
}

/** What makes two skills the same one to this harness. */
function identityOf(entry: Entry): string {
  const { byFolder, ignoresCase } = known(entry.view.facts.naming) ?? {};
  const identity = byFolder && !entry.root.prefix ? folderNameOf(entry) : entry.name;
  return ignoresCase ? identity.toLowerCase() : identity;
}

/** Where folders are the identity, a declared name is used only if no folder, command or stronger skill has it. */
function shareOutNames(entries: readonly Entry[], { facts, bundled }: View): void {
  const present = entries.filter(({ cause }) => cause === undefined || cause === 'off');
  const taken = new Set([...present.map(identityOf), ...bundled.keys(), ...(known(facts.naming)?.taken ?? [])]);
  for (const entry of present) {
    if (taken.has(entry.name)) entry.name = identityOf(entry);
    else taken.add(entry.name);
  }
}

function applySwitches(entries: readonly Entry[], view: View): void {
  const settingFor = switchFinder(view);
  const { stillRuns } = known(view.facts.switches)!;
  for (const entry of entries.filter(isLoaded)) {
    const setting = (entry.setting = settingFor(entry));
    if (setting?.effect !== 'off') continue;
    // All that such a switch does is what the skill asks for.
    if (stillRuns && isManual(entry.found.header!.traits)) entry.setting = { ...setting, effect: 'manual' };
    else {
      const { path: file, proviso } = setting.source;
      const reason = `${file} turns it off${proviso ? `, ${proviso}` : ''}`;
      Object.assign(entry, { cause: 'off', reason, certain: entry.root.certain && !proviso });
    }
  }
}

function foundIn({ survey }: SeenRoot, keys: ReadonlySet<string> | undefined): Found[] {
  if (!keys) return [...survey.byEntry.values()].flat();
  const found = new Set([...keys].flatMap((key) => survey.byKey.get(key) ?? []));
  return [...found].sort((a, b) => byText(a.parts[0] ?? a.file, b.parts[0] ?? b.file));
}

/** The keys, with those of every skill that goes by one of them and by another. */
export function withRelatives(views: readonly View[], start: Iterable<string>): Set<string> {
  const surveys = new Set(views.flatMap(({ roots }) => roots.map(({ survey }) => survey)));
  const keys = new Set(start);
  for (const key of keys) {
    for (const survey of surveys)
      for (const found of survey.byKey.get(key) ?? []) found.keys.forEach((one) => keys.add(one));
  }
  return keys;
}

interface Narrowing {
  /** Only skills with these keys, as `withRelatives` gives them. */
  keys?: ReadonlySet<string>;
  /** Leave out the budget and the limit on skills per root, which make one skill's fate depend on all the others. */
  unlimited?: boolean;
}

/** What a harness does with every file in its roots, strongest root first. */
export function catalogOf(view: View, { keys, unlimited }: Narrowing = {}): Entry[] {
  const { facts } = view;
  const entries = view.roots.flatMap((root) => foundIn(root, keys).map((found) => entryOf(view, root, found)));
  const selfDisabled: Entry[] = [];
  for (const entry of entries) {
    applyReach(entry);
    if (isLoaded(entry) && applyParser(entry)) selfDisabled.push(entry);
  }
  const most = known(facts.limits)?.skillsPerRoot;
  if (most && !unlimited) applyLimit(entries, most);
  if (facts.mergesLinks === true) mergeLinks(entries.filter(isLoaded));
  if (view.switches.length > 0) applySwitches(entries, view);
  for (const rivals of groupBy(entries.filter(isLoaded), identityOf).values()) settle(rivals);
  for (const entry of selfDisabled.filter(isLoaded)) {
    Object.assign(entry, { cause: 'off', reason: 'its frontmatter turns it off' });
  }
  if (known(facts.naming)?.byFolder) {
    shareOutNames(entries, view);
    // A skill that lost by its folder is grouped with the winner, whatever name it declares.
    for (const entry of entries) if (entry.rival) entry.key = entry.rival.key;
  }
  if (!keys && !unlimited) applyBudget(view, entries);
  return entries;
}

/** Whether it replaces, or stands beside, a skill that comes with the harness. */
export function clashesWithBundled(entry: Entry): boolean {
  return isLoaded(entry) && entry.view.bundled.has(entry.name);
}
