export type Unknown = 'unknown';

/** Strongest first: the client was run; its code was read; its maker's docs were read; someone else said so. */
export type Provenance = 'executed' | 'source' | 'docs' | 'reported';

export interface Evidence {
  how: Provenance;
  /** When it was established, as YYYY-MM-DD or YYYY-MM. */
  date: string;
  /** The client version, file or page. */
  source: string;
}

/** Something about a `SKILL.md` that parsers differ on. */
export type Trait =
  | 'bom'
  | 'no-frontmatter'
  | 'unquoted-colon'
  | 'broken-yaml'
  | 'unusual-yaml'
  | 'no-name'
  | 'no-description'
  | 'name-not-text'
  | 'description-not-text'
  | 'long-name'
  | 'long-description'
  | 'name-mismatch'
  | 'empty-body'
  | 'list-hint'
  | 'disabled'
  | 'manual-only';

/**
 * Where project roots are looked for. `up` is every level from the starting folder to the git root, and only the
 * starting folder outside a repository; `up-always` keeps climbing outside one.
 */
export type Walk = 'cwd' | 'git-root' | 'cwd-and-git-root' | 'up' | 'up-always';

/** Facts that may differ between one harness's roots. */
export interface Scanning {
  followsLinks: boolean | Unknown;
  followsLinkedFile: boolean | Unknown;
  /** The deepest skill found. A direct child is 1. */
  depth: number | Unknown;
  /** Loads from folders whose name starts with a dot. */
  dotFolders: boolean | Unknown;
  walk: Walk | Unknown;
}

export interface RootSpec extends Partial<Scanning> {
  /** `~/` starts a user root and `/` a system root. Anything else is relative to a project. */
  path: string;
  /** The user root that its maker tells people to use. Without the mark, the first that is not under `.agents`. */
  own?: boolean;
  /** Read, but never chosen for a skill: an old or odd spelling. */
  odd?: boolean;
  /** Read only in a project that the user has told the harness to trust. */
  needsTrust?: boolean;
  /** Entries that the harness itself manages. A final `*` stands for any ending. */
  owned?: string[];
  evidence: Evidence;
}

/** What an environment variable does to the roots when it is set. */
export interface Override {
  variable: string;
  /** Its value stands in for this start of a user root. */
  replaces?: string;
  /** Its value, with this appended, is one more user root. */
  adds?: string;
  /** The value is a list with this separator. */
  separator?: string;
  /** Roots that are no longer read, unless the value equals what it replaces. */
  drops?: string[];
}

export interface InstallSigns {
  /** Names on the PATH. */
  programs?: string[];
  /** Files or folders that the client writes itself. */
  state?: string[];
  /** Weak evidence, since creating a root creates these too. */
  folders?: string[];
}

/**
 * What happens when two skills have one name. `first` follows the order of `roots`; `last-path` is the path
 * that sorts last; `distinct` lists each different content once.
 */
export type SameName = 'first' | 'all' | 'distinct' | 'unpredictable' | 'last-path';

export interface Facts extends Scanning {
  installSigns: InstallSigns | Unknown;
  overrides: Override[] | Unknown;
  sameName: SameName | Unknown;
  /** Whether it loads a file with this trait. A trait that is left out is unknown. */
  tolerates: Partial<Record<Trait, boolean>> | Unknown;
  /** Also lists a `SKILL.md` inside another skill. */
  nested: boolean | Unknown;
  /** A running conversation sees a changed skill. */
  reloads: boolean | Unknown;
}

export interface Identity {
  id: string;
  name: string;
  /** Retired by its maker. */
  legacy: boolean;
  /** `converted` has no skills folder, and is given a generated file. */
  support: 'native' | 'converted';
}

export interface Harness extends Identity, Facts {
  /** The strongest first, where the harness has an order. */
  roots: RootSpec[];
  /** For every fact that is not unknown. */
  evidence: Partial<Record<keyof Facts, Evidence>>;
}

/** Facts that share one piece of evidence. */
export interface Claims extends Partial<Facts> {
  by: Evidence;
  roots?: (string | (Omit<RootSpec, 'evidence'> & { evidence?: Evidence }))[];
}

const NOTHING_KNOWN: Record<keyof Facts, Unknown> = {
  followsLinks: 'unknown',
  followsLinkedFile: 'unknown',
  depth: 'unknown',
  dotFolders: 'unknown',
  walk: 'unknown',
  installSigns: 'unknown',
  overrides: 'unknown',
  sameName: 'unknown',
  tolerates: 'unknown',
  nested: 'unknown',
  reloads: 'unknown',
};

/** Whatever no claim states is unknown. Roots keep the order in which they are claimed. */
export function defineHarness(identity: Pick<Identity, 'id' | 'name'> & Partial<Identity>, ...all: Claims[]): Harness {
  const harness: Harness = { legacy: false, support: 'native', ...identity, ...NOTHING_KNOWN, roots: [], evidence: {} };
  for (const { by, roots = [], ...facts } of all) {
    Object.assign(harness, facts);
    for (const fact of Object.keys(facts) as (keyof Facts)[]) harness.evidence[fact] = by;
    for (const root of roots)
      harness.roots.push({ evidence: by, ...(typeof root === 'string' ? { path: root } : root) });
  }
  return harness;
}

export function evidence(how: Provenance, source: string, date = '2027-01-01'): Evidence {
  return { how, date, source };
}

export function known<T>(fact: T | Unknown): T | undefined {
  return fact === 'unknown' ? undefined : fact;
}
