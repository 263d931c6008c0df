// Which files of a skill are local: needed to run it, but not its text. Drift, history, updates, the remote, restore,
// removal and undo all see a skill through this one rule. A folder's path ends in a slash here.
import ignore, { type Ignore } from 'ignore';
import { groupBy } from '../../shared/collections';
import { excludePattern } from './git-exclude';
import { inTheWayOf, isSkillFile, parentsOf, sha256, SKILL_FILE, type Tree, treeFile, treeWhere } from './tree';

export const IGNORE_FILE = '.gitignore';

const ENV_FILE =
  /^\.env(rc)?($|[^a-z])|\.env$|\.env\.(local|dev|development|prod|production|stage|staging|test|secrets?)$|^env\.local$|^\.flaskenv$|^\.dev\.vars($|\.)/i;
const ENV_TEMPLATE = /(^|[._-])(example|sample|template|tmpl|dist|defaults|schema)(\.env)?$/i;
const BACKUP = /~$|^#.*#$|\.(bak|backup|orig|old|save(\.\d+)?|sw[nop]|kate-swp)$/i;
const LOG = /\.log(\.[\d-]+)?(\.gz)?$|^nohup\.out$/i;

export function isEnvFile(name: string): boolean {
  return ENV_FILE.test(name) && !ENV_TEMPLATE.test(name);
}

/** A `.gitignore` in a folder above a skill. `lead` is the path from that folder to the skill. */
export interface OuterRules {
  lead: string;
  rules: IgnoreRules;
}

const matcher = (patterns: string | Ignore): Ignore => ignore({ allowRelativePaths: true }).add(patterns);

/** The text of one `.gitignore`. */
export class IgnoreRules {
  readonly all: Ignore;
  readonly digest: string;
  private readonly text: string;
  private lines?: [text: string, alone: Ignore][];

  constructor(bytes: Buffer) {
    this.text = new TextDecoder().decode(bytes);
    this.all = matcher(this.text);
    this.digest = sha256(bytes);
  }

  /** The paths that a line takes back by name, as `!.env` does. */
  takenBack(): string[] {
    return [...this.text.matchAll(/^!\/?([^\s*?[\\]+)[ \r]*$/gm)].map(([, entry]) => entry!);
  }

  /** A pattern that takes in the whole skill, such as the `*` of a dotfiles repository, does not sort its files. */
  within(lead: string): Ignore {
    if (!this.all.ignores(lead + SKILL_FILE)) return this.all;
    this.lines ??= this.text.split(/\r?\n/).map((line) => [line, matcher(line)]);
    const finer = this.lines.filter(([, alone]) => !alone.ignores(lead + SKILL_FILE));
    return matcher(finer.map(([line]) => line).join('\n'));
  }
}

/** What one `.gitignore` says of an entry whose folders are known not to be local. Undefined if it says nothing. */
function verdictOf(rules: Ignore, entry: string): boolean | undefined {
  let verdict = rules.test(entry);
  const folders = verdict.ignored ? parentsOf(entry.replace(/\/$/, '')) : [];
  // A nearer .gitignore has taken back a folder that this one ignores.
  if (folders.length > 0 && rules.ignores(`${folders.at(-1)}/`)) {
    const takenBack = folders.map((folder) => `!${excludePattern(folder)}/`);
    verdict = matcher(rules).add(takenBack).test(entry);
  }
  return verdict.ignored || (verdict.unignored ? false : undefined);
}

/** The skill that a mirror copies: its rule, and whether an entry is part of its text. */
interface Original {
  rule: LocalRule;
  isText(entry: string): boolean;
}

export class LocalRule {
  /** By the folder in the skill that holds each. */
  private readonly inner = new Map<string, Ignore>();
  private readonly takenBack = new Set<string>();
  private readonly outer: { lead: string; rules: Ignore }[];

  /** `above` is nearest first. */
  constructor(
    readonly above: readonly OuterRules[] = [],
    private readonly original?: Original,
    private readonly own?: ReadonlySet<string>,
  ) {
    this.outer = above.map(({ lead, rules }) => ({ lead, rules: rules.within(lead) }));
  }

  /** The same rule before any `.gitignore` inside the skill was read. */
  afresh(): LocalRule {
    return new LocalRule(this.above, this.original, this.own);
  }

  isOfCopy(): boolean {
    return this.original !== undefined;
  }

  /** The same, with these entries local whatever any `.gitignore` says. */
  with(own: readonly string[] | undefined): LocalRule {
    return own ? new LocalRule(this.above, this.original, new Set(own)) : this;
  }

  /** Takes in the `.gitignore` of one of the skill's folders, which is empty for its top. */
  learn(folder: string, bytes: Buffer): void {
    const rules = new IgnoreRules(bytes);
    for (const entry of rules.takenBack()) this.takenBack.add(folder + entry);
    this.inner.set(folder, folder === '' ? rules.within('') : rules.all);
  }

  /** Whether an entry is local, given that no folder above it is. */
  has(entry: string): boolean {
    if (isSkillFile(entry) || this.original?.isText(entry)) return false;
    if (this.own?.has(entry) || this.original?.rule.covers(entry)) return true;
    const bare = entry.endsWith('/') ? entry.slice(0, -1) : entry;
    const name = bare.slice(bare.lastIndexOf('/') + 1);
    // Only a `!` with its very name takes one of these back. An allow-list such as `!skills/**` did not mean them.
    if (bare === entry ? isEnvFile(name) || BACKUP.test(name) : name === '.env') {
      return !this.takenBack.has(entry) || this.verdictOn(entry) === true;
    }
    return this.verdictOn(entry) ?? (bare === entry && LOG.test(name));
  }

  /** What the nearest `.gitignore` that speaks of an entry says. */
  private verdictOn(entry: string): boolean | undefined {
    for (const folder of this.inner.size > 0 ? [...foldersAbove(entry).reverse(), ''] : []) {
      const rules = this.inner.get(folder);
      const verdict = rules && verdictOf(rules, entry.slice(folder.length));
      if (verdict !== undefined) return verdict;
    }
    for (const { lead, rules } of this.outer) {
      const verdict = verdictOf(rules, lead + entry);
      if (verdict !== undefined) return verdict;
    }
    return undefined;
  }

  /** Whether an entry is local, or lies in a folder that is. */
  covers(entry: string): boolean {
    return [...foldersAbove(entry), entry].some((part) => this.has(part));
  }
}

/** `a/b/c` gives `a/` and `a/b/`. */
export function foldersAbove(entry: string): string[] {
  return parentsOf(entry.replace(/\/$/, '')).map((folder) => `${folder}/`);
}

export function isIgnoreFile(file: string): boolean {
  return file === IGNORE_FILE || file.endsWith(`/${IGNORE_FILE}`);
}

/** The rule of a folder once it holds this tree. */
export function ruleWith(place: LocalRule, tree: Tree): LocalRule {
  const rule = place.afresh();
  for (const [file, { bytes }] of tree) if (isIgnoreFile(file)) rule.learn(file.slice(0, -IGNORE_FILE.length), bytes);
  return rule;
}

/** No text is left but the `.gitignore` files that a removal leaves with the local files that they describe. */
export function isEmptied(files: ReadonlyMap<string, unknown>): boolean {
  for (const file of files.keys()) if (!isIgnoreFile(file)) return false;
  return true;
}

/** A `.gitignore` with a line more for each of these entries. */
export function ignoring(entries: readonly string[], before: Buffer = Buffer.alloc(0)): Buffer {
  const newline = before.includes('\r\n') ? '\r\n' : '\n';
  const gap = before.length === 0 || before.at(-1) === 0x0a ? '' : newline;
  return Buffer.concat([before, Buffer.from(gap + entries.map((entry) => excludePattern(entry) + newline).join(''))]);
}

/** The `.gitignore` files of a tree as they must be to make these entries local. Each goes in the nearest, which decides. */
export function ignoreFilesFor(tree: Tree, entries: readonly string[]): Tree {
  const nearest = (entry: string): string =>
    foldersAbove(entry).findLast((folder) => tree.has(folder + IGNORE_FILE)) ?? '';
  return new Map(
    [...groupBy(entries, nearest)].map(([folder, inside]) => {
      const lines = inside.map((entry) => entry.slice(folder.length));
      return [folder + IGNORE_FILE, treeFile(ignoring(lines, tree.get(folder + IGNORE_FILE)?.bytes))];
    }),
  );
}

/**
 * Sorts a tree that is about to be written into its text and the rest. `local` are the local entries of the folder that
 * takes it. Those that the tree's own rules would make text, and so send to the remote, are added to its `.gitignore`.
 */
export function sortIncoming(
  tree: Tree,
  place: LocalRule,
  local: readonly string[],
): { text: Tree; rest: Tree; exposed: string[]; rule: LocalRule } {
  let rule = ruleWith(place, tree);
  const clashes = inTheWayOf(local.length > 0 ? [...tree.keys()].filter((file) => !rule.covers(file)) : []);
  const lines = local.flatMap((entry) => {
    // A line with no slash at its end also keeps out a file that arrives where a folder must stay, and the reverse.
    const bare = entry.replace(/\/$/, '');
    const file = [...parentsOf(bare), bare].find((part) => tree.has(part) && !rule.covers(part));
    if (file || (entry === bare && clashes(bare))) return file ?? bare;
    return rule.covers(entry) ? [] : entry;
  });
  const exposed = [...new Set(lines)];
  if (exposed.length > 0) {
    tree = new Map([...tree, ...ignoreFilesFor(tree, exposed)]);
    rule = ruleWith(place, tree);
  }
  const text = treeWhere(tree, (file) => !rule.covers(file));
  return { text, rest: treeWhere(tree, (file) => !text.has(file)), exposed, rule };
}
