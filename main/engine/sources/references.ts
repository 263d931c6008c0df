// Says where an added skill's paths to other skills, and to itself, lead among the names that the library has.
import { groupBy } from '../../../shared/collections';
import type { Offer } from '../../../shared/commands/sources';
import { caveat } from '../../../shared/source-contents';
import { abridged, nameKey, printable } from '../../../shared/text';
import { parentsOf, type Tree } from '../../core/tree';
import type { Item } from './items';
import { type Candidate, foldersOf } from './offers';

/** The library's skills by key. `path` is the folder of one that came from this source. */
export type Holders = ReadonlyMap<string, { name: string; path?: string }>;

/** Of several with one name, a skill means the one that lies closest to it. */
function nearest(from: string, namesakes: Candidate[]): Candidate[] {
  for (const above of parentsOf(from).sort((a, b) => b.length - a.length)) {
    const near = namesakes.filter((one) => foldersOf(one).some((folder) => folder.startsWith(`${above}/`)));
    if (near.length > 0) return near;
  }
  return namesakes;
}

/** The files that reach a folder of this name through a root, or from beside it. */
export function filesNaming(tree: Tree, name: string): string[] {
  const isRoot = (part: string): boolean => /^(\.\.|skills|.*skills[-_](dir|root|home|path)\W*)$/i.test(part);
  const leadsThere = (word: string): boolean =>
    !word.includes('://') &&
    word.split('/').some((part, at, parts) => at > 0 && part.replace(/[.,;:]$/, '') === name && isRoot(parts[at - 1]!));
  return [...tree].flatMap(([file, { bytes }]) =>
    bytes.includes(`/${name}`) &&
    bytes
      .toString()
      .split(/[\s`'"()[\]]/)
      .some(leadsThere)
      ? file
      : [],
  );
}

/** Makes the offers. To need another skill is worth a warning only when that one will not be there under its name. */
export function withReferences(items: readonly Item[], candidates: readonly Candidate[], holders: Holders): Offer[] {
  const byName = groupBy(
    candidates.filter(({ isFolded }) => !isFolded),
    ({ name }) => nameKey(name),
  );
  const namesThere = new Map(candidates.map(({ path, name }) => [path, name]));
  const namesHere = new Map([...holders.values()].map(({ path, name }) => [path, name]));
  const end = (name: string): string => (holders.has(nameKey(name)) ? 'to a different skill' : 'nowhere');

  return items.map(({ offer, content }) => {
    if (!offer.contents || !content) return offer;
    const astray: string[] = [];
    const isLacking = (name: string): boolean => {
      const holder = holders.get(nameKey(name));
      const meant = nearest(offer.path, byName.get(nameKey(name)) ?? []);
      const folders = meant.flatMap(foldersOf);
      const called = folders.flatMap((folder) => namesHere.get(folder) ?? []);
      if (holder?.path && (folders.length === 0 || folders.includes(holder.path))) {
        if (meant.length > 1)
          astray.push(`Its paths to ${name} lead to the one from ${holder.path}, which may not be the one it means.`);
      } else if (called.length > 0) {
        astray.push(`Its paths to ${name} lead ${end(name)}: the one it needs is called ${called.join(' or ')} here.`);
      } else if (holder) {
        const other = holder.path ? `which is from ${holder.path}` : 'which was not added from this source';
        const needed = meant.length > 0 ? ` It needs ${meant.map(({ path }) => path).join(' or ')}.` : '';
        astray.push(`Its paths to ${name} lead to the library's ${holder.name}, ${other}.${needed}`);
      }
      return !holder && called.length === 0;
    };
    const caveats = offer.contents.caveats.flatMap((one) => {
      if (one.kind !== 'skill') return one;
      const lacking = one.names.filter(isLacking);
      return lacking.length > 0 ? caveat('skill', lacking) : [];
    });
    const old = namesThere.get(offer.path)!;
    const stale = nameKey(old) === nameKey(offer.name) ? [] : filesNaming(content.tree, old);
    if (stale.length > 0) astray.push(`Its paths to itself as ${old} lead ${end(old)}, in ${abridged(stale, 6)}.`);
    const warned = astray.length > 0 && { astray: astray.map(printable) };
    return { ...offer, ...warned, contents: { ...offer.contents, caveats } };
  });
}
