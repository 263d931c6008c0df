// Paths that stay as they are written. Their files go where the path says, and any that still leads nowhere is named.
import path from 'node:path';
import { entryAt, isWithin } from '../source-listing';
import { parentsOf, type Tree } from '../tree';
import { decoded, type Mention } from './mentions';
import { baseName, isLikeProject } from './names';
import type { Citing, Reference } from './references';
import type { Source } from './source';
import type { Site } from './targets';

const { dirname, join } = path.posix;

/** Where a reference looks for its file in the skill, if it names it from a folder above the skill's. */
export function namedPlace({ mention, target, heldBy }: Reference): string | undefined {
  if (heldBy === 'script' || mention.anchor !== 'none' || target.is !== 'file' || target.from !== 'skill') return;
  const named = join(decoded(mention));
  return named.includes('/') && !isLikeProject(named) && `/${target.real}`.endsWith(`/${named}`) ? named : undefined;
}

/** A path in an example is the user's, unless it goes through the plugin's variable or names a skill's folder. */
export function isOfSource(source: Source, reference: Reference): boolean {
  const { mention, target } = reference;
  if (target.is !== 'file') return false;
  if (mention.anchor === 'plugin') return true;
  const named = reference.heldBy === 'instructions' ? namedPlace(reference) : undefined;
  const base = named && target.real.slice(0, -named.length);
  return named !== undefined && parentsOf(named).some((folder) => source.skillFileIn(base + folder));
}

/** Every file and folder of a tree. */
export const pathsIn = (tree: Tree): Set<string> =>
  new Set([...tree.keys()].flatMap((file) => [file, ...parentsOf(file)]));

/** Those of a page's mentions that the source has and the skill lacks, whether or not they were taken for references. */
export function unresolved(
  { top, folder, bases, plugin }: Site,
  { own, text, references }: Citing,
  edited: ReadonlySet<number>,
  present: ReadonlySet<string>,
): string[] {
  if (own === undefined || !text.isMarkdown) return [];
  const ofProject = new Set(references.flatMap(({ mention, target }) => (target.is === 'project' ? mention : [])));
  const isLost = (mention: Mention): boolean => {
    const { anchor, start, lead } = mention;
    const file = join(decoded(mention)).replace(/\/$/, '');
    const bare = file.replace(/^(\.\.(\/|$))+/, '');
    const isOfPlugin = anchor === 'plugin';
    // What another variable stands for is not known.
    if (edited.has(start) || anchor === 'home' || (anchor === 'variable' && !/plugin|skills/i.test(lead))) return false;
    if (bare === '' || bare === '.' || present.has(file) || present.has(join(dirname(own), file))) return false;
    const isRising = bare !== file;
    if (!isOfPlugin && (isLikeProject(decoded(mention).replace(/^(\.\.?\/)+/, '')) || !file.includes('/')))
      return false;
    const from = isOfPlugin ? [plugin] : isRising ? [join(folder, dirname(own)), folder] : bases;
    return from.some((base) => {
      const found = entryAt(top, `${base}/${file}`);
      if (!found.entry) return false;
      // It holds once that skill is added beside this one, which has a caveat of its own.
      const [name] = bare.split('/');
      const isBeside = isRising && isWithin(join(dirname(folder), name!), found.real);
      return !(isBeside && (found.entry.kind !== 'file' || /^skill\.md$/i.test(baseName(bare))));
    });
  };
  return text.mentions
    .filter((one) => !ofProject.has(one) && isLost(one))
    .map((mention) => mention.lead + mention.path);
}
