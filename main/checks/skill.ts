import type { Skipped } from '../../shared/commands/checks';
import { listed } from '../../shared/text';
import { parseFrontmatter, type Field, type Frontmatter } from '../core/frontmatter';
import { headerOf, type Header } from '../core/header';
import { SKILL_FILE, skillFileOf, type Tree } from '../core/tree';
import { isOfVariant } from '../core/variants';
import type { Harness } from '../harnesses/harness';
import { HARNESSES, harnessById } from '../harnesses/registry';
import { Source } from './source';

/** A harness that the checks speak for. */
export interface Reader {
  id: string;
  name: string;
  facts: Harness;
}

/** What the checks are given. */
export interface Skill {
  /** Its folder's name. */
  name: string;
  /** Where findings point. */
  path: string;
  tree: Tree;
  /** Its symbolic links that lead out of it. */
  links?: readonly { path: string; target: string }[];
  /** By default, every harness in the registry. */
  readers?: readonly Reader[];
  /** The places that are known to hold it, as a step would spell them: from `~/`, or from the top of its project. */
  installed?: readonly string[];
  /** The folder of skills that it was checked as a part of. */
  collection?: string;
}

const FOR_PEOPLE = /^(?:docs?\/|[A-Z_-]+\.md$)/;
const USUAL_FOLDER = /^(?:scripts|references?|assets)\//;
const WORD = /[\w-]{1,80}(?:\.[\w-]{1,40}){0,4}/g;
/** A run of word characters with a dot inside, in two groups. A dot is far quicker to find than each word's start. */
const AROUND_DOT = /\.(?=[\w-])(?<=([\w.-]+))([\w.-]*)/g;
const SMALL_FILES = 20;
const REPOSITORY_FILES = 300;

const EVERY_READER: readonly Reader[] = HARNESSES.map((facts) => ({ id: facts.id, name: facts.name, facts }));

export function harnessNames(ids: readonly string[]): string {
  return listed(ids.map((id) => harnessById(id)?.name ?? id));
}

/** A skill as the rules read it. Checks that are given the same one decode each file once. */
export class Subject {
  readonly memos = new Map<unknown, unknown>();
  readonly readers: readonly Reader[];
  /** The name of its `SKILL.md`, in whatever case it has. */
  readonly file: string;
  /** Files with more suspect text than a rule will read. */
  readonly partlyRead = new Set<string>();
  /** How many files it has, without the builds for other harnesses. */
  private readonly size: number;
  private readonly sources = new Map<string, Source | undefined>();
  private parsed?: Frontmatter;
  private summary?: Header;
  private head?: string;
  private words?: Set<string>;
  private dotted?: Set<string>;

  private constructor(readonly skill: Skill) {
    this.readers = skill.readers ?? EVERY_READER;
    this.file = skillFileOf(skill.tree) ?? SKILL_FILE;
    this.size = [...skill.tree.keys()].filter((path) => !isOfVariant(path)).length;
  }

  static of(given: Skill | Subject): Subject {
    return given instanceof Subject ? given : new Subject(given);
  }

  /** Undefined for a file that is absent or binary. */
  source(path: string): Source | undefined {
    if (!this.sources.has(path)) {
      const file = this.skill.tree.get(path);
      const text = path === this.file ? this.parsed?.text : undefined;
      this.sources.set(
        path,
        file && (text ? new Source(path, text, 'prose') : Source.of(path, file.bytes, file.executable)),
      );
    }
    return this.sources.get(path);
  }

  get main(): Source | undefined {
    return this.source(this.file);
  }

  /** It has so few files that any two of them may well work together. */
  get isSmall(): boolean {
    return this.size <= SMALL_FILES;
  }

  get frontmatter(): Frontmatter {
    return (this.parsed ??= parseFrontmatter(this.bytes));
  }

  /** The text of `SKILL.md` up to where its frontmatter would end, which often shows that it need not be parsed. */
  get opening(): string {
    const text = this.main?.text ?? '';
    return (this.head ??= text.slice(0, text.search(/\n---[ \t]*\r?\n|$/)));
  }

  get header(): Header {
    return (this.summary ??= headerOf(this.frontmatter, this.bytes));
  }

  private get bytes(): Buffer {
    return this.skill.tree.get(this.file)?.bytes ?? Buffer.alloc(0);
  }

  field(key: string): Field | undefined {
    return this.frontmatter.fields.find((field) => field.key === key);
  }

  /** Whether `SKILL.md` names this bundled file. */
  mentions(path: string): boolean {
    const text = this.main?.text ?? '';
    const name = path.slice(path.lastIndexOf('/') + 1);
    // A name with no extension may be just a word.
    if (!name.includes('.')) return text.includes(path) && (this.words ??= new Set(text.match(WORD))).has(name);
    this.dotted ??= new Set(
      Array.from(text.matchAll(AROUND_DOT), ({ 1: start, 2: rest }) => `${start}${rest}`)
        .join(' ')
        .match(WORD),
    );
    return this.dotted.has(name);
  }

  /** Written for people, or a part of the repository that the skill sits on top of. No agent is sent there. */
  isAside(path: string): boolean {
    if (path === this.file) return false;
    const isBeyond = this.size > REPOSITORY_FILES && !USUAL_FOLDER.test(path);
    return (isBeyond || FOR_PEOPLE.test(path)) && !this.mentions(path);
  }

  /** The ids of the readers for which this holds. */
  those(holds: (facts: Harness) => boolean): string[] {
    return this.readers.filter(({ facts }) => holds(facts)).map(({ id }) => id);
  }

  allBut(ids: readonly string[]): string[] {
    return this.those(({ id }) => !ids.includes(id));
  }

  /** Relative paths. */
  get skipped(): Skipped[] {
    return [...this.skill.tree.keys()].flatMap((path) => {
      if (this.partlyRead.has(path)) return [{ path, reason: 'too dense to read to the end' }];
      return this.source(path) ? [] : [{ path, reason: 'binary' }];
    });
  }
}
