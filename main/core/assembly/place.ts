// Gives each brought file its place in the skill, and rewrites the paths that would no longer lead to it.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Brought } from '../../../shared/source-contents';
import { nameKey } from '../../../shared/text';
import { LIMITS } from '../limits';
import { isWithin } from '../source-listing';
import { isSkillFile, parentsOf, treeFile, type TreeFile } from '../tree';
import type { Gathered } from './gather';
import { isMarkdownName } from './mentions';
import { namedPlace, pathsIn, unresolved } from './named';
import { isPortable, isSecret, isTest } from './names';
import type { Citing, Reference } from './references';
import { maySpell, relative, rewrite } from './rewrite';
import type { Source } from './source';
import { isActedOn, surroundingsOf } from './surroundings';

const { dirname, join } = path.posix;

export interface Placed {
  tree: Map<string, TreeFile>;
  brought: Brought[];
  rewritten: string[];
  /** Paths that no longer lead to their file, and scripts that look above the skill. */
  stale: string[];
  climbing: string[];
}

/** Where the files go whose usual place is taken. They keep their whole path in the source there. */
const ASIDE = '_source';

/** The references that are not rewritten, and look for a file at `named` in the skill. */
function fixedPaths(source: Source, { citing }: Gathered): (Reference & { real: string; named: string; by: Citing })[] {
  return citing.flatMap((by) =>
    by.references.flatMap((one) => {
      const named = namedPlace(one);
      const isFixed = named !== undefined && !maySpell(source, by, one);
      return isFixed && 'real' in one.target ? { ...one, real: one.target.real, named, by } : [];
    }),
  );
}

/** Folders of the source, each with the folder of the skill that stands for it. The first that holds a file decides. */
function standIns(source: Source, gathered: Gathered): [inSource: string, inSkill: string][] {
  const { site, own, brought } = gathered;
  const named = fixedPaths(source, gathered).flatMap(({ real, named: place }): [string, string][] => {
    const base = join(real.slice(0, -place.length), '.');
    const first = place.split('/')[0]!;
    const isUsual = [site.chief, site.plugin, '.'].includes(base);
    return brought.has(real) && !isUsual ? [[join(base, first), first]] : [];
  });
  // A linked script needs its modules beside it, and a linked SKILL.md its files.
  const linked = [...own].flatMap(([file, { real }]): [string, string][] => {
    const isForeign = !isWithin(site.folder, real) && !isWithin(dirname(real), site.folder);
    return isForeign && (isSkillFile(file) || !isMarkdownName(file)) ? [[dirname(real), dirname(file)]] : [];
  });
  return [...linked, ...named, [site.chief ?? '.', '.'], [site.plugin, '.'], ['.', '.']];
}

/** Adds the brought files to the tree. Returns the place in the skill of any file or folder of the source that has one. */
function arrange(source: Source, gathered: Gathered, tree: Map<string, TreeFile>): Map<string, string> {
  const { site, own, brought } = gathered;
  const places = new Map<string, string>([[site.folder, '.']]);
  const note = (real: string, place: string): void => {
    for (; !places.has(real) && place !== '.'; real = dirname(real), place = dirname(place)) {
      if (isWithin(real, site.folder)) break;
      places.set(real, place);
      if (path.posix.basename(real) !== path.posix.basename(place)) break;
    }
  };
  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  const take = (place: string): void => {
    files.set(nameKey(place), place);
    for (const folder of parentsOf(place)) folders.set(nameKey(folder), folder);
  };
  const isFree = (place: string, { digest }: TreeFile): boolean =>
    (files.has(nameKey(place)) ? tree.get(place)?.digest === digest : !folders.has(nameKey(place))) &&
    parentsOf(place).every(
      (folder) => !files.has(nameKey(folder)) && (folders.get(nameKey(folder)) ?? folder) === folder,
    );
  for (const [file] of own) {
    take(file);
    note(join(site.folder, file), file);
  }
  for (const [file, { real }] of own) note(real, file);

  const usual = new Map(standIns(source, gathered).toReversed());
  const usualPlace = (real: string): { unit: string; place: string } => {
    const base = ['.', ...parentsOf(real)].findLast((folder) => usual.has(folder))!;
    const rest = relative(base, real);
    return { unit: join(base, rest.split('/')[0]!), place: join(usual.get(base)!, rest) };
  };
  let aside = ASIDE;
  while (files.has(aside) || folders.has(aside)) aside = `_${aside}`;
  // A folder moves as one, so that its scripts still find each other.
  for (const unit of groupBy([...brought.values()], ({ real }) => usualPlace(real).unit).values()) {
    const fits = unit.every((file) => isFree(usualPlace(file.real).place, source.content(file)));
    for (const file of unit) {
      const place = fits ? usualPlace(file.real).place : join(aside, file.real);
      const content = source.content(file);
      if (!isFree(place, content)) {
        gathered.leftOut.push({ path: file.real, why: 'unsafe' });
        brought.delete(file.real);
        continue;
      }
      if (tree.has(place)) brought.delete(file.real);
      else tree.set(place, content);
      take(place);
      note(file.real, place);
    }
  }
  return places;
}

/** What a copy of the file at `place` needs around it. A script may load anything, and a page what it links to. */
function neededBy(place: string, tree: Map<string, TreeFile>, links: Map<string, string[]>, own: string[]): string[] {
  const needed = new Set([place]);
  for (const one of needed) for (const next of links.get(one) ?? []) needed.add(next);
  if (!isMarkdownName(place) && own.includes(place)) for (const one of own) if (!isTest(one)) needed.add(one);
  return [...needed].filter((one) => tree.has(one) && isPortable(one) && !isSecret(one));
}

/**
 * A file that is named with folders above its place, such as `NAME/scripts/run.py`, gets a copy there. Returns the copies,
 * and the paths that now hold. One that its line may write does not, since a change to the copy would reach nothing.
 */
function copyToNamed(
  source: Source,
  gathered: Gathered,
  tree: Map<string, TreeFile>,
  places: Map<string, string>,
): { copies: Brought[]; cured: Set<string> } {
  const links = new Map(
    gathered.citing.map(({ own, file, references }) => [
      own ?? places.get(file.real) ?? '',
      references.flatMap(({ target }) =>
        target.is === 'file' && target.from === 'file' ? (places.get(target.real) ?? []) : [],
      ),
    ]),
  );
  const realOf = new Map([...places].map(([real, at]) => [at, real]));
  const spellings = new Map([...pathsIn(tree)].map((one) => [nameKey(one), one]));
  const isFree = (at: string): boolean =>
    !spellings.has(nameKey(at)) &&
    at.split('/').length < LIMITS.depth &&
    parentsOf(at).every((folder) => !tree.has(folder) && (spellings.get(nameKey(folder)) ?? folder) === folder);
  let bytes = [...tree.values()].reduce((sum, { size }) => sum + size, 0);
  const copies: Brought[] = [];
  const [cured, written, tried] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { real, named, mention, by } of fixedPaths(source, gathered)) {
    const place = places.get(real);
    if (place === named) cured.add(mention.path);
    if (by.own === undefined || place === undefined || !named.endsWith(`/${place}`)) continue;
    const around = surroundingsOf(by.text.text, mention.start, mention.start + mention.path.length);
    if (!around || isActedOn(around)) written.add(mention.path);
    const prefix = named.slice(0, -place.length);
    const needed = tried.has(named) ? [] : neededBy(place, tree, links, [...gathered.own.keys()]);
    tried.add(named);
    const lacking = needed.filter((one) => tree.get(prefix + one) !== tree.get(one));
    const more = lacking.reduce((sum, one) => sum + tree.get(one)!.size, 0);
    const fits = tree.size + lacking.length <= LIMITS.filesPerSkill && bytes + more <= LIMITS.bytesPerSkill;
    if (!fits || !lacking.every((one) => isFree(prefix + one))) continue;
    bytes += more;
    for (const one of lacking) {
      const at = prefix + one;
      tree.set(at, tree.get(one)!);
      for (const taken of [at, ...parentsOf(at)]) spellings.set(nameKey(taken), taken);
      copies.push({ path: at, from: realOf.get(one) ?? join(gathered.site.folder, one) });
    }
    if (tree.get(named) === tree.get(place)) cured.add(mention.path);
  }
  return { copies, cured: new Set([...cured].filter((one) => !written.has(one))) };
}

/** The SKILL.md of each skill that is pointed to must have been read. */
export function place(source: Source, gathered: Gathered): Placed {
  const tree = new Map([...gathered.own].map(([name, file]) => [name, source.content(file)]));
  const places = arrange(source, gathered, tree);
  const { usesRouter, site } = gathered;
  const inRouter = (real: string): boolean =>
    usesRouter && !isWithin(site.folder, real) && isPortable(real) && !isSecret(real);
  // The router has the whole of what is brought, so the skill's own files point there wherever they can.
  const carried = new Set([...gathered.brought.keys()].flatMap((real) => [real, ...parentsOf(real)]));
  const placeOf = ({ own }: Citing, real: string): string | undefined =>
    inRouter(real) && (!places.has(real) || (own !== undefined && carried.has(real)))
      ? `../${site.router}/${real}`
      : places.get(real);
  const edits = new Map<Citing, Set<number>>();
  const rewritten: string[] = [];
  const stale: string[] = [];
  const climbing: string[] = [];
  for (const citing of gathered.citing) {
    const at = citing.own ?? (gathered.brought.has(citing.file.real) ? places.get(citing.file.real) : undefined);
    if (!at) continue;
    const { text, climbs, edited, stale: left } = rewrite(source, citing, at, (real) => placeOf(citing, real));
    edits.set(citing, edited);
    if (climbs) climbing.push(at);
    // A brought page that is not the skill's own mentions much that the skill never opens.
    else if (citing.own !== undefined || !citing.text.isMarkdown) for (const one of left) stale.push(one);
    if (text === citing.text.text) continue;
    tree.set(at, treeFile(Buffer.from(text, citing.text.encoding), citing.file.executable));
    rewritten.push(at);
  }
  const { copies, cured } = copyToNamed(source, gathered, tree, places);
  const present = pathsIn(tree);
  const lost = [...edits].flatMap(([citing, edited]) => unresolved(site, citing, edited, present));
  const brought = [...gathered.brought.keys()].map((from) => ({ path: places.get(from)!, from }));
  const linked = [...gathered.own].filter(([, { real }]) => !isWithin(gathered.site.folder, real));
  return {
    tree,
    rewritten,
    stale: [...stale.filter((one) => !cured.has(one)), ...lost],
    climbing,
    brought: [
      ...linked.map(([file, { real }]) => ({ path: file, from: real })),
      ...brought.filter((file) => gathered.site.folder !== '.' || file.path !== file.from),
      ...copies,
    ],
  };
}
