import path from 'node:path';
import { shellWord } from '../../shared/quoting';
import { printable, withTilde } from '../../shared/text';
import type { Stream } from './terminal';
import { bold, cyan, dim, spansOf, widthOf, wrap, type Span, type Text } from './text';

const GAP = 2;
/** A narrower last column is easier to read unwrapped. */
const NARROWEST = 24;

export interface Surroundings {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** A command to run next, without `skillkeep`, and what it is for. */
export type Hint = [words: readonly string[], purpose: string] | false | null | undefined;

export function hasColour(stream: Stream, { env }: Surroundings): boolean {
  return Boolean(stream.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb';
}

/** The only way to the screen. It makes all text printable and writes the home folder as `~`. */
export class Output {
  private readonly colour: boolean;
  private started = false;
  private gapWanted = false;

  constructor(
    private readonly stream: Stream,
    private readonly surroundings: Surroundings,
  ) {
    this.colour = hasColour(stream, surroundings);
  }

  /** One line, never wrapped. */
  line(...text: Text[]): void {
    this.emit([this.spans(text)]);
  }

  /** Lines of a file, which must read as they are: the home folder is not shortened. */
  verbatim(lines: readonly Text[]): void {
    this.emit(lines.map((line) => spansOf(line).map((span) => ({ ...span, text: printable(span.text) }))));
  }

  /** Prose, wrapped on a terminal. */
  paragraph(text: Text, indent = 0): void {
    this.table([[text]], { indent });
  }

  /** One empty line before whatever comes next, if anything does. */
  gap(): void {
    this.gapWanted = this.started;
  }

  heading(...text: Text[]): void {
    this.gap();
    this.line(bold(text));
  }

  /** Aligned columns. The last cell of a row wraps on a terminal. `right` lists the columns of numbers. */
  table(
    rows: readonly (readonly Text[])[],
    options: { head?: string[]; indent?: number; right?: number[] } = {},
  ): void {
    const { head, indent = 0, right = [] } = options;
    if (rows.length === 0) return;
    const cells = [...(head ? [head.map((title) => dim(title))] : []), ...rows].map((row) =>
      row.map((cell) => this.spans(cell)),
    );
    const widths: number[] = [];
    for (const row of cells) {
      row.forEach((cell, column) => {
        if (column < row.length - 1 || right.includes(column)) {
          widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
        }
      });
    }
    this.emit(
      cells.flatMap((row) => {
        const padded = row.map((cell, column) => {
          const last = column === row.length - 1;
          if (last && !right.includes(column)) return cell;
          const padding = blank((widths[column] ?? 0) - widthOf(cell));
          return [...(right.includes(column) ? [padding, ...cell] : [...cell, padding]), blank(last ? 0 : GAP)];
        });
        const lead = [blank(indent), ...padded.slice(0, -1).flat()];
        const room = ((this.stream.isTTY && this.stream.columns) || Infinity) - widthOf(lead);
        const lines = wrap(padded.at(-1) ?? [], room < NARROWEST ? Infinity : room);
        return lines.map((line, index) => trimmed([...(index === 0 ? lead : [blank(widthOf(lead))]), ...line]));
      }),
    );
  }

  /** A command that can be pasted into a shell, whatever its words hold. */
  command(...words: string[]): Text {
    const home = this.surroundings.home + path.sep;
    // A shell expands `~` only outside quotes.
    const pasteable = (word: string): string => {
      if (word === this.surroundings.home) return '~';
      return word.startsWith(home) ? `~${path.sep}${shellWord(word.slice(home.length))}` : shellWord(word);
    };
    return cyan(['skillkeep', ...words.map(pasteable)].join(' '));
  }

  /** What to run next. Entries that are false are left out. */
  next(...hints: Hint[]): void {
    const rows = hints.flatMap((hint) => (hint ? [[this.command(...hint[0]), dim(hint[1])]] : []));
    if (rows.length > 0) this.gap();
    this.table(rows, { indent: 2 });
  }

  /** The escapes of `printable` are JSON's too, so the value is unchanged. */
  json(value: unknown, indent = 0): void {
    const text = JSON.stringify(value, null, indent);
    this.stream.write(`${text.split('\n').map(printable).join('\n')}\n`);
  }

  private spans(text: Text): Span[] {
    const { home } = this.surroundings;
    const shown = (raw: string): string => printable(raw.includes(home) ? withTilde(raw, home) : raw);
    return spansOf(text).map((span) => ({ ...span, text: shown(span.text) }));
  }

  private emit(lines: readonly Span[][]): void {
    if (lines.length === 0) return;
    const paint = ({ text, codes }: Span): string =>
      this.colour && codes.length > 0 ? `\x1b[${codes.join(';')}m${text}\x1b[0m` : text;
    const text = lines.map((spans) => `${spans.map(paint).join('')}\n`).join('');
    this.stream.write(this.gapWanted ? `\n${text}` : text);
    this.started = true;
    this.gapWanted = false;
  }
}

function trimmed(spans: Span[]): Span[] {
  const end = spans.findLastIndex(({ text }) => text.trim() !== '');
  return spans.slice(0, end + 1).map((span, index) => (index === end ? { ...span, text: span.text.trimEnd() } : span));
}

function blank(width: number): Span {
  return { text: ' '.repeat(width), codes: [] };
}
