// Gives each brought file its place in the skill, and rewrites the paths that would no longer lead to it.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Brought } from '../../../shared/source-contents';
import { nameKey } from '../../../shared/text';
import { isWithin } from '../source-listing';
import { isSkillFile, parentsOf, treeFile, type TreeFile } from '../tree';
import type { Gathered } from './gather';
import { isMarkdownName } from './mentions';
import { isPortable, isSecret } from './names';
import { relative, rewrite } from './rewrite';
import type { Source } from './source';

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

/** Folders of the source, each with the folder of the skill that stands for it. The first that holds a file decides. */
function standIns({ site, own }: Gathered): [inSource: string, inSkill: string][] {
  // A linked script needs its modules beside it, and a linked SKILL.md its files.
  const linked = [...own].flatMap(([file, { real }]): [string, string][] => {
    const isForeign = !isWithin(site.folder, real) && !isWithin(dirname(real), site.folder);
    return isForeign && (isSkillFile(file) || !isMarkdownName(file)) ? [[dirname(real), dirname(file)]] : [];
  });
  return [...linked, [site.chief ?? '.', '.'], [site.plugin, '.'], ['.', '.']];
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

  const usual = new Map(standIns(gathered).toReversed());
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

/** The SKILL.md of each skill that is pointed to must have been read. */
export function place(source: Source, gathered: Gathered): Placed {
  const tree = new Map([...gathered.own].map(([name, file]) => [name, source.content(file)]));
  const places = arrange(source, gathered, tree);
  const { usesRouter, site } = gathered;
  const inRouter = (real: string): boolean =>
    usesRouter && !isWithin(site.folder, real) && isPortable(real) && !isSecret(real);
  const placeOf = (real: string): string | undefined =>
    places.get(real) ?? (inRouter(real) ? `../${site.router}/${real}` : undefined);
  const rewritten: string[] = [];
  const stale: string[] = [];
  const climbing: string[] = [];
  for (const citing of gathered.citing) {
    const at = citing.own ?? (gathered.brought.has(citing.file.real) ? places.get(citing.file.real) : undefined);
    if (!at) continue;
    const { text, climbs, stale: left } = rewrite(source, citing, at, placeOf);
    if (climbs) climbing.push(at);
    // A brought page that is not the skill's own mentions much that the skill never opens.
    else if (citing.own !== undefined || !citing.text.isMarkdown) for (const one of left) stale.push(one);
    if (text === citing.text.text) continue;
    tree.set(at, treeFile(Buffer.from(text, citing.text.encoding), citing.file.executable));
    rewritten.push(at);
  }
  const brought = [...gathered.brought.keys()].map((from) => ({ path: places.get(from)!, from }));
  const linked = [...gathered.own].filter(([, { real }]) => !isWithin(gathered.site.folder, real));
  return {
    tree,
    rewritten,
    stale,
    climbing,
    brought: [
      ...linked.map(([file, { real }]) => ({ path: file, from: real })),
      ...brought.filter((file) => gathered.site.folder !== '.' || file.path !== file.from),
    ],
  };
}
