import { getOrCreate } from '../../shared/collections';
import type { Severity } from '../../shared/findings/finding';
import { type Shown, Sieve } from './sieve';
import type { Subject } from './skill';
import type { Line, Source } from './source';

/** What a rule saw. Whatever it leaves out comes from the rule. */
export interface Hit {
  /** A sentence. */
  reason: string;
  fix?: string;
  severity?: Severity;
  /** By default, every reader. */
  harnesses?: string[];
  /** By default, the line that was shown to the rule, or else the top of `SKILL.md`. */
  at?: Line;
  file?: string;
  line?: number;
  fixable?: boolean;
  /** Stands in for the line's own text. */
  excerpt?: string;
  /** Risk, from 0 to 100. A hit that weighs 0 is not reported, but a later rule may build on it. */
  weight?: number;
  /** Of a breach of the specification: what it comes to for the readers, which is how a library shows it. */
  inUse?: Pick<Hit, 'severity' | 'reason' | 'harnesses'>;
  /** Where in its line a hit of no weight starts. Its context is judged only if a later rule builds on it. */
  unweighed?: number;
  /** A word for later rules about what kind of hit this is. */
  tag?: string;
}

export interface Found extends Hit {
  rule: Rule;
  file: string;
  line: number;
}

type Hits = Iterable<Hit> | Hit | undefined | false;

export interface Rule {
  name: string;
  title: string;
  /** In the scan the weight decides, and `info` marks what honest skills do too. */
  severity?: Severity;
  /** A sentence. */
  fix: string;
  /** Words, of which a line must hold one to be shown to `inLine`. See `Sieve`. */
  cues?: string;
  inLine?(line: Line, subject: Subject): Hits;
  inFile?(source: Source, subject: Subject): Hits;
  /** Runs last, with what has been found so far. */
  inSkill?(subject: Subject, found: readonly Found[]): Hits;
}

/** Work that can be paused at each `yield`, so that the daemon stays responsive. */
export type Work<Result> = Generator<void, Result>;

export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Of one rule in one file. The heaviest are kept, so harmless matches cannot crowd out a harmful one. */
const KEPT = 40;
/** The characters of one file that one rule is shown, which bounds the time that a hostile file can take. */
const MOST_EFFORT = 600_000;
const LINES_PER_PAUSE = 100;

/** One rule's hits in one file. */
class Pile {
  private hits: Found[] = [];
  private total = 0;
  private last?: Found;

  add(found: Found): void {
    // The windows on one long line are one hit.
    const isRepeat = found.at !== undefined && this.last?.line === found.line;
    if (isRepeat && (this.last?.weight ?? 0) >= (found.weight ?? 0)) return;
    if (isRepeat) this.hits = this.hits.filter((hit) => hit !== this.last);
    else this.total++;
    this.hits.push((this.last = found));
    if (this.hits.length > KEPT * 4) this.hits = this.kept();
  }

  /** Where hits have no weight, further ones would only be counted. */
  get isFull(): boolean {
    return this.total >= KEPT && this.last?.weight === undefined;
  }

  kept(): Found[] {
    return this.hits.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0)).slice(0, KEPT);
  }
}

function listOf(hits: Iterable<Hit> | Hit): Iterable<Hit> {
  return Symbol.iterator in hits ? hits : [hits];
}

interface RuleOptions {
  /** Which files the rules read. By default, all text. */
  reads?(path: string, subject: Subject): boolean;
  /** What they read besides its files. */
  parts?(subject: Subject): Source[];
  /** Has the last word on a hit about the whole skill, before later rules see it. */
  revises?(found: Found): Found;
  /** Drops a hit before it is counted. */
  excuses?(found: Found, source: Source): boolean;
}

/** The one mechanism behind the three checks. */
export class RuleSet {
  private sieve?: Sieve<Rule>;
  private readonly ofFiles: readonly Rule[];

  constructor(
    readonly rules: readonly Rule[],
    private readonly options: RuleOptions = {},
  ) {
    this.ofFiles = rules.filter((rule) => rule.inFile);
  }

  *inSource(source: Source, subject: Subject): Work<Found[]> {
    const piles = new Map<Rule, Pile>();
    const add = (rule: Rule, hits: Hits, shown?: Line): void => {
      if (!hits) return;
      for (const hit of listOf(hits)) {
        const at = hit.at ?? shown;
        const found = { ...hit, at, rule, file: source.path, line: hit.line ?? at?.number ?? 1 };
        if (this.options.excuses?.(found, source)) continue;
        getOrCreate(piles, rule, () => new Pile()).add(found);
      }
    };
    const efforts = new Map<Rule, number>();
    const show = ({ asker: rule, line }: Shown<Rule>): void => {
      const effort = (efforts.get(rule) ?? 0) + line.text.length + 100;
      efforts.set(rule, effort);
      if (piles.size > 0 && piles.get(rule)?.isFull) return;
      if (effort > MOST_EFFORT) subject.partlyRead.add(source.path);
      else add(rule, rule.inLine?.(line, subject), line);
    };
    for (const shown of (this.sieve ??= new Sieve(this.rules)).stretches(source)) {
      for (let from = 0; from < shown.length; from += LINES_PER_PAUSE) {
        shown.slice(from, from + LINES_PER_PAUSE).forEach(show);
        yield;
      }
    }
    for (const rule of this.ofFiles) add(rule, rule.inFile?.(source, subject));
    return piles.size === 0 ? [] : [...piles.values()].flatMap((pile) => pile.kept());
  }

  *run(subject: Subject): Work<Found[]> {
    const found: Found[] = [];
    const readsFiles = this.rules.some((rule) => rule.inLine ?? rule.inFile);
    for (const path of readsFiles ? subject.skill.tree.keys() : []) {
      const source = (this.options.reads?.(path, subject) ?? true) && subject.source(path);
      if (source) found.push(...(yield* this.inSource(source, subject)));
      yield;
    }
    for (const part of this.options.parts?.(subject) ?? []) found.push(...(yield* this.inSource(part, subject)));
    for (const rule of this.rules) {
      const hits = rule.inSkill?.(subject, found);
      if (!hits) continue;
      for (const hit of Array.from(listOf(hits))) {
        const file = hit.file ?? hit.at?.source.path ?? subject.file;
        const one = { ...hit, rule, file, line: hit.line ?? hit.at?.number ?? 1 };
        const source = subject.source(file);
        if (!source || !this.options.excuses?.(one, source)) found.push(this.options.revises?.(one) ?? one);
      }
    }
    return found;
  }
}
