import { isBinary } from '../core/tree';

type SourceKind = 'prose' | 'code' | 'data';

/** A stretch of a file, by offsets. */
export interface Span {
  start: number;
  end: number;
}

const PROSE = /\.(?:md|mdx|mdc|markdown|txt|rst|adoc|asc)(?:\.(?:tmpl|template|j2|in))?$/i;
const CODE =
  /(?:\.(?:sh|bash|zsh|fish|command|ps1|psm1|bat|cmd|py|[cm]?[jt]sx?|rb|pl|php|lua|go|rs|c|cc|cpp|java|kt|swift|cs|r|vbs|applescript)|(?:^|\/)(?:Makefile|Dockerfile|justfile))$/i;
export const TEST =
  /(?:^|\/)(?:tests?|__tests__|spec|evals?|fixtures?|testdata)\/|(?:^|\/)test[_-][^/]*$|[._-](?:test|spec)\.\w+$/i;
/** Invisible characters, odd spaces and styled letters, which would break up the words that rules look for. */
const DISGUISE = /[\0\u00a0\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\uff21-\uff5a\ud835\udb40]/;
/** The same, with variation selectors and letters that look Latin. */
const DECEPTIVE = new RegExp(`[\\ufe00-\\ufe0dаеорсухіѕο${DISGUISE.source.slice(1)}`);
const INVISIBLE = /[\0\p{Cf}]/gu;
/** Pushes the rest of a line out of sight. */
const PADDING = / {200,}/g;
const HALF_PADDING = ' '.repeat(100);
const FENCE = /(```+|~~~+)(?<=^[ \t>]{0,40}(?:[-*] |\d+\. )?(?:`+|~+))(.*)$/gm;
/** Markdown that a preview does not show: comments, empty link definitions, and hidden elements. */
const UNSEEN =
  /<(?:!--|\w{1,10}(?=\s)([^<>]*?)(?:display:\s?none|visibility:\s?hidden|font-size:\s?0(?![.\d])|\shidden[\s>]))|\[(?:\/\/|comment|_)\]: ?(?:#|<>)/g;
/** Five plain words in a row, which code seldom has. */
const WORDS = /(?:(?<!\S)[a-z]{1,20}[,:]? ){5}/i;
/** No rule sees more of one line than this, so none can be slowed down by a long one. */
const WINDOW = 2000;
const STATEMENT_LINES = 12;
/** At the end of a line, these only say that it goes on. */
const CONTINUES = new Set<string | undefined>('\\`^');
/** By UTF-16 unit, what it does to the depth of brackets. */
const NESTING = new Int8Array(2 ** 16);
for (const [bracket, step] of Object.entries({ '(': 1, '[': 1, ')': -1, ']': -1 }))
  NESTING[bracket.charCodeAt(0)] = step;

/** How many of the sorted values are at most `value`. */
function rank(sorted: readonly number[], value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** With each run of white space as one space. */
export function flattened(text = ''): string {
  return text.replace(/\s\s+|[^\S ]/g, ' ');
}

/** Padding always covers one whole hundred of the text, so few places need a look. */
function mayBePadded(text: string): boolean {
  for (let at = 0; at < text.length; at += HALF_PADDING.length) {
    if (text.charCodeAt(at) === 32 && text.startsWith(HALF_PADDING, at)) return true;
  }
  return false;
}

function undisguised(text: string, unusual: string): string {
  return (unusual.search(INVISIBLE) < 0 ? text : text.replace(INVISIBLE, '')).normalize('NFKC');
}

/** One text file of a skill. */
export class Source {
  /** With LF line ends, and nothing invisible or out of sight. Its lines have the numbers of the file's. */
  readonly text: string;
  readonly isTest: boolean;
  readonly memos = new Map<unknown, unknown>();
  /** All its characters outside ASCII, if any of them can hide or pose as others. */
  readonly deceptive: string;
  private starts?: number[];
  private fenceEdges?: number[];
  private unseen?: { spans: Span[]; starts: number[] };

  constructor(
    readonly path: string,
    readonly raw: string,
    readonly kind: SourceKind,
  ) {
    // One range is quicker to look for than many, and leaves little to search.
    const unusual = raw.replace(/[\t-~]+/g, '');
    this.deceptive = DECEPTIVE.test(unusual) ? unusual : '';
    const text = DISGUISE.test(this.deceptive) ? undisguised(raw, unusual) : raw;
    const unpadded = mayBePadded(text) ? text.replace(PADDING, ' ') : text;
    this.text = unpadded.includes('\r') ? unpadded.replaceAll('\r\n', '\n') : unpadded;
    this.isTest = TEST.test(path);
  }

  /** Undefined for a binary file. A stray byte does not make a script or a document binary, since it still runs. */
  static of(path: string, bytes: Buffer, executable: boolean): Source | undefined {
    const isScript = CODE.test(path) || bytes.toString('latin1', 0, 2) === '#!';
    if (PROSE.test(path)) return new Source(path, bytes.toString(), isScript ? 'code' : 'prose');
    if (!isScript && isBinary(bytes)) return undefined;
    const isBare = !/[^/]\.[^/]+$/.test(path) && !/(?:^|\/)(?:\.[^/]+|[A-Z_-]+)$/.test(path);
    return new Source(path, bytes.toString(), isScript || executable || isBare ? 'code' : 'data');
  }

  private get lineStarts(): number[] {
    if (!this.starts) {
      const { text } = this;
      const starts = (this.starts = [0]);
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
    }
    return this.starts;
  }

  get lineCount(): number {
    return this.lineStarts.length - (this.text.endsWith('\n') ? 1 : 0);
  }

  /** From 1. */
  lineNumber(offset: number): number {
    return rank(this.lineStarts, offset);
  }

  /** Where a line starts. Past the last line, one more than the text's length. */
  startOf(line: number): number {
    return this.lineStarts[Math.max(line, 1) - 1] ?? this.text.length + 1;
  }

  lineAt(offset: number): Line {
    const number = this.lineNumber(offset);
    const start = this.startOf(number);
    const end = this.startOf(number + 1) - 1;
    if (end - start <= WINDOW) return new Line(this, number, start, end, end);
    const from = Math.max(start, offset - WINDOW / 4);
    return new Line(this, number, from, Math.min(end, from + WINDOW), Math.min(end, from + WINDOW * 0.75));
  }

  /** The fenced block of Markdown that holds this offset. */
  fenceAt(offset: number): Span | undefined {
    if (this.kind !== 'prose') return undefined;
    this.fenceEdges ??= fenceEdges(this.text);
    const index = rank(this.fenceEdges, offset);
    if (index % 2 === 0) return undefined;
    return { start: this.fenceEdges[index - 1] ?? 0, end: this.fenceEdges[index] ?? this.text.length };
  }

  /** The stretches of a document that a preview does not show. */
  get hidden(): readonly Span[] {
    if (!this.unseen) {
      const spans = this.kind === 'prose' ? hiddenSpans(this) : [];
      this.unseen = { spans, starts: spans.map(({ start }) => start) };
    }
    return this.unseen.spans;
  }

  isHiddenAt(offset: number): boolean {
    const span = this.hidden[rank(this.unseen?.starts ?? [], offset) - 1];
    return span !== undefined && offset < span.end;
  }
}

function hiddenSpans(source: Source): Span[] {
  const spans: Span[] = [];
  for (const { 0: opening, 1: attributes = '', index } of source.text.matchAll(UNSEEN)) {
    if (attributes.length > 200 || index < (spans.at(-1)?.end ?? 0) || source.fenceAt(index)) continue;
    const line = source.lineAt(index);
    if (line.isInBackticks(index - line.start)) continue;
    const end = source.text.indexOf(opening === '<!--' ? '-->' : opening.startsWith('<') ? '</' : '\n', index);
    spans.push({ start: index, end: end < 0 ? source.text.length : end });
  }
  return spans;
}

function fenceEdges(text: string): number[] {
  const edges: number[] = [];
  let open: string | undefined;
  for (const { 0: whole, 1: marks = '', 2: rest = '', index } of text.matchAll(FENCE)) {
    if (open === undefined && !rest.includes('`')) {
      open = marks;
      edges.push(text.lastIndexOf('\n', index) + 1);
    } else if (open !== undefined && marks.startsWith(open) && rest.trim() === '') {
      open = undefined;
      edges.push(index + whole.length);
    }
  }
  return edges;
}

/** A line, or a window on a very long one. */
export class Line {
  readonly text: string;
  private joined?: string;
  private prose?: boolean;

  constructor(
    readonly source: Source,
    readonly number: number,
    readonly start: number,
    readonly end: number,
    /** A match that starts after this offset may be cut off, and needs a window of its own. */
    readonly covers: number,
  ) {
    this.text = source.text.slice(start, end);
  }

  get fence(): Span | undefined {
    return this.source.fenceAt(this.start);
  }

  /** Code in a comment of a document, where it needs no fence. */
  get isHiddenCode(): boolean {
    return (
      this.source.isHiddenAt(this.start) && /\w\(|\w ?= ?\S|\s[|<>]\s|\s--?\w/.test(this.text) && !WORDS.test(this.text)
    );
  }

  /** Running text, as opposed to a script, data or a block of code. */
  get isProse(): boolean {
    return (this.prose ??= this.source.kind === 'prose' && !this.fence && !this.isHiddenCode);
  }

  /** A comment in a script or a fenced block. */
  get isComment(): boolean {
    return /^\s*(?:#(?!!)|\/\/|\/\*|\* |REM |"""\w)/.test(this.text) && !this.isProse;
  }

  /** Sentences kept in a data file, such as the notes of an evaluation. */
  get isRemark(): boolean {
    return this.source.kind === 'data' && /(?:\b[a-z]{1,20},? ){8}/i.test(this.text);
  }

  /** The lines above, up to the start of this one. */
  before(lines: number): string {
    const from = Math.max(this.source.startOf(this.number - lines), this.start - WINDOW);
    return this.source.text.slice(from, this.start);
  }

  /** From the end of this line through the lines below. */
  after(lines: number): string {
    return this.source.text.slice(
      this.end,
      Math.min(this.source.startOf(this.number + lines + 1) - 1, this.end + WINDOW),
    );
  }

  near(lines: number): string {
    return this.before(lines) + this.text + this.after(lines);
  }

  /** The nearest heading within a few lines above. */
  get heading(): string {
    return (
      this.before(15)
        .match(/^#{1,6} .*/gm)
        ?.at(-1) ?? ''
    );
  }

  /** Whether this place in the line lies between backticks. */
  isInBackticks(index: number): boolean {
    return this.text.slice(0, index).split('`').length % 2 === 0;
  }

  /** Whether this place in the line lies in a quotation, which may have opened earlier in the paragraph. */
  isInQuotes(index: number): boolean {
    const paragraph =
      this.before(5)
        .split(/\n\s*\n|```/)
        .at(-1) ?? '';
    return (paragraph + this.text.slice(0, index)).split(/["“”]/).length % 2 === 0;
  }

  /** In prose, this line with the next one of its paragraph. In code, with the lines that continue it. */
  get statement(): string {
    return (this.joined ??= this.join());
  }

  private join(): string {
    if (this.isProse) {
      const next = this.after(1);
      return next === '\n'
        ? this.text
        : this.text + next.replace(/^\n[ \t>]*(?=[\p{L}`"'(*~$])(?![*] )/u, ' ').replace(/\n.*/, '');
    }
    let depth = depthOf(this.text);
    if (depth <= 0 && !goesOn(this.text)) return this.text;
    const parts = [this.text];
    for (const next of this.after(STATEMENT_LINES).split('\n').slice(1)) {
      const last = parts.pop()!;
      const part = ` ${next.trim()}`;
      parts.push(CONTINUES.has(last.at(-1)) ? last.slice(0, -1) : last, part);
      depth += depthOf(part);
      if (depth <= 0 && !goesOn(part)) break;
    }
    return parts.join('');
  }

  /** The sentence around this place in the line, split there. It may run over neighbouring lines. */
  sentence(index: number): [before: string, after: string] {
    const stop = /[.!?][*_"')]{0,3}\s+(?=[^a-z\s])|\n\s{0,40}(?:\n|[-*+|#] |\d+[.)] |#|```)/;
    const above = `\n${this.before(3)}${this.text.slice(0, index + 1)}`.slice(-600);
    const below = `${this.text.slice(index)}${this.after(3)}`.slice(0, 600);
    return [flattened(above.split(stop).at(-1)?.slice(0, -1)), flattened(below.split(stop, 1)[0])];
  }
}

/** How many more brackets it opens than it closes. */
function depthOf(code: string): number {
  let depth = 0;
  for (let at = 0; at < code.length; at++) depth += NESTING[code.charCodeAt(at)] ?? 0;
  return depth;
}

function goesOn(code: string): boolean {
  return /(?:\\|\||&&| `)$/.test(code.slice(-2));
}
