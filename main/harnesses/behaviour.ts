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
  // Its `agents/openai.yaml` says what `manual-only` says in the frontmatter.
  | 'explicit-only'
  // It has a hook that can refuse a tool call.
  | 'guarded'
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

/** What a setting makes of a skill. With `name` the model gets no description, and with `manual` nothing. */
export type Effect = 'on' | 'name' | 'manual' | 'off';

/** The harness's own way to turn a skill off. Skillkeep writes it only where the client was seen to obey. */
export interface Switches {
  /** Weakest first. `~/` starts a user file; any other lies in the starting folder. */
  files: string[];
  /** The one of a project's files that Skillkeep may write, unless git tracks it. */
  local?: string;
  /** When a project's files count, as a clause, if not always. */
  proviso?: string;
  /** It ignores a file that is not plain JSON, or that has a value which it does not know. */
  strict?: boolean;
  /** The keys that lead to the setting. */
  at: string[];
  /**
   * `names` is a list. `map` gives each name a value. `rules` is a list of `{ name | path, enabled }`.
   * `paths` is a list of `!glob`, `+path` and `-path`, which holds for the roots of its file's scope.
   */
  shape: 'names' | 'map' | 'rules' | 'paths';
  /** For a map: the value that has each effect, and the key of a name's entry that holds it, if that is a map too. */
  values?: Partial<Record<Effect, string | boolean>>;
  field?: string;
  /** Its keys may hold stars, and the last that matches decides. */
  patterns?: boolean;
  /** A skill that it turns off can still be started by hand. */
  stillRuns?: boolean;
  /** It goes by the skill's `metadata.openclaw.skillKey` where there is one. */
  byKey?: boolean;
  /** Lists beside the setting: names that are off unless the second has them too. */
  defaults?: [off: string, on: string];
  /** A plugin's skill is reached by its bare name too, or not at all. */
  plugins?: 'by-bare-name' | 'never';
  ignoresCase?: boolean;
}

/**
 * How a skill is kept from the model while its user can still start it: by the frontmatter's flag, by a policy in a
 * file beside it, by the harness's own switch, or by a command that stands in for it.
 */
export type Manual = 'flag' | 'sidecar' | 'switch' | 'none' | { commands: string };

/** A list of more roots, in the files of `switches`. */
export interface ExtraFolders {
  at: string[];
  /** It takes only absolute paths. */
  absolute?: boolean;
  /** They beat the usual roots of their scope. */
  first?: boolean;
}

/** Skills that come with the harness. */
export interface Bundled {
  names: string[];
  /** Where it writes them, if that is inside a root. */
  folder?: string;
  /** What a user's skill of the same name does. */
  clash: 'replaces' | 'beside';
}

/** Installed plugins. Their skills rank below every root. */
export interface Plugins {
  /** Whose way of recording them it has. `disk/plugins.ts` reads each. */
  registry: 'claude' | 'codex' | 'copilot' | 'extensions' | 'openclaw' | 'pi';
  /** The index file, or the folder that holds them. */
  at: string;
  /** The first that a plugin has is its manifest. */
  manifests: string[];
  /** What a manifest's list of skills does to the default, which is `skills/`. */
  lists?: 'adds' | 'replaces';
  /** Their skills are listed as `plugin:name`. */
  prefixed: boolean;
}

/** A catalog's limit, in characters. `core/catalog/budgets.ts` has each way of spending it. */
export interface Budget {
  spending: 'claude' | 'codex' | 'copilot' | 'in-order';
  /** With the default model and settings. */
  characters: number;
  skills?: number;
  /** What each bundled skill takes of it, by name. */
  bundled?: Record<string, number>;
}

/** What the model is sent for each skill, in characters. */
export interface Prompt {
  /** The markup around one entry. */
  overhead: number;
  /** The longest description sent. 0 means none is. */
  description?: number;
  path?: 'absolute' | 'relative';
  budget?: Budget;
  /** A skill with `paths` is left out until one of them matches. */
  waitsForPaths?: boolean;
  /** A skill that has no description is loaded, and left out. */
  needsDescription?: boolean;
}
