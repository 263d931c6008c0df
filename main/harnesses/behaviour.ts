/** Something about a `SKILL.md` that parsers differ on. */
export type Trait =
  | 'bom'
  | 'not-utf8'
  | 'utf-16'
  | 'no-frontmatter'
  | 'late-frontmatter'
  | 'spaced-fence'
  // Each shape of invalid YAML that some parser repairs and another does not, then all the rest.
  | 'unquoted-colon'
  | 'final-colon'
  | 'unquoted-symbol'
  | 'stray-text'
  | 'broken-yaml'
  // Comes with one of those, when it lies outside the description.
  | 'broken-field'
  | 'unusual-yaml'
  | 'no-name'
  | 'blank-name'
  | 'name-not-text'
  | 'long-name'
  | 'name-mismatch'
  | 'no-description'
  | 'blank-description'
  | 'empty-description'
  | 'description-not-text'
  | 'long-description'
  | 'empty-body'
  | 'list-hint'
  | 'metadata-not-map'
  | 'flag-not-boolean'
  | 'disabled'
  | 'manual-only'
  | 'model-only'
  | 'conditional';

/**
 * Where project roots are looked for. The three `up` walks take every level from the starting folder to the git root.
 * Outside a repository they stop at once, at the home folder, or at the top of the disk.
 */
export type Walk = 'cwd' | 'git-root' | 'cwd-and-git-root' | 'up' | 'up-to-home' | 'up-always';

/**
 * What happens when two skills have one name. `first` follows the order of `roots`, nearest level first; `last-path`
 * is the path that sorts last; `distinct` lists each different content once.
 */
export type SameName = 'first' | 'all' | 'distinct' | 'unpredictable' | 'last-path';

/** By default a skill is its frontmatter's `name`, exactly, or else its folder's. */
export interface Naming {
  /** Two skills clash when their folders do. `name` is then only what the skill is listed as. */
  byFolder?: boolean;
  /** A `name` that does not match is refused, or with `byFolder` passed over. */
  valid?: RegExp;
  /** With `byFolder`: its own commands, whose names a skill gets only through its folder. */
  taken?: string[];
  /** Characters that become hyphens. */
  hyphenates?: RegExp;
  ignoresCase?: boolean;
  /** Without a `name`, the folder that a link leads to gives it. */
  byRealFolder?: boolean;
  /** A skill that really lies in or below a folder with one of these manifests is listed as `plugin:name`. */
  pluginManifests?: string[];
}

/** The harness's own way to turn a skill off. Skillkeep only reads it. */
export interface Switches {
  /** Weakest first. `~/` starts a user file; any other lies in the starting folder. */
  files: string[];
  /** The keys that lead to the setting. */
  at: string[];
  /**
   * `names` is a list. `map` gives each name, or pattern, a value. `rules` is a list of `{ name | path, enabled }`.
   * `paths` is a list of `!glob`, `+path` and `-path`, which holds for the roots of its file's scope.
   */
  shape: 'names' | 'map' | 'rules' | 'paths';
  /** For a map, the value that means off. An entry's `enabled` key stands for the entry. */
  off?: string | false;
  /** A bare name also turns off a plugin's skill of that name. */
  reachesPlugins?: boolean;
  ignoresCase?: boolean;
}

/** Skills that come with the harness. */
export interface Bundled {
  names: string[];
  /** Where it writes them, if that is inside a root. */
  folder?: string;
  /** What a user's skill of the same name does. */
  clash: 'replaces' | 'beside';
}

/** Where installed plugins are. Each keeps its skills in `skills/`, and they rank below every root. */
export interface Plugins {
  /** A folder of plugins that each hold `manifest`, or else a JSON index of `installPath`s. */
  at: string;
  manifest?: string;
  /** The key, in the files of `switches`, that says which plugins of the index are on. */
  enabledBy?: string;
  /** Their skills are listed as `plugin:name`. */
  prefixed: boolean;
}

/** What the model is sent for each skill, in characters. */
export interface Prompt {
  /** The markup around one entry. */
  overhead: number;
  /** The longest description sent. 0 means none is. */
  description?: number;
  path?: 'absolute' | 'relative';
  /** The room left beside its bundled skills, and what is lost beyond it. */
  budget?: { characters: number; skills?: number; loses: 'descriptions' | 'skills' };
  /** Traits that keep a loaded skill out of it. */
  hides?: Trait[];
}
