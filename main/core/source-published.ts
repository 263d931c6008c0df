// Decides which of a source's skills its author publishes.
import path from 'node:path';
import { addTo } from '../../shared/collections';
import type { AsideKind } from '../../shared/commands/sources';
import { harnessById } from '../harnesses/registry';
import type { Frontmatter } from './frontmatter';
import type { Plugin } from './source-manifests';

/** Why a skill is taken only when it is named. `reason` is a clause. */
export interface Aside {
  kind: AsideKind;
  reason: string;
}

export interface Found {
  path: string;
  /** The nearest skill that holds it, unless that is the one at the top, which only routes to the others. */
  inside?: string;
  /** What its own frontmatter says against taking it. */
  mark?: Aside;
  /** A link to it stands among the skills that are published. */
  isLinkedTo?: boolean;
}

export interface Standing {
  aside?: Aside;
  /** The plugins that have it. */
  plugins: string[];
  /** Of several with one name, the lowest is the published copy. */
  tier: number;
}

const INTERNAL: Aside = { kind: 'internal', reason: 'it is marked internal' };
const RETIRED: Aside = { kind: 'retired', reason: 'it is retired' };
const SAMPLE: Aside = { kind: 'sample', reason: 'it is a sample' };

const TEST_DATA = /(^|\/)_*(fixtures|testdata)_*\//i;
const RETIRED_FOLDER = /(^|\/)[._]*(deprecated|retired|archived?|obsolete|attic)(-skills)?\//i;
const DRAFT_FOLDER = /(^|\/)[._]*(in-progress|wip|drafts)\//i;
const SAMPLE_FOLDER = /(^|\/)[._]*(examples?|samples?|demos?)\/|^(tests?|templates?)\//i;
const SAMPLE_NAME = /(^|\/)(_*template|(template|example|sample)-(skill|plugin)|skill-template)(\/skills\/|$)/i;
/** Where a skill keeps what it hands out or reads. */
const MATERIAL = /^(assets|references?|resources)\//i;
/** Such as `.claude/skills/`. A folder like `skills/.curated/` is only a group. */
const HARNESS_FOLDER = /(^|\/)\.[^/]+\/(.+\/)?skills?\//;
const DERIVED = /(^|\/)(docs?|i18n|locales?|translations?|dist|build|vendor)\/|(^|\/)\.[^/]/i;

const isYes = (value: unknown): boolean => /^(true|yes)$/i.test(String(value).trim());

export function markOf({ fields }: Frontmatter): Aside | undefined {
  const top: Record<string, unknown> = Object.fromEntries(fields.map(({ key, value }) => [key, value]));
  const metadata = Object(top.metadata) as Record<string, unknown>;
  if (isYes(metadata.internal)) return INTERNAL;
  const isRetired = ({ deprecated, status }: Record<string, unknown>): boolean =>
    isYes(deprecated) || /^(deprecated|retired|archived|obsolete)$/i.test(String(status).trim());
  const saysSo = /^\W*(deprecated|retired)\s*([:.\])—–]|- |$)/i.test(String(top.description));
  return isRetired(top) || isRetired(metadata) || saysSo ? RETIRED : undefined;
}

/** What its folder, below the one that was asked for, says of a skill. */
function byFolder(folder: string, hasRouter: boolean): Aside | undefined {
  if (RETIRED_FOLDER.test(folder)) return RETIRED;
  if (DRAFT_FOLDER.test(folder)) return { kind: 'draft', reason: 'it is unfinished' };
  if (SAMPLE_FOLDER.test(folder) || SAMPLE_NAME.test(folder) || (hasRouter && MATERIAL.test(folder))) return SAMPLE;
  if (HARNESS_FOLDER.test(folder))
    return { kind: 'maintainer', reason: "it lies in a harness's own folder, for work on the repository" };
  const harness = hasRouter ? harnessById(/^([^/]+)\/skills\//.exec(folder)?.[1] ?? '') : undefined;
  return harness && { kind: 'other-harness', reason: `it is written for ${harness.name}` };
}

/** When nothing else is published, the first of these kinds that the source has is what it offers. */
const LAST_RESORTS: AsideKind[] = ['unlisted', 'maintainer', 'sample', 'draft'];

/** In the order of `found`, which are all the skills at or below the folder `below`. */
export function standingsOf(found: readonly Found[], plugins: readonly Plugin[], below: string): Standing[] {
  const holders = new Map<string, Plugin[]>();
  const speakers = new Map<string, Plugin>();
  for (const plugin of plugins) {
    const { skills, folder, standing } = plugin;
    for (const skill of skills) addTo(holders, skill, plugin);
    // A manifest that finds no skill below it says nothing of those that are there.
    if (standing !== 'foreign' && skills.size > Number(skills.has(folder))) speakers.set(folder, plugin);
  }
  const speakerFor = (folder: string): Plugin | undefined =>
    speakers.get(folder) ?? (folder === '.' ? undefined : speakerFor(path.posix.dirname(folder)));
  const hasRouter = found.some((skill) => skill.path === '.');
  const isAnyOffered = plugins.some(({ standing, skills }) => standing === 'offered' && skills.size > 0);

  const inBelow = (folder: string): string =>
    folder === '.' ? '' : folder.slice(below === '.' ? 0 : below.length + 1);

  const standings = found.map(({ path: folder, inside, mark, isLinkedTo }): Standing => {
    const within = inBelow(folder);
    const own = holders.get(folder) ?? [];
    const having = (...wanted: Plugin['standing'][]): Plugin[] =>
      own.filter(({ standing }) => wanted.includes(standing));
    const isOffered = having('offered').length > 0;
    const isListed = having('offered', 'alone', 'foreign').length > 0;
    const asideOf = (): Aside | undefined => {
      if (folder === below) return below === '.' && found.length > 1 ? mark : undefined;
      if (TEST_DATA.test(within)) return { kind: 'sample', reason: 'it is test data' };
      if (mark) return mark;
      if (isOffered) return undefined;
      // A plugin that lies among the samples, or the retired, is one of them whatever its own manifest lists.
      const byPlugin = own.map((one) => byFolder(`${inBelow(one.folder)}/skills/`, false));
      if (isListed) return byPlugin.every(Boolean) ? byPlugin[0] : undefined;
      if (inside) return { kind: 'inside', reason: `it comes with the skill in ${inside}` };
      const guessed = byFolder(within, hasRouter);
      if (guessed && !(isLinkedTo && guessed.kind === 'maintainer')) return guessed;
      if (own.length > 0) return { kind: 'unlisted', reason: 'the marketplace manifest does not list its plugin' };
      const speaker = speakerFor(folder);
      return speaker && { kind: 'unlisted', reason: `the manifest ${speaker.manifest} does not list it` };
    };
    const isFirst = isOffered || (!isAnyOffered && having('alone').length > 0);
    const tier = isFirst ? 0 : (isListed ? 1 : 3) + Number(DERIVED.test(within));
    const named = isOffered ? having('offered') : having('alone', 'unoffered');
    return { aside: asideOf(), plugins: [...new Set(named.map(({ name }) => name))], tier };
  });

  if (standings.some(({ aside }) => !aside)) return standings;
  const isGuess = (aside: Aside | undefined, kind: AsideKind): boolean =>
    aside?.kind === kind && (kind !== 'sample' || aside === SAMPLE);
  const kind = LAST_RESORTS.find((one) => standings.some(({ aside }) => isGuess(aside, one)));
  return standings.map((standing) =>
    kind && isGuess(standing.aside, kind) ? { ...standing, aside: undefined } : standing,
  );
}
