// What a source offers: its skills, each once, with what its author says of them.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { PluginElsewhere } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { byText, nameKey } from '../../../shared/text';
import { SPECIFIED_NAME } from '../../core/assembly/source';
import { parseFrontmatter } from '../../core/frontmatter';
import { headerOf } from '../../core/header';
import { LIMITS } from '../../core/limits';
import { sourceName } from '../../core/origins';
import { buildsOf } from '../../core/source-builds';
import { type Entry, entryAt, folderAt, type ListedFile, type Listing, skillsIn } from '../../core/source-listing';
import { manifestFiles, readManifests } from '../../core/source-manifests';
import { type Aside, markOf, type Standing, standingsOf } from '../../core/source-published';
import { didYouMean } from '../../core/suggest';
import { isSkillFile, sha256, type Tree, treeFile } from '../../core/tree';
import type { Snapshot } from '../../disk/snapshot';
import { nameIn } from './kin';

/** A skill that a source holds. With `aside` it is taken only when named. */
export interface Candidate extends Standing {
  name: string;
  path: string;
  description: string;
  /** The folders of its identical copies and its builds, which are no offers of their own. */
  copies: string[];
  /** What its own frontmatter says against taking it, which a source's only skill is taken in spite of. */
  mark?: Aside;
  /** It is one of another candidate's `copies`. */
  isFolded?: boolean;
  /** A different skill with this name is published too, and this name tells them apart. */
  qualified?: string;
}

export const foldersOf = ({ path: folder, copies }: Candidate): string[] => [folder, ...copies];

export interface Catalogue {
  candidates: Candidate[];
  elsewhere: PluginElsewhere[];
  submodules: string[];
  deadLinks: string[];
  manifestProblems: string[];
}

const { basename, dirname, join } = path.posix;

/** Some harnesses skip a skill whose folder is not called what its frontmatter says. */
function offeredName(source: string, folder: string, declared = ''): string {
  return SPECIFIED_NAME.test(declared) ? declared : basename(folder === '.' ? sourceName(source) : folder);
}

/** The name under which a source offers this version of a skill. */
export function nameOf(source: string, folder: string, tree: Tree): string {
  return offeredName(source, folder, nameIn(tree));
}

function entriesBelow(listing: Listing, at: string): [path: string, entry: Entry][] {
  return [...listing].flatMap(([name, entry]): [string, Entry][] =>
    entry.kind === 'folder' ? entriesBelow(entry.entries, join(at, name)) : [[join(at, name), entry]],
  );
}

/** Undefined for a link that is dead, or leaves the source. */
function realOf(top: Listing, file: string): string | undefined {
  const found = entryAt(top, file);
  return found.entry && found.real;
}

/** By id, in one request. */
async function contentsOf(snapshot: Snapshot, files: Iterable<ListedFile>): Promise<Map<string, Buffer>> {
  const ids = [...new Set([...files].flatMap(({ id, size }) => (size <= LIMITS.bytesPerSkill ? id : [])))];
  return new Map((await snapshot.read(ids)).map((bytes, index) => [ids[index]!, bytes]));
}

/** Equal for folders that hold the same text. Only those with the same file names are read. */
async function printsOf(snapshot: Snapshot, groups: Candidate[][]): Promise<Map<Candidate, string>> {
  const { listing } = snapshot;
  const filesIn = ({ path: folder }: Candidate): [string, ListedFile][] =>
    entriesBelow(folderAt(listing, folder)!, '.').flatMap(([file]): [string, ListedFile][] => {
      const entry = entryAt(listing, join(folder, file)).entry;
      return entry?.kind === 'file' ? [[file, entry]] : [];
    });
  const alike = groups
    .flatMap((group) => {
      const listed = group.map((candidate) => ({ candidate, files: filesIn(candidate) }));
      return [
        ...groupBy(listed, ({ files }) =>
          files
            .map(([file]) => file)
            .sort()
            .join('\0'),
        ).values(),
      ];
    })
    .flatMap((same) => (same.length > 1 ? same : []));
  const contents = await contentsOf(
    snapshot,
    alike.flatMap(({ files }) => files.map(([, entry]) => entry)),
  );
  const digests = new Map([...contents].map(([id, bytes]) => [id, treeFile(bytes).textDigest]));
  const printOf = (files: [string, ListedFile][]): string =>
    sha256(
      files
        .map(([file, { id }]) => `${file}\0${digests.get(id) ?? id}`)
        .sort()
        .join('\0'),
    );
  return new Map(alike.map(({ candidate, files }) => [candidate, printOf(files)]));
}

function fold(copy: Candidate, into: Candidate): void {
  copy.isFolded = true;
  copy.aside = { kind: 'copy', reason: `it is the same skill as ${into.path}` };
  into.copies.push(copy.path, ...copy.copies.splice(0));
  into.plugins = [...new Set([...into.plugins, ...copy.plugins])];
}

/** Puts the plugin's name first where that differs, and otherwise that of the nearest folder that does. */
function qualify(rivals: Candidate[]): void {
  const slug = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{Nd}]+/gu) ?? []).join('-');
  const labels = rivals.map(({ plugins, path: folder }) => [
    ...new Set([...plugins, ...dirname(folder).split('/').reverse(), basename(folder), dirname(folder)].map(slug)),
  ]);
  const uses = groupBy(labels.flat(), (label) => label);
  for (const [index, rival] of rivals.entries()) {
    const label = labels[index]!.find((one) => one && one !== 'skills' && uses.get(one)!.length === 1);
    const room = Math.max(1, 63 - rival.name.length);
    rival.qualified = label && label !== rival.name ? `${slug(label.slice(0, room))}-${slug(rival.name)}` : rival.name;
  }
  // Folders that differ only in case or punctuation give nothing to put first.
  for (const alike of groupBy(rivals, ({ qualified }) => nameKey(qualified!)).values()) {
    for (const [index, rival] of alike.length > 1 ? alike.sort((a, b) => byText(a.path, b.path)).entries() : [])
      rival.qualified = `${slug(rival.qualified!.slice(0, 60))}-${index + 1}`;
  }
}

/**
 * Makes one offer of each skill's copies and builds, and tells the published one from its namesakes. `all` is best first.
 * `links` has the target of each SKILL.md that is a link, or null for a dead one.
 */
async function settleNames(snapshot: Snapshot, all: Candidate[], links: Map<Candidate, string | null>): Promise<void> {
  const byPath = new Map(all.map((candidate) => [candidate.path, candidate]));
  const offered = (some: Candidate[]): Candidate[] => some.filter(({ isFolded }) => !isFolded);
  const namesakes = (): Candidate[][] =>
    [...groupBy(offered(all), ({ name }) => nameKey(name)).values()].filter(({ length }) => length > 1);

  const realNamed = new Map(
    all
      .toReversed()
      .flatMap((one) =>
        links.has(one) ? [] : [one.name, basename(one.path)].map((name) => [nameKey(name), one] as const),
      ),
  );
  for (const candidate of all) {
    const target = links.get(candidate);
    // A tree of links goes stale when the skills move.
    const stale = target === null && candidate.aside ? realNamed.get(nameKey(candidate.name)) : undefined;
    const real = target && isSkillFile(basename(target)) ? byPath.get(dirname(target)) : stale;
    if (target !== undefined && candidate.aside?.kind === 'maintainer')
      candidate.aside = { kind: 'link', reason: "it is only a link in a harness's own folder" };
    if (!real || real === candidate || links.has(real)) continue;
    // A link that is published makes its target so.
    if (!candidate.aside && real.aside) Object.assign(real, { aside: undefined, tier: Math.floor(candidate.tier) });
    fold(candidate, real);
  }
  for (const group of namesakes()) {
    const settled = new Set<Candidate>();
    for (const candidate of group) {
      if (candidate.isFolded) continue;
      settled.add(candidate);
      const { byHarness, unused } = buildsOf(snapshot.listing, candidate.path);
      for (const folder of [...Object.values(byHarness), ...unused]) {
        const build = byPath.get(folder);
        if (build && !build.isFolded && !settled.has(build)) fold(build, candidate);
      }
    }
  }
  const groups = namesakes();
  const prints = await printsOf(snapshot, groups);
  for (const group of groups) {
    for (const [first, ...copies] of groupBy(group, (one) => prints.get(one) ?? one).values())
      for (const copy of copies) fold(copy, first!);
    const published = offered(group).filter(({ aside }) => !aside);
    const best = published.reduce((least, one) => (one.tier < least.tier ? one : least), published[0]!);
    const aside: Aside = { kind: 'copy', reason: `the published skill of that name is ${best?.path}` };
    for (const one of best ? offered(group) : []) {
      if (one.aside ? ['maintainer', 'unlisted'].includes(one.aside.kind) : one.tier > best.tier) one.aside = aside;
    }
    const rivals = published.filter((one) => !one.aside);
    if (rivals.length > 1) qualify(rivals);
  }
}

export async function catalogueOf(snapshot: Snapshot, source: string, below = '.'): Promise<Catalogue> {
  const top = snapshot.listing;
  const listing = folderAt(top, below);
  if (!listing) throw new UserError(`${source} has no folder called ${below}.`);
  const folders = new Set(skillsIn(listing, below).map((skill) => skill.path));
  if (folders.size > LIMITS.skillsPerLibrary) throw new UserError(`${source} has more skills than a library can hold.`);

  const texts = [...folders].map((folder) => {
    const file = join(folder, [...folderAt(top, folder)!.keys()].find(isSkillFile)!);
    const { entry } = entryAt(top, file);
    return { folder, file, real: realOf(top, file), entry: entry?.kind === 'file' ? entry : undefined };
  });
  const manifests = manifestFiles(top, below);
  const contents = await contentsOf(snapshot, [...manifests.values(), ...texts.flatMap(({ entry }) => entry ?? [])]);
  const manifestBytes = new Map([...manifests].map(([file, { id }]) => [file, contents.get(id)!]));
  const { plugins, elsewhere, problems } = readManifests(top, manifestBytes, below);

  const holderOf = (folder: string): string | undefined => {
    const parent = dirname(folder);
    return folder === below || parent === '.' ? undefined : folders.has(parent) ? parent : holderOf(parent);
  };
  const entries = entriesBelow(listing, below);
  // Links that stand where a skill would, outside any skill and any harness's own folder.
  const standIns = entries.flatMap(([file, { kind }]) => {
    const isLoose =
      kind === 'link' && !holderOf(file) && !/(^|\/)\./.test(file.slice(below === '.' ? 0 : below.length));
    const isAmongSkills = basename(dirname(file)) === 'skills' || (dirname(file) === below && !folders.has(below));
    return isLoose && isAmongSkills ? { file, target: realOf(top, file) } : [];
  });
  const linkedTo = new Set(standIns.map(({ target }) => target));
  const found = texts.map(({ folder, file, real, entry }) => {
    const bytes = contents.get(entry?.id ?? '') ?? Buffer.alloc(0);
    const frontmatter = parseFrontmatter(bytes);
    const { name, description = '' } = headerOf(frontmatter, bytes);
    const about = { name: offeredName(source, folder, name), path: folder, description };
    return {
      about,
      path: folder,
      inside: holderOf(folder),
      mark: markOf(frontmatter),
      isLinkedTo: linkedTo.has(folder),
      link: real === file ? undefined : (real ?? null),
    };
  });
  const links = new Map<Candidate, string | null>();
  const candidates = standingsOf(found, plugins, below).map((standing, index) => {
    const { about, link, mark } = found[index]!;
    // Real files go before a link of the same standing.
    const candidate: Candidate = {
      ...about,
      ...standing,
      mark,
      tier: standing.tier + (link === undefined ? 0 : 0.5),
      copies: [],
    };
    if (link !== undefined) links.set(candidate, link);
    return candidate;
  });
  const depth = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
  const best = [...candidates].sort(
    (a, b) => Number(!!a.aside) - Number(!!b.aside) || a.tier - b.tier || depth(a.path) - depth(b.path),
  );
  await settleNames(snapshot, best, links);
  const submodules = entries.flatMap(([file, { kind }]) => (kind === 'submodule' ? file : []));
  const deadLinks = standIns.flatMap(({ file, target }) => (target === undefined ? file : []));
  return { candidates: best, elsewhere, submodules, deadLinks, manifestProblems: problems };
}

/** Finds candidates by their path, their name or their folder's name. Several come back when a name needs a choice. */
export function candidateFinder(candidates: readonly Candidate[]): (typed: string) => Candidate[] {
  const byPath = new Map(candidates.map((candidate) => [candidate.path, candidate]));
  const byName = groupBy(candidates, ({ name }) => nameKey(name));
  const byFolder = groupBy(candidates, ({ path: folder }) => nameKey(basename(folder)));
  const best = (some: Candidate[] = []): Candidate[] =>
    [some.filter(({ aside }) => !aside), some.filter(({ isFolded }) => !isFolded)].find(({ length }) => length > 0) ??
    some.slice(0, 1);
  return (typed) => {
    const key = nameKey(typed.trim());
    const exact =
      byPath.get(typed) ??
      byPath.get(
        typed
          .trim()
          .replaceAll('\\', '/')
          .replace(/^\.\/|\/(SKILL\.md)?$/g, ''),
      );
    return exact ? [exact] : best(byName.get(key) ?? byFolder.get(key));
  };
}

export function pick(candidates: readonly Candidate[], names: readonly string[], source: string): Set<Candidate> {
  const find = candidateFinder(candidates);
  return new Set(
    names.flatMap((typed) => {
      const found = find(typed);
      if (found.length > 0) return found;
      const hint = didYouMean(typed, new Set(candidates.map(({ name }) => name)));
      throw new UserError(`${source} has no skill called ${typed}.${hint}`, {
        advice: hint ? undefined : 'List them with --dry-run.',
      });
    }),
  );
}

/** The offers of these plugins. */
export function pickPlugins(
  { candidates, elsewhere }: Catalogue,
  names: readonly string[],
  source: string,
): Candidate[] {
  const known = new Set(candidates.flatMap(({ plugins }) => plugins));
  const keys = new Set([...known].map(nameKey));
  const wanted = new Set(names.map((name) => nameKey(name.trim())));
  for (const key of [...wanted].filter((one) => !keys.has(one))) {
    const away = elsewhere.find(({ name }) => nameKey(name) === key);
    if (away)
      throw new UserError(
        `The plugin ${away.name} is not in ${source}. ${away.source ? `Add ${away.source} to get it.` : 'It is published as a package.'}`,
      );
    const hint = didYouMean(key, known);
    throw new UserError(`${source} has no plugin called ${key} that holds skills.${hint}`, {
      advice: hint ? undefined : 'List them with --dry-run.',
    });
  }
  return candidates.filter(({ plugins, isFolded }) => !isFolded && plugins.some((name) => wanted.has(nameKey(name))));
}
